import { expect, test } from 'vitest';
import { formatPath, valueAt } from '../../../server/src/kube/value';
import { check } from './compare';
import { loadSeeds, type Json } from './seeds';

test('a valid manifest gets no error when any one value is templated', () => {
  const errors = loadSeeds().flatMap(({ forms: [seed] }) =>
    check(seed, 'all on').written.flatMap((path) => {
      const object = structuredClone(seed);
      const holder: Json = valueAt(object, path.slice(0, -1));
      holder[path.at(-1)!] = '${VALUE}';
      return check(object, 'all on')
        .findings.filter(({ severity }) => severity === 'error')
        .map(({ message }) => `${seed.kind} ${formatPath(path)}: ${message}`);
    }),
  );
  expect(errors).toEqual([]);
});
