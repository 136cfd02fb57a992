import { jobSchedulingOf } from '../../kube/podGroups';
import { groupBy, itemAt, sum } from '../../base/collections';
import type { ResidentPod } from '../../devices/inventoryModel';
import type { SchedulerProfile } from '../../kube/schedulerProfile';
import type { KubeObject } from '../../manifest/objects';
import { daemonNodes } from '../../scheduler/filters';
import { type NewNode, withNewNodes } from '../../scheduler/newNodes';
import { Demand, type Entry, type PlannedWorkload } from '../../scheduler/plan/demand';
import { pendingClaims, type Setting } from '../../scheduler/simulation';
import { type Snapshot, snapshotOf } from '../../scheduler/snapshot';
import { claimsIn, withoutGates } from '../../scheduler/workload';
import { membersOf, podGroupOf } from '../../workspace/references';
import type { Scope } from '../../workspace/scope';
import type { Trouble } from '../fit/answer';
import { settingFor } from '../fit/fit';
import { troubleWithSelectors, troubleWithSharing } from '../fit/troubles';
import { gatesOf } from '../inventory/gates';
import type { InventoryInUse } from '../inventory/ownInventory';
import { type RunningPod, withItsClaims, without } from '../running/running';
import { inRevision } from '../running/verdict';
import { minCountOf } from '../subject/gangReach';
import { type WrittenPod, writtenPodsOf } from '../subject/subject';
import { topologyKeyOf } from '../subject/subjects';
import { classesFor, classInDoubt, withAllocations } from '../trial';
import { Unknown } from '../unknown';
import { nodeNameOf, type OwnPods, ownPodsBySet } from './deployed';
import { evictedMembers, needsAnotherNode } from './evicted';
import type { Member } from './members';
import { allPodsOf } from './site';
import type { Addition } from './whatIf';

/** All that a plan is made from. A remedy is the same with a change. */
export interface Situation {
  readonly inUse: InventoryInUse;
  readonly scope: Scope;
  readonly members: readonly Member[];
  /** Workloads of the plan that are left out. Their pods in the inventory still give way. */
  readonly absent?: readonly Member[];
  /** Files in which a mistake may hide workloads, as the user knows them. */
  readonly unread?: readonly string[];
  readonly drained: ReadonlySet<string>;
  readonly additions: readonly Addition[];
  readonly profile?: SchedulerProfile;
  /** Even pods that run as they are written are placed anew. */
  readonly restartsAll?: boolean;
  /** A last change to the cluster. */
  readonly adjust?: (snapshot: Snapshot) => Snapshot;
}

/** Why a workload takes no part in the simulation. */
export type Obstacle =
  | Unknown
  | { readonly kind: 'trouble'; readonly trouble: Trouble; readonly isCertain: boolean }
  | { readonly kind: 'short-gang'; readonly group: KubeObject; readonly minCount: number; readonly pods: number };

export interface Row {
  readonly member: Member;
  readonly wanted: number;
  /** Its pods that run, and stay where they are. */
  readonly settled: readonly RunningPod[];
  /** The rest. */
  readonly entries: readonly Entry[];
  readonly obstacle?: Obstacle;
}

export interface Staging {
  readonly situation: Situation;
  readonly demand: Demand;
  readonly rows: readonly Row[];
  /** By entry index. */
  readonly rowOf: readonly Row[];
  readonly newNodes: ReadonlySet<string>;
  /** Gangs that need pods which are in view, but not in the plan. */
  readonly partialGangs: readonly KubeObject[];
}

/** One template of one workload. */
interface Part {
  readonly member: Member;
  readonly pod: WrittenPod;
  readonly settled: readonly RunningPod[];
  readonly group?: KubeObject;
}

const isDaemon = ({ source }: WrittenPod): boolean => source.replicas.count === 'one-per-node';

function obstacleOf(member: Member, inUse: InventoryInUse, setting: Setting): Obstacle | undefined {
  const { subject, scope, pods } = member;
  if (subject.workload instanceof Unknown) return subject.workload;
  const { slices, nodes } = setting.snapshot.cluster.inventory;
  const claims = claimsIn({ pods, wanted: 1 });
  const doubt = classInDoubt(classesFor(claims, scope, inUse), scope, inUse);
  if (doubt) return doubt;
  if (slices.length === 0 && !inUse.isImported && claims.some(({ isImplicit }) => !isImplicit))
    return new Unknown({ kind: 'no-slices', inventory: inUse.name });
  const [resource] = pods.flatMap((pod) => (pod.claims.length === 0 ? pod.resources : []));
  if (resource !== undefined && !nodes.some(({ allocatable }) => allocatable.size > 0))
    return new Unknown({ kind: 'no-allocatable', resource });
  const trouble =
    troubleWithSelectors(pendingClaims(pods), setting.selectors) ?? troubleWithSharing(pods, setting, true);
  return trouble && { kind: 'trouble', trouble, isCertain: trouble.kind === 'missing-class' && inUse.isImported };
}

