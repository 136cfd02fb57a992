// CRDs with one change to a rule, or to the schema that a rule reads.
import { tokenize } from '../../../server/src/cel/syntax/tokens';
import { RULES_KEYWORD } from '../../../server/src/kube/definitions';
import { Field } from '../../../server/src/kube/field';
import { mapsBelow } from '../../../server/src/kube/walk';
import { Random } from '../random';
import { misspelled } from '../validation/mutator';
import type { Json } from '../validation/seeds';
import { standalone } from './compare';
import type { CustomMutant } from './mutants';

const TOKENS = [
  'self',
  'oldSelf',
  '1',
  '1.0',
  "'a'",
  'true',
  'null',
  '[]',
  '==',
  '<',
  '+',
  '&&',
  'in',
  'size',
  'all',
  'map',
  'int',
  '?',
];
const PATHS = ['.min', '.min.max', 'min', '.', "['min']", '.limits.a', '.members[0]', '.members.name', '.name', ' '];
const LIMITS = ['maxItems', 'maxLength', 'maxProperties'];

/** Changes a rule or the schema that it is on. `others` are the CRD's rules. */
type Change = (rule: Json, schema: Field, random: Random, others: readonly Json[]) => unknown;

function retoken(text: string, random: Random): string {
  const tokens = tokenize(text);
  const { start, end, text: word } = random.pick(tokens);
  const instead = random.pick([misspelled(word, random), random.pick(TOKENS), random.pick(tokens).text, '']);
  return text.slice(0, start) + instead + text.slice(end);
}

const CHANGES: readonly (readonly [weight: number, readonly [string, Change]])[] = [
  [10, ['change a token', (rule, _, random) => (rule.rule = retoken(rule.rule, random))]],
  [3, ['borrow a rule', (rule, _, random, others) => (rule.rule = random.pick(others).rule)]],
  [1, ['read oldSelf', (rule) => (rule.rule = rule.rule.replace(/\bself\b/, 'oldSelf'))]],
  [1, ['set optionalOldSelf', (rule, _, random) => (rule.optionalOldSelf = random.chance(0.7))]],
  [1, ['set fieldPath', (rule, _, random) => (rule.fieldPath = random.pick(PATHS))]],
  [1, ['set message', (rule, _, random) => (rule.message = random.pick(['', ' ', 'a\nb', 'a\n']))]],
  [1, ['break the line', (rule) => (rule.rule = rule.rule.replace(' ', '\n'))]],
  [0.5, ['set reason', (rule, _, random) => (rule.reason = random.pick(['Invalid', 'FieldValueRequired']))]],
  [
    2,
    [
      'set messageExpression',
      (rule, _, random) => (rule.messageExpression = retoken(rule.messageExpression ?? "'is ' + string(self)", random)),
    ],
  ],
  [
    6,
    [
      'change a limit',
      (_, schema, random) => {
        const around = [schema.parent, schema.parent?.parent, schema.parent?.parent?.parent].map(
          (field) => field?.value,
        );
        const limited = [...mapsBelow(schema, () => true).map(({ value }) => value), ...around].flatMap((map: Json) =>
          LIMITS.filter((key) => typeof map?.[key] === 'number').map((key) => [map, key] as const),
        );
        for (const [map, key] of random.shuffle(limited).slice(0, random.int(1, 3)))
          map[key] = random.chance(0.5) ? undefined : map[key] * 10 ** random.int(1, 4);
      },
    ],
  ],
];

const schemasWithRules = (definition: Json): Field[] =>
  mapsBelow(new Field(definition), (map) => Array.isArray(map[RULES_KEYWORD]));

export const hasRules = (definition: Json): boolean => schemasWithRules(definition).length > 0;

export function ruleMutant(definitions: readonly Json[], seed: number, index: number): CustomMutant {
  const random = new Random('rules', seed, index);
  const object = structuredClone(standalone(random.pick(definitions)));
  const rules = schemasWithRules(object).flatMap((schema) => schema.select(RULES_KEYWORD, '*'));
  const rule = random.pick(rules);
  const [mutation, change] = random.weighted(CHANGES);
  change(
    rule.value,
    rule.parent!.parent!,
    random,
    rules.map(({ value }) => value),
  );
  return { object: JSON.parse(JSON.stringify(object)), changes: [{ mutation, path: rule.path }] };
}
