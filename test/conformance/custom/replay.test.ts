import { expect, test } from 'vitest';
import { readRecording } from '../recording';
import { check } from '../validation/compare';
import { digest } from '../validation/mutator';
import { checkerFor, compare } from './compare';
import { mutantsOf } from './mutants';
import { ownOperator } from './operators';
import { hasRules, ruleMutant } from './ruleMutants';
import { type Entry, meetsBudget, RECORDED_SEED } from './suite';

const entries = readRecording<Entry>('custom');
const operator = ownOperator();
const examples = entries.filter((entry) => 'example' in entry);
const checkObject = checkerFor(operator.crdFiles);

/** The cases in which Kubefit and the server differ. */
function differences(cases, subjectOf, checkOne) {
  expect(cases.filter(({ answer }) => answer !== true).length).toBeGreaterThan(cases.length / 4);
  return cases.flatMap(({ digest: recorded, answer }, index) => {
    const subject = subjectOf(index);
    expect(digest(subject.object), 'Run: npm run record -- custom').toBe(recorded);
    const { outcome, errors } = compare(checkOne(subject.object), subject, answer);
    return outcome === 'accepted' || outcome === 'caught'
      ? []
      : [`${index} ${outcome}: ${answer} ${errors[0]?.message}`];
  });
}

test('each example is accepted, deprecated or not served, as by the server', () => {
  const rules = operator.examples.map((object) => checkObject(object).findings.map(({ rule }) => rule));
  expect(rules).toEqual(
    examples.map(({ answer, deprecated }) =>
      answer !== true ? ['unknown-kind'] : deprecated ? ['deprecated-api-version'] : [],
    ),
  );
});

test('a changed object has an error at the field exactly when the server refuses it', () => {
  const mutant = mutantsOf(
    operator,
    operator.examples.filter((_, i) => examples[i].answer === true),
  );
  const cases = entries.filter((entry) => 'mutant' in entry);
  expect(differences(cases, (index) => mutant(RECORDED_SEED, index), checkObject)).toEqual([]);
}, 60_000);

test('so does a CRD with a changed rule', () => {
  const definitions = operator.definitions.filter(hasRules);
  const cases = entries.filter((entry) => 'ruleMutant' in entry);
  const subjectOf = (index) => ruleMutant(definitions, RECORDED_SEED, index);
  expect(differences(cases, subjectOf, (object) => check(object, 'default'))).toEqual([]);
}, 60_000);

test.each(entries.filter((entry) => 'budget' in entry))(
  'rule $budget, $copies times, is too costly from the same size on as for the server',
  (budget) => expect(meetsBudget(budget)).toEqual([true, true, true, true]),
  60_000,
);
