import { cached, once } from '../../../base/collections';
import { UNBOUNDED } from '../../../cel/bounds';
import { Expression } from '../../../cel/compile/expression';
import { createEnvironment, type Environment, type Variable, type Wording } from '../../../cel/library/environment';
import { formatType, makeType } from '../../../cel/types';
import { type CelValue, NONE } from '../../../cel/values';
import { RULES_KEYWORD, valuesSchemaOf } from '../../../kube/definitions';
import type { Field } from '../../../kube/field';
import { isMap, type Path } from '../../../kube/value';
import { type Declaration, declare } from './declarations';

/** Gives `self`, which is converted only if it is read. */
export type RuleInput = () => CelValue;

/** An item of `x-kubernetes-validations`. Its expressions are absent if they are blank or templated. */
export interface CompiledRule {
  readonly field: Field;
  readonly rule: Expression<RuleInput> | undefined;
  message(): Expression<RuleInput> | undefined;
}

const WORDING: Wording = {
  noun: 'rule',
  synonyms: new Map(Object.entries({ this: 'self', object: 'self', oldObject: 'oldSelf', old: 'oldSelf' })),
};

/** What a rule may cost depends on how often it can run, so that is checked apart. */
const LIMITS = { bytes: 100_000, cost: UNBOUNDED };

function environmentOf(self: Declaration, isOldOptional: boolean, result: 'bool' | 'string'): Environment<RuleInput> {
  const { type, limits } = self;
  const wanted = result === 'bool' ? 'A rule must give true or false' : 'A message must be a string';
  return createEnvironment({
    variables: new Map<string, Variable<RuleInput>>([
      ['self', { type, limits, value: (input) => input() }],
      // A create has no old object.
      ['oldSelf', { type: isOldOptional ? makeType('optional', type) : type, limits, value: () => NONE }],
    ]),
    limits: LIMITS,
    sizeOfAnyName: limits,
    checkResult: (given) =>
      given.name === result && !given.nullable ? undefined : `${wanted}, but this gives \`${formatType(given)}\`.`,
    wording: WORDING,
  });
}

const compiled = new WeakMap<object, readonly CompiledRule[]>();

/** The rules of one schema, not of those below it. None if it has no type. */
export function rulesOf(schema: Field): readonly CompiledRule[] {
  const self = schema.has(RULES_KEYWORD) ? declare(schema) : undefined;
  if (!self || !isMap(schema.value)) return [];
  return cached(compiled, schema.value, () =>
    schema.select(RULES_KEYWORD, '*').map((field) => {
      const compile = (key: string, result: 'bool' | 'string'): Expression<RuleInput> | undefined => {
        const text = field.get(key).string;
        const isOldOptional = field.get('optionalOldSelf').value === true;
        return text?.trim() ? new Expression(text, environmentOf(self, isOldOptional, result)) : undefined;
      };
      return { field, rule: compile('rule', 'bool'), message: once(() => compile('messageExpression', 'string')) };
    }),
  );
}

/** Reads a rule's `fieldPath`, such as `.limits['nvidia.com/gpu']`. `undefined` if the schema has no such field. */
export function resolveFieldPath(text: string, schema: Field): Path | undefined {
  const steps = [...text.matchAll(/\.([^.[\]]+)|\['((?:[^'\\]|\\.)*)'\]/gy)];
  if (steps.map(([written]) => written).join('') !== text) return undefined;
  const path = steps.map(([, name, quoted = '']) => name ?? quoted.replace(/\\(['\\])/g, '$1'));
  let at: Field | undefined = schema;
  for (const name of path) at = at?.has('properties') ? at.at('properties', name) : at && valuesSchemaOf(at);
  return at && !at.isUnset ? path : undefined;
}
