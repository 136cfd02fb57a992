import { RESOURCE_GROUP } from '../../kube/claims';
import type { Field } from '../../kube/field';
import { jobGangSizeOf, jobSchedulingOf } from '../../kube/podGroups';
import { podsOf, type PodSource } from '../../kube/podSpecs';
import type { KubeObject } from '../../manifest/objects';
import { claimWorkload, type Workload } from '../../scheduler/workload';
import { isRefusedByDefinition } from '../../workspace/customRefusals';
import {
  type GroupMember,
  membersOf,
  podGroupOf,
  type Reference,
  SCHEDULING_GROUP,
  workloadGroupOf,
} from '../../workspace/references';
import type { Scope } from '../../workspace/scope';
import { gatesOf } from '../inventory/gates';
import { Unknown } from '../unknown';
import { claimIn, doubtAbout } from './claims';
import { minCountOf, shortageOf } from './gangReach';
import { countCaveats, presentPod, quorumOf, scaledPod, totalOf } from './headCount';
import { anyPod, countOf, podWithDevices, writtenPod } from './pods';
import { withOverlays } from './overlays';
import { stagesOf } from './stages';
import type { Caveat, Subject, WrittenPod } from './subject';
import { isTrainJob, runtimeOf, trainJobPods } from './trainJob';

function claimSubject(object: KubeObject, scope: Scope): Subject {
  const claim = claimIn(object, scope);
  const workload = claim instanceof Unknown ? claim : claimWorkload(claim);
  return { object, role: 'claim', wanted: 1, gangSize: 0, workload, caveats: [] };
}

function workloadOf(
  pods: readonly (WrittenPod | Unknown)[],
  wanted: number,
  topologyKey?: string,
  settlesAt?: number,
): Workload | Unknown {
  const known = pods.filter((pod): pod is WrittenPod => !(pod instanceof Unknown));
  const running = known.filter(({ count }) => count > 0);
  return (
    pods.find((pod) => pod instanceof Unknown) ?? {
      pods: running.length > 0 ? running : known.slice(0, 1),
      wanted,
      topologyKey,
      settlesAt,
      isDaemonSet: known.length === 1 && known[0]?.source.replicas.count === 'one-per-node',
    }
  );
}

/** The smallest of the gangs that the Job controller makes by itself, if all the pods are in one. */
function jobGangOf(object: KubeObject, sources: readonly PodSource[], { target }: Scope): number {
  const scheduling = jobSchedulingOf(object, target);
  if (scheduling) return jobGangSizeOf(scheduling) ?? 0;
  if (!target.release.behaviour.infersJobGangs || target.gateState('WorkloadWithJob') !== 'on') return 0;
  const sizes = sources.filter((source) => countOf(source) > 0).map(({ jobGang = 0 }) => jobGang);
  return sizes.length > 0 ? Math.min(...sizes) : 0;
}

/** A start order leaves no doubt, where a mere lack of members may be for want of their manifests. */
function deadlockOf(group: KubeObject | undefined, scope: Scope): Unknown | undefined {
  const shortage = group && shortageOf(group, scope);
  const isHeld = shortage?.contributions.some(({ heldBy }) => heldBy.length > 0);
  return shortage && isHeld ? new Unknown({ kind: 'gang-never-forms', shortage }) : undefined;
}

/** How many pods the object's gang needs beyond those of its other members. */
function shareOfGang(object: KubeObject, sources: readonly PodSource[], scope: Scope): number {
  const group = sources[0] && podGroupOf(object, sources[0], scope)?.target;
  if (!group) return 0;
  const others = membersOf(group, scope).filter((member) => member.object !== object);
  return Math.max(
    others.reduce(
      (left, other) => left - countOf(scaledPod(other.object, other.pod, scope)),
      minCountOf(group).number ?? 0,
    ),
    0,
  );
}

/** One of each, though several templates may ask for it. */
function placementCaveats(sources: readonly PodSource[]): Caveat[] {
  const all = sources.flatMap(({ placement }) => placement);
  const distinct = new Map(all.map((one) => [`${one.what} ${one.value ?? one.key}`, one]));
  return [...distinct.values()].map((placement) => ({ kind: 'placement', ...placement }));
}

function sharingCaveats(sources: readonly PodSource[]): Caveat[] {
  const sharesAcrossNodes = ({ spec, replicas }: PodSource): boolean =>
    replicas.count === 'one-per-node' && spec.select('resourceClaims', '*', 'resourceClaimName').length > 0;
  return sources.some(sharesAcrossNodes) ? [{ kind: 'shared-across-nodes' }] : [];
}

