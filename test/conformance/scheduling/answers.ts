import type { ValueMap } from '../../../server/src/kube/value';
import type { Referee } from '../../referee/client';
import type { Attempt, ScheduleAnswer } from '../../referee/protocol';
import { times } from '../fit/devices';
import { FABRIC } from './names';
import { MOST_PODS, type Answer, type FirstPod, type Range, type Scenario } from './scenario';

/** Words that show that one pod's node can decide where the next may go. Without them, two orders are tried. */
const COUPLING = new RegExp(
  `ffinity":{"required[A-Za-z]+":\\[|DoNotSchedule|resourceClaimName|schedulingGroup|schedulingPolicy|"${FABRIC}"`,
);
export const TIE_BREAKS = 16;
const FIRST_SCALE = 12;

export function rangeOf(counts: readonly number[]): Range {
  return [Math.min(...counts), Math.max(...counts)];
}

function scaled(workload: ValueMap, count: number): ValueMap[] {
  const [metadata, spec] = [workload.metadata as ValueMap, workload.spec as ValueMap];
  if (workload.kind === 'Pod')
    return times(count, (i) => ({ ...workload, metadata: { ...metadata, name: `copy-${i}` } }));
  const counts: ValueMap =
    workload.kind === 'Job'
      ? { parallelism: count, ...('completions' in spec && { completions: count }) }
      : { replicas: count };
  return [{ ...workload, spec: { ...spec, ...counts } }];
}

function wantedOf(workload: ValueMap, { steps }: ScheduleAnswer): number {
  if (workload.kind === 'DaemonSet') return Object.values(steps[0]!.statuses)[0]!.desiredNumberScheduled as number;
  const { replicas = 1, parallelism = replicas, completions = Infinity } = workload.spec as Record<string, number>;
  return Math.min(parallelism, completions);
}

function startedIn({ steps }: ScheduleAnswer): number {
  return steps[0]!.pods.filter(({ started }) => started).length;
}

function firstPodOf({ feasible, refused, scores, failed }: Attempt): FirstPod {
  const totals = feasible.map((node) => Object.values(scores[node] ?? {}).reduce((sum, score) => sum + score, 0));
  return {
    feasible,
    refused,
    best: feasible.filter((_, i) => totals[i] === Math.max(...totals)),
    ...(Object.keys(scores).length > 0 && { scores: totals }),
    ...(failed && { failed }),
  };
}

/** One run, with every pod's node and devices, and the first pod's score from each plugin. */
export function runScenario(
  referee: Referee,
  scenario: Scenario,
  tieBreak = 0,
  count?: number,
): Promise<ScheduleAnswer> {
  const { companions, workload, kubernetesVersion, ...cluster } = scenario;
  const steps = [[...companions, ...(count === undefined ? [workload] : scaled(workload, count))]];
  return referee.schedule({ ...cluster, steps, tieBreak, wording: true });
}

/** A run in which more pods are asked for than can start. */
async function overfill(
  referee: Referee,
  scenario: Scenario,
  tieBreak: number,
  count: number,
): Promise<ScheduleAnswer> {
  const run = await runScenario(referee, scenario, tieBreak, Math.min(count, MOST_PODS));
  return startedIn(run) < count || count >= MOST_PODS ? run : overfill(referee, scenario, tieBreak, 2 * count);
}

/** Pass `tieBreaks` to try that many orders whatever the scenario holds. */
export async function refereeAnswer(referee: Referee, scenario: Scenario, tieBreaks?: number): Promise<Answer> {
  const { workload, companions } = scenario;
  const text = JSON.stringify([workload, companions]);
  const [isDaemonSet, isGang] = [
    workload.kind === 'DaemonSet',
    /schedulingGroup|"scheduling":\{"schedulingPolicy/.test(text),
  ];
  const first = await runScenario(referee, scenario);
  const wanted = wantedOf(workload, first);
  const [bound, headCounts]: [number[], number[]] = [[startedIn(first)], []];
  let { bindingFailed } = first;
  for (
    let tieBreak = 0;
    tieBreak < (tieBreaks ?? (bindingFailed || COUPLING.test(text) ? TIE_BREAKS : 2));
    tieBreak++
  ) {
    const asWritten = async (): Promise<ScheduleAnswer> =>
      tieBreak === 0 ? first : runScenario(referee, scenario, tieBreak);
    // A gang is placed as a whole, so the number asked for matters. Other pods are placed one by one.
    const count = isGang || tieBreak === 0 ? FIRST_SCALE : Math.max(...headCounts) + 1;
    const full = await (isDaemonSet ? asWritten() : overfill(referee, scenario, tieBreak, count));
    const written = isGang ? await asWritten() : full;
    headCounts.push(startedIn(full));
    bound.push(Math.min(wanted, startedIn(written)));
    bindingFailed ??= full.bindingFailed ?? written.bindingFailed;
    if (full.widestTie < 2 && written.widestTie < 2) break;
  }
  const podsRefused = first.steps[0]!.refused;
  return {
    wanted,
    bound: rangeOf(bound),
    headCount: rangeOf(headCounts),
    ...(first.firstPod && !isDaemonSet && { firstPod: firstPodOf(first.firstPod) }),
    ...(podsRefused && { podsRefused }),
    ...(bindingFailed && { bindingFailed }),
  };
}

/** What the real API server says against these objects: nothing, if the generator is right. */
export async function refusalsOf(referee: Referee, objects: readonly ValueMap[]): Promise<string[]> {
  const answers = await Promise.all(objects.map((object) => referee.create(object, { profile: 'all', wording: true })));
  return answers.filter(({ accepted }) => !accepted).map(({ wording }) => `the API server refuses: ${wording}`);
}
