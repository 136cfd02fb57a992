import { UNBOUNDED, least, plus, scaled } from '../bounds';
import { contains, equals, order } from '../compare';
import { Failure, fail, spend, spendOnText } from '../failure';
import { typeNameOf, UNORDERED, type CelList, type CelMap, type CelValue } from '../values';
import type { DurationValue, TimestampValue, UintValue } from '../values';
import { ORDERED_TYPES, define, scan, type FunctionSpec, type OverloadSpec, type Price } from './define';
import { int, uint } from './numbers';
import { duration, timestamp } from './time';

const NUMBERS = ['int', 'uint', 'double'];

const compareShorter: Price = (a, b) => ({ cost: scaled(least(a.size.max, b.size.max), 0.1) });

const priceEquality: Price = (a, b) => {
  const shared = a.type.name === b.type.name ? a.type.name : undefined;
  if (shared === 'quantity' || shared === 'semver' || shared === 'ip' || shared === 'cidr') return { cost: 1n };
  if (shared === 'format') return { cost: 7n };
  if (shared === 'url') return { cost: b.size.max === UNBOUNDED ? 1n : scan(b.size) };
  return compareShorter(a, b);
};

const priceJoining: Price = (a, b) => ({ cost: scan(plus(a.size, b.size)), size: plus(a.size, b.size) });

function equal(a: CelValue, b: CelValue): boolean {
  const result = equals(a, b);
  if (result === undefined) throw new Failure('type', `${typeNameOf(a)} cannot be compared with ${typeNameOf(b)}`);
  return result;
}

function ordering(name: string, holds: (order: number) => boolean): FunctionSpec {
  const run = (a: CelValue, b: CelValue): boolean => holds(order(a, b));
  const overloads = ['bool', ...ORDERED_TYPES.filter((type) => type !== 'bool')].flatMap((left) =>
    (NUMBERS.includes(left) ? NUMBERS : [left]).map((right): OverloadSpec => [
      `(${left}, ${right}): bool`,
      run,
      left === 'string' || left === 'bytes' ? compareShorter : undefined,
    ]),
  );
  return define(name, '', ...overloads);
}

function arithmetic(whole: (a: bigint, b: bigint) => bigint, real?: (a: number, b: number) => number): OverloadSpec[] {
  return [
    ...(real ? [['(double, double): double', real] as const] : []),
    ['(int, int): int', (a: bigint, b: bigint) => int(whole(a, b))],
    ['(uint, uint): uint', (a: UintValue, b: UintValue) => uint(whole(a.value, b.value))],
  ];
}

function divisor(value: bigint): bigint {
  return value === 0n ? fail('division by zero') : value;
}

function remainder(a: bigint, b: bigint): bigint {
  // The remainder fails where the quotient would overflow.
  if (b === -1n) int(-a);
  return a % divisor(b);
}

function joinStrings(a: string, b: string): string {
  spendOnText(a.length + b.length);
  return a + b;
}

function joinBytes(a: Uint8Array, b: Uint8Array): Uint8Array {
  spendOnText(a.length + b.length);
  const joined = new Uint8Array(a.length + b.length);
  joined.set(a);
  joined.set(b, a.length);
  return joined;
}

function joinLists(a: CelList, b: CelList): CelList {
  spend(a.length + b.length);
  const keyOf = UNORDERED.get(a);
  if (!keyOf) return a.concat(b);
  // An item takes the place of the one that has its key.
  const merged = [...a];
  for (const item of b) {
    spend(merged.length);
    const same = merged.findIndex((other) => equals(keyOf(other), keyOf(item)));
    merged[same < 0 ? merged.length : same] = item;
  }
  UNORDERED.set(merged, keyOf);
  return merged;
}

function later(time: TimestampValue, by: DurationValue): TimestampValue {
  return timestamp(time.nanos + by.nanos, time.offset);
}

/** The order of overloads counts where an operand's type is open, as in `[][0]`: the first that fits settles it. */
export function operators(): FunctionSpec[] {
  return [
    define('!', '', ['(bool): bool', (a: boolean) => !a]),
    define('==', '', ['(A, A): bool', equal, priceEquality]),
    define('!=', '', ['(A, A): bool', (a: CelValue, b: CelValue) => equals(a, b) !== true, compareShorter]),
    ordering('<', (result) => result < 0),
    ordering('<=', (result) => result <= 0),
    ordering('>', (result) => result > 0),
    ordering('>=', (result) => result >= 0),
    define(
      'in',
      '',
      ['(A, list(A)): bool', (item: CelValue, list: CelList) => contains(list, item), (_, b) => ({ cost: b.size.max })],
      ['(A, map(A, B)): bool', (key: CelValue, map: CelMap) => map.has(key)],
    ),
    define(
      '+',
      '',
      ['(bytes, bytes): bytes', joinBytes, priceJoining],
      ...arithmetic(
        (a, b) => a + b,
        (a, b) => a + b,
      ),
      ['(string, string): string', joinStrings, priceJoining],
      ['(list(A), list(A)): list(A)', joinLists, (a, b) => ({ cost: 1n, size: plus(a.size, b.size) })],
      ['(duration, duration): duration', (a: DurationValue, b: DurationValue) => duration(a.nanos + b.nanos)],
      ['(timestamp, duration): timestamp', later],
      ['(duration, timestamp): timestamp', (a: DurationValue, b: TimestampValue) => later(b, a)],
    ),
    define(
      '-',
      '',
      ...arithmetic(
        (a, b) => a - b,
        (a, b) => a - b,
      ),
      ['(duration, duration): duration', (a: DurationValue, b: DurationValue) => duration(a.nanos - b.nanos)],
      ['(timestamp, timestamp): duration', (a: TimestampValue, b: TimestampValue) => duration(a.nanos - b.nanos)],
      ['(timestamp, duration): timestamp', (a: TimestampValue, b: DurationValue) => later(a, duration(-b.nanos))],
      ['(double): double', (a: number) => -a],
      ['(int): int', (a: bigint) => int(-a)],
    ),
    define(
      '*',
      '',
      ...arithmetic(
        (a, b) => a * b,
        (a, b) => a * b,
      ),
    ),
    define(
      '/',
      '',
      ...arithmetic(
        (a, b) => a / divisor(b),
        (a, b) => a / b,
      ),
    ),
    define('%', '', ...arithmetic(remainder)),
  ];
}
