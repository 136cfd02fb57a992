import { UNKNOWN, childOf, isMap, setEntry, type Path, type Value, type ValueMap } from '../../kube/value';
import { mayBeTemplated } from '../templates';

/** A copy of `root` with `value` at `path`, or with nothing there. */
export function withValue(root: Value | undefined, path: Path, value: Value | undefined): Value | undefined {
  const [step, ...rest] = path;
  if (step === undefined) return value;
  const child = withValue(childOf(root, step), rest, value);
  if (typeof step === 'number') {
    const list = Array.isArray(root) ? root : [];
    return child === undefined ? list.toSpliced(step, 1) : list.toSpliced(step, 1, child);
  }
  const map: ValueMap = {};
  for (const [key, old] of Object.entries(isMap(root) ? root : {})) if (key !== step) setEntry(map, key, old);
  if (child !== undefined) setEntry(map, step, child);
  return map;
}

/** Equality, but for text that is a placeholder in one place and a string in another. */
export function readsAs(actual: Value | undefined, expected: Value | undefined): boolean {
  if (actual === UNKNOWN || expected === UNKNOWN)
    return [actual, expected].every(
      (value) => value === UNKNOWN || (typeof value === 'string' && mayBeTemplated(value)),
    );
  if (Array.isArray(actual))
    return (
      Array.isArray(expected) &&
      actual.length === expected.length &&
      actual.every((item, i) => readsAs(item, expected[i]))
    );
  if (!isMap(actual) || !isMap(expected)) return actual === expected;
  const keys = Object.keys(actual);
  return (
    keys.length === Object.keys(expected).length && keys.every((key) => readsAs(actual[key], childOf(expected, key)))
  );
}
