import { cached, compare, groupBy } from '../base/collections';
import type { Slice } from '../devices/inventoryModel';
import type { NodeFacts } from '../kube/selectors';
import { type NodeIndex, reaches } from './nodeMatch';
import type { PoolFault, PoolUnits, Stock, Unit } from './stock';

export interface PoolProblem {
  readonly driver: string;
  readonly pool: string;
  readonly fault: PoolFault;
}

/** A pool as some nodes see it. */
export interface PoolView {
  /** The devices in reach, in the order in which the scheduler tries them. None if the pool is left alone. */
  readonly units: readonly Unit[];
  /** With the other nodes' devices from the same slices: selectors run on those too, and may fail there. */
  readonly listed: readonly Unit[];
  readonly problem?: PoolProblem;
  readonly waitsForBinding: boolean;
}

function repeatedName(units: readonly Unit[]): string | undefined {
  const names = new Set<string>();
  return units.find(({ device }) => names.size === names.add(device.name).size)?.device.name;
}

/** All the slices of one driver and pool name. */
export class Pool {
  private readonly generations: ReadonlyMap<bigint, Slice[]>;
  private readonly newest: bigint;
  /** The slices that count on every node, whichever they name. */
  private readonly everywhere: ReadonlySet<Slice>;
  private readonly positions: ReadonlyMap<Slice, number>;
  private readonly wholeGenerations = new Map<bigint, PoolUnits>();

  constructor(
    private readonly slices: Slice[],
    private readonly stock: Stock,
  ) {
    slices.sort((a, b) => compare(a.name, b.name));
    this.positions = new Map(slices.map((slice, i) => [slice, i]));
    this.generations = groupBy(slices, (slice) => slice.generation);
    this.newest = slices.reduce((newest, { generation }) => (generation > newest ? generation : newest), -(2n ** 63n));
    const { seesCountersEverywhere } = stock.behaviour;
    this.everywhere = new Set(slices.filter((slice) => seesCountersEverywhere && slice.counterSets.length > 0));
  }

  /** The view of each node that one of the slices is for. */
  viewsFor<Node extends NodeFacts>(index: NodeIndex<Node>): Map<Node, PoolView> {
    const visible = new Map<Node, Slice[]>();
    for (const slice of this.slices) {
      if (this.everywhere.has(slice)) continue;
      const nodes = slice.reach
        ? index.inReach(slice.reach)
        : slice.devices.flatMap(({ reach }) => index.inReach(reach));
      for (const node of nodes) {
        const slices = cached(visible, node, () => []);
        if (slices.at(-1) !== slice) slices.push(slice);
      }
    }
    const alike = new Map<string, PoolView | undefined>();
    const views = new Map<Node, PoolView>();
    for (const [node, slices] of visible) {
      const key = slices.map((slice) => this.keyOf(slice, node)).join();
      const view = cached(alike, key, () => this.view(slices, node));
      if (view) views.set(node, view);
    }
    return views;
  }

  /** Where counters are visible from every node, a pool that has them can be found broken from anywhere. */
  problemFromAfar(): PoolProblem | undefined {
    return this.view([], { name: '' })?.problem;
  }

  private keyOf(slice: Slice, node: NodeFacts): string {
    const inReach = slice.reach ? [] : slice.devices.filter(({ reach }) => reaches(reach, node));
    return `${this.positions.get(slice)}:${inReach.map((device) => device.index).join(' ')}`;
  }

  private view(own: readonly Slice[], node: NodeFacts): PoolView | undefined {
    const seen = [...own, ...this.everywhere];
    const slice = seen.reduce((best, next) => (best && best.generation >= next.generation ? best : next), seen[0]);
    if (!slice) return undefined;
    const { driver, pool, generation, sliceCount } = slice;
    const broken = (fault: PoolFault): PoolView => {
      return { units: [], listed: [], waitsForBinding: false, problem: { driver, pool, fault } };
    };

    const current = seen.filter((other) => other.generation === generation);
    const whole = this.generations.get(generation) ?? [];
    const lacking = (found: readonly Slice[]): PoolFault => ({
      kind: 'incomplete',
      declared: sliceCount,
      found: found.length,
      generation,
    });
    const { skipsIncompletePools } = this.stock.behaviour;
    const isPartial = current.length !== sliceCount;
    if (isPartial && skipsIncompletePools) {
      if (generation < this.newest) return undefined;
      if (whole.length !== sliceCount) return broken(lacking(whole));
    }
    const { units, fault } =
      whole.length === sliceCount || !skipsIncompletePools
        ? cached(this.wholeGenerations, generation, () => this.stock.unitsOf(whole))
        : this.stock.unitsOf(current);
    if (fault) return broken(fault);
    const listed = current.flatMap((other) => units.get(other) ?? []);
    const repeat = repeatedName(listed);
    if (repeat !== undefined) return broken({ kind: 'repeated-device', name: repeat });
    return {
      units: listed.filter(({ device }) => device.slice.reach ?? reaches(device.reach, node)),
      listed,
      // A pool that is used although it is incomplete still cannot serve `All`.
      problem: isPartial && !skipsIncompletePools ? { driver, pool, fault: lacking(current) } : undefined,
      waitsForBinding: listed.some(({ device }) => device.bindingConditions.length > 0),
    };
  }
}
