// The size at which a rule becomes too costly, as the server estimates it for a CRD and as it counts it for an object.
import type { Referee } from '../../referee/client';
import type { CreateAnswer } from '../../referee/protocol';
import type { Json } from '../validation/seeds';
import { install } from './compare';

const NAMES = { type: 'string', maxLength: 10 };
const ENTRIES = {
  type: 'object',
  required: ['name'],
  properties: { name: NAMES, size: { type: 'integer' }, namespace: NAMES },
};

/** Each with the schema of the list's items. All hold for the lists that `objectOf` makes. */
export const COSTLY_RULES: readonly (readonly [rule: string, items: Json])[] = [
  ['self.all(a, self.exists_one(b, a == b))', NAMES],
  ["self.all(a, !self.exists(b, b.startsWith(a + 'x')))", NAMES],
  ["self.all(a, self.all(b, b.matches('^n[0-9]+$') && size(a) > 0))", NAMES],
  ["self.all(a, self.all(b, b in ['x', 'y'] ? false : b.lowerAscii().contains('n')))", NAMES],
  ['self.all(a, a in self && self.indexOf(a) >= 0 && self.all(b, type(b) == string))', NAMES],
  ['self.all(a, self.filter(b, b.name == a.name).size() == 1)', ENTRIES],
  ['self.all(a, self.map(b, b.size).sum() >= a.size)', ENTRIES],
  ['self.all(a, self.all(b, has(b.size) && (a.size != b.size || a.name == b.name)))', ENTRIES],
  ["self.all(a, self.all(b, b.?size.orValue(0) >= 0 && self[0].name != ''))", ENTRIES],
  ["self.all(a, self.filter(b, b.size < 2).all(c, c.name != 'x' && a.name != 'y'))", ENTRIES],
  // A long pattern costs much, and takes little time.
  [`self.all(a, self.all(b, b.matches('^n|${'x'.repeat(400)}')))`, NAMES],
];

export function definitionOf(index: number, maxItems: number, copies = 1): Json {
  const [rule, items] = COSTLY_RULES[index]!;
  const list = { type: 'array', maxItems, items, 'x-kubernetes-validations': Array(copies).fill({ rule }) };
  const [kind, plural] = [`Costly${index}x${copies}`, `costly${index}x${copies}s`];
  const schema = { openAPIV3Schema: { type: 'object', properties: { spec: list } } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.example.com` },
    spec: {
      group: 'example.com',
      names: { kind, plural },
      scope: 'Cluster',
      versions: [{ name: 'v1', served: true, storage: true, schema }],
    },
  };
}

export function objectOf(index: number, size: number, copies = 1): Json {
  const item = (_: unknown, i: number): Json =>
    COSTLY_RULES[index]![1] === NAMES ? `n${i}` : { name: `n${i}`, size: i };
  const spec = Array.from({ length: size }, item);
  return { apiVersion: 'example.com/v1', kind: `Costly${index}x${copies}`, metadata: { name: 'a' }, spec };
}

export interface Budget {
  readonly budget: number;
  /** How often the CRD has the rule. Enough copies reach the limit for a whole schema, or a whole object. */
  readonly copies: number;
  /** The largest `maxItems` with which the CRD is accepted. */
  readonly maxItems: number;
  /** The longest list that is then accepted. */
  readonly items: number;
}

async function largest(most: number, create: (size: number) => Promise<CreateAnswer>): Promise<number> {
  let [low, high] = [0, most];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    const { accepted, reason } = await create(middle);
    if (accepted) low = middle;
    else if (reason === 'invalid') high = middle - 1;
    else throw new Error(`The API server gave no verdict: ${reason}.`);
  }
  return low;
}

export function askAboutBudgets(referee: Referee): Promise<Budget[]> {
  const ask = async ([budget, copies]: readonly [number, number]): Promise<Budget> => {
    const maxItems = await largest(4096, (size) => referee.create(definitionOf(budget, size, copies)));
    await install(referee, [definitionOf(budget, maxItems, copies)]);
    const items = await largest(maxItems, (size) => referee.create(objectOf(budget, size, copies)));
    return { budget, copies, maxItems, items };
  };
  return Promise.all([...COSTLY_RULES.map((_, i) => [i, 1] as const), [COSTLY_RULES.length - 1, 12] as const].map(ask));
}
