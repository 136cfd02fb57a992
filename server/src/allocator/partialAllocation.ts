import { cached } from '../base/collections';
import { tokensOf, trackerFor, type Tracker } from './constraints';
import type { Ledger } from './ledger';
import type { Candidate, Choice, Pick, ConstraintUse } from './problem';
import type { Consumption, Consumable, DeviceStatus, Unit } from './stock';

/** The picks of a search in progress, and what they leave for the next one. */
export class PartialAllocation {
  readonly picks: Pick[] = [];
  private readonly lefts = new Map<Consumable, bigint>();
  /** For each device picked, the claim of each pick. */
  private readonly takers = new Map<DeviceStatus, number[]>();
  private readonly trackers = new Map<ConstraintUse, Tracker>();

  constructor(private readonly ledger: Ledger) {}

  left(consumable: Consumable): bigint {
    return this.lefts.get(consumable) ?? this.ledger.left(consumable);
  }

  isPicked(unit: Unit): boolean {
    return (this.takers.get(unit.status)?.length ?? 0) > 0;
  }

  /** Admin access ignores other claims, but no claim gets an exclusive device twice. */
  isBusy({ option, claimIndex }: Choice, unit: Unit): boolean {
    if (unit.device.allowMultipleAllocations) return !option.adminAccess && unit.status.isHeld;
    if (option.adminAccess) return this.takers.get(unit.status)?.includes(claimIndex) ?? false;
    return this.ledger.isHeld(unit) || this.isPicked(unit);
  }

  /** The counters that a pick of the unit would draw on now. */
  countersDue(unit: Unit): readonly Consumption[] {
    const hasPaid = unit.device.allowMultipleAllocations && (this.isPicked(unit) || this.ledger.hasPaid(unit));
    return hasPaid ? [] : unit.counters;
  }

  hasCounters(unit: Unit): boolean {
    const due = this.countersDue(unit);
    return this.covers(due) && !(unit.isOverdrawn && due.length > 0);
  }

  hasCapacity({ charges }: Candidate): boolean {
    return this.covers(charges);
  }

  hasRoom(candidate: Candidate): boolean {
    return this.hasCapacity(candidate) && this.hasCounters(candidate.unit);
  }

  /** Whether the candidate can be part of some way to finish from here, where request `beingMet` is under way. */
  isUsable(choice: Choice, candidate: Candidate, beingMet = choice.requestIndex): boolean {
    if (!candidate.isTolerated || this.isBusy(choice, candidate.unit) || !this.hasRoom(candidate)) return false;
    return choice.rules.every((rule) => {
      const values = tokensOf(candidate.unit, rule.constraint.attribute);
      return values !== undefined && this.trackerOf(rule, candidate.unit).allows(beingMet, values);
    });
  }

  /** Takes a candidate that is free and has room, or returns the rule that refuses it. */
  take(choice: Choice, candidate: Candidate): ConstraintUse | undefined {
    const { unit } = candidate;
    const refusing = choice.rules.find((rule) => {
      const values = tokensOf(unit, rule.constraint.attribute);
      return values === undefined || !this.trackerOf(rule, unit).admit(choice.requestIndex, values);
    });
    if (refusing) this.retract(choice, refusing);
    else {
      this.draw(candidate, 1n);
      cached(this.takers, unit.status, () => []).push(choice.claimIndex);
      this.picks.push({ choice, candidate });
    }
    return refusing;
  }

  /** Draws on the unit's counters for the rest of the search, although it is not picked. */
  forfeitCounters(unit: Unit): void {
    for (const { consumable, amount } of this.countersDue(unit))
      this.lefts.set(consumable, this.left(consumable) - amount);
  }

  takeBack(): void {
    const pick = this.picks.pop();
    if (!pick) return;
    this.takers.get(pick.candidate.unit.status)?.pop();
    this.draw(pick.candidate, -1n);
    this.retract(pick.choice);
  }

  private retract({ rules, requestIndex }: Choice, upTo?: ConstraintUse): void {
    for (const rule of rules) {
      if (rule === upTo) return;
      this.trackers.get(rule)?.retract(requestIndex);
    }
  }

  private covers(draws: readonly Consumption[]): boolean {
    for (const { consumable, amount } of draws) if (amount > this.left(consumable)) return false;
    return true;
  }

  private draw({ unit, charges }: Candidate, sign: bigint): void {
    for (const draws of unit.device.allowMultipleAllocations ? [this.countersDue(unit), charges] : [unit.counters])
      for (const { consumable, amount } of draws) this.lefts.set(consumable, this.left(consumable) - sign * amount);
  }

  private trackerOf(rule: ConstraintUse, { behaviour }: Unit): Tracker {
    return cached(this.trackers, rule, () => trackerFor(rule.constraint, behaviour));
  }
}
