// The revised CEL differs in these functions, and in five things that its parser, checker and evaluator do:
// a field name may stand in backticks; `.name` passes over a macro's variable; such a variable hides a type's name;
// `or` and `orValue` need an optional; and an optional passes through a variable unchanged.
import { fail } from '../failure';
import type { CelValue } from '../values';
import type { CelFunction, Overload } from './define';
import { priceMatching } from './regex';

/** Gives the overload that takes this one's place, if any. */
type Revision = (overload: Overload) => Overload | undefined;

const withinText: Revision = (overload) => {
  if (overload.params.length < 3 || overload.params[0]?.name !== 'string') return overload;
  const run = (text: string, part: string, from: bigint): CelValue => {
    if (from < 0n) fail(`position ${from} is outside the string`);
    const length = BigInt(Array.from(text).length);
    return (overload.run as typeof run)(text, part, part === '' && from > length ? length : from);
  };
  return { ...overload, run };
};

const REVISIONS: Readonly<Record<string, Revision>> = {
  duration: (overload) => (overload.params[0]?.name === 'int' ? undefined : overload),
  indexOf: withinText,
  lastIndexOf: withinText,
  'lists.range'(overload) {
    const run = (count: bigint): CelValue =>
      count < 0n ? fail('the count is negative') : (overload.run as typeof run)(count);
    return { ...overload, run };
  },
  matches: (overload) => ({ ...overload, price: priceMatching }),
};

export function revised(functions: ReadonlyMap<string, CelFunction>): ReadonlyMap<string, CelFunction> {
  return new Map(
    [...functions].map(([name, { doc, overloads }]) => {
      const revise = Object.hasOwn(REVISIONS, name) ? REVISIONS[name] : undefined;
      return [name, { doc, overloads: revise ? overloads.flatMap((overload) => revise(overload) ?? []) : overloads }];
    }),
  );
}
