import { attempt, Failure } from '../../cel/failure';
import { NAMED_FORMATS } from '../../cel/library/formats';
import { readV6 } from '../../cel/library/network';
import { parseDuration, SECOND } from '../../cel/library/time';
import type { Field } from '../../kube/field';
import { byteLength } from '../../kube/names';
import { parseAddress } from '../validation/addresses';

type Test = (text: string) => boolean;
export type Format = readonly [what: string, test: Test];

const like =
  (pattern: RegExp): Test =>
  (text) =>
    pattern.test(text);

const UNITS: readonly (readonly [RegExp, bigint])[] = [
  [/^(ns$|nano)/, 1n],
  [/^([uµ]s$|micro)/, 1000n],
  [/^(ms$|milli)/, 1_000_000n],
  [/^(s$|sec)/, SECOND],
  [/^(m$|min)/, 60n * SECOND],
  [/^(hr?$|hour)/, 3600n * SECOND],
  [/^(d$|day)/, 86_400n * SECOND],
  [/^(wk?$|week)/, 604_800n * SECOND],
];

/** In nanoseconds. Beyond `1h30m`, any text will do that has a number with a unit somewhere, as `2 days` does. */
export function readDuration(text: string): bigint | undefined {
  try {
    return parseDuration(text).nanos;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
  }
  const parts = [...text.matchAll(/(?<!\d)(\d+)\s*([a-zµ]+)/gi)].flatMap(([, count = '', unit = '']) =>
    UNITS.filter(([name]) => name.test(unit.toLowerCase())).map(([, nanos]) => BigInt(count) * nanos),
  );
  return parts.length > 0 ? parts.reduce((a, b) => a + b) : undefined;
}

function isHostname(text: string): boolean {
  const labels = text.split('.');
  if (byteLength(text) > 255 || labels.some((label) => byteLength(label) > 63)) return false;
  // A lone label may have a dash only as its second character.
  if (labels.length === 1) return /^[\d\p{L}\p{S}]-?[\d\p{L}\p{S}]*$/u.test(text);
  return /^\p{L}{2,}$/u.test(labels.pop() ?? '') && labels.every(like(/^(?!-)[-\d\p{L}\p{S}]+(?<!-)$/u));
}

/** A display name, comments and quoting make the grammar wide, so with those only an `@` is asked for. */
function isEmail(text: string): boolean {
  if (/["(<[:]/.test(text)) return /.@./s.test(text);
  const sides = text.trim().split('@');
  const isWord = like(/^[^\s\p{Cc})>\];,\\]+$/u);
  return sides.length === 2 && sides.every((side, i) => (i > 0 ? side.trimStart() : side).split('.').every(isWord));
}

function isCidr(text: string): boolean {
  const [, written = '', prefix] = /^([^/]+)\/(\d+)$/.exec(text) ?? [];
  return Number(prefix) <= (parseAddress(written)?.bits ?? -1);
}

function isMac(text: string): boolean {
  const isGrouped = /^[\da-f]{2}([:-])[\da-f]{2}(\1[\da-f]{2})+$|^[\da-f]{4}(\.[\da-f]{4})+$|^[\da-f]+$/i.test(text);
  return isGrouped && [12, 16, 40].includes(text.replace(/[:.-]/g, '').length);
}

const checksum = (digits: string, weigh: (digit: number, place: number) => number): number =>
  [...digits].reduce((sum, digit, place) => sum + weigh(digit === 'X' ? 10 : Number(digit), place), 0);

function isIsbn10(text: string): boolean {
  const digits = text.replace(/[\s-]/g, '');
  return /^\d{9}[\dX]$/.test(digits) && checksum(digits, (digit, place) => digit * (place + 1)) % 11 === 0;
}

function isIsbn13(text: string): boolean {
  const digits = text.replace(/[\s-]/g, '');
  return /^\d{13}$/.test(digits) && checksum(digits, (digit, place) => digit * (place % 2 ? 3 : 1)) % 10 === 0;
}

/** By its length and its check digit, whoever issued it. */
function isCardNumber(text: string): boolean {
  const digits = text.replace(/\D/g, '');
  const luhn = (digit: number, place: number): number =>
    (digits.length - place) % 2 ? digit : 2 * digit - (digit > 4 ? 9 : 0);
  return /^[1-6]\d{12,15}$/.test(digits) && checksum(digits, luhn) % 10 === 0;
}

function isRgb(text: string): boolean {
  const parts = /^rgb\((.*)\)$/s.exec(text)?.[1]?.split(',') ?? [];
  return parts.length === 3 && parts.every((part) => /^\s*(0|[1-9]\d*)\s*$/.test(part) && Number(part) < 256);
}

function ofCel(name: string, what?: string): Format {
  const [ownWords = '', test] = NAMED_FORMATS.get(name) ?? [];
  return [what ?? ownWords, (text) => attempt(() => test?.(text)) !== false];
}

function uuidOfVersion(version: number): Format {
  const [, isUuid] = ofCel('uuid');
  const marks = new RegExp(`^.{12}${version}${version > 3 ? '...[89ab]' : ''}`, 'i');
  return [`a UUID of version ${version}`, (text) => isUuid(text) && marks.test(text.replaceAll('-', ''))];
}

/** By name, without dashes. The server ignores any other format. */
const FORMATS = new Map<string, Format>([
  ['bsonobjectid', ['24 hexadecimal digits', like(/^[\da-f]{24}$/i)]],
  ['byte', ofCel('byte')],
  ['cidr', ['a range of addresses such as `10.0.0.0/8`', isCidr]],
  ['creditcard', ['a card number', isCardNumber]],
  ['date', ofCel('date', 'a date such as `2026-04-22`')],
  ['datetime', ofCel('datetime', 'a time such as `2026-04-22T09:30:00Z`')],
  ['duration', ['a duration such as `90s` or `1h30m`', (text) => readDuration(text) !== undefined]],
  ['email', ['an email address', isEmail]],
  ['hexcolor', ['a colour such as `#76b900`', like(/^#?([\da-f]{3}){1,2}$/i)]],
  ['hostname', ['a host name', isHostname]],
  ['ipv4', ['an IPv4 address', (text) => text.includes('.') && parseAddress(text) !== undefined]],
  ['ipv6', ['an IPv6 address', (text) => text.includes(':') && readV6(text) !== undefined]],
  ['isbn', ['an ISBN', (text) => isIsbn10(text) || isIsbn13(text)]],
  ['isbn10', ['an ISBN of 10 digits', isIsbn10]],
  ['isbn13', ['an ISBN of 13 digits', isIsbn13]],
  ['k8slongname', ofCel('dns1123Subdomain')],
  ['k8sshortname', ofCel('dns1123Label')],
  ['mac', ['a MAC address', isMac]],
  ['password', ['a string', () => true]],
  ['rgbcolor', ['a colour such as `rgb(118, 185, 0)`', isRgb]],
  ['ssn', ['a number such as `123-45-6789`', like(/^\d{3}[- ]\d\d[- ]\d{4}$/)]],
  ['uri', ofCel('uri')],
  ['uuid', ofCel('uuid')],
  ['uuid3', uuidOfVersion(3)],
  ['uuid4', uuidOfVersion(4)],
  ['uuid5', uuidOfVersion(5)],
]);

/** The format that the server holds a string with this schema to. */
export function formatOf(schema: Field): Format | undefined {
  return FORMATS.get(schema.get('format').string?.replaceAll('-', '') ?? '');
}
