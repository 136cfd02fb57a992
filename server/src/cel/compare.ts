import { compareSemvers } from '../kube/semver';
import { Failure, fail, spend, spendOnText } from './failure';
import { CelMap, isList, isTagged, numberOf, typeNameOf, UNORDERED, type CelList, type CelValue } from './values';

/**
 * `undefined` is an error: Kubernetes' own types refuse to be compared with another type, though only when they
 * stand on the left. Inside lists and maps such a pair counts as equal.
 */
export function equals(a: CelValue, b: CelValue): boolean | undefined {
  if (typeof a === 'string') {
    spendOnText(a.length);
    return a === b;
  }
  if (a === null || b === null || typeof a === 'boolean') return a === b;
  if (typeof a !== 'object' || isTagged(a, 'uint')) return orderOfNumbers(a, b) === 0;
  if (isList(a)) {
    spend(a.length);
    if (!isList(b) || a.length !== b.length) return false;
    return UNORDERED.has(a)
      ? b.every((item) => contains(a, item))
      : a.every((item, i) => equals(item, b[i] ?? null) !== false);
  }
  if (a instanceof Uint8Array) return b instanceof Uint8Array && orderOfBytes(a, b) === 0;
  switch (a.type) {
    case 'map':
      return b instanceof CelMap && sameEntries(a, b);
    case 'duration':
    case 'timestamp':
      return isTagged(b, a.type) && a.nanos === b.nanos;
    case 'type':
      return isTagged(b, 'type') && a.name === b.name;
    case 'optional':
      if (!isTagged(b, 'optional')) return false;
      if (a.value === undefined || b.value === undefined) return a.value === b.value;
      return a.isLost || b.isLost ? undefined : equals(a.value, b.value);
    case 'quantity':
      // The result of `add` or `sub` is refused on the right, as if it were of another type.
      return isTagged(b, 'quantity') && !b.storage ? a.quantity.nanos === b.quantity.nanos : undefined;
    case 'semver':
      return isTagged(b, 'semver') ? compareSemvers(a.version, b.version) === 0 : undefined;
    case 'url':
      return isTagged(b, 'url') ? a.text === b.text : undefined;
    case 'format':
      return isTagged(b, 'format') ? a.name === b.name : undefined;
    case 'ip':
      return isTagged(b, 'ip') ? a.bits === b.bits && a.address === b.address : undefined;
    case 'cidr':
      return isTagged(b, 'cidr') ? a.prefix === b.prefix && equals(a.ip, b.ip) : undefined;
  }
}

function sameEntries(a: CelMap, b: CelMap): boolean {
  if (a.size !== b.size) return false;
  spend(a.size);
  return [...a.entries()].every(([key, value]) => {
    const other = b.get(key);
    return other !== undefined && equals(value, other) !== false;
  });
}

export function contains(list: CelList, value: CelValue): boolean {
  spend(list.length);
  return list.some((item) => equals(value, item) === true);
}

/** Negative, zero or positive; `undefined` if the two have no order. */
export function tryOrder(a: CelValue, b: CelValue): number | undefined {
  if (typeof a === 'string') return typeof b === 'string' ? orderOfStrings(a, b) : undefined;
  if (typeof a === 'boolean') return typeof b === 'boolean' ? Number(a) - Number(b) : undefined;
  if (a instanceof Uint8Array) return b instanceof Uint8Array ? orderOfBytes(a, b) : undefined;
  if (isTagged(a, 'duration') || isTagged(a, 'timestamp'))
    return isTagged(b, a.type) ? Number(a.nanos - b.nanos) : undefined;
  return orderOfNumbers(a, b);
}

export function order(a: CelValue, b: CelValue): number {
  const result = tryOrder(a, b);
  if (result !== undefined) return result;
  if (Number.isNaN(a) || Number.isNaN(b)) fail('NaN has no order');
  throw new Failure('type', `${typeNameOf(a)} and ${typeNameOf(b)} cannot be ordered`);
}

function orderOfNumbers(a: CelValue, b: CelValue): number | undefined {
  let [x, y] = [numberOf(a), numberOf(b)];
  if (x === undefined || y === undefined || Number.isNaN(x) || Number.isNaN(y)) return undefined;
  // Against a double, an integer is rounded first.
  if (typeof x !== typeof y) [x, y] = [Number(x), Number(y)];
  return x < y ? -1 : x > y ? 1 : 0;
}

/** By code point, where JavaScript's `<` goes by UTF-16 unit. */
function orderOfStrings(a: string, b: string): number {
  let i = 0;
  while (i < a.length && a.charCodeAt(i) === b.charCodeAt(i)) i++;
  spendOnText(i);
  return (a.codePointAt(i) ?? -1) - (b.codePointAt(i) ?? -1);
}

function orderOfBytes(a: Uint8Array, b: Uint8Array): number {
  let i = 0;
  while (i < a.length && a[i] === b[i]) i++;
  spendOnText(i);
  return (a[i] ?? -1) - (b[i] ?? -1);
}
