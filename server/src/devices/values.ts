import { nearest } from '../kube/nearest';
import type { NameSchema, Scalar } from './driverSchema';
import { listed } from './names';

export function describeType(type: string): string {
  if (type === 'semver') return 'a version';
  if (['strings', 'ints', 'bools', 'versions'].includes(type)) return `a list of ${type}`;
  return `${/^[aeio]/.test(type) ? 'an' : 'a'} ${type}`;
}

/** The only values that a name can have, with any that the inventory adds; `undefined` if the set is open. */
export function closedValues(definitions: readonly NameSchema[]): Scalar[] | undefined {
  const declared = definitions.filter(({ observed }) => !observed);
  if (declared.length === 0 || declared.some(({ values }) => !values)) return undefined;
  return [...new Set(definitions.flatMap(({ values, examples }) => values ?? examples))];
}

export function outsideValues(
  name: string,
  value: Scalar,
  values: readonly Scalar[],
): { message: string; meant?: string } {
  const words = values.map(String).filter((word) => word !== '');
  const meant = typeof value === 'string' ? nearest(value, words) : undefined;
  const advice = meant === undefined ? `It is ${listed(words, 'or')}.` : `Did you mean \`${meant}\`?`;
  return { message: `\`${name}\` is never \`${value === '' ? '""' : value}\`. ${advice}`, meant };
}
