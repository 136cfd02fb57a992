import type { LoopMacro } from '../ast';
import { Failure, fail, recoverable } from '../failure';
import { sortByKeys } from '../library/lists';
import { optionalValue } from '../library/optionals';
import { formatValue } from '../library/print';
import { CelMap, NONE, isList, optional, typeNameOf, type CelValue } from '../values';

/** An item with its index, or a value with its key. */
export type Entry = readonly [key: CelValue, value: CelValue];

export function asBool(value: CelValue): boolean {
  if (typeof value === 'boolean') return value;
  throw new Failure('type', `expected true or false, but got ${typeNameOf(value)}`);
}

/** `||` if the decisive result is true, `&&` if it is false. An error counts only when no item decides. */
export function decide<T>(decisive: boolean, items: Iterable<T>, test: (item: T) => CelValue): boolean {
  let failure: Failure | undefined;
  for (const item of items) {
    try {
      if (asBool(test(item)) === decisive) return decisive;
    } catch (error) {
      const recovered = recoverable(error);
      failure ??= recovered;
    }
  }
  if (failure) throw failure;
  return !decisive;
}

/** With one variable, a map gives its keys. */
function entriesOf(target: CelValue, variables: number): Entry[] {
  if (isList(target)) return target.map((item, i) => [variables === 2 ? BigInt(i) : item, item]);
  if (target instanceof CelMap) return [...target.entries()];
  throw new Failure('type', `${typeNameOf(target)} cannot be looped over`);
}

function mergeEntries(maps: readonly CelValue[]): CelMap {
  const entries = maps.flatMap((map) => (map instanceof CelMap ? [...map.entries()] : fail('expected a map')));
  const merged = CelMap.of(entries);
  if (merged.size < entries.length) fail(`two entries have one key in ${formatValue(entries.map(([key]) => key))}`);
  return merged;
}

export function runLoop(
  macro: LoopMacro,
  target: CelValue,
  variables: number,
  body: (entry: Entry) => CelValue,
  filter?: (entry: Entry) => CelValue,
): CelValue {
  if (macro === 'optMap' || macro === 'optFlatMap') {
    const value = optionalValue(target);
    if (value === undefined) return NONE;
    return macro === 'optMap' ? optional(body([value, value])) : body([value, value]);
  }
  const all = entriesOf(target, variables);
  const entries = filter ? all.filter((entry) => asBool(filter(entry))) : all;
  switch (macro) {
    case 'all':
    case 'exists':
      return decide(macro === 'exists', entries, body);
    case 'exists_one':
    case 'existsOne':
      return entries.filter((entry) => asBool(body(entry))).length === 1;
    case 'filter':
      return entries.filter((entry) => asBool(body(entry))).map(([item]) => item);
    case 'map':
    case 'transformList':
      return entries.map(body);
    case 'transformMap':
      return CelMap.of(entries.map((entry) => [entry[0], body(entry)]));
    case 'transformMapEntry':
      return mergeEntries(entries.map(body));
    case 'sortBy':
      return isList(target) ? sortByKeys(target, entries.map(body)) : fail('`sortBy` works on a list');
  }
}
