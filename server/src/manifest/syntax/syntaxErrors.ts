import type { YAMLError } from 'yaml';
import type { ReadProblem } from '../problem';

const MISALIGNED = 'This line does not line up with the lines around it. Check its indentation.';

const EXPLANATIONS: readonly (readonly [RegExp, string])[] = [
  [/Nested mappings|Block collection cannot have same-line/, 'A value that contains `: ` needs quotes, and a nested field needs a line of its own.'],
  [/Implicit map keys need|Implicit keys need to be on a single line/, 'A field needs `: ` after its name, and the same indentation as its neighbours.'],
  [/same column|without - indicator|block sequence may not be used|Unexpected .* token|Unexpected scalar/, MISALIGNED],
  [/Missing closing .?quote/, 'This quote is never closed.'],
  [/Flow sequence .* \]/, 'A `[` is not closed with `]`.'],
  [/Flow map .* \}/, 'A `{` is not closed with `}`.'],
  [/Invalid escape sequence/, 'YAML has no such escape. Double the backslash, or use single quotes.'],
  [/reserved character|cannot start with/, 'A value that starts with this character needs quotes.'],
]; // prettier-ignore

/** Says what to do, where the library says what it expected. */
export function describeSyntaxError(source: string, error: YAMLError): ReadProblem {
  const { start, end } = visibleToken(source, error.pos);
  const tab = /^ *\t[ \t]*(?=[^\s#])/m.exec(source);
  if (tab && (error.code === 'TAB_AS_INDENT' || onNearbyLine(source, tab.index, start))) {
    const message = 'This line is indented with a tab. YAML allows only spaces.';
    return { kind: 'syntax', start: tab.index, end: tab.index + tab[0].length, message };
  }
  const afterQuotes = /Unexpected .* at node end/.test(error.message) && /["'] *$/.test(source.slice(start - 9, start));
  const message = afterQuotes
    ? 'Text follows the closing quote. Put the whole value in the other kind of quotes.'
    : (EXPLANATIONS.find(([pattern]) => pattern.test(error.message))?.[1] ?? `Invalid YAML: ${error.message}.`);
  return { kind: 'syntax', start, end, message };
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
