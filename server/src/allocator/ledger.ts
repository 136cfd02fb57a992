import type { Pick } from './problem';
import type { Consumable, DeviceStatus, Unit } from './stock';

/** The amount taken from each consumable, and the number of times that each device was given out. */
export type Entries = ReadonlyMap<Consumable | DeviceStatus, bigint>;

const EMPTY: Entries = new Map();

/** What the pods placed so far have taken, beyond the inventory's own allocations. It never changes. */
export class Ledger {
  /** `local` holds for one node; `shared` carries over to the next, and keeps its identity while nothing is added. */
  constructor(
    readonly shared = EMPTY,
    readonly local = EMPTY,
  ) {}

  left(consumable: Consumable): bigint {
    const taken = this.taken(consumable);
    return taken === undefined ? consumable.left : consumable.left - taken;
  }

  isHeld({ status, device }: Unit): boolean {
    return status.isHeld || (!device.allowMultipleAllocations && this.taken(status) !== undefined);
  }

  /** A shareable device draws on its counters with its first share only. */
  hasShares({ status, device }: Unit): boolean {
    return device.allowMultipleAllocations && (status.hasShares || this.taken(status) !== undefined);
  }

  /** The scheduler knows a first share by the capacity it took. Without any, it may want room in the counters again. */
  hasPaid(unit: Unit): boolean {
    const { status, device, capacity, behaviour } = unit;
    if (!device.allowMultipleAllocations) return false;
    if (behaviour.remembersEmptyShares) return this.hasShares(unit);
    return status.consumed !== undefined || (capacity.length > 0 && this.taken(status) !== undefined);
  }

  /** Picks with admin access leave no trace. More than one of `times` needs picks that can be repeated. */
  plus(picks: readonly Pick[], times = 1): Ledger {
    const changed: { shared?: Map<Consumable | DeviceStatus, bigint>; local?: Map<Consumable | DeviceStatus, bigint> } =
      {};
    const add = (part: Consumable | DeviceStatus, amount: bigint): void => {
      if (amount === 0n) return;
      const entries = part.isShared
        ? (changed.shared ??= new Map(this.shared))
        : (changed.local ??= new Map(this.local));
      entries.set(part, (entries.get(part) ?? 0n) + amount);
    };
    const opened = new Set<DeviceStatus>();
    for (const { choice, candidate } of picks) {
      if (choice.option.adminAccess) continue;
      const { unit, charges } = candidate;
      if (!this.hasShares(unit) && !opened.has(unit.status)) {
        opened.add(unit.status);
        add(unit.status, 1n);
        if (!unit.device.allowMultipleAllocations || unit.behaviour.sharesHoldCounters)
          for (const { consumable, amount } of unit.counters) add(consumable, amount);
      }
      if (unit.device.allowMultipleAllocations)
        for (const { consumable, amount } of charges) add(consumable, amount * BigInt(times));
    }
    return changed.shared || changed.local
      ? new Ledger(changed.shared ?? this.shared, changed.local ?? this.local)
      : this;
  }

  private taken(part: Consumable | DeviceStatus): bigint | undefined {
    return (part.isShared ? this.shared : this.local).get(part);
  }
}
