import { once } from '../../../base/collections';
import { figure, ticked } from '../../../base/words';
import { Failure } from '../../../cel/failure';
import { schemaBelow } from '../../../kube/definitions';
import type { Field } from '../../../kube/field';
import { byteLength } from '../../../kube/names';
import { formatPath, isMap } from '../../../kube/value';
import type { KubeObject } from '../../../manifest/objects';
import type { Fault } from '../../fault';
import type { Checker } from '../../validation/checker';
import { subject } from '../../validation/wording';
import { type CompiledRule, resolveFieldPath, type RuleInput, rulesOf } from './compile';
import { Values } from './values';

const COST_PER_RULE = 1_000_000;
const COST_PER_OBJECT = 10_000_000;
const LONGEST_MESSAGE_BYTES = 5 * 1024;
const LONGEST_RULE_SHOWN = 200;

const asSentence = (text: string): string => (/[.!?]$/.test(text) ? text : `${text}.`);

class Run {
  readonly faults: Fault[] = [];
  private budget = COST_PER_OBJECT;
  private readonly values: Values;
  /** The maps and lists in which a required field is missing, at any depth. Their rules could only repeat that. */
  private readonly incomplete = new Set<unknown>();

  constructor(
    private readonly checker: Checker,
    private readonly definition: KubeObject,
  ) {
    const faulted = new Set(checker.faults.map(({ field }) => formatPath(field.path)));
    this.values = new Values((field) => faulted.size === 0 || !faulted.has(formatPath(field.path)));
    for (const { field } of checker.faults)
      for (let at = field.isUnset ? field.parent : undefined; at; at = at.parent) this.incomplete.add(at.value);
  }

  visit(field: Field, schema: Field): void {
    if (!field.isSet) return;
    const self = once(() => this.values.of(field, schema));
    for (const rule of rulesOf(schema)) if (this.budget >= 0) this.apply(rule, field, schema, self);
    for (const child of field.children()) {
      const below = schemaBelow(schema, child.key ?? '');
      if (below) this.visit(child, below);
    }
  }

  private apply(compiled: CompiledRule, field: Field, schema: Field, self: RuleInput): void {
    const { rule, field: written } = compiled;
    if (!rule || (rule.uses('oldSelf') && written.get('optionalOldSelf').value !== true)) return;
    const limit = Math.min(COST_PER_RULE, this.budget);
    const { result, cost } = rule.run(self, limit);
    this.budget -= cost;
    if (result === true) return;
    const cause = result instanceof Failure ? result.cause : undefined;
    if (cause === 'cost' || cause === 'budget') this.budget = -1;
    if (cause === 'invalid' || cause === 'unbound' || cause === 'budget' || this.incomplete.has(field.value)) return;
    const text = ticked(rule.text.trim().replace(/\s+/g, ' '), LONGEST_RULE_SHOWN);
    if (cause === 'cost') {
      const [what, most] = limit < COST_PER_RULE ? ['the rules of one object', COST_PER_OBJECT] : ['one rule', limit];
      const reason = `the rule ${text} goes over the cost of ${figure(most)} that ${what} may have`;
      return this.report(field, written, `is too large for its CRD: ${reason}.`);
    }
    const message = written.get('message').string?.trim();
    if (result instanceof Failure) {
      const reason = `makes a rule of its CRD fail, as ${result.message}.`;
      return this.report(
        field,
        written,
        `${reason} The rule${message ? ` says: ${asSentence(message)}` : ` is ${text}.`}`,
      );
    }
    const said = this.computedMessage(compiled, self) ?? message;
    const place = field.at(...(resolveFieldPath(written.get('fieldPath').string ?? '', schema) ?? []));
    this.report(place, written, `breaks a rule of its CRD: ${said ? asSentence(said) : `${text}.`}`, field);
  }

  private computedMessage({ message }: CompiledRule, self: RuleInput): string | undefined {
    const expression = message();
    if (!expression || expression.uses('oldSelf')) return undefined;
    const { result, cost } = expression.run(self, COST_PER_RULE);
    this.budget = Math.max(this.budget - cost, 0);
    const text = typeof result === 'string' ? result.trim() : '';
    return text && !text.includes('\n') && byteLength(text) <= LONGEST_MESSAGE_BYTES ? text : undefined;
  }

  private report(field: Field, rule: Field, predicate: string, self = field): void {
    const { root, kind } = this.checker.object;
    const isWhole = field.path.length === root.path.length;
    const related = [{ object: this.definition, field: rule.get('rule'), message: 'The rule' }];
    // A rule on one value holds in a patch too. One on several may be met by what an overlay adds.
    const evidence = isMap(self.value) || Array.isArray(self.value) ? 'absence' : 'value';
    const message = `${isWhole ? `This ${kind}` : subject(field)} ${predicate}`;
    this.faults.push({ rule: 'failed-crd-rule', field, message, options: { related, evidence } });
  }
}

/** Runs the `x-kubernetes-validations` of a schema, and of all below it, as for a create. */
export function failedRules(root: Field, schema: Field, definition: KubeObject, checker: Checker): Fault[] {
  const run = new Run(checker, definition);
  run.visit(root, schema);
  return run.faults;
}
