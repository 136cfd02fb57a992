import { Budget, withinBudget } from '../../allocator/budget';
import { cached, groupBy, itemAt, sum } from '../../base/collections';
import type { NodeInfo } from '../cluster';
import type { Demand } from './demand';
import { type Good, suppliesOf, type Supply, type Want } from './supplies';

/** Proof by counting that no arrangement exists. */
export interface Shortage {
  readonly good: Good;
  readonly wanted: number;
  readonly free: number;
  /** The pods that want it, by kind. */
  readonly kinds: readonly number[];
  /** On how many nodes they could have it, if other nodes have some too. */
  readonly confinedTo?: number;
  /** There is enough in all, but not in pieces that these sizes fill. */
  readonly sizes?: readonly number[];
  /** The pieces are the domains of this label, and the sizes those of whole gangs. */
  readonly topologyKey?: string;
}

const STEPS = 3_000_000;
/** Up to this much room in one place, its best use is worked out exactly. */
const MOST_PACKED = 512;
const MOST_SIZES = 16;

/** How many places there are with each amount of room. */
type Pieces = ReadonlyMap<number, number>;

function roomsAmong(supply: Supply, nodes: readonly NodeInfo[]): number[] {
  const seen = new Set<unknown>();
  return nodes.flatMap((node) =>
    supply
      .roomsOn(node)
      .flatMap(({ free, shared }) => (shared === undefined || seen.size < seen.add(shared).size ? free : [])),
  );
}

function piecesOf(rooms: readonly number[]): Pieces {
  const pieces = new Map<number, number>();
  for (const free of rooms) pieces.set(free, (pieces.get(free) ?? 0) + 1);
  return pieces;
}

const commonDivisor = (a: number, b: number): number => (b === 0 ? a : commonDivisor(b, a % b));

/** Whether the wants, each given a worth by its size, are worth more than the pieces could hold. */
function isOverfull(
  wants: readonly Want[],
  pieces: Pieces,
  worthOf: (size: number) => number,
  budget: Budget,
): boolean {
  const sizes = [...new Set(wants.map(({ size }) => size))].filter(worthOf);
  const unit = sizes.reduce(commonDivisor, 0);
  const bestRate = sizes.reduce((best, size) => Math.max(best, worthOf(size) / size), 0);
  const most = [0];
  const holds = (free: number): number => {
    const units = Math.floor(free / unit);
    if (units > MOST_PACKED) return Math.floor(units * unit * bestRate * (1 + Number.EPSILON * 4));
    for (let room = most.length; room <= units; room++) {
      budget.spend(sizes.length);
      const ways = sizes.map((size) => (most[room - size / unit] ?? -Infinity) + worthOf(size));
      most.push(Math.max(itemAt(most, room - 1), ...ways));
    }
    return itemAt(most, units);
  };
  budget.spend(pieces.size + wants.length);
  return sum(wants, ({ size, count }) => count * worthOf(size)) > sum(pieces, ([free, count]) => count * holds(free));
}

/** The sizes that cannot all be placed. Each in turn is the yardstick: smaller ones count for nothing. */
function unplaceableSizes(wants: readonly Want[], pieces: Pieces, budget: Budget): number[] | undefined {
  const sizes = [...new Set(wants.map(({ size }) => size))].sort((a, b) => b - a);
  for (const least of sizes.slice(0, MOST_SIZES)) {
    const scales = [
      () => 1,
      (size: number) => size,
      ...[Math.floor, Math.ceil].map((to) => (size: number) => to(size / least)),
    ];
    if (scales.some((scale) => isOverfull(wants, pieces, (size) => (size >= least ? scale(size) : 0), budget)))
      return sizes.filter((size) => size >= least);
  }
  return undefined;
}

/** Wants with the nodes on which they could be met. */
interface Contest {
  readonly supply: Supply;
  readonly wants: readonly Want[];
  readonly rooms: readonly number[];
  readonly nodes: readonly NodeInfo[];
  readonly isConfined: boolean;
  readonly topologyKey?: string;
}

class Counter {
  private readonly sets = new Map<number, ReadonlySet<NodeInfo>>();

  constructor(
    private readonly demand: Demand,
    private readonly budget: Budget,
  ) {}

