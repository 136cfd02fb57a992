import { checkpoint } from '../../base/interruption';
import { cached, itemAt, sum } from '../../base/collections';
import type { NodeInfo } from '../cluster';
import { failsToBind } from '../filters/dynamicResources';
import type { Scorer } from '../scores';
import type { State } from '../simulation';
import type { Reading } from '../tally';
import { ALWAYS_SCORED } from '../ties';
import type { Entry } from './demand';
import type { Progress } from './progress';
import { type Seat, Tier } from './tiers';

/** How what the scheduler leaves to chance is decided. */
export interface Chance {
  /** Among the best nodes: one with the fewest of the plan's pods, one with the most, or any. */
  readonly leaning: 'apart' | 'together' | 'none';
  /** From 0 up to 1. Without it the first node is taken, and every node is scored. */
  readonly random?: () => number;
}

/** A level is a score times this, plus what the leaning makes of the node's pods. */
const STEP = 1024;

/** The scheduler stops at this many feasible nodes: half of a small cluster, down to a twentieth of a large one. */
function mostScored(nodes: number): number {
  return Math.max(ALWAYS_SCORED, Math.floor((nodes * Math.max(5, 50 - Math.floor(nodes / 125))) / 100));
}

/**
 * The nodes in the scheduler's order of preference for one kind of pod. A pod changes the standing of its own node
 * only, so the next one costs a look at each tier, and not at each node.
 */
export class Ranking {
  private readonly tiers = new Map<string, Tier>();
  private readonly scorer: Scorer;
  private readonly readings: readonly Reading[];
  /** By node index. `null` for one of its nodes that takes no such pod now. */
  private readonly seats: (Seat | null | undefined)[];
  private shared?: State;
  /** How much of the progress's `changed` it has taken in. */
  private known = 0;

  constructor(
    private readonly progress: Progress,
    private readonly kind: number,
    private readonly nodes: readonly NodeInfo[],
    private readonly chance: Chance,
  ) {
    const { demand } = progress;
    this.scorer = demand.simulation.scorerOf(kind);
    this.readings = [...this.scorer.readings, ...demand.readingsOf(kind)];
    this.seats = Array<Seat | null | undefined>(demand.nodes.length).fill(undefined);
  }

  /** Gives the next of these pods the node that the scheduler would. False if it has none. */
  placeNext(entry: Entry): boolean {
    checkpoint();
    this.catchUp();
    for (let seat = this.choose(); seat; seat = this.choose()) {
      if (this.progress.place(entry, seat.node)) return true;
      this.unseat(seat.node);
    }
    return false;
  }

  private catchUp(): void {
    const { changed, run } = this.progress;
    const [{ shared }, behind] = [run, changed.length - this.known];
    // On many nodes, one that a shared device no longer serves is found out when its turn comes.
    const isStale =
      shared !== this.shared && (shared.ties !== this.shared?.ties || behind > 1 || this.nodes.length <= ALWAYS_SCORED);
    if (isStale || behind > this.nodes.length) {
      this.tiers.clear();
      for (let i = this.nodes.length - 1; i >= 0; i--) this.seat(itemAt(this.nodes, i));
    } else {
      for (const node of behind > 1 ? new Set(changed.slice(this.known)) : changed.slice(this.known)) {
        if (this.seats[node.index] === undefined) continue;
        this.unseat(node);
        this.seat(node);
      }
    }
    [this.shared, this.known] = [shared, changed.length];
  }

  private unseat({ index }: NodeInfo): void {
    const seat = this.seats[index];
    seat?.tier.remove(seat);
    this.seats[index] = null;
  }

  private seat(node: NodeInfo): void {
    const { progress, kind, scorer, chance } = this;
    const { run, demand } = progress;
    const outcome = run.outcomeOn(kind, node);
    this.seats[node.index] = null;
    if (outcome?.verdict !== 'fits') return;
    const { picks } = outcome;
    const isUnbindable = failsToBind(itemAt(demand.simulation.kinds, kind), node);
    const key = `${isUnbindable ? '!' : ''}${scorer.traitsOf({ node, picks })}${run.assumed.placeIn(this.readings, node)}`;
    const pods =
      chance.leaning === 'none'
        ? 0
        : Math.min(
            sum(run.fillingOn(node)?.batches ?? [], (one) => one.pods),
            STEP - 1,
          );
    const level = scorer.ownScore(node, run.assumed) * STEP + (chance.leaning === 'apart' ? STEP - 1 - pods : pods);
    const seat = { node, tier: cached(this.tiers, key, () => new Tier(picks, isUnbindable)), level, place: 0 };
    seat.tier.add((this.seats[node.index] = seat));
  }

  /** On a large cluster, the best nodes may be among those that the scheduler does not score. */
  private choose(): Seat | undefined {
    const { random } = this.chance;
    const unseen: Seat[] = [];
    let chosen: Seat | undefined;
    let missed: number | undefined;
    while (!chosen) {
      const { best, feasible } = this.bestTiers();
      if (best.length === 0) break;
      const tied = sum(best, (tier) => tier.best.length);
      missed ??= Math.max(0, 1 - mostScored(this.progress.demand.nodes.length) / feasible);
      if (random && tied < feasible && missed > 0 && random() < missed ** tied) {
        for (const seat of best.flatMap((tier) => tier.best)) {
          seat.tier.remove(seat);
          unseen.push(seat);
        }
        continue;
      }
      let at = Math.floor((random?.() ?? 0) * tied);
      if (!random) best.sort((a, b) => a.node.index - b.node.index);
      for (const tier of best) {
        chosen ??= at < tier.best.length ? tier.best.at(-1 - at) : undefined;
        at -= tier.best.length;
      }
    }
    for (const seat of unseen) seat.tier.add(seat);
    return chosen;
  }

  private bestTiers(): { best: Tier[]; feasible: number } {
    const { run, demand } = this.progress;
    const open: Tier[] = [];
    let feasible = 0;
    for (const [, tier] of this.tiers) {
      if (tier.alike === 0 || !demand.simulation.allows(this.kind, tier.node, run.assumed)) continue;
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
