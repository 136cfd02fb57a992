import { tryOrder } from '../compare';
import { fail, spend, spendOnText } from '../failure';
import type { TypeName } from '../types';
import { CelMap, isList, isTagged, numberOf, typeNameOf, type CelList, type CelValue } from '../values';
import { decode, encode } from './conversions';
import { formatDouble } from './numbers';
import { formatDuration, formatTimestamp } from './time';

const LETTERS: Readonly<Record<string, string>> = {
  '\x07': 'a',
  '\b': 'b',
  '\f': 'f',
  '\n': 'n',
  '\r': 'r',
  '\t': 't',
  '\v': 'v',
};

export function quote(text: string): string {
  spendOnText(text.length * 2);
  return `"${text.replace(/[^ !#-[\]-\uffff]/g, (c) => (LETTERS[c] ? `\\${LETTERS[c]}` : c < ' ' ? c : `\\${c}`))}"`;
}

function quoteVisibly(text: string): string {
  return quote(text).replace(/[^ \p{L}\p{M}\p{N}\p{P}\p{S}]/gu, (character) => {
    const point = character.codePointAt(0) ?? 0;
    const [letter, width] = point < 0x80 ? ['x', 2] : point < 0x10000 ? ['u', 4] : ['U', 8];
    return `\\${letter}${point.toString(16).padStart(width, '0')}`;
  });
}

/** The types that each verb takes. */
export const VERBS: Readonly<Record<string, readonly TypeName[]>> = {
  s: ['string', 'bool', 'int', 'uint', 'double', 'bytes', 'list', 'map', 'null', 'type', 'duration', 'timestamp'],
  d: ['int', 'uint'],
  f: ['double', 'string'],
  e: ['double', 'string'],
  b: ['int', 'uint', 'bool'],
  o: ['int', 'uint'],
  x: ['int', 'uint', 'string', 'bytes'],
  X: ['int', 'uint', 'string', 'bytes'],
};

interface Clause {
  readonly verb: string;
  readonly precision: number;
}

/** A template's plain text and its clauses, in order. */
export function readTemplate(template: string): (string | Clause)[] {
  return Array.from(template.matchAll(/%%|%(?:\.(\d*))?([^]?)|[^%]+/g), ([text, precision, verb]) => {
    if (verb === undefined) return text === '%%' ? '%' : text;
    if (!Object.hasOwn(VERBS, verb) || precision === '') fail(`\`${text}\` is not a clause that \`format\` knows`);
    return { verb, precision: Number(precision ?? 6) };
  });
}

export function interpolate(template: string, values: CelList): string {
  spendOnText(template.length);
  let next = 0;
  const pieces = readTemplate(template).map((piece) => {
    if (typeof piece === 'string') return piece;
    const value = values[next++];
    if (value === undefined) fail('the template has more clauses than there are values');
    if (!VERBS[piece.verb]?.includes(typeNameOf(value))) fail(`\`%${piece.verb}\` cannot format ${typeNameOf(value)}`);
    const text = fill(piece, value);
    spendOnText(text.length);
    return text;
  });
  return pieces.join('');
}

function fill({ verb, precision }: Clause, value: CelValue): string {
  if (verb === 's') return plain(value);
  if (verb === 'f' || verb === 'e') return real(value, verb, precision);
  const bytes = typeof value === 'string' ? encode(value) : value instanceof Uint8Array ? value : undefined;
  const radix = verb === 'd' ? 10 : verb === 'b' ? 2 : verb === 'o' ? 8 : 16;
  const digits = bytes
    ? Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('')
    : (numberOf(value) ?? Number(value)).toString(radix);
  return verb === 'X' ? digits.toUpperCase() : digits;
}

/** Kubernetes formats these for an American reader: `1,234.50` and `1.234500×10⁰³`. For `%e`, the precision is a width. */
function real(value: CelValue, verb: string, precision: number): string {
  if (typeof value === 'string' && !/^(NaN|-?Infinity)$/.test(value)) fail(`\`%${verb}\` cannot format a string`);
  spend(precision);
  const number = Number(value);
  if (!Number.isFinite(number))
    return (Number.isNaN(number) ? 'NaN' : number > 0 ? '∞' : '-∞').padStart(verb === 'e' ? precision : 0);
  if (verb === 'f') return fixed(number, precision).replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));
  const [digits, exponent = ''] = number.toExponential(6).split('e');
  const raised = exponent
    .slice(1)
    .padStart(2, '0')
    .replace(/\d/g, (digit) => '⁰¹²³⁴⁵⁶⁷⁸⁹'.charAt(Number(digit)));
  return `${digits}×10${exponent.startsWith('-') ? '⁻' : ''}${raised}`.padStart(precision);
}

/** `toFixed`, but a tie goes to the even digit and large numbers keep their digits. */
function fixed(value: number, precision: number): string {
  const places = Math.min(precision, 99);
  if (Math.abs(value) >= 1e21) return `${BigInt(value)}${precision > 0 ? '.' : ''}${'0'.repeat(precision)}`;
  const exact = value.toFixed(100);
  const kept = exact.slice(0, exact.length - 100 + places).replace(/\.$/, '');
  const isEvenTie = /^50*$/.test(exact.slice(exact.length - 100 + places)) && /[02468]$/.test(kept);
  return (isEvenTie ? kept : value.toFixed(places)) + '0'.repeat(precision - places);
}

function plain(value: CelValue): string {
  if (isList(value)) return `[${value.map(nested).join(', ')}]`;
  if (value instanceof CelMap) {
    const entries = [...value.entries()].map(([key, item]) => [nestedKey(key), nested(item)] as const);
    entries.sort((a, b) => tryOrder(a[0], b[0]) ?? 0);
    return `{${entries.map((entry) => entry.join(':')).join(', ')}}`;
  }
  if (value instanceof Uint8Array) return decode(value);
  if (typeof value === 'number') return formatDouble(value);
  if (typeof value !== 'object' || value === null) return String(value);
  if (value.type === 'uint') return String(value.value);
  if (value.type === 'duration') return formatDuration(value);
  if (value.type === 'timestamp') return formatTimestamp(value);
  return value.type === 'type' ? value.name : fail(`\`%s\` cannot format ${value.type}`);
}

function nestedKey(key: CelValue): string {
  return ['string', 'bool', 'int', 'uint'].includes(typeNameOf(key))
    ? nested(key)
    : fail(`\`%s\` cannot format a key of type ${typeNameOf(key)}`);
}

/** Inside a list or a map, values are written much as literals are. */
function nested(value: CelValue): string {
  spend(4);
  if (typeof value === 'string') return quoteVisibly(value);
  if (value instanceof Uint8Array) return `b${quoteVisibly(decode(value))}`;
  if (typeof value === 'number') return Number.isFinite(value) ? fixed(value, 6) : `"${formatDouble(value)}"`;
  if (isTagged(value, 'duration') || isTagged(value, 'timestamp')) return `${value.type}("${plain(value)}")`;
  return plain(value);
}
