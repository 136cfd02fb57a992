import { cached, itemAt } from '../../base/collections';
import type { NodeInfo } from '../cluster';
import type { Feasible } from '../scores';

/** Where a node stands. */
export interface Seat {
  readonly node: NodeInfo;
  readonly tier: Tier;
  readonly level: number;
  /** Among those of its level. */
  place: number;
}

/** Nodes that the scores which compare nodes, and the filters that look at other nodes, cannot tell apart. */
export class Tier implements Feasible {
  alike = 0;
  highest = -Infinity;
  /** Those at the highest level. */
  best: readonly Seat[] = [];
  private readonly levels = new Map<number, Seat[]>();

  constructor(
    readonly picks: Feasible['picks'],
    readonly isUnbindable: boolean,
  ) {}

  /** The last of the best that was added. */
  get node(): NodeInfo {
    return itemAt(this.best, this.best.length - 1).node;
  }

  add(seat: Seat): void {
    const peers = cached(this.levels, seat.level, () => []);
    seat.place = peers.push(seat) - 1;
    this.alike++;
    if (seat.level > this.highest) [this.highest, this.best] = [seat.level, peers];
  }

  remove({ level, place }: Seat): void {
    const peers = this.levels.get(level) ?? [];
    const last = peers.pop();
    if (last && place < peers.length) peers[(last.place = place)] = last;
    this.alike--;
    if (peers.length > 0) return;
    this.levels.delete(level);
    if (level < this.highest) return;
    [this.highest, this.best] = [-Infinity, []];
    for (const [other, seats] of this.levels) if (other > this.highest) [this.highest, this.best] = [other, seats];
  }
}