const parentOf = (group: KubeObject): Field => group.root.at('spec', 'parentCompositePodGroupName');
const hasParent = (group: KubeObject): boolean => !parentOf(group).isUnset;

/** The pods of a gang start only with enough others, of which the object's own verdict knows nothing. */
function gangCaveats(object: KubeObject, sources: readonly PodSource[], wanted: number, scope: Scope): Caveat[] {
  if (!gatesOf(scope)('GenericWorkload')) return [];
  const isShort = ({ target }: Reference): boolean =>
    !target || (minCountOf(target).number ?? 0) > wanted || hasParent(target);
  const groups = sources.flatMap((source) => podGroupOf(object, source, scope) ?? []).filter(isShort);
  const ofWorkloads = sources.filter((source) => {
    if (!source.spec.has('workloadRef')) return false;
    const group = workloadGroupOf(object, source, scope);
    return !group || (group.at('policy', 'gang', 'minCount').number ?? 0) > wanted;
  });
  const scheduling = jobSchedulingOf(object, scope.target);
  const names = [
    ...groups.map(({ name }) => name),
    ...ofWorkloads.map(({ spec }) => spec.at('workloadRef', 'podGroup').string ?? ''),
    ...(scheduling && (jobGangSizeOf(scheduling) ?? Infinity) > wanted ? [object.name ?? ''] : []),
  ];
  return names.map((name) => ({ kind: 'omission', what: 'gang', name }));
}

export const topologyKeyOf = (group: KubeObject): Field =>
  group.root.at('spec', 'schedulingConstraints', 'topology', 0, 'key');

/** Pods that all belong to one group must keep within its topology domain. */
function sharedTopologyKey(object: KubeObject, sources: readonly PodSource[], scope: Scope): string | undefined {
  const [group, ...others] = new Set(sources.map((source) => podGroupOf(object, source, scope)?.target));
  const ofJob = jobSchedulingOf(object, scope.target)?.at('schedulingConstraints', 'topology', 0, 'key');
  const key = ofJob ?? (group && others.length === 0 ? topologyKeyOf(group) : undefined);
  return key && gatesOf(scope)('TopologyAwareWorkloadScheduling') ? key.string : undefined;
}

/** `stage` is those of the object's pods that count and exist at once. */
function stageSubject(
  object: KubeObject,
  stage: readonly PodSource[],
  all: readonly PodSource[],
  scope: Scope,
): Subject {
  const isSuspended = stage.some(({ suspendedBy }) => suspendedBy);
  const quorum = isSuspended ? undefined : quorumOf(stage, all);
  const sources = quorum?.pods ?? stage.map(presentPod);
  const wanted = quorum?.size ?? totalOf(sources);
  const isPartial = quorum !== undefined && wanted < totalOf(stage);
  const caveats = [
    ...countCaveats(object, stage, scope),
    ...placementCaveats(stage),
    ...sharingCaveats(sources),
    ...gangCaveats(object, sources, wanted, scope),
  ];
  if (isPartial) caveats.push({ kind: 'quorum', wanted, pods: totalOf(stage) });
  if (isTrainJob(object) && !runtimeOf(object, scope))
    caveats.push({ kind: 'omission', what: 'training-runtime', name: '' });
  if (scope.isRefused(object) || isRefusedByDefinition(object, scope)) caveats.push({ kind: 'refused', object });
  const pods = sources.map((source) => anyPod(object, source, scope));
  const [deadlock] = sources.flatMap((source) => deadlockOf(podGroupOf(object, source, scope)?.target, scope) ?? []);
  const largest = sources.toSorted((a, b) => countOf(b) - countOf(a))[0];
  const gangSize = quorum?.size ?? (jobGangOf(object, sources, scope) || shareOfGang(object, sources, scope));
  return {
    object,
    role: 'pods',
    wanted,
    wantedAt: isPartial && quorum.field?.isSet ? quorum.field : largest?.replicas.field,
    gangSize,
    workload: deadlock ?? workloadOf(pods, wanted, sharedTopologyKey(object, sources, scope), Math.max(1, gangSize)),
    caveats,
  };
}

function podSubjects(object: KubeObject, scope: Scope, withoutDevicesToo = false): Subject[] {
  const written = isTrainJob(object) ? trainJobPods(object, scope) : podsOf(object);
  const asks = written.map((source) => withoutDevicesToo || podWithDevices(object, source, scope) !== undefined);
  if (!asks.includes(true)) return [];
  const all = written.map((source) => scaledPod(object, source, scope));
  const stages = stagesOf(
    all.filter((_, i) => asks[i]),
    all,
  );
  const subjects = stages.map((stage) => {
    const subject = stageSubject(object, stage, all, scope);
    const caveat: Caveat = { kind: 'stage', roles: stage.flatMap(({ role }) => role ?? []) };
    return stages.length > 1 ? { ...subject, caveats: [caveat, ...subject.caveats] } : subject;
  });
  return subjects.sort((a, b) => b.wanted - a.wanted);
}

