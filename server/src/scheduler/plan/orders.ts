import { Budget } from '../../allocator/budget';
import { itemAt, sum } from '../../base/collections';
import { seededRandom } from '../../base/random';
import { ALWAYS_SCORED } from '../ties';
import { Applier } from './apply';
import type { Demand } from './demand';
import { type Ending, hangInAnyTie } from './everyTie';
import { type Binding, Progress } from './progress';
import type { Chance } from './ranking';

export type { Ending };
export type Order = readonly number[];

/** Up to this many workloads are tried in every order. */
const MOST_PERMUTED = 4;
const MOST_ORDERS = 24;
/** How many nodes and pods the sampled runs may look at, beyond the fewest runs that are always made. */
const SAMPLING_STEPS = 40_000;
const MOST_ROUNDS = 6;
const TIE_STEPS = 150_000;
/** The search through every tie is as deep as there are pods. */
const MOST_FOLLOWED_PODS = 400;

/** What was tried without finding a pod left over. */
export interface Assurance {
  /** How many orders. `Infinity` where no order could matter. */
  readonly orders: number;
  readonly isEveryOrder: boolean;
  readonly isEveryTie: boolean;
}

const FIRST_NODE: Chance = { leaning: 'none' };

function chanceOf(round: number): Chance {
  const leaning = itemAt(['apart', 'none', 'together', 'none'] as const, round % 4);
  return { leaning, random: seededRandom(round) };
}

function permutations(items: Order): Order[] {
  if (items.length <= 1) return [items];
  return items.flatMap((first) => permutations(items.filter((one) => one !== first)).map((rest) => [first, ...rest]));
}

/** Those whose pods are hardest to place come first: a DaemonSet's, then those with the least room for their like. */
export function largestFirst(demand: Demand): Order {
  const { simulation, entriesOf, workloads } = demand;
  const roomFor = (kind: number): number => {
    const nodes = demand.nodesOpenTo(kind);
    const sizes = nodes.slice(0, 1).map((node) => simulation.problemOf(kind, simulation.groupOf(node)));
    const byDevices = (sizes[0] ?? []).map((choices) =>
      sum(choices, ({ candidates, count, option }) =>
        sum(candidates, ({ charges, unit }) => {
          const shares = charges.map(({ consumable, amount }) =>
            amount > 0n ? Number(consumable.left / amount) : 256,
          );
          return option.adminAccess ? 256 : unit.device.allowMultipleAllocations ? Math.min(256, ...shares) : 1 / count;
        }),
      ),
    );
    return sum(nodes, (node) => Math.min(simulation.roomOn(kind, node), ...byDevices, 256));
  };
  const rooms = simulation.kinds.map((_, kind) => roomFor(kind));
  const ease = workloads.map(({ isDaemonSet, topologyKey, wanted }, workload) => {
    const least = Math.min(...itemAt(entriesOf, workload).map(({ kind }) => itemAt(rooms, kind)));
    return isDaemonSet ? -1 : least / (topologyKey === undefined ? 1 : wanted);
  });
  return [...workloads.keys()].sort((a, b) => itemAt(ease, a) - itemAt(ease, b) || 0);
}

/** All of them for a few workloads. For more, those that are likeliest to hang come first. */
export function ordersOf(demand: Demand): Order[] {
  const written = [...demand.workloads.keys()];
  if (written.length <= MOST_PERMUTED) return permutations(written);
  const [hardFirst, random] = [largestFirst(demand), seededRandom(0)];
  const easyFirst = hardFirst.toReversed();
  const shuffled = (): Order =>
    written
      .map((workload) => ({ workload, key: random() }))
      .sort((a, b) => a.key - b.key)
      .map(({ workload }) => workload);
  const orders = [
    written,
    easyFirst,
    written.toReversed(),
    hardFirst,
    ...hardFirst.slice(1, MOST_ORDERS / 2).map((last) => [...easyFirst.filter((one) => one !== last), last]),
    ...Array.from({ length: MOST_ORDERS }, shuffled),
  ];
  return [...new Map(orders.map((order) => [order.join(), order])).values()].slice(0, MOST_ORDERS);
}

/** Runs the orders in turn, and starts each where it parts from the last. The bindings hold until the next is asked for. */
function* endingsOf(demand: Demand, orders: readonly Order[], chance: Chance, budget?: Budget): Generator<Ending> {
  const applier = new Applier(new Progress(demand), chance);
  const { progress } = applier;
  const marks: number[] = [];
  let last: Order = [];
  for (const order of orders) {
    const from = order.findIndex((workload, i) => workload !== last[i]);
    progress.keep(marks[from] ?? 0);
    for (let i = Math.max(from, 0); i < order.length; i++) {
      marks[i] = progress.bindings.length;
      applier.apply(order, i);
      budget?.note(demand.nodes.length + progress.bindings.length - itemAt(marks, i));
    }
    last = order;
    yield { order, isAtOnce: false, bindings: progress.bindings };
  }
}

