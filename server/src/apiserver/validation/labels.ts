import { code } from '../../base/words';
import type { Field } from '../../kube/field';
import { annotationKey, byteLength, dnsSubdomain, labelValue, qualifiedName } from '../../kube/names';
import type { Checker } from './checker';
import { setTo } from '../../manifest/edit/fix';
import { isBlank, isGiven } from './presence';

const ANNOTATIONS_LIMIT = 256 * 1024;

export function checkLabels(labels: Field, c: Checker): void {
  if (!labels.isSet) return;
  c.keys(labels, qualifiedName);
  for (const value of labels.children()) c.name(value, labelValue);
}

function checkAnnotations(annotations: Field, c: Checker): void {
  if (!annotations.isSet) return;
  c.keys(annotations, annotationKey);
  const size = annotations
    .entries()
    .reduce((sum, [key, { string = '' }]) => sum + byteLength(key) + byteLength(string), 0);
  if (size > ANNOTATIONS_LIMIT)
    c.add('limit-exceeded', annotations, `The annotations take ${size} bytes, and the limit is 256 KiB.`);
}

/** The metadata of a template, of which the server reads nothing else. */
export function checkLabelsAndAnnotations(metadata: Field, c: Checker): void {
  checkLabels(metadata.get('labels'), c);
  checkAnnotations(metadata.get('annotations'), c);
}

function checkValueCount(requirement: Field, c: Checker): void {
  const [operator, values] = [requirement.get('operator').string, requirement.get('values')];
  if (operator === 'Exists' || operator === 'DoesNotExist') c.forbid(values, `with the operator ${code(operator)}`);
  else if ((operator === 'In' || operator === 'NotIn') && isBlank(values))
    c.missing(values, `The operator ${code(operator)} needs at least one entry in \`values\`.`);
}

export function checkLabelSelector(selector: Field, c: Checker): void {
  checkLabels(selector.get('matchLabels'), c);
  for (const requirement of selector.get('matchExpressions').items()) {
    c.required(requirement.get('key'), qualifiedName);
    c.requiredOneOf(requirement.get('operator'), ['In', 'NotIn', 'Exists', 'DoesNotExist']);
    checkValueCount(requirement, c);
    for (const value of requirement.get('values').items()) c.name(value, labelValue);
  }
}

function checkOneValue(requirement: Field, needer: string, c: Checker): void {
  const values = requirement.get('values');
  if (!values.isUnknown && values.items().length !== 1)
    c.conflict(values, `${needer} needs exactly one entry in \`values\`.`);
}

/** The server lets any value pass in a term that is only preferred. */
export function checkNodeSelectorTerm(term: Field, c: Checker, preferred = false): void {
  for (const requirement of term.get('matchExpressions').items()) {
    const operator = requirement.get('operator');
    c.required(requirement.get('key'), qualifiedName);
    if (c.required(operator)) c.oneOf(operator, ['DoesNotExist', 'Exists', 'Gt', 'In', 'Lt', 'NotIn']);
    checkValueCount(requirement, c);
    if (operator.value === 'Gt' || operator.value === 'Lt')
      checkOneValue(requirement, `The operator ${code(operator.value)}`, c);
    if (!preferred) for (const value of requirement.get('values').items()) c.name(value, labelValue);
  }
  for (const requirement of term.get('matchFields').items()) {
    c.requiredOneOf(requirement.get('key'), ['metadata.name']);
    c.requiredOneOf(requirement.get('operator'), ['In', 'NotIn']);
    checkOneValue(requirement, 'An entry of `matchFields`', c);
    for (const value of requirement.get('values').items()) c.name(value, dnsSubdomain);
  }
}

export function checkNodeSelector(selector: Field, c: Checker): void {
  if (selector.isSet) c.required(selector.get('nodeSelectorTerms'));
  for (const term of selector.get('nodeSelectorTerms').items()) checkNodeSelectorTerm(term, c);
}

/** `undefined` if a template or another mistake hides the answer. */
function meets(requirement: Field, labels: Field): boolean | undefined {
  const [key, values] = [requirement.get('key').string, requirement.get('values')];
  if (!key || qualifiedName(key) || labels.get(key).isUnknown) return undefined;
  const operator = requirement.get('operator').string;
  if (operator === 'Exists' || operator === 'DoesNotExist') return labels.has(key) === (operator === 'Exists');
  if ((operator !== 'In' && operator !== 'NotIn') || !isGiven(values)) return undefined;
  if (values.items().some((value) => value.isUnknown)) return undefined;
  const among = labels.has(key) && values.items().some(({ value }) => (value ?? '') === (labels.get(key).value ?? ''));
  return among === (operator === 'In');
}

/** A controller must select the pods that its own template makes. */
export function checkSelectsTemplate(
  matchLabels: Field,
  expressions: readonly Field[],
  template: Field,
  c: Checker,
): void {
  if (!template.isSet) return;
  const labels = template.at('metadata', 'labels');
  const related = c.linkTo(labels, "The template's labels");
  for (const [key, wanted] of matchLabels.entries()) {
    const actual = labels.get(key);
    if (wanted.isUnknown || actual.isUnknown || qualifiedName(key)) continue;
    const value = wanted.string ?? '';
    if (labels.has(key) && ((actual.string ?? '') === value || labelValue(actual.string ?? ''))) continue;
    const has = labels.has(key) ? `has ${code(`${key}: ${actual.string ?? ''}`)}` : 'lacks that label';
    const message = `The selector asks for ${code(`${key}: ${value}`)}, but the pod template ${has}.`;
    const fixes = [{ ...setTo(actual, value), title: `Label the template ${code(`${key}: ${value}`)}` }];
    c.add('selector-mismatch', wanted, message, { related, fixes });
  }
  for (const requirement of expressions) {
    if (meets(requirement, labels) === false)
      c.add('selector-mismatch', requirement.get('key'), "The pod template's labels do not meet this requirement.", {
        related,
      });
  }
}
