import type { ScalarStyle } from './tree';

/** Receives a scalar's text piece by piece, each with the source it came from. */
export type Sink = (text: string, start: number, end: number) => void;

const ESCAPES: Readonly<Record<string, string>> = {
  '0': '\0', a: '\x07', b: '\b', t: '\t', '\t': '\t', n: '\n', v: '\v', f: '\f', r: '\r', e: '\x1b',
  ' ': ' ', '"': '"', "'": "'", '/': '/', '\\': '\\', N: '\x85', _: '\xa0', L: '\u2028', P: '\u2029',
}; // prettier-ignore
const HEX_DIGITS: Readonly<Record<string, number>> = { x: 2, u: 4, U: 8 };

const FOLD = String.raw`(?<![ \t])[ \t]*\r?\n[ \t\r\n]*`;
const SPECIAL = {
  plain: new RegExp(FOLD, 'g'),
  single: new RegExp(`''|${FOLD}`, 'g'),
  // An escaped blank is content, so a fold may begin right after one.
  double: new RegExp(
    String.raw`\\\r?\n[ \t\r\n]*|\\(?:x..|u....|U........|.)|${FOLD}|(?<=\\[ \t])[ \t]*\r?\n[ \t\r\n]*`,
    'g',
  ),
};

function unescape(escape: string): string | undefined {
  const letter = escape.charAt(1);
  const digits = HEX_DIGITS[letter];
  if (digits === undefined) return ESCAPES[letter];
  const hex = escape.slice(2);
  const valid = hex.length === digits && /^[0-9a-f]+$/i.test(hex) && parseInt(hex, 16) <= 0x10ffff;
  return valid ? String.fromCodePoint(parseInt(hex, 16)) : undefined;
}

function replacementFor(special: string): string | undefined {
  if (special === "''") return "'";
  const breaks = special.split('\n').length - 1;
  if (breaks === 0) return unescape(special);
  return breaks === 1 && !special.startsWith('\\') ? ' ' : '\n'.repeat(breaks - 1);
}

/** Decodes the text between a flow scalar's quotes. False if it holds an escape that YAML lacks. */
export function decodeFlow(
  source: string,
  start: number,
  end: number,
  style: keyof typeof SPECIAL,
  sink: Sink,
): boolean {
  const body = source.slice(start, end);
  let done = 0;
  for (const match of body.matchAll(SPECIAL[style])) {
    const replacement = replacementFor(match[0]);
    if (replacement === undefined) return false;
    sink(body.slice(done, match.index), start + done, start + match.index);
    done = match.index + match[0].length;
    sink(replacement, start + match.index, start + done);
  }
  sink(body.slice(done), start + done, end);
  return true;
}

export function isBlockStyle(style: ScalarStyle): style is 'literal' | 'folded' {
  return style === 'literal' || style === 'folded';
}

/** Decodes the block scalar whose `|` or `>` is at `start`. Returns the end of its last line of content. */
export function decodeBlock(source: string, start: number, indent: number, sink: Sink): number {
  const header = /^[|>][-+\d]*/.exec(source.slice(start, start + 3))?.[0] ?? '';
  let end = start + header.length;
  let hasContent = false;
  let previousFolds = false;
  /** The line breaks since the last content, each as its offset. */
  let breaks: number[] = [];
  const emitBreaks = (offsets: number[]): void => {
    for (const at of offsets) sink('\n', at, Math.min(source.length, at + (source[at] === '\r' ? 2 : 1)));
  };

  for (let line = source.indexOf('\n', start) + 1; line > 0 && line < source.length;) {
    const newline = source.indexOf('\n', line);
    const lineEnd = newline < 0 ? source.length : source[newline - 1] === '\r' ? newline - 1 : newline;
    let content = line;
    while (content < line + indent && source[content] === ' ') content++;
    if (content < lineEnd) {
      if (content < line + indent) break;
      const folds = header.startsWith('>') && source[content] !== ' ' && source[content] !== '\t';
      if (!folds || !previousFolds) emitBreaks(breaks);
      else if (breaks.length === 1) sink(' ', end, content);
      else emitBreaks(breaks.slice(1));
      sink(source.slice(content, lineEnd), content, lineEnd);
      [end, hasContent, previousFolds, breaks] = [lineEnd, true, folds, []];
    }
    // kubectl ends the last line with a break even where the file does not.
    breaks.push(lineEnd);
    line = newline + 1;
  }
  if (header.includes('+')) emitBreaks(breaks);
  else if (!header.includes('-') && hasContent) emitBreaks(breaks.slice(0, 1));
  return end;
}

/** The column of a block scalar's content, given the column of the key or dash that owns it. */
export function blockIndent(source: string, start: number, parentIndent: number): number {
  const explicit = /^[|>][-+]?([1-9])/.exec(source.slice(start, start + 3))?.[1];
  if (explicit) return Math.max(parentIndent, 0) + Number(explicit);
  const firstContent = /\n( *)[^ \r\n]/g;
  firstContent.lastIndex = start;
  return Math.max(firstContent.exec(source)?.[1]?.length ?? Infinity, parentIndent + 1, 1);
}
