// What the API server asks of a CRD's own rules before it stores the CRD.
import { code } from '../../../base/words';
import { product, sum } from '../../../cel/bounds';
import type { Expression } from '../../../cel/compile/expression';
import { costliestPart, formatCost } from '../../../cel/compile/limits';
import { tokenize } from '../../../cel/syntax/tokens';
import { RULES_KEYWORD, schemaOfVersion, valuesSchemaOf } from '../../../kube/definitions';
import type { Field } from '../../../kube/field';
import type { Target } from '../../../kube/target';
import { containsUnknown, isMap, type Value } from '../../../kube/value';
import { type Fix, remove } from '../../../manifest/edit/fix';
import type { KubeObject } from '../../../manifest/objects';
import type { Fault } from '../../fault';
import { Checker } from '../../validation/checker';
import { type CompiledRule, resolveFieldPath, type RuleInput, rulesOf } from './compile';
import { declare, REQUEST_BYTES } from './declarations';

const COST_PER_RULE = 10_000_000n;
const COST_PER_SCHEMA = 100_000_000n;
/** Later problems in one expression are mostly echoes of the first. */
const MOST_PROBLEMS = 10;
const REASONS = ['FieldValueInvalid', 'FieldValueForbidden', 'FieldValueRequired', 'FieldValueDuplicate'];
const ADVICE = 'Set `maxItems`, `maxProperties` or `maxLength` on what it reads, and on the lists and maps around it.';

/** Where in a CRD a schema stands. */
interface Place {
  /** How many values one object can have there, if the lists and maps above all have a limit. */
  readonly times: bigint | undefined;
  /** It is below a list whose items have no keys, and so cannot be paired with the old ones. */
  readonly isUnpaired: boolean;
}

class SchemaCheck {
  readonly faults: Fault[] = [];
  private readonly costs: { field: Field; cost: bigint }[] = [];

  constructor(private readonly c: Checker) {}

  visit(schema: Field, place: Place): void {
    const rules = schema.get(RULES_KEYWORD);
    if (rules.items().length > 0 && !schema.get('type').isUnknown && !declare(schema))
      this.add(rules, 'A rule needs a schema with a `type`, also for the items of a list and the values of a map.');
    for (const rule of rulesOf(schema)) this.check(rule, schema, place);
    const within = (limit: string): bigint | undefined => {
      const most = schema.get(limit).integer;
      return most === undefined || place.times === undefined ? undefined : product(place.times, most);
    };
    const inMap = schema.has('additionalProperties') ? { ...place, times: within('maxProperties') } : place;
    for (const inner of [...schema.get('properties').children(), valuesSchemaOf(schema)])
      if (inner) this.visit(inner, inMap);
    const isUnpaired = place.isUnpaired || schema.get('x-kubernetes-list-type').value !== 'map';
    if (schema.get('items').isSet) this.visit(schema.get('items'), { times: within('maxItems'), isUnpaired });
  }

  checkTotal(): void {
    const total = this.costs.reduce((all, { cost }) => sum(all, cost), 0n);
    const [dearest] = this.costs.toSorted((a, b) => Number(b.cost - a.cost));
    if (!dearest || total <= COST_PER_SCHEMA || dearest.cost > COST_PER_RULE) return;
    const figures = `${formatCost(total)}; the limit is ${formatCost(COST_PER_SCHEMA)}`;
    const message = `The estimated cost of all the rules of this version is ${figures}. This one costs the most, ${formatCost(dearest.cost)}.`;
    this.add(dearest.field, `${message} ${ADVICE}`);
  }

  private add(field: Field, message: string, options: Fault['options'] = {}): void {
    this.faults.push({ rule: 'invalid-crd-rule', field, message, options });
  }

