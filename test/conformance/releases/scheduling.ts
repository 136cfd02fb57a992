import type { Release } from '../../../server/src/kube/releases/release';
import { readBundled } from '../../support/project';
import { defaultTarget } from '../../support/target';
import { refereeAnswer } from '../scheduling/answers';
import { compare, type Comparison, differencesIn, resultOf } from '../scheduling/compare';
import { type Answer, type Scenario, scenarioFor } from '../scheduling/scenario';
import { inBatches } from '../suite';
import type { Json } from '../validation/seeds';
import type { Topic } from './topic';

const TIE_BREAKS = 6;

/** The words that show that a scenario needs a gate. */
const GATES: Record<string, RegExp> = {
  DRAConsumableCapacity: /allowMultipleAllocations|distinctAttribute/,
  DRADeviceTaints: /"unhealthy"/,
  DRAExtendedResource: /extendedResourceName|deviceclass\.resource/,
};

/** In the shapes that follow v1alpha2. Every other Job asks for its gang itself. */
function withLaterGang(scenario: Scenario, apiVersion: string, index: number): Scenario {
  const { workload, companions } = structuredClone(scenario) as Json;
  const isGroup = ({ kind }: Json): boolean => kind === 'Workload' || kind === 'PodGroup';
  const { podGroupTemplateRef, ...group } = companions.find(({ kind }: Json) => kind === 'PodGroup').spec;
  const { GangScheduling, ...featureGates } = scenario.featureGates;
  if (
    workload.kind === 'Job' &&
    index % 2 === 0 &&
    (group.schedulingPolicy.gang?.minCount ?? 0) <= workload.spec.parallelism
  ) {
    delete workload.spec.template.spec.schedulingGroup;
    workload.spec.scheduling = group;
    return {
      ...scenario,
      workload,
      companions: companions.filter((one: Json) => !isGroup(one)),
      featureGates: { ...featureGates, WorkloadWithJob: true },
    };
  }
  const { workloadName, podGroupTemplateName: templateName } = podGroupTemplateRef.workload;
  for (const object of companions.filter(isGroup)) {
    object.apiVersion = apiVersion;
    if (object.kind === 'PodGroup') object.spec = { workloadRef: { workloadName, templateName }, ...group };
  }
  return { ...scenario, companions, featureGates };
}

/** The next scenario that the release can have. One in three needs no gate, and one in three is a gang if it can be. */
export function schedulingScenario(release: Release, seed: number, index: number): Scenario {
  const { gates, schemas } = defaultTarget(readBundled, release);
  const { workloadVersion = '' } = release;
  const wantsGang = index % 3 === 1 && schemas.info(workloadVersion, 'PodGroup') !== undefined;
  for (let attempt = 0; ; attempt++) {
    const drawn = scenarioFor(seed, index * 1000 + attempt);
    const text = JSON.stringify(drawn);
    const needed = Object.keys(GATES).filter((gate) => !gates.info(gate)?.default && GATES[gate]!.test(text));
    if (text.includes('schedulingGroup') !== wantsGang || (index % 3 === 0 && needed.length > 0)) continue;
    if (release.behaviour.mixesUpCapacities && needed.includes('DRAConsumableCapacity')) continue;
    // Kubefit says `unknown` to these.
    if (!release.behaviour.servesClassesByName && text.includes('deviceclass.resource')) continue;
    // These queues take the pods of a DaemonSet in an order that cannot be chosen.
    if (drawn.workload.kind === 'DaemonSet' && /"resourceClaims"/.test(JSON.stringify(drawn.workload))) continue;
    const featureGates = { ...drawn.featureGates, ...Object.fromEntries(needed.map((gate) => [gate, true])) };
    const scenario = { ...drawn, featureGates, kubernetesVersion: release.name };
    return wantsGang ? withLaterGang(scenario, workloadVersion, index) : scenario;
  }
}

export const scheduling: Topic<Answer> = {
  counts: { recorded: 45, live: 400 },

  ask: (referee, seed, count) =>
    inBatches(count, (index) => refereeAnswer(referee, schedulingScenario(referee.release, seed, index), TIE_BREAKS)),

  judge(release, seed, answers) {
    const found = answers.map((theirs, index) => {
      const scenario = schedulingScenario(release, seed, index);
      return compare(scenario, resultOf(scenario), theirs);
    });
    const agreeing = (what: keyof Comparison): string => {
      const asked = found.map((comparison) => comparison[what]).filter((holds) => holds !== undefined);
      return `${asked.filter(Boolean).length} of ${asked.length}`;
    };
    const row = {
      Scenarios: found.length,
      'Wrong "Fits"': found.filter(({ isWrongFit }) => isWrongFit).length,
      Verdict: agreeing('sameVerdict'),
      'Head count': agreeing('sameHeadCount'),
      'Feasible nodes': agreeing('sameNodes'),
      'Best node': agreeing('isBestNode'),
    };
    const notes = found.flatMap((comparison, index) =>
      differencesIn(comparison).map((what) => `Scenario ${index}: ${what}`),
    );
    return { rows: [row], notes, passed: notes.length === 0 };
  },
};