  /** All that want it, and then for each kind those that have no nodes beyond its own. */
  contestsFor(supply: Supply): Contest[] {
    const all = supply.wants.filter(({ count }) => count > 0);
    const subsets = new Map([[all.map(({ kind }) => kind).join(), all]]);
    for (const { kind: outer } of all) {
      const within = all.filter(({ kind }) => this.isWithin(kind, outer));
      cached(subsets, within.map(({ kind }) => kind).join(), () => within);
    }
    const isClosed = ({ name }: NodeInfo): boolean =>
      this.demand.workloads.every(({ closedNodes }) => closedNodes?.has(name));
    const offering = this.demand.nodes.filter((node) => !isClosed(node) && this.hasSome(supply, node));
    return [...subsets.values()].map((wants) => {
      const nodes = this.nodesFor(wants);
      const [rooms, among] = [roomsAmong(supply, nodes), new Set(nodes)];
      return { supply, wants, nodes, rooms, isConfined: offering.some((node) => !among.has(node)) };
    });
  }

  /** A gang with a topology must find all that it wants in one domain. */
  domainContestsFor(supply: Supply): Contest[] {
    const { workloads, entriesOf, setting } = this.demand;
    const { cluster, neighbours } = setting.snapshot;
    const byKey = groupBy(cluster.hasLabels ? workloads.keys() : [], (one) => itemAt(workloads, one).topologyKey);
    return [...byKey].flatMap(([topologyKey, gangs]) => {
      if (topologyKey === undefined) return [];
      const parts = gangs.map((gang) =>
        supply.wants.filter(({ kind }) => itemAt(entriesOf, gang).some((entry) => entry.kind === kind)),
      );
      const wants = parts.flatMap((own) =>
        own.slice(0, 1).map(({ kind }) => ({ kind, size: sum(own, ({ size, count }) => size * count), count: 1 })),
      );
      const nodes = this.nodesFor(parts.flat());
      const { domainOf } = neighbours.topology(topologyKey);
      const domains = [...groupBy(nodes, ({ index }) => domainOf[index]).values()];
      const rooms = domains.map((domain) => sum(roomsAmong(supply, domain), Number));
      return { supply, wants: wants.filter(({ size }) => size > 0), nodes, rooms, isConfined: false, topologyKey };
    });
  }

  private hasSome(supply: Supply, node: NodeInfo): boolean {
    const { good } = supply;
    if (good.kind !== 'devices') return supply.roomsOn(node).some(({ free }) => free > 0 && free < Infinity);
    return this.demand.simulation
      .groupOf(node)
      .units.some((unit) => unit.device.driver === good.name && !unit.status.isHeld);
  }

  private nodesFor(wants: readonly Want[]): NodeInfo[] {
    const sets = wants.map(({ kind }) => this.setOf(kind));
    this.budget.note(this.demand.nodes.length);
    return this.demand.nodes.filter((node) => sets.some((set) => set.has(node)));
  }

  private setOf(kind: number): ReadonlySet<NodeInfo> {
    return cached(this.sets, kind, () => new Set(this.demand.nodesOpenTo(kind)));
  }

  private isWithin(kind: number, outer: number): boolean {
    const [nodes, set] = [this.demand.nodesOpenTo(kind), this.setOf(outer)];
    if (kind === outer || set.size === this.demand.nodes.length) return true;
    if (nodes.length > set.size || this.budget.isSpent) return false;
    this.budget.note(nodes.length / 8);
    return nodes.every((node) => set.has(node));
  }
}

function shortageIn(contest: Contest, sizes?: readonly number[]): Shortage {
  const { supply, rooms, nodes, isConfined, topologyKey } = contest;
  const wants = contest.wants.filter(({ size }) => sizes?.includes(size) ?? true);
  return {
    good: supply.good,
    wanted: sum(wants, ({ size, count }) => size * count),
    free: sum(rooms, Number),
    kinds: [...new Set(wants.map(({ kind }) => kind))],
    confinedTo: isConfined ? nodes.length : undefined,
    sizes,
    topologyKey,
  };
}

/** `undefined` if counting rules nothing out, which does not mean that there is room. */
export function findShortage(demand: Demand): Shortage | undefined {
  const budget = new Budget(STEPS);
  const [counter, supplies] = [new Counter(demand, budget), suppliesOf(demand)];
  const contests = supplies.flatMap((supply) => counter.contestsFor(supply));
  const inAll = contests.map((contest) => shortageIn(contest)).find(({ wanted, free }) => wanted > free);
  if (inAll) return inAll;
  return withinBudget(() => {
    for (const contest of [...contests, ...supplies.flatMap((supply) => counter.domainContestsFor(supply))]) {
      const sizes = unplaceableSizes(contest.wants, piecesOf(contest.rooms), budget);
      if (sizes) return shortageIn(contest, sizes);
    }
    return undefined;
  });
}
