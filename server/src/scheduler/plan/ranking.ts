import { checkpoint } from '../../base/interruption';
import { cached, itemAt, sum } from '../../base/collections';
import type { NodeInfo } from '../cluster';
import { failsToBind } from '../filters/dynamicResources';
import type { Feasible, Scorer } from '../scores';
import type { State } from '../simulation';
import type { Reading } from '../tally';
import { ALWAYS_SCORED } from '../ties';
import type { Entry } from './demand';
import type { Progress } from './progress';

/** How what the scheduler leaves to chance is decided. */
export interface Chance {
  /** Among the best nodes: one with the fewest of the plan's pods, one with the most, or any. */
  readonly leaning: 'apart' | 'together' | 'none';
  /** From 0 up to 1. Without it the first node is taken, and every node is scored. */
  readonly random?: () => number;
}

/** A level is a score times this, plus what the leaning makes of the node's pods. */
const STEP = 1024;

/** Nodes that the scores which compare nodes, and the filters that look at other nodes, cannot tell apart. */
class Tier implements Feasible {
  alike = 0;
  highest = -Infinity;
  private readonly levels = new Map<number, NodeInfo[]>();

  constructor(
    readonly picks: Feasible['picks'],
    readonly isUnbindable: boolean,
  ) {}

  get best(): readonly NodeInfo[] {
    return this.levels.get(this.highest) ?? [];
  }

  get node(): NodeInfo {
    return itemAt(this.best, this.best.length - 1);
  }

  add(node: NodeInfo, level: number): void {
    cached(this.levels, level, () => []).push(node);
    this.highest = Math.max(this.highest, level);
    this.alike++;
  }

  /** Takes out one of the best nodes, counted from the last that was added. */
  take(at: number): NodeInfo {
    const best = this.levels.get(this.highest) ?? [];
    const [place, last] = [best.length - 1 - at, best.pop() as NodeInfo];
    const node = best[place] ?? last;
    if (at > 0) best[place] = last;
    this.alike--;
    if (best.length === 0) {
      this.levels.delete(this.highest);
      this.highest = -Infinity;
      for (const level of this.levels.keys()) this.highest = Math.max(this.highest, level);
    }
    return node;
  }
}

/** The scheduler stops at this many feasible nodes: half of a small cluster, down to a twentieth of a large one. */
function mostScored(nodes: number): number {
  return Math.max(ALWAYS_SCORED, Math.floor((nodes * Math.max(5, 50 - Math.floor(nodes / 125))) / 100));
}

/**
 * The nodes in the scheduler's order of preference for one kind of pod. A pod changes the standing of its own node
 * only, so the next one costs a look at each tier, and not at each node. No other pod may be placed meanwhile.
 */
export class Ranking {
  private readonly tiers = new Map<string, Tier>();
  private readonly scorer: Scorer;
  private readonly readings: readonly Reading[];
  private shared?: State;

  constructor(
    private readonly progress: Progress,
    private readonly entry: Entry,
    private readonly nodes: readonly NodeInfo[],
    private readonly chance: Chance,
  ) {
    const { demand } = progress;
    this.scorer = demand.simulation.scorerOf(entry.kind);
    this.readings = [...this.scorer.readings, ...demand.readingsOf(entry.kind)];
  }

  /** Gives the next pod the node that the scheduler would. False if it has none. */
  placeNext(): boolean {
    const { progress, entry } = this;
    checkpoint();
    if (this.isStale()) this.rank();
    for (let node = this.choose(); node; node = this.choose()) {
      if (!progress.place(entry, node)) continue;
      this.enter(node);
      return true;
    }
    return false;
  }

  /** On many nodes, one that a shared device no longer serves is found out when its turn comes. */
  private isStale(): boolean {
    const { shared } = this.progress.run;
    return shared.ties !== this.shared?.ties || (shared !== this.shared && this.nodes.length <= ALWAYS_SCORED);
  }

  private rank(): void {
    this.tiers.clear();
    this.shared = this.progress.run.shared;
    for (let i = this.nodes.length - 1; i >= 0; i--) this.enter(itemAt(this.nodes, i));
  }

  private enter(node: NodeInfo): void {
    const { progress, entry, scorer, chance } = this;
    const { run, demand } = progress;
    const outcome = run.outcomeOn(entry.kind, node);
    if (outcome?.verdict !== 'fits') return;
    const { picks } = outcome;
    const isUnbindable = failsToBind(itemAt(demand.simulation.kinds, entry.kind), node);
    const key = `${isUnbindable ? '!' : ''}${scorer.traitsOf({ node, picks })}${run.assumed.placeIn(this.readings, node)}`;
    const pods = Math.min(sum(run.assumed.on(node), Number), STEP - 1);
    const leaning = chance.leaning === 'none' ? 0 : chance.leaning === 'together' ? pods : STEP - 1 - pods;
    const level = scorer.ownScore(node, run.assumed) * STEP + leaning;
    cached(this.tiers, key, () => new Tier(picks, isUnbindable)).add(node, level);
  }

  /** Takes the chosen node out of its tier. On a large cluster, the best ones may be among those that are not scored. */
  private choose(): NodeInfo | undefined {
    const { random } = this.chance;
    const unseen: [Tier, NodeInfo, level: number][] = [];
    let chosen: NodeInfo | undefined;
    let missed: number | undefined;
    while (!chosen) {
      const { best, feasible } = this.bestTiers();
      if (best.length === 0) break;
      const tied = best.reduce((count, tier) => count + tier.best.length, 0);
      missed ??= Math.max(0, 1 - mostScored(this.progress.demand.nodes.length) / feasible);
      if (random && tied < feasible && missed > 0 && random() < missed ** tied) {
        for (const tier of best)
          for (let left = tier.best.length, level = tier.highest; left > 0; left--)
            unseen.push([tier, tier.take(0), level]);
        continue;
      }
      let at = Math.floor((random?.() ?? 0) * tied);
      if (!random) best.sort((a, b) => a.node.index - b.node.index);
      chosen = best.find((tier) => at < tier.best.length || ((at -= tier.best.length), false))?.take(at);
    }
    for (const [tier, node, level] of unseen) tier.add(node, level);
    return chosen;
  }

  private bestTiers(): { best: Tier[]; feasible: number } {
    const { run, demand } = this.progress;
    const open: Tier[] = [];
    let feasible = 0;
    for (const [, tier] of this.tiers) {
      if (tier.alike === 0 || !demand.simulation.allows(this.entry.kind, tier.node, run.assumed)) continue;
      open.push(tier);
      feasible += tier.alike;
    }
    const scores = open.length > 1 ? this.scorer.relativeScores(open, run.assumed) : [0];
    let [best, highest] = [[] as Tier[], -Infinity];
    open.forEach((tier, i) => {
      const level = itemAt(scores, i) * STEP + tier.highest;
      if (level > highest) [best, highest] = [[], level];
      if (level === highest) best.push(tier);
    });
    // A pod that fails to bind is tried again, and gets on only if another node is as good.
    return { best: best.filter(({ isUnbindable }) => !isUnbindable), feasible };
  }
}
