import { cached, itemAt, sum } from '../../base/collections';
import type { NodeInfo } from '../cluster';
import { domainScorer, ROUNDING } from '../domainChoice';
import type { Entry } from './demand';
import type { Progress } from './progress';
import { type Chance, Ranking } from './ranking';

// What the scheduler does when a workload is applied, for one way of deciding what it leaves to chance.

/** Workloads that are applied at once take this many turns each. */
const MOST_TURNS = 12;

/** Places up to `most` pods on whichever nodes take them, in the order given and as many on each as fit. */
export function crowd(progress: Progress, entry: Entry, nodes: readonly NodeInfo[], most = Infinity): number {
  const start = progress.bindings.length;
  const wants = (): boolean => progress.wants(entry) && progress.bindings.length - start < most;
  for (let before = -1, open = nodes; progress.bindings.length > before && wants();) {
    before = progress.bindings.length;
    for (const node of open) while (wants() && progress.mayGo(entry, node)) if (!progress.place(entry, node)) break;
    // Only a rule about other nodes can open one again.
    if (!progress.demand.isCoupled(entry.kind)) break;
    open = open.filter((node) => progress.run.outcomeOn(entry.kind, node)?.verdict === 'fits');
  }
  return progress.bindings.length - start;
}

/** How many of a workload's pods could still go among these nodes. */
export function roomAmong(progress: Progress, workload: number, nodes: readonly NodeInfo[]): number {
  const start = progress.bindings.length;
  const room = sum(itemAt(progress.demand.entriesOf, workload), (entry) => crowd(progress, entry, nodes));
  progress.keep(start);
  return room;
}

/** The topology domains on which the scheduler may settle, the roomiest first. With no room for the gang, just one. */
export function likelyDomains(progress: Progress, workload: number): (readonly NodeInfo[])[] {
  const { demand, run } = progress;
  const all = demand.domainsOf(workload);
  if (all.length <= 1) return [all[0] ?? []];
  const { wanted, gangSize } = itemAt(demand.workloads, workload);
  const entries = itemAt(demand.entriesOf, workload);
  const rooms = all.map((nodes) => ({ nodes, room: roomAmong(progress, workload, nodes) }));
  rooms.sort((a, b) => b.room - a.room);
  const settlesAt = Math.max(1, gangSize);
  const open = rooms.filter(({ room }) => room >= settlesAt);
  if (open.length === 0) return [itemAt(rooms, 0).nodes];
  // Pods of several kinds come in any order, so no score is sure.
  if (entries.length > 1) return open.map(({ nodes }) => nodes);
  const scorers = open.map((domain) => domainScorer(demand.simulation, domain, itemAt(entries, 0).kind, run.assumed));
  const likely = new Set<number>();
  for (let seen = settlesAt; seen <= wanted; seen++) {
    const scores = scorers.map((scoreAt) => scoreAt(seen));
    const best = scores.reduce((a, b) => Math.max(a, b));
    scores.forEach((score, i) => score + ROUNDING >= best && likely.add(i));
  }
  return open.filter((_, i) => likely.has(i)).map(({ nodes }) => nodes);
}

export class Applier {
  private readonly domains = new Map<number, readonly NodeInfo[]>();
  private readonly hasCoupling: boolean;
  /** By kind, for those that may go on any node. */
  private readonly rankings = new Map<number, Ranking>();

  constructor(
    readonly progress: Progress,
    private readonly chance: Chance,
  ) {
    this.hasCoupling = progress.demand.entries.some(({ kind }) => progress.demand.isCoupled(kind));
  }

  /** Applies one of the workloads. Pods of those before it that were waiting for such pods are then tried again. */
  apply(order: readonly number[], turn: number): void {
    const workload = itemAt(order, turn);
    this.domains.delete(workload);
    this.give(workload);
    if (this.hasCoupling) this.retry(order.slice(0, turn + 1));
  }

  /** The controllers make their pods side by side, as after one `kubectl apply`. A gang is still placed as a whole. */
  applyAtOnce(order: readonly number[]): void {
    const { workloads } = this.progress.demand;
    this.domains.clear();
    // A StatefulSet makes a pod only when the last is ready, and a Job in growing batches.
    const idleness = workloads.map(() => 0.8 * (this.chance.random?.() ?? 0));
    let waiting = order;
    while (waiting.length > 0) {
      waiting = waiting.filter((workload) => {
        if ((this.chance.random?.() ?? 1) < itemAt(idleness, workload)) return true;
        const { wanted, gangSize } = itemAt(workloads, workload);
        return this.give(workload, gangSize > 0 ? Infinity : Math.ceil(wanted / MOST_TURNS)) > 0;
      });
    }
    this.retry(order);
  }

  private retry(applied: readonly number[]): void {
    const { progress } = this;
    const { demand } = progress;
    const isWaiting = (workload: number): boolean =>
      itemAt(demand.entriesOf, workload).some((entry) => progress.pending(entry) > 0 && demand.isCoupled(entry.kind));
    while (applied.some((workload) => isWaiting(workload) && this.give(workload) > 0));
  }

  /** Finds nodes for up to `most` more pods of each of the workload's templates, and says for how many it did. */
  private give(workload: number, most = Infinity): number {
    const { progress, chance } = this;
    const { demand } = progress;
    const { gangSize, wanted, isDaemonSet } = itemAt(demand.workloads, workload);
    const written = itemAt(demand.entriesOf, workload);
    const pending = (): number => sum(written, (entry) => progress.pending(entry));
    if (pending() === 0) return 0;
    const entries = written.length > 1 && (chance.random?.() ?? 0) >= 0.5 ? written.toReversed() : written;
    const nodes = (pending() < wanted && this.domains.get(workload)) || this.chooseDomain(workload);
    const start = progress.bindings.length;
    for (const entry of entries) {
      // A DaemonSet's pods have their nodes already.
      if (isDaemonSet) crowd(progress, entry, nodes, most);
      else {
        const ranking = this.rankingFor(entry, nodes);
        for (let left = most; left > 0 && progress.wants(entry) && ranking.placeNext(entry);) left--;
      }
    }
    if (wanted - pending() < gangSize) progress.keep(start);
    return progress.bindings.length - start;
  }

  private rankingFor({ kind }: Entry, nodes: readonly NodeInfo[]): Ranking {
    const { progress, chance } = this;
    const { demand } = progress;
    if (nodes !== demand.nodes) return new Ranking(progress, kind, nodes, chance);
    return cached(this.rankings, kind, () => new Ranking(progress, kind, demand.nodesOpenTo(kind), chance));
  }

  private chooseDomain(workload: number): readonly NodeInfo[] {
    const likely = likelyDomains(this.progress, workload);
    const nodes = itemAt(likely, Math.floor((this.chance.random?.() ?? 0) * likely.length));
    this.domains.set(workload, nodes);
    return nodes;
  }
}
