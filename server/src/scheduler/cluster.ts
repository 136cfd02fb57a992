import { ANY_NODE, namedNodes, NodeIndex } from '../allocator/nodeMatch';
import { Pool, type PoolProblem, type PoolView } from '../allocator/pools';
import { type Consumable, type DeviceStatus, Stock } from '../allocator/stock';
import { compare, groupBy, itemAt } from '../base/collections';
import type { Steps } from '../base/steps';
import type { AllocatedClaim, ClusterNode, Inventory, Reach, ResidentPod } from '../devices/inventoryModel';
import { HOSTNAME, type NodeFacts } from '../kube/selectors';
import { type Occupancy, occupancyOf } from './occupancy';

export interface NodeInfo extends NodeFacts {
  /** Its place in name order. */
  readonly index: number;
  /** Absent if only slices name the node. */
  readonly object?: ClusterNode;
  readonly occupancy: Occupancy;
  /** As the release's behaviour has it. */
  readonly zeroMeansPlugin?: boolean;
  /** In the order in which the scheduler tries them. */
  readonly pools: PoolView[];
  /** One of the broken pools that it can see. */
  poolProblem?: PoolProblem;
}

/** If so, no DeviceClass serves that extended resource there. */
export function hasFromPlugin({ object, zeroMeansPlugin }: NodeInfo, resource: string): boolean {
  const amount = object?.allocatable.get(resource);
  return amount !== undefined && (amount > 0 || zeroMeansPlugin === true);
}

/** An inventory laid out by node. */
export interface Cluster {
  readonly nodes: readonly NodeInfo[];
  /** The views with a device, or a counter, that more than one node can use. */
  readonly sharedViews: ReadonlySet<PoolView>;
  readonly poolProblems: readonly PoolProblem[];
  readonly hasLabels: boolean;
  /** Some slice or device picks its nodes by label. */
  readonly hasLabelReach: boolean;
  /** Names of pools in which more than one driver has counters. */
  readonly clashingPools: ReadonlySet<string>;
  /** Its `pods` and `allocatedClaims` are those that take up room here. */
  readonly inventory: Inventory;
}

function driverAndPool({ driver, pool }: { driver: string; pool: string }): string {
  return `${driver} ${pool}`;
}

function reachesOf({ slices }: Inventory): Reach[] {
  return slices.flatMap((slice) => slice.reach ?? slice.devices.map((device) => device.reach));
}

function* nodesOf(inventory: Inventory): Steps<NodeInfo[]> {
  const objects = new Map(inventory.nodes.map((node) => [node.name, node]));
  const names = new Set(objects.keys());
  for (const reach of reachesOf(inventory))
    if (reach.kind === 'node' || objects.size === 0) for (const name of namedNodes(reach)) names.add(name);
  if (names.size === 0) names.add(ANY_NODE);
  const pods = groupBy(inventory.pods, ({ nodeName }) => nodeName);
  const { zeroMeansPlugin } = inventory.release.behaviour;
  const nodes: NodeInfo[] = [];
  for (const [index, name] of [...names].sort(compare).entries()) {
    const object = objects.get(name);
    const labels = objects.size === 0 ? undefined : (object?.labels ?? new Map([[HOSTNAME, name]]));
    const occupancy = occupancyOf(pods.get(name) ?? []);
    yield void nodes.push({
      name,
      index,
      object,
      zeroMeansPlugin,
      labels,
      occupancy,
      pools: [],
      poolProblem: undefined,
    });
  }
  return nodes;
}

/** Marks what several nodes of one pool compete for, and returns the views that have any of it. */
function markShared(views: ReadonlyMap<PoolView, readonly NodeInfo[]>): PoolView[] {
  const users = new Map<DeviceStatus | Consumable, PoolView>();
  for (const [view, nodes] of views) {
    if (views.size === 1 && nodes.length === 1) return [];
    for (const { status, capacity, counters } of view.units) {
      for (const part of [status, ...capacity, ...counters.map((draw) => draw.consumable)]) {
        if (nodes.length > 1 || (users.get(part) ?? view) !== view) part.isShared = true;
        users.set(part, view);
      }
    }
  }
  return [...views.keys()].filter(({ units }) =>
    units.some(({ status, counters }) => status.isShared || counters.some((draw) => draw.consumable.isShared)),
  );
}

