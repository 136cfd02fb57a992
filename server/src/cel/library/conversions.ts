import { fail, spendOnText } from '../failure';
import type { TypeName } from '../types';
import { typeNameOf, type CelValue, type DurationValue, type TimestampValue, type UintValue } from '../values';
import { define, scan, type FunctionSpec, type Price } from './define';
import { formatCidr, formatIp } from './network';
import { formatDouble, int, parseDouble, uint } from './numbers';
import { SECOND, floorDivide, formatDuration, formatTimestamp, parseDuration, parseTimestamp, timestamp } from './time';

/** How an expression names each type, where that is not our name for it. */
export const WRITTEN_TYPE_NAMES: Readonly<Partial<Record<TypeName, string>>> = {
  null: 'null_type',
  optional: 'optional_type',
  duration: 'google.protobuf.Duration',
  timestamp: 'google.protobuf.Timestamp',
  quantity: 'kubernetes.Quantity',
  semver: 'kubernetes.Semver',
  url: 'kubernetes.URL',
  format: 'kubernetes.NamedFormat',
  ip: 'net.IP',
  cidr: 'net.CIDR',
};

const same = (value: CelValue): CelValue => value;

function readInteger(text: string, syntax: RegExp): bigint {
  spendOnText(text.length);
  return syntax.test(text) && text.length < 10_000 ? BigInt(text) : fail(`"${text}" is not a whole number`);
}

function truncate(value: number, above: number, below: number): bigint {
  return value > above && value < below ? BigInt(Math.trunc(value)) : fail(`${formatDouble(value)} is out of range`);
}

function readBool(text: string): boolean {
  if (/^(1|t|T|true|True|TRUE)$/.test(text)) return true;
  return /^(0|f|F|false|False|FALSE)$/.test(text) ? false : fail(`"${text}" is neither true nor false`);
}

export function encode(text: string): Uint8Array {
  spendOnText(text.length);
  return new TextEncoder().encode(text);
}

export function decode(bytes: Uint8Array): string {
  spendOnText(bytes.length);
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return fail('the bytes are not UTF-8');
  }
}

const priceEncoding: Price = ({ size }) => ({
  cost: scan(size),
  size: { min: size.min, max: BigInt.asUintN(64, size.max * 4n) },
});

const priceDecoding: Price = ({ size }) => ({ cost: scan(size), size: { min: size.min / 4n, max: size.max } });

export function conversions(): FunctionSpec[] {
  return [
    define('dyn', 'The same value, with its type left to be checked at run time.', ['(value: A): dyn', same]),
    define('type', 'The type of a value, to compare with `int`, `string` and so on.', [
      '(value: A): type(A)',
      (value: CelValue) => ({ type: 'type', name: WRITTEN_TYPE_NAMES[typeNameOf(value)] ?? typeNameOf(value) }),
    ]),
    define('bool', 'Converts to a bool.', ['(bool): bool', same], ['(string): bool', readBool]),
    define('bytes', 'Converts to UTF-8 bytes.', ['(bytes): bytes', same], ['(string): bytes', encode, priceEncoding]),
    define(
      'int',
      'Converts to a signed 64-bit integer.',
      ['(int): int', same],
      ['(string): int', (text: string) => int(readInteger(text, /^[+-]?\d+$/))],
      ['(double): int', (value: number) => truncate(value, -(2 ** 63), 2 ** 63)],
      ['(uint): int', ({ value }: UintValue) => int(value)],
      ['(duration): int', ({ nanos }: DurationValue) => nanos],
      ['(timestamp): int', ({ nanos }: TimestampValue) => floorDivide(nanos, SECOND)],
    ),
    define(
      'uint',
      'Converts to an unsigned 64-bit integer.',
      ['(uint): uint', same],
      ['(int): uint', uint],
      ['(string): uint', (text: string) => uint(readInteger(text, /^\d+$/))],
      ['(double): uint', (value: number) => uint(truncate(value, -Number.MIN_VALUE, 2 ** 64))],
    ),
    define(
      'double',
      'Converts to a floating-point number.',
      ['(double): double', same],
      ['(int): double', (value: bigint) => Number(value)],
      ['(uint): double', ({ value }: UintValue) => Number(value)],
      ['(string): double', (text: string) => parseDouble(text) ?? fail(`"${text}" is not a number`)],
    ),
    define(
      'string',
      'Converts to a string. Quantities and versions cannot be converted.',
      ['(string): string', same],
      ['(int): string', (value: bigint) => String(value)],
      ['(bool): string', (value: boolean) => String(value)],
      ['(uint): string', ({ value }: UintValue) => String(value)],
      ['(double): string', (value: number) => formatDouble(value)],
      ['(bytes): string', decode, priceDecoding],
      ['(duration): string', formatDuration],
      ['(timestamp): string', formatTimestamp],
      ['(ip): string', formatIp],
      ['(cidr): string', formatCidr],
    ),
    define(
      'duration',
      'Reads a duration such as `"1h30m"`.',
      ['(string): duration', parseDuration],
      ['(duration): duration', same],
      // Kubernetes declares this one and cannot run it.
      ['(int): duration', () => fail('a duration cannot be made from an int')],
    ),
    define(
      'timestamp',
      'Reads an RFC 3339 time, or seconds since 1970.',
      ['(string): timestamp', parseTimestamp],
      ['(int): timestamp', (seconds: bigint) => timestamp(seconds * SECOND)],
      ['(timestamp): timestamp', same],
    ),
  ];
}
