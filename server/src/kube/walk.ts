import type { Field } from './field';
import { isMap, type Value, type ValueMap } from './value';

/** The maps at or below `root` that pass `test`, outer ones first. Only those get a `Field`, so a search is quick. */
export function mapsBelow(root: Field, test: (map: ValueMap) => boolean): Field[] {
  const found: Field[] = [];
  const path: (string | number)[] = [];
  const visit = (value: Value | undefined): void => {
    if (isMap(value) && test(value)) found.push(root.at(...path));
    if (typeof value !== 'object' || value === null) return;
    for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      path.push(key);
      visit(child);
      path.pop();
    }
  };
  visit(root.value);
  return found;
}
