import { nearest } from '../base/nearest';
import { didYouMean, fewListed } from '../base/words';
import type { Scalar } from '../kube/schema';
import type { NameSchema } from './driverSchema';

export interface ValueProblem {
  readonly message: string;
  readonly meant?: string;
}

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

/** Such as `Data Center Flex` for `Flex`. */
function onlyWithWord(word: string, values: readonly string[]): string | undefined {
  const [only, other] = values.filter((value) => ` ${value} `.toLowerCase().includes(` ${word.toLowerCase()} `));
  return other === undefined ? only : undefined;
}

export function outsideValues(name: string, value: Scalar, values: readonly Scalar[]): ValueProblem {
  const words = values.map(String).filter((word) => word !== '');
  const meant = typeof value === 'string' ? (nearest(value, words) ?? onlyWithWord(value, words)) : undefined;
  const advice = didYouMean(meant, `It is ${fewListed(words, 'or')}.`);
  return { message: `\`${name}\` is never \`${value === '' ? '""' : value}\`.${advice}`, meant };
}

/** A value outside a closed set, or a declared example in the wrong letter case. One of another type passes. */
export function valueProblem(
  name: string,
  value: Scalar,
  definitions: readonly NameSchema[],
): ValueProblem | undefined {
  const values = closedValues(definitions);
  if (values)
    return typeof value !== typeof values[0] || values.includes(value) ? undefined : outsideValues(name, value, values);
  if (typeof value !== 'string' || definitions.some(({ examples }) => examples.includes(value))) return undefined;
  const declared = definitions.flatMap(({ observed, examples }) => (observed ? [] : examples.map(String)));
  const meant = declared.find((example) => example.toLowerCase() === value.toLowerCase());
  return meant === undefined
    ? undefined
    : { meant, message: `Letter case counts, and the driver writes \`${meant}\`.` };
}
