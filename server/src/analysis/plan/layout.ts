import { cached, groupBy, itemAt, once, sum } from '../../base/collections';
import type { NodeInfo } from '../../scheduler/cluster';
import type { Entry } from '../../scheduler/plan/demand';
import type { Ending } from '../../scheduler/plan/orders';
import { Progress } from '../../scheduler/plan/progress';
import { bind, type Scheduled } from '../../scheduler/schedule';
import { withClaims } from '../../scheduler/workload';
import type { Fit } from '../fit/answer';
import { fitIn } from '../fit/fit';
import { type RunningPod, withItsClaims } from '../running/running';
import { nodeNameOf } from './deployed';
import { type Meter, Meters } from './meters';
import type { Row, Staging } from './staging';

export interface Leftover {
  readonly meter: Meter;
  /** Of the nodes that are not drained. */
  readonly total: number;
  /** Of those that are not cordoned either. */
  readonly free: number;
  readonly most: number;
  /** One that has the most. */
  readonly roomiest?: NodeInfo;
}

/** The pods of one workload on one node. */
export interface Share {
  readonly row: Row;
  readonly pods: readonly RunningPod[];
}

export const freeOn = (meter: Meter, node: NodeInfo): number => sum(meter.on(node), ({ free }) => free);

/** The cluster after one ending: who is where, and what is left. */
export class Layout {
  readonly meters = once(() => new Meters(this.staging.demand));
  readonly leftovers = once(() => this.meters().all.map((meter) => this.leftoverOf(meter)));
  /** Those that the plan's pods draw on. The first says most about it. */
  readonly mainMeters = once(() => this.findMainMeters());
  /** By node name. */
  readonly shares = once(() => this.findShares());
  private readonly placedByEntry: readonly number[];
  private readonly misfits = new Map<Entry, Fit>();
  private readonly scheduled = once(() => this.replay());

  constructor(
    readonly staging: Staging,
    readonly ending: Ending,
  ) {
    const byEntry = groupBy(ending.bindings, ({ entry }) => entry);
    this.placedByEntry = staging.demand.entries.map((entry) => byEntry.get(entry)?.length ?? 0);
  }

  get nodes(): readonly NodeInfo[] {
    return this.scheduled().snapshot.cluster.nodes;
  }

  placed({ settled, entries }: Row): number {
    return settled.length + sum(entries, ({ index }) => itemAt(this.placedByEntry, index));
  }

  /** Those that are left with pods, in the order in which they were applied. */
  pendingEntries(): Entry[] {
    return this.ending.order
      .flatMap((workload) => itemAt(this.staging.demand.entriesOf, workload))
      .filter(({ index, count }) => itemAt(this.placedByEntry, index) < count);
  }

  /** Why the pods that are left of a template find no node. A gang is tried as a whole. */
  misfitOf(entry: Entry): Fit {
    return cached(this.misfits, entry, () => this.tryRest(entry));
  }

  private tryRest(entry: Entry): Fit {
    const { workloads, setting } = this.staging.demand;
    const { snapshot, sharedClaims } = this.scheduled();
    const workload = itemAt(workloads, entry.workload);
    const isWhole = workload.gangSize > 0 && itemAt(this.placedByEntry, entry.index) === 0;
    const rest = isWhole
      ? workload
      : { ...workload, pods: [itemAt(workload.pods, entry.set)], wanted: 1, isDaemonSet: false };
    const served = workload.isDaemonSet ? this.ending.bindings.filter((one) => one.entry === entry) : [];
    const closedNodes = new Set([...(workload.closedNodes ?? []), ...served.map(({ node }) => node.name)]);
    return fitIn({ ...setting, snapshot }, withClaims({ ...rest, closedNodes }, sharedClaims));
  }

