import { groupBy, itemAt, sum } from '../../base/collections';
import { controllerOf } from '../../devices/inventoryNodes';
import { HOSTNAME } from '../../kube/selectors';
import type { NodeInfo } from '../../scheduler/cluster';
import { snapshotOf } from '../../scheduler/snapshot';
import { needsAnotherNode } from './evicted';
import type { Judgement, PlanVerdict } from './verdict';

/** What the plan would be with each node drained in turn. */
export type NodeLoss =
  /** It would take a plan for each of this many sorts of node. */
  | { readonly verdict: 'untried'; readonly sorts: number }
  | {
      /** The worst. */
      readonly verdict: PlanVerdict;
      /** Those whose loss has that verdict, and the plan without the first. */
      readonly nodes: readonly string[];
      readonly example: Judgement;
      readonly nodeCount: number;
    };

/** Unasked, it is tried for this many nodes and pods over all the plans, and this many plans. */
const QUICK_SIZE = 1500;
const QUICK_SORTS = 12;

const WORST_FIRST: readonly PlanVerdict[] = ['does-not-fit', 'unknown', 'order-dependent', 'fits'];

/** The same for nodes that the plan can spare equally well. */
function describe({ index, labels, object, occupancy }: NodeInfo, sorts: Int32Array): string {
  const pods = occupancy.pods
    .filter(needsAnotherNode)
    .map((pod) => `${pod.namespace}/${controllerOf(pod)?.name ?? pod.name}`);
  const shared = [...(labels ?? [])].filter(([key]) => key !== HOSTNAME);
  return JSON.stringify([sorts[index], shared, object?.taints, object?.isUnschedulable, pods.sort()]);
}

/** `undefined` unless there is room for the plan as it is. */
export function nodeLossOf(judgement: Judgement, triesAll: boolean): NodeLoss | undefined {
  const { demand, situation, rows } = judgement.staging;
  const { drained, inUse } = situation;
  if (!['fits', 'order-dependent'].includes(judgement.verdict)) return undefined;
  const residents = new Map(snapshotOf(inUse.inventory).cluster.nodes.map((node) => [node.name, node.occupancy]));
  const nodes = demand.nodes.filter(({ name }) => !drained.has(name));
  const sorts = [
    ...groupBy(nodes, (node) =>
      describe({ ...node, occupancy: residents.get(node.name) ?? node.occupancy }, demand.sorts()),
    ).values(),
  ];
  const size = nodes.length + sum(rows, ({ wanted }) => wanted);
  if (!triesAll && (sorts.length > QUICK_SORTS || sorts.length * size > QUICK_SIZE))
    return { verdict: 'untried', sorts: sorts.length };
  let worst: { rank: number; nodes: string[]; example: Judgement } | undefined;
  for (const alike of sorts) {
    const example = judgement.with({ drained: new Set([...drained, itemAt(alike, 0).name]) });
    const rank = WORST_FIRST.indexOf(example.verdict);
    if (!worst || rank < worst.rank) worst = { rank, nodes: [], example };
    if (rank === worst.rank) for (const { name } of alike) worst.nodes.push(name);
  }
  return (
    worst && {
      verdict: itemAt(WORST_FIRST, worst.rank),
      nodes: worst.nodes,
      example: worst.example,
      nodeCount: nodes.length,
    }
  );
}