/** A gang that needs its suspended members is judged as it will be once they are resumed. */
function gangMembers(group: KubeObject, scope: Scope): GroupMember[] {
  const members = membersOf(group, scope).map(({ object, pod }) => ({ object, pod: scaledPod(object, pod, scope) }));
  const present = members.map(({ object, pod }) => ({ object, pod: presentPod(pod) }));
  return totalOf(present.map(({ pod }) => pod)) >= (minCountOf(group).number ?? 0) ? present : members;
}

function gangWorkload(group: KubeObject, wanted: number | undefined, scope: Scope): Workload | Unknown {
  const doubt = doubtAbout(group, scope) ?? deadlockOf(group, scope);
  if (doubt) return doubt;
  const key = topologyKeyOf(group);
  if (wanted === undefined || key.isUnknown) return new Unknown({ kind: 'gang-templated', object: group });
  const members = gangMembers(group, scope).map((member) => ({
    ...member,
    asks: podWithDevices(member.object, member.pod, scope.of(member.object)),
  }));
  if (members.length === 0) return new Unknown({ kind: 'gang-empty', object: group });
  if (members.every(({ asks }) => !asks)) return new Unknown({ kind: 'gang-without-devices', object: group });
  const pods = members.map(({ object, pod, asks }) => asks ?? writtenPod(object, pod, [], scope.of(object)));
  return workloadOf(pods, wanted, gatesOf(scope)('TopologyAwareWorkloadScheduling') ? key.string : undefined);
}

function gangSubject(object: KubeObject, scope: Scope): Subject | undefined {
  const wantedAt = minCountOf(object);
  if (!wantedAt.parent?.isSet) return undefined;
  const workload = gangWorkload(object, wantedAt.number, scope);
  const sources = gangMembers(object, scope).map(({ pod }) => pod);
  const caveats = [...placementCaveats(sources), ...sharingCaveats(sources)];
  if (totalOf(sources) < (wantedAt.number ?? 0)) caveats.push({ kind: 'members-assumed' });
  if (hasParent(object)) caveats.push({ kind: 'omission', what: 'gang', name: parentOf(object).string ?? '' });
  return {
    object,
    role: 'gang',
    wanted: wantedAt.number ?? 1,
    wantedAt,
    gangSize: wantedAt.number ?? 1,
    workload,
    caveats,
  };
}

function writtenSubjects(object: KubeObject, scope: Scope): Subject[] {
  const { group, kind } = object;
  if (group === SCHEDULING_GROUP && kind === 'PodGroup') return [gangSubject(object, scope) ?? []].flat();
  if (group !== RESOURCE_GROUP) return podSubjects(object, scope);
  const isClaim = kind === 'ResourceClaim' || kind === 'ResourceClaimTemplate';
  return isClaim ? [claimSubject(object, scope)] : [];
}

/**
 * One for each set of the object's pods that exist at once, the largest first; all must fit. None for an object that
 * gets no verdict. For most it reads no other file.
 */
export function subjectsOf(object: KubeObject, scope: Scope): readonly Subject[] {
  const isPatch = (): boolean => !object.document.partial && !scope.isWhole(object);
  const subjects = scope.memoFor(object, 'fit subjects', () =>
    writtenSubjects(object, scope).map((subject) => withOverlays(subject, scope)),
  );
  return subjects.length > 0 && !isPatch() ? subjects : [];
}

export function subjectOf(object: KubeObject, scope: Scope): Subject | undefined {
  return subjectsOf(object, scope)[0];
}

/** As `subjectsOf` gives for pods, but with those that need no device too. */
export function wholeSubjectsOf(object: KubeObject, scope: Scope): readonly Subject[] {
  if (!object.document.partial && !scope.isWhole(object)) return [];
  return scope.memoFor(object, 'whole subjects', () =>
    podSubjects(object, scope, true).map((subject) => withOverlays(subject, scope)),
  );
}

/** A Pod that is asked about by name gets a verdict even if it needs no device. */
export function namedPodSubject(object: KubeObject, scope: Scope): Subject | undefined {
  const [source] = podsOf(object);
  if (!source?.spec.isSet) return undefined;
  const pod = anyPod(object, source, scope);
  return { ...stageSubject(object, [source], [source], scope), wanted: 1, workload: workloadOf([pod], 1) };
}