  /** What is still free of the thing that these pods lack, on the nodes that could have taken one. */
  strandedFor(entry: Entry): { meter: Meter; pieces: { node: NodeInfo; free: number }[] } | undefined {
    const { barrier, funnel, shortfall, cause } = this.misfitOf(entry).explain();
    const { kind } = entry;
    const option = (funnel ?? shortfall)?.option;
    const lacking = barrier?.requirement;
    const meter = lacking
      ? this.meters()
          .of(kind)
          .find(({ resource }) => lacking.kind === 'resource' && resource === lacking.resource)
      : cause && this.meters().of(kind, option)[0];
    const open = this.staging.demand.nodesOpenTo(kind).map(({ index }) => itemAt(this.nodes, index));
    const isOwn = (node: NodeInfo): boolean =>
      !node.pools.some(
        (view) => meter?.driver === view.units[0]?.device.driver && view.units.some(({ status }) => status.isShared),
      );
    const pieces = meter ? open.filter(isOwn).map((node) => ({ node, free: freeOn(meter, node) })) : [];
    return meter && { meter, pieces: pieces.filter(({ free }) => free > 0) };
  }

  private findMainMeters(): Meter[] {
    const { simulation } = this.staging.demand;
    const asked = new Set(simulation.kinds.flatMap((_, kind) => this.meters().of(kind)));
    const isTaken = (meter: Meter): boolean =>
      this.nodes.some((node) =>
        this.shares()
          .get(node.name)
          ?.some(({ pods }) => pods.some((pod) => meter.takenBy(pod, node) > 0)),
      );
    const ranked = this.meters().all.map((meter) => ({
      meter,
      isDevice: meter.driver !== undefined || meter.resource.includes('/'),
      isTaken: isTaken(meter),
    }));
    return ranked
      .filter((one) => one.isTaken || asked.has(one.meter))
      .sort((a, b) => Number(b.isDevice) - Number(a.isDevice) || Number(b.isTaken) - Number(a.isTaken))
      .map(({ meter }) => meter);
  }

  private leftoverOf(meter: Meter): Leftover {
    const { drained } = this.staging.situation;
    const [all, open] = [new Map<unknown, number>(), new Map<unknown, number>()];
    let [most, roomiest]: [number, NodeInfo | undefined] = [0, undefined];
    for (const node of this.nodes.filter(({ name }) => !drained.has(name))) {
      const stocks = meter.on(node);
      for (const { part, total } of stocks) all.set(part, total);
      if (node.object?.isUnschedulable) continue;
      for (const { part, free } of stocks) open.set(part, free);
      const here = sum(stocks, ({ free }) => free);
      if (here > most) [most, roomiest] = [here, node];
    }
    return { meter, total: sum(all.values(), Number), free: sum(open.values(), Number), most, roomiest };
  }

  private replay(): Scheduled & { readonly progress: Progress } {
    const { demand } = this.staging;
    const progress = new Progress(demand);
    for (const { entry, node } of this.ending.bindings) progress.place(entry, node);
    return { ...bind(demand.simulation, progress.run.placement), progress };
  }

  private findShares(): Map<string, Share[]> {
    const { rows, rowOf, situation } = this.staging;
    const { snapshot, pods, progress } = this.scheduled();
    const { inventory } = snapshot.cluster;
    const bindings = groupBy(progress.bindings, ({ node }) => node.name);
    // On each node, the pods were made in the order in which they were placed.
    const fresh = [...groupBy(pods, ({ pod }) => pod.nodeName)].flatMap(([node, made]) =>
      made.map(({ pod }, i) => ({
        node,
        row: itemAt(rowOf, itemAt(bindings.get(node) ?? [], i).entry.index),
        one: { pod, claims: [] },
      })),
    );
    const settled = rows.flatMap((row) =>
      row.settled.map((one) => ({ node: nodeNameOf(one, situation.inUse.inventory) ?? '', row, one })),
    );
    // A claim that pods share counts for the first of them.
    const counted = new Set<unknown>();
    const withClaimsOnce = (one: RunningPod): RunningPod => {
      const { claims } = one.pod ? withItsClaims(one.pod, inventory) : one;
      return { pod: one.pod, claims: claims.filter((claim) => counted.size < counted.add(claim).size) };
    };
    const order = new Map(rows.map((row, i) => [row, i]));
    const byNode = [...groupBy([...settled, ...fresh], ({ node }) => node)].map(([node, here]) => {
      const shares = [...groupBy(here, ({ row }) => row)].map(([row, own]) => ({
        row,
        pods: own.map(({ one }) => withClaimsOnce(one)),
      }));
      return [node, shares.sort((a, b) => (order.get(a.row) ?? 0) - (order.get(b.row) ?? 0))] as const;
    });
    return new Map(byNode);
  }
}
