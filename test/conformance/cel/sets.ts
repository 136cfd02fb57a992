import { edgeCases } from './edges';
import { generateSelector, generateValue, type Question } from './generator';
import { valueProbe } from './probes';
import { specCases } from './spec';
import { spellingProbe } from './spellings';

/** The questions of each set. `count` is the number of generated selectors. */
export function questionSets(seed: number, count: number): Record<string, Question[]> {
  const many = (length: number, make: (index: number) => Question): Question[] =>
    Array.from({ length }, (_, i) => make(i));
  return {
    selectors: many(count, (i) => generateSelector(seed, i)),
    values: many(count / 2, (i) => valueProbe(generateValue(seed, i))),
    spellings: many(count / 4, (i) => spellingProbe(seed, i)),
    edges: edgeCases(),
    'cel-spec': specCases(),
  };
}

export const RECORDED = { seed: 1, count: 3000 };
