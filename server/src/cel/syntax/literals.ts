import type { Constant } from '../ast';
import { ParseStop } from '../problem';
import type { Token } from './tokens';

const ESCAPES: Readonly<Record<string, string>> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
const PIECE =
  /\\(?:([abfnrtv\\?"'`])|[xX]([\da-fA-F]{2})|([0-3][0-7]{2})|(u[\da-fA-F]{4}|U[\da-fA-F]{8})|[^]?)|[^\\]+/g;

/** The value of a literal token, or `undefined` for any other token. */
export function constantOf(token: Token): Constant | undefined {
  if (token.kind === 'number') return numberOf(token);
  if (token.kind === 'string') return textOf(token);
  if (token.text === 'null') return { type: 'null', value: null };
  return token.text === 'true' || token.text === 'false' ? { type: 'bool', value: token.text === 'true' } : undefined;
}

function numberOf(token: Token): Constant {
  const { text } = token;
  if (!text.includes('x') && /[.eE]/.test(text)) {
    if (!Number.isFinite(Number(text))) throw new ParseStop(token, `${text} is too large for a double.`);
    return { type: 'double', value: Number(text) };
  }
  const type = /u$/i.test(text) ? 'uint' : 'int';
  const value = BigInt(text.replace(/^-|u$/gi, '')) * (text.startsWith('-') ? -1n : 1n);
  if (value !== (type === 'int' ? BigInt.asIntN(64, value) : BigInt.asUintN(64, value)))
    throw new ParseStop(token, `${text} does not fit in a 64-bit ${type}. Use a double or a quantity.`);
  return { type, value };
}

function textOf(token: Token): Constant {
  const [opening = '', prefix = '', quote = ''] = /^(\w*)("""|'''|"|')/.exec(token.text) ?? [];
  const body = token.text.slice(opening.length, -quote.length);
  const isBytes = /b/i.test(prefix);
  const pieces = /r/i.test(prefix) ? [withLineFeeds(body)] : unescape(body, token.start + opening.length, isBytes);
  if (!isBytes) {
    const value = pieces.map((piece) => (typeof piece === 'number' ? String.fromCodePoint(piece) : piece)).join('');
    return { type: 'string', value };
  }
  const bytes = pieces.flatMap((piece) => (typeof piece === 'number' ? piece : [...new TextEncoder().encode(piece)]));
  return { type: 'bytes', value: Uint8Array.from(bytes) };
}

function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

/** Runs of text, and the numbers that escapes spell: code points in a string, octets in bytes. */
function unescape(body: string, offset: number, isBytes: boolean): (string | number)[] {
  return Array.from(body.matchAll(PIECE), ({ 0: text, 1: letter, 2: hex, 3: octal, 4: unicode, index }) => {
    if (!text.startsWith('\\')) return withLineFeeds(text);
    if (letter) return ESCAPES[letter] ?? letter;
    if (hex) return parseInt(hex, 16);
    if (octal) return parseInt(octal, 8);
    const span = { start: offset + index, end: offset + index + text.length };
    if (!unicode) {
      const message = `\`${text}\` is not an escape in CEL. Write \`\\${text}\`, or use a raw string, \`r"…"\`.`;
      throw new ParseStop(span, message, { replacement: `\\${text}` });
    }
    if (isBytes) throw new ParseStop(span, 'Bytes cannot hold a Unicode escape. Write each byte as `\\xNN`.');
    const point = parseInt(unicode.slice(1), 16);
    if (point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff))
      throw new ParseStop(span, `\`${text}\` is not a Unicode character.`);
    return point;
  });
}
