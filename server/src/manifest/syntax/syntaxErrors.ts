import type { YAMLError } from 'yaml';
import type { ReadProblem } from '../problem';
import { scalarsIn, type Node } from './tree';

const MISALIGNED = 'This line does not line up with the lines around it. Check its indentation.';

const EXPLANATIONS: readonly (readonly [RegExp, string])[] = [
  [/Nested mappings|Block collection cannot have same-line/, 'A value that contains `: ` needs quotes, and a nested field needs a line of its own.'],
  [/Implicit map keys need|Implicit keys need to be on a single line/, 'A field needs `: ` after its name, and the same indentation as its neighbours.'],
  [/Unexpected flow-(map|seq)-end/, 'This bracket closes nothing.'],
  [/same column|without - indicator|block sequence may not be used|Unexpected .* token|Unexpected scalar/, MISALIGNED],
  [/Missing , /, 'A comma is missing before this, or a quote ends the text before it too early.'],
  [/Invalid escape sequence/, 'YAML has no such escape. Double the backslash, or use single quotes.'],
  [/reserved character|cannot start with|cannot be an empty string/, 'A value that starts with this character needs quotes.'],
]; // prettier-ignore

/** What a line that YAML cannot read was meant to be. */
const STRAY_LINES: readonly (readonly [RegExp, string])[] = [
  [/^(<{7}|={7}|>{7})( |$)/, 'This is the mark of a merge conflict. Keep one side, and remove the marks.'],
  [/^ *(--|-{3,}|[–—]+-*)$/, 'A document separator is `---`, at the start of a line of its own.'],
  [/^ *```/, 'This is a Markdown code fence, not YAML. Remove it.'],
  [/<<-? *['"]?EOF\b|^EOF$|^\$ /, 'This is part of a shell command, not YAML. Remove it.'],
  [/^ *\/[/*]/, 'A comment in YAML starts with `#`.'],
  [/^ *-[A-Za-z][\w./-]*:( |$)/, 'An item needs a space after its `-`.'],
  [/^[ -]*[A-Za-z][\w./-]*:[^\s/:](?!.*: )/, 'A field needs a space after its `:`.'],
];

/** Says what to do, where the library says what it expected. */
export function describeSyntaxError(source: string, root: Node, error: YAMLError): ReadProblem {
  const unclosed = unclosedQuote(source, root, error.pos[0]) ?? unclosedBracket(source, root, error);
  if (unclosed) return unclosed;
  const { start, end } = visibleToken(source, error.pos);
  const tab = /^ *\t[ \t]*(?=[^\s#])/m.exec(source);
  if (tab && (error.code === 'TAB_AS_INDENT' || onNearbyLine(source, tab.index, start))) {
    const message = 'This line is indented with a tab. YAML allows only spaces.';
    return { kind: 'syntax', start: tab.index, end: tab.index + tab[0].length, message };
  }
  const slip = strayLine(source, start) ?? overIndented(source, start, error) ?? bracketedText(source, start);
  if (slip) return slip;
  const afterQuotes = /Unexpected .* at node end/.test(error.message) && /["'] *$/.test(source.slice(start - 9, start));
  const message = afterQuotes
    ? 'Text follows the closing quote. Put the whole value in the other kind of quotes.'
    : (EXPLANATIONS.find(([pattern]) => pattern.test(error.message))?.[1] ?? `Invalid YAML: ${error.message}.`);
  return { kind: 'syntax', start, end, message };
}

function lineAt(source: string, offset: number): { start: number; text: string } {
  const start = offset === 0 ? 0 : source.lastIndexOf('\n', offset - 1) + 1;
  return { start, text: /^.*/.exec(source.slice(start))?.[0].trimEnd() ?? '' };
}

function strayLine(source: string, offset: number): ReadProblem | undefined {
  const { start, text } = lineAt(source, offset);
  const message = STRAY_LINES.find(([pattern]) => pattern.test(text))?.[1];
  return message ? { kind: 'syntax', start: start + text.search(/\S/), end: start + text.length, message } : undefined;
}

/** A field that is indented too far continues the value above it, which is where the library complains. */
function overIndented(source: string, offset: number, error: YAMLError): ReadProblem | undefined {
  if (!/Nested mappings|Implicit keys need to be on a single line/.test(error.message)) return undefined;
  const line = lineAt(source, offset);
  const [, lead, above, value] = /^([ -]*)([\w./-]+): +(\S.*)$/.exec(line.text) ?? [];
  const lineEnd = line.start + line.text.length;
  const [gap, indent, key] = /^\s*\n( *)([\w./-]+):(?=\s|$)/.exec(source.slice(lineEnd)) ?? [];
  if (!gap || !key || !value || /:( |$)/.test(value) || (indent?.length ?? 0) <= (lead?.length ?? 0)) return undefined;
  const end = lineEnd + gap.length - 1;
  const message = `\`${key}\` is indented under \`${above}\`, which already has a value. Line it up with \`${above}\`.`;
  return { kind: 'syntax', start: end - key.length, end, message };
}

/** In `image: {user}/app`, the brace opens a map, and the library complains of what follows it. */
function bracketedText(source: string, offset: number): ReadProblem | undefined {
  const { start, text } = lineAt(source, offset);
  const [, lead, value] = /^([ -]*(?:[\w./-]+: +)?)((?:\{[^{}:]*\}|\[[^[\]:]*\]) *[^\s#,:\]}].*)$/.exec(text) ?? [];
  if (lead === undefined || value === undefined) return undefined;
  const message = `A value that starts with \`${value.charAt(0)}\` is read as a ${value.startsWith('{') ? 'map' : 'list'}. If it is text, put it in quotes.`;
  return { kind: 'syntax', start: start + lead.length, end: start + text.length, message };
}

/** Files are cut at every `---` that stands alone, so one that is still here has company, which kubectl refuses. */
export function crowdedSeparator(source: string): ReadProblem | undefined {
  const line = /^---.*/m.exec(source);
  const message = 'A document separator is `---` on a line of its own.';
  return line ? { kind: 'syntax', start: line.index, end: line.index + line[0].length, message } : undefined;
}

/** The library notices at the next quote or the end of the text, which may be many lines on. */
function unclosedQuote(source: string, root: Node, errorAt: number): ReadProblem | undefined {
  for (const { style, start, end } of scalarsIn(root)) {
    if ((style !== 'single' && style !== 'double') || start > errorAt) continue;
    const [firstLine = '', ...more] = source.slice(start, end).split('\n');
    const closed = end - start > 1 && source[end - 1] === source[start];
    const runsOn = more.length > 0 && /^[^\s,\]}#]/.test(source.charAt(end));
    if (closed && !runsOn) continue;
    return { kind: 'syntax', start, end: start + firstLine.trimEnd().length, message: 'This quote is never closed.' };
  }
  return undefined;
}

function unclosedBracket(source: string, node: Node, error: YAMLError): ReadProblem | undefined {
  if (node.kind !== 'map' && node.kind !== 'list') return undefined;
  for (const child of node.kind === 'list' ? node.items : node.entries.map(({ value }) => value)) {
    const inner = unclosedBracket(source, child, error);
    if (inner) return inner;
  }
  const [opener, closer] = node.kind === 'list' ? '[]' : '{}';
  if (source[node.start] !== opener || !node.flow || source[node.end - 1] === closer || node.start > error.pos[0])
    return undefined;
  return {
    kind: 'syntax',
    start: node.start,
    end: node.start + 1,
    message: `This \`${opener}\` is not closed with \`${closer}\`.`,
  };
}

function onNearbyLine(source: string, a: number, b: number): boolean {
  return source.slice(Math.min(a, b), Math.max(a, b)).split('\n').length <= 2;
}

/** The library may point at white space or past the end, where no underline would show. */
function visibleToken(source: string, [from, to]: readonly [number, number]): { start: number; end: number } {
  const skipped = source.slice(from).search(/\S/);
  const start = skipped < 0 ? Math.max(source.trimEnd().length - 1, 0) : from + skipped;
  const line = /^.*/.exec(source.slice(start))?.[0].trimEnd() ?? '';
  const word = /^\S*/.exec(line)?.[0] ?? '';
  return { start, end: start + Math.min(line.length, Math.max(to - start, word.length)) };
}