/** What the scheduler does in this order if it always takes the first of the best nodes. */
export function likelyEnding(demand: Demand, order: Order): Ending {
  return itemAt([...endingsOf(demand, [order], FIRST_NODE)], 0);
}

/** Each pod can take the place of one other at most, so no order matters if each has as many nodes as there are pods. */
function hasNodesToSpare(demand: Demand): boolean {
  const { simulation, workloads, total, setting } = demand;
  const { cluster } = setting.snapshot;
  if (cluster.sharedViews.size > 0 || simulation.mayFailToBind) return false;
  if (workloads.some(({ topologyKey, isDaemonSet }) => topologyKey !== undefined || isDaemonSet)) return false;
  return simulation.kinds.every(
    ({ claims }, kind) =>
      !demand.isCoupled(kind) &&
      claims.every(({ sharing, claim }) => sharing === 'own' && !claim.allocated) &&
      demand.nodesOpenTo(kind).length >= total,
  );
}

/** A gang that is short of pods gets no node at all. */
function withoutShortGangs(demand: Demand, ending: Ending): Ending {
  const counts = demand.workloads.map(() => 0);
  for (const { entry } of ending.bindings) counts[entry.workload] = itemAt(counts, entry.workload) + 1;
  const isKept = ({ entry: { workload } }: Binding): boolean =>
    itemAt(counts, workload) >= itemAt(demand.workloads, workload).gangSize;
  return { ...ending, bindings: ending.bindings.filter(isKept) };
}

/**
 * Looks for a way in which the scheduler leaves a pod Pending: in one order, or else in those of `ordersOf` and with
 * all applied at once. On a small cluster it follows every tie, and on a large one a sample of them.
 */
export function findHang(demand: Demand, only?: Order): Ending | Assurance {
  const { workloads, nodes, total } = demand;
  if (hasNodesToSpare(demand)) return { orders: Infinity, isEveryOrder: true, isEveryTie: true };
  const orders = only ? [only] : ordersOf(demand);
  const budget = new Budget(SAMPLING_STEPS);
  const fewest = workloads.length <= MOST_PERMUTED ? orders.length : MOST_PERMUTED;
  let tried = 0;
  for (let round = 0; round < MOST_ROUNDS && (round === 0 || !budget.isSpent); round++) {
    let done = 0;
    for (const ending of endingsOf(demand, orders, chanceOf(round), budget)) {
      if (ending.bindings.length < total) return ending;
      tried = Math.max(tried, ++done);
      if (budget.isSpent && (round > 0 || done >= fewest)) break;
    }
  }
  const isSmall = nodes.length <= ALWAYS_SCORED && total <= MOST_FOLLOWED_PODS;
  const hang = isSmall ? hangInAnyTie(demand, new Budget(TIE_STEPS), only ?? 'in-turn') : undefined;
  if (hang) return withoutShortGangs(demand, hang);
  const turns = only || workloads.length < 2 ? [] : orders.slice(0, isSmall ? MOST_ORDERS : 1);
  for (const [round, order] of [...turns, ...(isSmall ? turns : [])].entries()) {
    const applier = new Applier(new Progress(demand), chanceOf(round));
    applier.applyAtOnce(order);
    if (!applier.progress.isComplete) return { order, isAtOnce: true, bindings: applier.progress.bindings };
  }
  const isEveryTie = hang === null;
  const mixed = isEveryTie && turns.length > 0 && hangInAnyTie(demand, new Budget(TIE_STEPS / 2), 'at-once');
  if (mixed) return withoutShortGangs(demand, mixed);
  return { orders: tried, isEveryOrder: !only && (isEveryTie || workloads.length <= MOST_PERMUTED), isEveryTie };
}

/** An order in which every pod starts, however ties are broken. */
export function findSafeOrder(demand: Demand): Order | undefined {
  const hardFirst = largestFirst(demand);
  const others = ordersOf(demand).filter((order) => order.join() !== hardFirst.join());
  const budget = new Budget(SAMPLING_STEPS);
  for (const { order, bindings } of endingsOf(demand, [hardFirst, ...others], chanceOf(0), budget)) {
    if (bindings.length === demand.total && 'orders' in findHang(demand, order)) return order;
    if (budget.isSpent) break;
  }
  return undefined;
}
