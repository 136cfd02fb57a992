import type { PlanResult } from '../../../server/src/service/planning';
import type { Referee } from '../../referee/client';
import { refusalsOf } from '../scheduling/answers';
import { inBatches, type Report, type Suite } from '../suite';
import { refereeAnswer } from './answers';
import { type Answer, faultIn, planningOf, remedied } from './compare';
import { type Scenario, scenarioFor } from './scenario';

export const RECORDED_SEED = 1;
const RECORDED_COUNT = 300;
const RECORDED_RUNS = 5;
const RUNS = 10;
const REMEDY_RUNS = 4;
export const MOST_UNKNOWN = 0.05;

/** Each feature, by the words that show it in a scenario. */
const FEATURES: Record<string, RegExp> = {
  'all scenarios': /^/,
  'device plugins': /"limits":/,
  claims: /"resourceClaims"/,
  'shared claims': /"resourceClaimName"/,
  'shareable devices': /"bandwidth":"/,
  'network devices': /"name":"link"/,
  gangs: /"PodGroup"/,
  'affinity and spread': /ffinity"|DoNotSchedule/,
  'a scheduler configuration': /KubeSchedulerConfiguration/,
};

interface Trial {
  scenario: Scenario;
  ours: PlanResult;
  theirs: Answer;
  faults: string[];
}

function rowFor([feature, words]: [string, RegExp], all: readonly Trial[]): Report['rows'][number] {
  const trials = all.filter(({ scenario }) => words.test(JSON.stringify(scenario)));
  const share = (verdict: string, holds: (answer: Answer) => boolean): string => {
    const given = trials.filter(({ ours }) => ours.verdict === verdict);
    return `${given.filter(({ theirs }) => holds(theirs)).length} of ${given.length}`;
  };
  return {
    With: feature,
    Scenarios: trials.length,
    '`fits`: always started': share('fits', ({ runs, started }) => started === runs),
    '`does-not-fit`: never did': share('does-not-fit', ({ started }) => started === 0),
    '`order-dependent`: seen to hang': share('order-dependent', ({ runs, started }) => started < runs),
    '`unknown`': trials.filter(({ ours }) => ours.verdict === 'unknown').length,
  };
}

async function trialOf(referee: Referee, scenario: Scenario): Promise<Trial> {
  const written = scenario.parts.flatMap(({ workload, companions }) => [workload, ...companions]);
  const faults = await refusalsOf(referee, [...scenario.inventory, ...written]);
  const [ours, theirs] = [planningOf(scenario).result(), await refereeAnswer(referee, scenario, RUNS)];
  faults.push(...[faultIn(ours, theirs) ?? []].flat());
  for (const remedy of ours.unchecked.length === 0 ? ours.remedies : []) {
    const { started } = await refereeAnswer(referee, remedied(scenario, remedy), REMEDY_RUNS, remedy.order);
    if (started < REMEDY_RUNS)
      faults.push(`after "${remedy.description}", all started in ${started} of ${REMEDY_RUNS} runs`);
  }
  return { scenario, ours, theirs, faults };
}

const suite: Suite = {
  record: (referee) =>
    inBatches(RECORDED_COUNT, (index) => refereeAnswer(referee, scenarioFor(RECORDED_SEED, index), RECORDED_RUNS)),

  async report(referee, { seed = RECORDED_SEED, count = RECORDED_COUNT }) {
    const trials = await inBatches(count, (index) => trialOf(referee, scenarioFor(seed, index)));
    const faults = trials.flatMap((one, index) => one.faults.map((fault) => `Scenario ${index}: ${fault}`));
    const unknown = trials.flatMap(({ ours }, index) =>
      ours.verdict === 'unknown' ? `Scenario ${index}: ${ours.reason}` : [],
    );
    const remedies = trials.flatMap(({ ours }) => (ours.unchecked.length === 0 ? ours.remedies : []));
    const kinds = [...new Set(remedies.map(({ kind }) => kind))].sort();
    const counts = kinds.map((kind) => `${remedies.filter((one) => one.kind === kind).length} ${kind}`);
    return {
      rows: Object.entries(FEATURES).map((feature) => rowFor(feature, trials)),
      notes: [
        `Seed ${seed}. The real scheduler tried ${remedies.length} remedies: ${counts.join(', ')}.`,
        ...faults.slice(0, 30),
        ...unknown.slice(0, 10),
      ],
      passed: faults.length === 0 && unknown.length <= MOST_UNKNOWN * count,
    };
  },
};

export default suite;