/** Yields after each node, allocated claim and pool. */
export function* layOut(inventory: Inventory): Steps<Cluster> {
  const nodes = yield* nodesOf(inventory);
  const index = new NodeIndex(nodes);
  const stock = new Stock(inventory);
  const sharedViews = new Set<PoolView>();
  const poolProblems: PoolProblem[] = [];
  for (const claim of inventory.allocatedClaims) yield stock.enter(claim);

  const pools = [...groupBy(inventory.slices, driverAndPool)];
  for (const [, slices] of pools.sort(([a], [b]) => compare(a, b))) {
    const pool = new Pool(slices, stock);
    const seen = pool.viewsFor(index);
    let problem = pool.problemFromAfar();
    if (problem) for (const node of nodes) if (!seen.has(node)) node.poolProblem ??= problem;
    const offering = new Map<PoolView, NodeInfo[]>();
    for (const [view, viewers] of groupBy(seen.keys(), (node) => seen.get(node))) {
      if (view?.problem) {
        if (view.listed.length === 0) problem = view.problem;
        for (const node of viewers) node.poolProblem ??= view.problem;
      }
      if (view && view.listed.length > 0) {
        for (const node of viewers) node.pools.push(view);
        offering.set(view, viewers);
      }
    }
    if (problem) poolProblems.push(problem);
    for (const view of markShared(offering)) sharedViews.add(view);
    yield;
  }
  for (const node of nodes) node.pools.sort((a, b) => Number(a.waitsForBinding) - Number(b.waitsForBinding));

  const counted = inventory.slices.filter((slice) => stock.behaviour.mixesUpPools && slice.counterSets.length > 0);
  const clashing = [...groupBy(counted, (slice) => slice.pool)].filter(([, slices]) =>
    slices.some((slice) => slice.driver !== itemAt(slices, 0).driver),
  );
  const clashingPools = new Set(clashing.map(([name]) => name));
  const hasLabelReach = reachesOf(inventory).some(
    (reach) => reach.kind === 'selector' && reach.selector.some(({ labels }) => labels.length > 0),
  );
  return {
    nodes,
    sharedViews,
    poolProblems,
    hasLabels: inventory.nodes.length > 0,
    hasLabelReach,
    clashingPools,
    inventory,
  };
}

/** Pods that come and go, and the claims that they hold. */
export interface Turnover {
  readonly pods: readonly ResidentPod[];
  readonly claims: readonly AllocatedClaim[];
}

function turnedOver<T>(items: readonly T[], added: readonly T[], removed: readonly T[]): T[] {
  const gone = new Set(removed);
  return [...items.filter((item) => !gone.has(item)), ...added];
}

/** Lays out again only the pools and nodes that the change touches. Every other node keeps its identity. */
export function layOutAgain(before: Cluster, added: Turnover, removed: Turnover): Cluster {
  const inventory = {
    ...before.inventory,
    pods: turnedOver(before.inventory.pods, added.pods, removed.pods),
    allocatedClaims: turnedOver(before.inventory.allocatedClaims, added.claims, removed.claims),
  };
  const nodes = [...before.nodes];
  const index = new NodeIndex(before.nodes);
  const sharedViews = new Set(before.sharedViews);
  const [arrivals, leavers] = [added, removed].map(({ pods }) => groupBy(pods, ({ nodeName }) => nodeName));
  for (const node of before.nodes) {
    const [come = [], go = []] = [arrivals?.get(node.name), leavers?.get(node.name)];
    if (come.length + go.length > 0)
      nodes[node.index] = { ...node, occupancy: occupancyOf(turnedOver(node.occupancy.pods, come, go)) };
  }

  const names = new Set([...added.claims, ...removed.claims].flatMap(({ devices }) => devices.map(({ pool }) => pool)));
  const isTouched = ({ pool }: { pool: string }): boolean => names.has(pool);
  const stock = new Stock(inventory);
  for (const claim of inventory.allocatedClaims) if (claim.devices.some(isTouched)) stock.enter(claim);
  for (const [key, slices] of groupBy(inventory.slices.filter(isTouched), driverAndPool)) {
    const seen = new Pool(slices, stock).viewsFor(index);
    const offering = groupBy(seen.keys(), (node) => seen.get(node) as PoolView);
    for (const view of markShared(offering)) sharedViews.add(view);
    for (const [{ index: at }, view] of seen) {
      const node = itemAt(nodes, at);
      const pools = node.pools.map((old) => (driverAndPool(itemAt(old.listed, 0).device) === key ? view : old));
      nodes[at] = { ...node, pools };
    }
  }
  return { ...before, nodes, sharedViews, inventory };
}
