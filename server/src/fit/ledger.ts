import type { Pick } from './problem';
import type { Gauge, Holding, Unit } from './stock';

/** The amount taken from each gauge, and the number of times that each device was given out. */
export type Entries = ReadonlyMap<Gauge | Holding, bigint>;

const EMPTY: Entries = new Map();

/** What the pods placed so far have taken, beyond the inventory's own allocations. It never changes. */
export class Ledger {
  /** `local` holds for one node; `shared` carries over to the next, and keeps its identity while nothing is added. */
  constructor(
    readonly shared = EMPTY,
    readonly local = EMPTY,
  ) {}

  left(gauge: Gauge): bigint {
    const taken = this.taken(gauge);
    return taken === undefined ? gauge.left : gauge.left - taken;
  }

  isHeld({ holding, device }: Unit): boolean {
    return holding.isHeld || (!device.allowMultipleAllocations && this.taken(holding) !== undefined);
  }

  /** A shareable device draws on its counters with its first share only. */
  hasShares({ holding, device }: Unit): boolean {
    return device.allowMultipleAllocations && (holding.hasShares || this.taken(holding) !== undefined);
  }

  /** The scheduler knows a first share by the capacity it took. Without any, it wants room in the counters again. */
  hasPaid({ holding, device, capacity }: Unit): boolean {
    if (!device.allowMultipleAllocations) return false;
    return holding.consumed !== undefined || (capacity.length > 0 && this.taken(holding) !== undefined);
  }

  /** Picks with admin access leave no trace. More than one of `times` needs picks that can be repeated. */
  plus(picks: readonly Pick[], times = 1): Ledger {
    const changed: { shared?: Map<Gauge | Holding, bigint>; local?: Map<Gauge | Holding, bigint> } = {};
    const add = (part: Gauge | Holding, amount: bigint): void => {
      if (amount === 0n) return;
      const entries = part.isShared
        ? (changed.shared ??= new Map(this.shared))
        : (changed.local ??= new Map(this.local));
      entries.set(part, (entries.get(part) ?? 0n) + amount);
    };
    const opened = new Set<Holding>();
    for (const { choice, candidate } of picks) {
      if (choice.option.adminAccess) continue;
      const { unit, charges } = candidate;
      if (!this.hasShares(unit) && !opened.has(unit.holding)) {
        opened.add(unit.holding);
        add(unit.holding, 1n);
        for (const { gauge, amount } of unit.counters) add(gauge, amount);
      }
      if (unit.device.allowMultipleAllocations)
        for (const { gauge, amount } of charges) add(gauge, amount * BigInt(times));
    }
    return changed.shared || changed.local
      ? new Ledger(changed.shared ?? this.shared, changed.local ?? this.local)
      : this;
  }

  private taken(part: Gauge | Holding): bigint | undefined {
    return (part.isShared ? this.shared : this.local).get(part);
  }
}
