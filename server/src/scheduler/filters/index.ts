import { ANY_NODE } from '../../allocator/nodeMatch';
import { itemAt } from '../../base/collections';
import type { NodeInfo } from '../cluster';
import { Snapshot } from '../snapshot';
import type { IncomingPod, PodSet, Workload } from '../workload';
import { dynamicResources } from './dynamicResources';
import { type Check, type Filter, type Gap, roomIf } from './filter';
import { interPodAffinity } from './interPodAffinity';
import { nodeAffinity, nodeMatcher } from './nodeAffinity';
import { nodeName } from './nodeName';
import { nodePorts } from './nodePorts';
import { nodeResourcesFit } from './nodeResourcesFit';
import { nodeUnschedulable } from './nodeUnschedulable';
import { podTopologySpread } from './podTopologySpread';
import { schedulingGates } from './schedulingGates';
import { taintsAgainst, taintToleration } from './taintToleration';

const limitRange: Filter = ({ pod: { refusal } }) =>
  refusal ? [{ requirement: { kind: 'limit-range', refusal }, path: refusal.path, room: () => 0 }] : [];

const runtimeClass: Filter = ({ pod: { clash } }) =>
  clash ? [{ requirement: { kind: 'runtime-class', clash }, path: clash.path, room: () => 0 }] : [];

const topologyPlacement: Filter = ({ workload: { topologyKey: key }, snapshot }) => {
  if (key === undefined) return [];
  if (!snapshot.cluster.hasLabels) return [{ what: 'topology', name: key }];
  const { domainOf } = snapshot.neighbours.topology(key);
  return [{ requirement: { kind: 'topology', key }, room: ({ index }) => roomIf(domainOf[index] !== -1) }];
};

const onePerNode: Filter = ({ workload, kind }) =>
  workload.isDaemonSet ? [{ requirement: { kind: 'one-per-node' }, room: (_node, here) => 1 - (here[kind] ?? 0) }] : [];

const closedNodes: Filter = ({ workload: { closedNodes: closed } }) =>
  closed?.size ? [{ requirement: { kind: 'cordon' }, room: ({ name }) => roomIf(!closed.has(name)) }] : [];

/** Without nodes to tell apart, only these can be applied. */
const BEFORE_SCHEDULING = [limitRange, runtimeClass, schedulingGates];

/** A pod that names its node passes no scheduler. The kubelet makes some of the same tests. */
const OF_KUBELET = [
  limitRange,
  runtimeClass,
  nodeName,
  closedNodes,
  nodeAffinity,
  taintToleration,
  nodePorts,
  nodeResourcesFit,
];

/** In the order in which a misfit is explained. */
const OF_SCHEDULER = [
  ...BEFORE_SCHEDULING,
  nodeAffinity,
  topologyPlacement,
  onePerNode,
  closedNodes,
  nodeUnschedulable,
  taintToleration,
  nodePorts,
  nodeResourcesFit,
  podTopologySpread,
  interPodAffinity,
];

export interface Filtering {
  readonly checks: readonly Check[];
  readonly gaps: readonly Gap[];
}

export function filteringOf(kind: number, kinds: readonly PodSet[], workload: Workload, snapshot: Snapshot): Filtering {
  const podSet = itemAt(kinds, kind);
  const { pod } = podSet;
  const pinned = dynamicResources(podSet);
  if (!pod) return { checks: pinned, gaps: [] };
  const candidacy = { pod, kind, kinds, workload: podSet.partOf ?? workload, snapshot };
  const results = (filters: readonly Filter[]): (Check | Gap)[] => filters.flatMap((filter) => filter(candidacy));
  const all = results(pod.nodeName === '' ? OF_SCHEDULER : OF_KUBELET);
  const applied = snapshot.cluster.nodes[0]?.name === ANY_NODE ? results(BEFORE_SCHEDULING) : all;
  return {
    checks: [...applied.filter((result) => 'room' in result), ...pinned],
    gaps: all.filter((result) => 'what' in result),
  };
}

/** The nodes for which a DaemonSet makes a pod. */
export function daemonNodes(pod: IncomingPod, nodes: readonly NodeInfo[]): NodeInfo[] {
  const nodeSelector = new Map([...pod.nodeSelector].filter(([key]) => !pod.addedSelectors?.includes(key)));
  const isSelected = nodeMatcher({ ...pod, nodeSelector });
  const scheduled = { ...pod, nodeName: '' };
  return nodes.filter(
    (node) => [node.name, ''].includes(pod.nodeName) && isSelected(node) && taintsAgainst(scheduled, node).length === 0,
  );
}
