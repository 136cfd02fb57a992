import { randomUUID } from 'node:crypto';

/** Marks a 64-bit integer while it passes through JSON as a string. */
const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}(-?\\d+)"`, 'g');
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** `JSON.stringify`, with bigints written as numbers. */
export function stringifyJson(value: unknown): string {
  const text = JSON.stringify(value, (_, item) => (typeof item === 'bigint' ? MARK + item : item));
  return text.replace(MARKED, '$1');
}

/** `JSON.parse`, with integers beyond 2^53 read as bigints. */
export function parseJson(text: string): unknown {
  if (!/[:,[]-?\d{16}/.test(text)) return JSON.parse(text);
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${MARK}${token}"` : token,
  );
  return JSON.parse(marked, (_, item) =>
    typeof item === 'string' && item.startsWith(MARK) ? BigInt(item.slice(MARK.length)) : item,
  );
}