/** The PodGroup that bears on where the pod goes, or on when. */
function groupOf({ object, source }: WrittenPod, scope: Scope): KubeObject | undefined {
  const group = gatesOf(scope)('GenericWorkload') ? podGroupOf(object, source, scope)?.target : undefined;
  return group && (minCountOf(group).isSet || topologyKeyOf(group).isSet) ? group : undefined;
}

function newNodesOf({ additions }: Situation, snapshot: Snapshot): NewNode[] {
  const taken = new Set(snapshot.cluster.nodes.map(({ name }) => name));
  let serial = 0;
  const freeName = (): string => (taken.has(`new-${++serial}`) ? freeName() : `new-${serial}`);
  return additions.flatMap(({ like, from, count }) =>
    Array.from({ length: count }, () => ({
      name: freeName(),
      like: from ? like : itemAt(snapshot.cluster.nodes, like.index),
      from,
    })),
  );
}

/** Which of the inventory's pods stay, which go, and which of other workloads must find another node. */
function sortResidents(situation: Situation): { parts: Part[]; leaving: RunningPod[]; evicted: ResidentPod[] } {
  const { inUse, members, absent = [], drained, restartsAll } = situation;
  const { inventory } = inUse;
  const [taken, leaving] = [new Set<unknown>(), [] as RunningPod[]];
  const isDrained = (one: RunningPod): boolean => drained.size > 0 && drained.has(nodeNameOf(one, inventory) ?? '');
  const partOf = (member: Member, written: WrittenPod, { current, outdated }: OwnPods): Part => {
    const group = groupOf(written, member.scope);
    const staying = current.filter((one) => !isDrained(one));
    // The scheduler does not say in which domain the rest of a group would go.
    const isSplit = group !== undefined && topologyKeyOf(group).isSet && staying.length < written.count;
    const settled = isDaemon(written) ? staying : restartsAll || isSplit ? [] : staying.slice(0, written.count);
    const kept = new Set(settled);
    for (const one of [...current, ...outdated].filter((other) => !kept.has(other))) {
      // A ResourceClaim of its own is given up with the last pod that uses it.
      const isLost = one.pod && isDrained(one);
      if (!isLost || !isDaemon(written)) leaving.push(isLost ? withItsClaims(one.pod, inventory) : one);
    }
    const labels = settled[0]?.pod?.labels;
    const [revised = written] = labels
      ? writtenPodsOf(inRevision({ pods: [written], wanted: 1 }, (key) => labels.get(key), member.scope))
      : [];
    return { member, pod: revised, settled, group };
  };
  const parts = members.flatMap((member) =>
    ownPodsBySet(member, inventory, taken).map((own, set) => partOf(member, itemAt(member.pods, set), own)),
  );
  for (const member of absent)
    for (const { current, outdated } of ownPodsBySet(member, inventory, taken)) leaving.push(...current, ...outdated);
  const { nodes } = snapshotOf(inventory).cluster;
  const evicted = nodes
    .flatMap(({ name, occupancy }) => (drained.has(name) ? occupancy.pods : []))
    .filter((pod) => !taken.has(pod) && needsAnotherNode(pod));
  return { parts, leaving: [...leaving, ...evicted.map((pod) => withItsClaims(pod, inventory))], evicted };
}

/** A new node comes with a pod of each DaemonSet that the node it is like has. */
function withCopies(part: Part, newNodes: ReadonlySet<string>, { cluster }: Snapshot): Part {
  const origins = new Set(isDaemon(part.pod) ? part.settled.flatMap(({ pod }) => (pod ? [pod.origin] : [])) : []);
  const copies = (origins.size > 0 ? cluster.nodes : [])
    .flatMap(({ name, occupancy }) => (newNodes.has(name) ? occupancy.pods : []))
    .filter(({ origin }) => origins.has(origin));
  return { ...part, settled: [...part.settled, ...copies.map((pod) => withItsClaims(pod, cluster.inventory))] };
}