  private check({ field, rule, message }: CompiledRule, schema: Field, { times, isUnpaired }: Place): void {
    this.checkTexts(field, schema);
    const most = times ?? BigInt(Math.floor(REQUEST_BYTES / ((declare(schema)?.leastBytes() ?? 0) + 1)));
    this.checkExpression(field.get('rule'), rule, most);
    this.checkExpression(field.get('messageExpression'), message(), 1n);
    if (!rule || rule.problems.length > 0) return;
    const optional = field.get('optionalOldSelf');
    if (!rule.uses('oldSelf')) {
      if (optional.isSet)
        this.add(optional, 'The rule does not read `oldSelf`, so it cannot have `optionalOldSelf`.', {
          on: 'key',
          fixes: [remove(optional)],
        });
    } else if (isUnpaired) {
      const reason =
        'Below a list, `oldSelf` needs `x-kubernetes-list-type: map`, which pairs each item with its old one.';
      this.add(field.get('rule'), reason, { inString: tokenize(rule.text).find(({ text }) => text === 'oldSelf') });
    }
  }

  private checkTexts(entry: Field, schema: Field): void {
    const [rule, message, path] = [entry.get('rule'), entry.get('message'), entry.get('fieldPath')];
    const hasLineBreak = ({ string = '' }: Field): boolean => /[\r\n]/.test(string.trim());
    this.c.required(rule);
    this.c.oneOf(entry.get('reason'), REASONS);
    for (const field of [rule, message, entry.get('messageExpression')])
      if (field.string && !field.string.trim()) this.add(field, `${code(field.key ?? '')} must not be blank.`);
    if (hasLineBreak(message)) this.add(message, '`message` must be one line.');
    if (hasLineBreak(rule) && !message.isUnknown && !message.string)
      this.add(rule, 'A rule of several lines needs a `message`, even beside a `messageExpression`.', { on: 'key' });
    if (path.string && !resolveFieldPath(path.string, schema))
      this.add(
        path,
        `${code(path.string)} leads to no field of this schema. Write \`.name\` or \`['name']\` for each step; a list cannot be entered.`,
      );
  }

  private checkExpression(field: Field, expression: Expression<RuleInput> | undefined, times: bigint): void {
    for (const { message, replacement: text, start, end } of expression?.problems.slice(0, MOST_PROBLEMS) ?? []) {
      const fixes: Fix[] = text
        ? [
            {
              title: `Change to ${text}`,
              safety: 'unsafe',
              edits: [{ op: 'splice', path: field.path, start, end, text }],
            },
          ]
        : [];
      this.add(field, message, { inString: { start, end }, fixes });
    }
    if (!expression?.tree || expression.cost === undefined) return;
    const cost = product(expression.cost, times);
    this.costs.push({ field, cost });
    if (cost <= COST_PER_RULE) return;
    const part = costliestPart(
      expression.tree,
      (node) => product(expression.costOf(node) ?? 0n, times) > COST_PER_RULE,
    );
    const each = times > 1n ? ` for the ${formatCost(times)} values that it may run on` : '';
    const message = `The estimated cost is ${formatCost(cost)}${each}; the limit is ${formatCost(COST_PER_RULE)}. ${ADVICE}`;
    this.add(field, message, { inString: { start: part.start, end: part.end } });
  }
}

/** No type or size depends on these, and their text often looks like a placeholder. */
const FREE_TEXT = new Set(['description', 'example', 'pattern', RULES_KEYWORD]);

function isTemplated(schema: Value | undefined): boolean {
  const isOpen = ([key, value]: [string, Value]): boolean =>
    key === 'properties' && isMap(value)
      ? Object.values(value).some(isTemplated)
      : !FREE_TEXT.has(key) && isTemplated(value);
  return isMap(schema) ? Object.entries(schema).some(isOpen) : containsUnknown(schema);
}

/** `root` is the CRD as it was decoded. */
export function ruleFaultsOf(definition: KubeObject, root: Field, target: Target): Fault[] {
  const checker = new Checker(definition, target);
  const faults = root.select('spec', 'versions', '*').flatMap((version) => {
    if (isTemplated(schemaOfVersion(version).value)) return [];
    const check = new SchemaCheck(checker);
    check.visit(schemaOfVersion(version), { times: 1n, isUnpaired: false });
    check.checkTotal();
    return check.faults;
  });
  return [...checker.faults, ...faults];
}
