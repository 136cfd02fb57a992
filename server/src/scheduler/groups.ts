import QuickLRU from 'quick-lru';
import { tokensOf } from '../allocator/constraints';
import type { PoolView } from '../allocator/pools';
import type { DeviceList } from '../allocator/problem';
import type { Consumable, Unit } from '../allocator/stock';
import { cached, groupBy, itemAt, Numbering } from '../base/collections';
import { finish } from '../base/steps';
import type { Attribute, Capacity } from '../devices/inventoryModel';
import { type Cluster, hasFromPlugin, type NodeInfo } from './cluster';

/** Nodes on which a workload fares alike: their devices agree, position by position, on all that it can tell. */
export interface Group extends DeviceList {
  /** The devices are those of the first. */
  readonly nodes: readonly NodeInfo[];
}

export interface Grouping {
  readonly groups: readonly Group[];
  /** By node index. */
  readonly groupOf: readonly Group[];
  /** For each of the group's units, a number that it shares with those that pass and fail the same tests. */
  sortsOf(group: Group): readonly number[];
}

/** For each node, a number that is the same wherever some aspect of the nodes is. */
type Column = Int32Array;
type Digest = Generator<void, Column>;

interface Numberings {
  readonly views: Numbering<PoolView>;
  readonly values: Numbering<Attribute | Capacity | undefined>;
  readonly texts: Numbering<string>;
}

const NODES_PER_STEP = 100;
/** No Map holds more. */
const MOST_NUMBERS = 2 ** 24;
const NO_UNITS: ReadonlySet<Unit> = new Set();

/** Sorts nodes into groups. Each attribute is digested once, so a new claim costs a few integers a node. */
export class Grouper {
  /** The groupers of one cluster's snapshots number things alike, so that a later one can copy from an earlier. */
  private readonly numberings: Numberings;
  private readonly earlier?: Grouper;
  private readonly columns = new Map<string, Column>();
  private readonly groupings = new QuickLRU<string, Grouping>({ maxSize: 32 });

  /** Leaving out the devices that are held makes more nodes alike, and suits all but admin access and `All`. */
  constructor(
    private readonly cluster: Cluster,
    private readonly withHeld: boolean,
    earlier?: Grouper,
  ) {
    this.earlier = earlier?.withHeld === withHeld ? earlier : undefined;
    this.numberings = this.earlier?.numberings ?? {
      views: new Numbering(),
      values: new Numbering(),
      texts: new Numbering(),
    };
  }

  unitsOf(node: NodeInfo): Unit[] {
    return node.pools.flatMap((view) => this.membersOf(view));
  }

  /**
   * Selectors tell apart the values of `read`. Constraints on `compared` see only which devices agree. Of the extended
   * `resources`, it matters which a node has from a device plugin.
   */
  group(read: readonly string[], compared: readonly string[], resources: readonly string[] = []): Grouping {
    return cached(this.groupings, `${read.join()} ${compared.join()} ${resources.join()}`, () => {
      const columns = [
        ...read.map((name) => this.valuesOf(name)),
        ...compared.map((name) => this.patternOf(name)),
        ...resources.map((name) => this.column(`+${name}`, () => (node) => String(hasFromPlugin(node, name)))),
      ].map(finish);
      const numbers = columns.reduce((a, b) => this.combine(a, b), finish(this.shapes()));
      const { nodes } = this.cluster;
      const members = groupBy(nodes, (node) => itemAt(numbers, node.index));
      const groups = [...members.values()].map((alike) => this.groupFor(alike));
      const groupOf = Array<Group>(nodes.length);
      for (const group of groups) for (const { index } of group.nodes) groupOf[index] = group;
      return { groups, groupOf, sortsOf: this.sorter(read, compared) };
    });
  }

  *digest(names: Iterable<string>): Generator<void> {
    yield* this.shapes();
    for (const name of names) yield* this.valuesOf(name);
  }

  private sorter(read: readonly string[], compared: readonly string[]): Grouping['sortsOf'] {
    const sorts = new Numbering<string>();
    const known = new Map<Group, number[]>();
    const sortOf = (unit: Unit): number => {
      const { attributes } = unit.device;
      const values = [
        ...read.map((name) => this.numberings.values.of(attributes.get(name))),
        ...compared.map((name) => attributes.has(name)),
      ];
      return sorts.of(`${values.join()} ${this.shapeOf(unit, new Numbering())}`);
    };
    return (group) => cached(known, group, () => group.units.map(sortOf));
  }