function plannedWorkload(parts: readonly Part[], situation: Situation, snapshot: Snapshot): PlannedWorkload {
  const { member, group, pod: first, settled } = itemAt(parts, 0);
  const { drained } = situation;
  if (parts.length === 1 && isDaemon(first)) {
    const served = new Set(settled.map((one) => nodeNameOf(one, situation.inUse.inventory) ?? ''));
    const closedNodes = new Set([...drained, ...served]);
    const wanted = daemonNodes(first.pod, snapshot.cluster.nodes).filter(({ name }) => !closedNodes.has(name)).length;
    return { pods: [{ ...first, count: wanted }], wanted, gangSize: 0, isDaemonSet: true, closedNodes };
  }
  const pods = parts.map((part) => ({ ...part.pod, count: part.pod.count - part.settled.length }));
  const wanted = sum(pods, ({ count }) => count);
  const isWholeGang = member.subject.gangSize >= member.subject.wanted && first.source.jobGang !== undefined;
  const minCount = group ? (minCountOf(group).number ?? 0) : isWholeGang ? Infinity : member.subject.gangSize;
  const ofJob = jobSchedulingOf(first.object, member.scope.target)?.at('schedulingConstraints', 'topology', 0, 'key');
  const topology = group ? topologyKeyOf(group) : ofJob;
  return {
    pods,
    wanted,
    gangSize: Math.max(0, Math.min(wanted, minCount - sum(parts, (part) => part.settled.length))),
    topologyKey: topology && gatesOf(member.scope)('TopologyAwareWorkloadScheduling') ? topology.string : undefined,
    closedNodes: drained,
  };
}

/** Turns the workloads and the what-ifs into pods that need a node, and the cluster that they find. */
export function stage(situation: Situation): Staging {
  const { inUse, scope, additions, profile = inUse.scheduler?.profile } = situation;
  const residents = sortResidents(situation);
  const strangers = evictedMembers(residents.evicted, scope);
  const members = [...situation.members, ...strangers];
  const base = snapshotOf(inUse.inventory);
  const cleared = residents.leaving.length > 0 ? without(residents.leaving, base) : base;
  const added = newNodesOf(situation, cleared);
  const key = `with ${additions.map(({ model, count }) => `${count} like ${model}`).join()}`;
  const grown = added.length > 0 ? cleared.variant(key, () => withNewNodes(cleared, added)) : cleared;
  const snapshot = situation.adjust?.(grown) ?? grown;
  const classes = classesFor(claimsIn(allPodsOf(members)), scope, inUse);
  const findClass = (name: string): ReturnType<typeof classes.get> => classes.get(name);
  const setting = settingFor(snapshot.cluster.inventory, { snapshot, findClass, gateIsOn: gatesOf(scope), profile });

  const obstacles = new Map(members.map((member) => [member, obstacleOf(member, inUse, setting)]));
  const newNodes = new Set(added.map(({ name }) => name));
  const everyPart: Part[] = [
    ...residents.parts.map((part) => withCopies(part, newNodes, snapshot)),
    ...strangers.flatMap((member) => member.pods.map((pod) => ({ member, pod, settled: [] }))),
  ];
  const partialGangs: KubeObject[] = [];
  for (const [group, gang] of groupBy(everyPart, (part) => part.group)) {
    const [pods, minCount] = [sum(gang, ({ pod }) => pod.count), (group && minCountOf(group).number) ?? 0];
    if (!group || pods === 0 || pods >= minCount) continue;
    const isWhole = membersOf(group, scope).every(({ object }) => gang.some(({ pod }) => pod.object === object));
    if (!isWhole) partialGangs.push(group);
    else for (const { member } of gang) obstacles.set(member, { kind: 'short-gang', group, minCount, pods });
  }

  const simulated = everyPart.filter(({ member }) => !obstacles.get(member));
  // Pods that share a claim must be given the same object for it.
  const admitted = writtenPodsOf(
    withoutGates(
      withAllocations({ pods: simulated.map(({ pod }) => pod), wanted: 1 }, snapshot.cluster.inventory, scope),
    ),
  );
  const units = [
    ...groupBy(
      simulated.map((part, i) => ({ ...part, pod: itemAt(admitted, i) })),
      ({ group, member }) => group ?? member,
    ).values(),
  ].map((parts) => ({ parts, workload: plannedWorkload(parts, situation, snapshot) }));
  const active = units.filter(({ workload }) => workload.wanted > 0);
  const demand = new Demand(
    active.map(({ workload }) => workload),
    setting,
  );
  const memberAt = ({ workload, set }: Entry): Member => itemAt(itemAt(active, workload).parts, set).member;
  const [entriesOf, partsOf] = [groupBy(demand.entries, memberAt), groupBy(everyPart, ({ member }) => member)];
  const rowFor = (member: Member): Row => {
    const [entries = [], parts = [], obstacle] = [entriesOf.get(member), partsOf.get(member), obstacles.get(member)];
    const settled = parts.flatMap((part) => part.settled);
    const written = member.pods.length > 0 ? sum(member.pods, ({ count }) => count) : member.subject.wanted;
    const wanted = obstacle ? written : settled.length + sum(entries, ({ count }) => count);
    return { member, wanted, settled, entries, obstacle };
  };
  const rows = new Map(members.map((member) => [member, rowFor(member)]));
  return {
    situation,
    demand,
    rows: [...rows.values()],
    rowOf: demand.entries.map((entry) => rows.get(memberAt(entry)) as Row),
    newNodes,
    partialGangs,
  };
}
