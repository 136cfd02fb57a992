import type { Quantity } from '../kube/quantity';
import type { Semver } from '../kube/semver';
import { Failure } from './failure';
import type { TypeName } from './types';

/** An int is a bigint and a double is a number. */
export type CelValue = null | boolean | bigint | number | string | Uint8Array | CelList | CelMap | Tagged;
export type CelList = readonly CelValue[];

export interface UintValue {
  readonly type: 'uint';
  readonly value: bigint;
}

export interface DurationValue {
  readonly type: 'duration';
  readonly nanos: bigint;
}

export interface TimestampValue {
  readonly type: 'timestamp';
  readonly nanos: bigint;
  /** Minutes east of UTC, as written. */
  readonly offset: number;
}

export interface OptionalValue {
  readonly type: 'optional';
  readonly value: CelValue | undefined;
  /** `hasValue()` is true, but reading the value fails. See `repacked`. */
  readonly isLost?: boolean;
}

export interface QuantityValue {
  readonly type: 'quantity';
  readonly quantity: Quantity;
  /** The spelling, unless it was computed. */
  readonly text?: string;
  /** How a computed quantity is held; otherwise the spelling decides. */
  readonly storage?: QuantityStorage;
}

/** Kubernetes holds digits times a power of ten, in 64 bits if they fit; `isInteger` and others can tell. */
export interface QuantityStorage {
  readonly compact: boolean;
  readonly exponent: number;
}

export interface SemverValue {
  readonly type: 'semver';
  readonly version: Semver;
}

export interface UrlValue {
  readonly type: 'url';
  /** Normalised, for comparing. */
  readonly text: string;
  readonly scheme: string;
  readonly host: string;
  readonly path: string;
  readonly query: string;
}

export interface IpValue {
  readonly type: 'ip';
  readonly bits: 32 | 128;
  readonly address: bigint;
}

export interface CidrValue {
  readonly type: 'cidr';
  readonly ip: IpValue;
  readonly prefix: number;
}

export interface NamedValue<T extends 'type' | 'format'> {
  readonly type: T;
  readonly name: string;
}

type Tagged =
  | UintValue
  | DurationValue
  | TimestampValue
  | OptionalValue
  | QuantityValue
  | SemverValue
  | UrlValue
  | IpValue
  | CidrValue
  | NamedValue<'type'>
  | NamedValue<'format'>;

export const NONE: OptionalValue = { type: 'optional', value: undefined };

export function optional(value: CelValue | undefined): OptionalValue {
  return { type: 'optional', value };
}

export function isList(value: CelValue | undefined): value is CelList {
  return Array.isArray(value);
}

/** Lists whose order does not count, each with what tells its items apart. */
export const UNORDERED = new WeakMap<CelList, (item: CelValue) => CelValue>();

export function isTagged<T extends Tagged['type']>(
  value: CelValue | undefined,
  type: T,
): value is Extract<Tagged, { type: T }> {
  return typeof value === 'object' && (value as Tagged | null)?.type === type;
}

export function typeNameOf(value: CelValue): TypeName {
  if (typeof value === 'string') return 'string';
  if (typeof value === 'bigint') return 'int';
  if (typeof value === 'boolean') return 'bool';
  if (typeof value === 'number') return 'double';
  if (value === null) return 'null';
  if (isList(value)) return 'list';
  return value instanceof Uint8Array ? 'bytes' : value.type;
}

/** The number in an int, a uint or a double. */
export function numberOf(value: CelValue): bigint | number | undefined {
  if (typeof value === 'bigint' || typeof value === 'number') return value;
  return isTagged(value, 'uint') ? value.value : undefined;
}

export class CelMap {
  readonly type = 'map';
  /** Only for keys whose slot is not the key itself. */
  private keysBySlot: Map<unknown, CelValue> | undefined;

  /**
   * @param slots Entries with string keys may be passed in as they are.
   * @param fallback What an absent key reads as. Without it, reading one is an error.
   */
  constructor(
    private readonly slots: ReadonlyMap<unknown, CelValue> = new Map(),
    private readonly fallback?: CelValue,
  ) {}

  /** Of two equal keys the later wins. */
  static of(entries: Iterable<readonly [CelValue, CelValue]>): CelMap {
    const slots = new Map<unknown, CelValue>();
    const map = new CelMap(slots);
    for (const [key, value] of entries) {
      const slot = slotOf(key);
      slots.set(slot, value);
      if (slot !== key) (map.keysBySlot ??= new Map()).set(slot, key);
    }
    return map;
  }

  get size(): number {
    return this.slots.size;
  }

  has(key: CelValue): boolean {
    return this.slots.has(slotOf(key));
  }

  get(key: CelValue): CelValue | undefined {
    const value = this.slots.get(slotOf(key));
    return value === undefined ? this.fallback : value;
  }

  *entries(): Generator<[CelValue, CelValue]> {
    for (const [slot, value] of this.slots) yield [this.keysBySlot?.get(slot) ?? (slot as CelValue), value];
  }
}

export function asIndex(key: CelValue): CelValue {
  if (typeof key !== 'object' || isTagged(key, 'uint')) return key;
  throw new Failure('type', `a value of type ${typeNameOf(key)} cannot be an index`);
}

/** Kubernetes aborts an evaluation that uses bytes or a version as a hash key. */
export function hashable(key: CelValue): CelValue {
  if (!(key instanceof Uint8Array) && !isTagged(key, 'semver')) return key;
  throw new Failure('fatal', `a value of type ${typeNameOf(key)} cannot be a key, or be sought among constants`);
}

/** `1`, `1u` and `1.0` are one key. Other keys that are not strings or bools get a symbol for their content. */
function slotOf(key: CelValue): unknown {
  if (typeof key === 'number') return Number.isInteger(key) ? BigInt(key) : key;
  if (typeof key !== 'object') return key;
  if (isTagged(key, 'uint')) return key.value;
  if (isTagged(key, 'duration') || isTagged(key, 'timestamp')) return Symbol.for(`${key.type} ${key.nanos}`);
  return isTagged(key, 'type') ? Symbol.for(`type ${key.name}`) : key;
}