  private groupFor(nodes: readonly NodeInfo[]): Group {
    const first = itemAt(nodes, 0);
    const foreign = first.pools.flatMap(({ units, listed }) => {
      if (units.length === listed.length) return [];
      const inReach = new Set(units);
      return listed.filter((unit) => !inReach.has(unit));
    });
    return { nodes, units: this.unitsOf(first), foreign: foreign.length > 0 ? new Set(foreign) : NO_UNITS };
  }

  private membersOf({ listed }: PoolView): readonly Unit[] {
    return this.withHeld || !listed.some(({ status }) => status.isHeld)
      ? listed
      : listed.filter(({ status }) => !status.isHeld);
  }

  /** Such a view is like no other, so its identity stands for all that is in it. */
  private isUnique(view: PoolView): boolean {
    return this.cluster.sharedViews.has(view) || view.listed.length > view.units.length;
  }

  /** `describer` gives the way in which one grouper describes a node. */
  private *column(key: string, describer: (grouper: Grouper) => (node: NodeInfo) => string): Digest {
    const known = this.columns.get(key);
    if (known) return known;
    const { earlier, cluster, numberings } = this;
    const column = new Int32Array(cluster.nodes.length);
    if (earlier) column.set(yield* earlier.column(key, describer));
    const describe = describer(this);
    for (const node of cluster.nodes) {
      if (node.pools === earlier?.cluster.nodes[node.index]?.pools) continue;
      column[node.index] = numberings.texts.of(describe(node));
      if (node.index % NODES_PER_STEP === 0) yield;
    }
    this.columns.set(key, column);
    return column;
  }

  private combine(a: Column, b: Column): Column {
    const numbering = new Numbering<number>();
    return a.map((number, i) => numbering.of(number * MOST_NUMBERS + itemAt(b, i)));
  }

  private describeUnits(node: NodeInfo, describe: (unit: Unit) => string | number): string {
    let text = '';
    for (const view of node.pools)
      if (!this.isUnique(view)) for (const unit of this.membersOf(view)) text += `${describe(unit)},`;
    return text;
  }

  private shapes(): Digest {
    const { views, texts } = this.numberings;
    return this.column('shape', (grouper) => (node) => {
      const consumables = new Numbering<Consumable>();
      const parts = node.pools.map((view) =>
        grouper.isUnique(view)
          ? `#${views.of(view)}`
          : this.membersOf(view).map((unit) => texts.of(this.shapeOf(unit, consumables))),
      );
      return `${parts.join(';')} ${this.withHeld && node.poolProblem?.fault.kind}`;
    });
  }

  private shapeOf(
    { device, status, taints, capacity, counters, isOverdrawn }: Unit,
    consumables: Numbering<Consumable>,
  ): string {
    let text = `${device.driver} ${device.allowMultipleAllocations} ${status.isHeld} ${isOverdrawn}`;
    if (status.hasShares) text += status.consumed ? ' paid' : ' open';
    for (const published of device.capacity.values()) text += ` c${this.numberings.values.of(published)}`;
    for (const consumable of capacity) text += ` l${consumable.left}`;
    for (const { consumable, amount } of counters)
      text += ` g${consumables.of(consumable)}:${consumable.name}:${consumable.left}:${amount}`;
    return taints.length > 0 ? text + JSON.stringify(taints) : text;
  }

  private valuesOf(name: string): Digest {
    return this.column(
      `=${name}`,
      (grouper) => (node) =>
        grouper.describeUnits(node, ({ device }) => this.numberings.values.of(device.attributes.get(name))),
    );
  }

  private patternOf(name: string): Digest {
    const publishers = new Map<PoolView, boolean>();
    const publishes = (view: PoolView): boolean =>
      cached(publishers, view, () => view.units.some(({ device }) => device.attributes.has(name)));
    return this.column(`~${name}`, (grouper) => (node) => {
      // Beside devices that other nodes see too, the values themselves count.
      if (node.pools.some((view) => grouper.isUnique(view) && publishes(view)))
        return `=${finish(grouper.valuesOf(name))[node.index]}`;
      const tokens = new Numbering<string>();
      return grouper.describeUnits(
        node,
        (unit) =>
          tokensOf(unit, name)
            ?.map((token) => tokens.of(token))
            .join(' ') ?? '-',
      );
    });
  }
}
