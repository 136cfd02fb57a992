import { groupBy, itemAt } from '../../base/collections';
import { isGenerated } from '../../kube/owners/labels';
import { PREFERRED } from '../../kube/pod/neighbours';
import { DEFAULT_PROFILE, type ScoringStrategy } from '../../kube/schedulerProfile';
import { HOSTNAME } from '../../kube/selectors';
import { entriesOf, type Path, type Value, type ValueMap } from '../../kube/value';
import { largestFirst } from '../../scheduler/plan/orders';
import { incomingPod } from '../subject/incomingPod';
import type { WrittenPod } from '../subject/subject';
import type { Layout } from './layout';
import type { Member } from './members';
import { membersInOrder, type PlanRemedy } from './remedy';
import type { Judgement } from './verdict';

// Ways to make the scheduler fill one node before it starts on the next.

export const PACKING_TERMS: Path = ['affinity', 'podAffinity', PREFERRED];

/** Against the 1 of CPU and of memory. */
const DEVICE_WEIGHT = 5;

/** The labels that are written for all of its pods. */
function labelsOf({ pods }: Member): [string, string][] {
  const written = ({ source }: WrittenPod): [string, string][] =>
    [...source.labels].filter(([key, value]) => source.metadata.get('labels').has(key) && !isGenerated(value));
  return (pods[0] ? written(pods[0]) : []).filter(([key, value]) =>
    pods.every(({ pod }) => pod.labels.get(key) === value),
  );
}

function termFor(labelSelector: ValueMap): ValueMap {
  return { weight: 100, podAffinityTerm: { topologyKey: HOSTNAME, labelSelector } };
}

function withItem(value: Value | undefined, [key, ...rest]: Path, item: Value): Value {
  if (key === undefined) return [...(Array.isArray(value) ? value : []), item];
  const map = entriesOf(value);
  return { ...map, [String(key)]: withItem(map[key], rest, item) };
}

function withTerm(member: Member, term: ValueMap): Member {
  const pods = member.pods.map((written) => {
    const { object, source, spec } = written;
    const value = withItem(spec.value, PACKING_TERMS, term);
    return { ...written, pod: incomingPod(object, source, value, member.scope) };
  });
  return { ...member, pods };
}

/** Each workload keeps to itself, or all keep to each other, by a label that they all have. */
function termsFor(members: readonly Member[]): Map<Member, ValueMap>[] {
  const apart = members.map(
    (member) => [member, termFor({ matchLabels: Object.fromEntries(labelsOf(member)) })] as const,
  );
  const shared = [...groupBy(members.flatMap(labelsOf), ([key]) => key)].find(
    ([, all]) => all.length === members.length,
  );
  if (members.length < 2 || !shared) return [new Map(apart)];
  const [key, labels] = shared;
  const term = termFor({
    matchExpressions: [{ key, operator: 'In', values: [...new Set(labels.map(([, value]) => value))] }],
  });
  return [new Map(apart), new Map(members.map((member) => [member, term]))];
}

function affinityRemedy(judgement: Judgement, layout: Layout): PlanRemedy[] {
  const { staging } = judgement;
  const { demand, situation, rowOf } = staging;
  const stuck = new Set(layout.pendingEntries().map(({ index }) => itemAt(rowOf, index).member));
  const [largest] = membersInOrder(staging, largestFirst(demand));
  // A change to the template of pods that run would replace them.
  const open = staging.rows
    .filter(({ member, settled, entries }) => settled.length === 0 && entries.length > 0 && !member.isEvicted)
    .map(({ member }) => member)
    .filter((member) => member.kind !== 'DaemonSet' && labelsOf(member).length > 0)
    // An operator that assembles its pods may not pass an affinity on.
    .filter(({ pods }) => pods.every(({ source }) => !source.isPartial));
  const choices = [
    open.filter((member) => !stuck.has(member) && member !== largest),
    open.filter((member) => !stuck.has(member)),
    open,
  ];
  const distinct = choices.filter((some, i) => some.length > (choices[i - 1]?.length ?? 0));
  for (const terms of distinct.flatMap(termsFor)) {
    const members = situation.members.map((member) => {
      const term = terms.get(member);
      return term ? withTerm(member, term) : member;
    });
    if (judgement.with({ members }).verdict === 'fits')
      return [{ kind: 'affinity', terms: [...terms].map(([member, term]) => ({ member, term })) }];
  }
  return [];
}

/** The default spread weighs twice as much as the strategy, so it may have to go too. */
function mostAllocatedRemedy(judgement: Judgement, layout: Layout): PlanRemedy[] {
  const { profile: now = DEFAULT_PROFILE } = judgement.staging.demand.setting;
  const plugged = layout.mainMeters().filter(({ resource, driver }) => !driver && resource.includes('/'));
  const resources = [
    ...DEFAULT_PROFILE.strategy.resources,
    ...plugged.map(({ resource: name }) => ({ name, weight: DEVICE_WEIGHT })),
  ];
  const strategy: ScoringStrategy = { type: 'MostAllocated', resources, shape: [] };
  const dropsDefaultSpread = [false, true].find((drops) => {
    const spread = drops && { defaultSpread: [], hasSystemSpread: false, requiredSpread: [] };
    return judgement.with({ profile: { ...now, strategy, ...spread } }).verdict === 'fits';
  });
  return dropsDefaultSpread === undefined ? [] : [{ kind: 'most-allocated', strategy, dropsDefaultSpread }];
}

/** None without Node objects, on which no score is known. */
export function packingRemedies(judgement: Judgement, layout: Layout): PlanRemedy[] {
  if (!judgement.staging.demand.setting.snapshot.cluster.hasLabels) return [];
  return [...affinityRemedy(judgement, layout), ...mostAllocatedRemedy(judgement, layout)];
}
