import { type Budget, withinBudget } from '../../allocator/budget';
import { itemAt } from '../../base/collections';
import type { NodeInfo } from '../cluster';
import { failsToBind } from '../filters/dynamicResources';
import { likelyDomains } from './apply';
import type { Demand, Entry } from './demand';
import { type Binding, Progress } from './progress';

/** How one order of applying ends. Orders list workloads by their places in the plan. */
export interface Ending {
  readonly order: readonly number[];
  /** They were not applied one after the other, but side by side. */
  readonly isAtOnce: boolean;
  readonly bindings: readonly Binding[];
}

/** In one order, in each, or with their pods in any turns. */
export type Applying = readonly number[] | 'in-turn' | 'at-once';

class TieSearch {
  private readonly progress: Progress;
  private readonly applied: number[] = [];
  /** By workload, for those that are applied. */
  private readonly domains = new Map<number, readonly NodeInfo[]>();
  private readonly seen = new Set<string>();

  constructor(
    private readonly demand: Demand,
    private readonly budget: Budget,
    private readonly order: Applying,
  ) {
    this.progress = new Progress(demand);
    // One that must choose a domain does so at any moment.
    for (const workload of order === 'at-once' ? demand.workloads.keys() : []) {
      if (demand.domainsOf(workload)[0] !== demand.nodes) continue;
      this.applied.push(workload);
      this.domains.set(workload, demand.nodes);
    }
  }

  /** The first ending with a pod left over. */
  hang(): Ending | undefined {
    const { progress, demand, applied } = this;
    if (progress.isComplete) return undefined;
    const waiting = applied.flatMap((one) => itemAt(demand.entriesOf, one)).filter((entry) => progress.pending(entry));
    const confined = waiting.map(({ index, workload }) => `${index}@${this.domains.get(workload)?.[0]?.index}`);
    this.budget.spend(4 + Math.min(demand.nodes.length, progress.bindings.length));
    if (this.seen.size === this.seen.add(`${confined.join()} ${progress.describe()}`).size) return undefined;
    const moves = waiting.flatMap((entry) => this.choices(entry).map((node) => ({ entry, node })));
    if (moves.length === 0) return this.hangAfterNext();
    const start = progress.bindings.length;
    // Nothing comes between the pods of a gang.
    const last = progress.bindings.at(-1)?.entry.workload ?? -1;
    const ofGang = demand.workloads[last]?.gangSize ? moves.filter(({ entry }) => entry.workload === last) : [];
    for (const { entry, node } of ofGang.length > 0 ? ofGang : moves) {
      progress.place(entry, node);
      const ending = this.hang();
      if (ending) return ending;
      progress.keep(start);
    }
    const mayAddOne = this.order === 'at-once' && ofGang.length === 0 && applied.length < demand.workloads.length;
    return mayAddOne ? this.hangAfterNext() : undefined;
  }

  private hangAfterNext(): Ending | undefined {
    const { progress, demand, applied } = this;
    const order = typeof this.order === 'string' ? undefined : this.order;
    const others = (order ?? [...demand.workloads.keys()]).filter((workload) => !applied.includes(workload));
    if (others.length === 0) return { order: applied, isAtOnce: this.order === 'at-once', bindings: progress.bindings };
    for (const workload of order ? others.slice(0, 1) : others) {
      applied.push(workload);
      for (const nodes of likelyDomains(progress, workload)) {
        this.domains.set(workload, nodes);
        const ending = itemAt(demand.workloads, workload).wanted > 0 ? this.hang() : this.hangAfterNext();
        if (ending) return ending;
      }
      applied.pop();
    }
    return undefined;
  }

  private choices(entry: Entry): NodeInfo[] {
    const { progress, demand } = this;
    const { run } = progress;
    const nodes = this.domains.get(entry.workload) ?? [];
    this.budget.spend(nodes.length);
    const feasible = run.feasibleAmong(entry.kind, nodes);
    const { isDaemonSet } = itemAt(demand.workloads, entry.workload);
    const best = isDaemonSet ? feasible : demand.simulation.scorerOf(entry.kind).bestOf(feasible, run.assumed);
    const kind = itemAt(demand.simulation.kinds, entry.kind);
    const bindable = best.map(({ node }) => node).filter((node) => !failsToBind(kind, node));
    return isDaemonSet ? bindable.slice(0, 1) : progress.distinct(bindable);
  }
}

/**
 * Follows the scheduler through every tie. `null` if every pod starts each time, and
 * `undefined` if the budget ran out first.
 */
export function hangInAnyTie(demand: Demand, budget: Budget, order: Applying): Ending | null | undefined {
  return withinBudget(() => new TieSearch(demand, budget, order).hang() ?? null);
}
