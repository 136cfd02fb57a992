import { formatPath } from '../../../server/src/kube/value';
import type { Referee } from '../../referee/client';
import { inBatches, percent, type Report, type Suite } from '../suite';
import { type Answer, ask, check, type Located, type Outcome } from '../validation/compare';
import { digest } from '../validation/mutator';
import type { Json } from '../validation/seeds';
import { askAboutBudgets, type Budget, definitionOf, objectOf } from './budgets';
import { checkerFor, compare, install } from './compare';
import { type CustomMutant, mutantsOf } from './mutants';
import { type Operator, ownOperator, publicOperators } from './operators';
import { hasRules, ruleMutant } from './ruleMutants';

export const RECORDED_SEED = 1;
const RECORDED_MUTANTS = 2500;
const RECORDED_RULE_MUTANTS = 300;
const TARGET = 0.99;

export type Entry =
  | { example: number; answer: Answer; deprecated: boolean }
  | { mutant: number; digest: string; answer: Answer }
  | { ruleMutant: number; digest: string; answer: Answer }
  | Budget;

const askStock = (referee: Referee, object: Json): Promise<Answer> => ask(referee, object, 'stock');

/** Installs the CRDs, and asks about each example as it is written. */
async function prepare(referee: Referee, operator: Operator) {
  const { definitions, examples } = operator;
  await install(referee, definitions);
  const answers = await inBatches(examples.length, (i) => askStock(referee, examples[i]));
  return {
    answers,
    mutant: mutantsOf(
      operator,
      examples.filter((_, i) => answers[i] === true),
    ),
  };
}

const hasError = ({ findings }: { findings: Located[] }): boolean =>
  findings.some(({ severity }) => severity === 'error');

/** Whether Kubefit accepts the largest CRD and object that the server does, and refuses the next. */
export function meetsBudget({ budget, copies, maxItems, items }: Budget): boolean[] {
  const checkObject = checkerFor([JSON.stringify(definitionOf(budget, maxItems, copies))]);
  return [
    ...[0, 1].map((more) => hasError(check(definitionOf(budget, maxItems + more, copies), 'default')) === more > 0),
    ...[0, 1].map((more) => hasError(checkObject(objectOf(budget, items + more, copies))) === more > 0),
  ];
}

class Tally {
  private readonly outcomes: Outcome[] = [];
  readonly notes: string[] = [];

  constructor(
    private readonly operator: string,
    private readonly cases: string,
  ) {}

  add(subject: CustomMutant, answer: Answer, { outcome, errors }: ReturnType<typeof compare>): void {
    const changes = subject.changes.map(({ mutation, path }) => `${mutation} at ${formatPath(path)}`).join(', ');
    if (outcome !== 'accepted' && outcome !== 'caught') {
      const sides = `${answer === true ? 'accepted' : answer.join(' ')}; ${errors[0]?.message ?? 'no error'}`;
      this.notes.push(
        `${outcome}: ${this.operator}, ${this.cases} ${this.outcomes.length}, ${subject.object.kind}: ${changes}: ${sides}`,
      );
    }
    this.outcomes.push(outcome);
  }

  count(...wanted: Outcome[]): number {
    return this.outcomes.filter((outcome) => wanted.includes(outcome)).length;
  }

  get refused(): number {
    return this.count('caught', 'caught elsewhere', 'missed');
  }

  get row(): Report['rows'][number] {
    return {
      CRDs: this.operator,
      Cases: this.cases,
      Accepted: this.outcomes.length - this.refused,
      'False errors': this.count('false error'),
      Refused: this.refused,
      'Error at the field': percent(this.count('caught'), this.refused),
      'Only elsewhere': this.count('caught elsewhere'),
      'No error': this.count('missed'),
    };
  }
}

/** A CRD of this size takes the server a second to judge. */
const LARGE_CRD = 200_000;

async function talliesOf(referee: Referee, operator: Operator, seed: number, count: number): Promise<Tally[]> {
  const checkObject = checkerFor(operator.crdFiles);
  const tally = async (cases: string, subjects: CustomMutant[], checkOne = checkObject): Promise<Tally> => {
    const result = new Tally(operator.name, cases);
    const answers = await inBatches(subjects.length, (i) => askStock(referee, subjects[i]!.object));
    subjects.forEach((subject, i) =>
      result.add(subject, answers[i]!, compare(checkOne(subject.object), subject, answers[i]!)),
    );
    return result;
  };
  // Before they are installed, so that a name is not taken.
  const withRules = operator.definitions.filter((each) => hasRules(each) && JSON.stringify(each).length < LARGE_CRD);
  const changedRules = Array.from({ length: withRules.length && count / 10 }, (_, i) => ruleMutant(withRules, seed, i));
  const ofRules = await tally('changed CRDs', changedRules, (object) => check(object, 'default'));
  const { mutant } = await prepare(referee, operator);
  return [
    await tally(
      'examples',
      operator.examples.map((object) => ({ object, changes: [] })),
    ),
    await tally(
      'mutants',
      Array.from({ length: count }, (_, i) => mutant(seed, i)),
    ),
    ...(changedRules.length > 0 ? [ofRules] : []),
  ];
}

const suite: Suite = {
  async record(referee): Promise<Entry[]> {
    const operator = ownOperator();
    const answered = async ({ object }: CustomMutant) => ({
      digest: digest(object),
      answer: await askStock(referee, object),
    });
    const withRules = operator.definitions.filter(hasRules);
    const ofRules = await inBatches(RECORDED_RULE_MUTANTS, async (i) => ({
      ruleMutant: i,
      ...(await answered(ruleMutant(withRules, RECORDED_SEED, i))),
    }));
    const { answers, mutant } = await prepare(referee, operator);
    const examples = await inBatches(answers.length, async (example) => {
      const { warnings } = await referee.create(operator.examples[example]);
      return { example, answer: answers[example]!, deprecated: warnings.some(({ field }) => field === 'apiVersion') };
    });
    const mutants = await inBatches(RECORDED_MUTANTS, async (i) => ({
      mutant: i,
      ...(await answered(mutant(RECORDED_SEED, i))),
    }));
    return [...examples, ...mutants, ...ofRules, ...(await askAboutBudgets(referee))];
  },

  async report(referee, { seed = 1700, count = 1000 }) {
    const tallies = await talliesOf(referee, ownOperator(), seed, count);
    for (const operator of publicOperators()) tallies.push(...(await talliesOf(referee, operator, seed, count)));
    const total = (amount: (tally: Tally) => number): number => tallies.reduce((sum, tally) => sum + amount(tally), 0);
    return {
      rows: tallies.map(({ row }) => row),
      notes: tallies
        .flatMap(({ notes }) => notes)
        .sort()
        .slice(0, 60),
      passed:
        total((tally) => tally.count('false error')) === 0 &&
        total((tally) => tally.count('caught')) >= TARGET * total(({ refused }) => refused),
    };
  },
};

export default suite;
