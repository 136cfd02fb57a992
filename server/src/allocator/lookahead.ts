import { Numbering, cached, groupBy, itemAt, sum } from '../base/collections';
import type { PartialAllocation } from './partialAllocation';
import type { Budget } from './budget';
import { tokensOf } from './constraints';
import { canMatch } from './matching';
import { Packer, type Need } from './packing';
import {
  MAX_DEVICES_PER_CLAIM,
  isOrderSensitive,
  type Candidate,
  type Choice,
  type Problem,
  type ConstraintUse,
} from './problem';
import type { Consumable } from './stock';

/** What a request still has to get. */
interface Demand extends Need {
  readonly rules: readonly ConstraintUse[];
  readonly isAdmin: boolean;
}

/** Asks no more than any one of the alternatives does. */
function loosest(alternatives: readonly Demand[]): Demand {
  const first = itemAt(alternatives, 0);
  if (alternatives.length === 1) return first;
  const byPosition = new Map(alternatives.flatMap(({ candidates }) => candidates.map((one) => [one.position, one])));
  return {
    count: Math.min(...alternatives.map(({ count }) => count)),
    candidates: [...byPosition.values()].map((candidate) => ({ ...candidate, charges: [] })),
    rules: first.rules.filter((rule) => alternatives.every(({ rules }) => rules.includes(rule))),
    isAdmin: false,
  };
}

function valuesIn({ candidates }: Demand, { constraint }: ConstraintUse): Set<string> {
  return new Set(candidates.flatMap(({ unit }) => tokensOf(unit, constraint.attribute) ?? []));
}

function withValue(demand: Demand, { constraint }: ConstraintUse, value: string): Demand {
  const candidates = demand.candidates.filter(({ unit }) => tokensOf(unit, constraint.attribute)?.includes(value));
  return { ...demand, candidates };
}

/**
 * Proves that a branch of the search cannot finish, by showing that an easier problem has no solution. It may miss a
 * dead end, but never condemns a branch that holds a solution or an error.
 */
export class Lookahead {
  /** For each request, whether getting to it may end the search with an error. */
  private readonly mayAbort: readonly boolean[];
  private readonly packer: Packer;
  private readonly choices = new Numbering<Choice>();
  private readonly twins?: ReadonlyMap<number, number>;

  constructor(
    private readonly problem: Problem,
    private readonly partial: PartialAllocation,
    private readonly budget: Budget,
  ) {
    const totals = new Map<number, number>();
    const mayOverflow = problem.map((choices) => {
      const { claimIndex } = itemAt(choices, 0);
      const most = (totals.get(claimIndex) ?? 0) + Math.max(...choices.map(({ count }) => count));
      totals.set(claimIndex, most);
      return most > MAX_DEVICES_PER_CLAIM;
    });
    const mayFail = (choice: Choice): boolean =>
      choice.option.count === 'all'
        ? choice.rules.length > 0
        : choice.candidates.some(({ failure, unit }) => failure && !partial.isBusy(choice, unit));
    this.mayAbort = problem.map((choices, i) => mayOverflow[i] === true || choices.some(mayFail));
    this.packer = new Packer(problem, partial, budget);
    if (!mayOverflow.includes(true) && !problem.flat().some(isOrderSensitive)) this.twins = this.findTwins();
  }

  /** Equal for devices that can swap places in any solution, so that once one has failed the others would too. */
  twinKey({ position, unit }: Candidate): string | undefined {
    if (!this.twins || (this.partial.isPicked(unit) && !unit.device.allowMultipleAllocations)) return undefined;
    const state = unit.capacity.map((consumable) => this.partial.left(consumable));
    return `${this.twins.get(position)} ${this.partial.countersDue(unit).length} ${state.join()}`;
  }

  /** Equal for partial allocations that offer the same to a request and those after it, whichever earlier request took what. */
  stateKey({ claimIndex, requestIndex }: Choice): string {
    this.budget.spend(this.partial.picks.length);
    const parts = this.partial.picks.map(({ choice, candidate: { position, unit } }) => {
      const isOwnClaim = choice.claimIndex === claimIndex;
      const takerMatters = unit.device.allowMultipleAllocations || (isOwnClaim && choice.rules.length > 0);
      return `${position}:${takerMatters ? this.choices.of(choice) : isOwnClaim}`;
    });
    return `${requestIndex} ${parts.sort().join()}`;
  }

  /** Whether `count` more of the choice's candidates, from index `from`, can lead nowhere. */
  isHopeless(choice: Choice, count: number, from: number): boolean {
    const beingMet = choice.requestIndex;
    let requests = [[this.demandOf(choice, count, from, beingMet)]];
    for (let i = beingMet + 1; i < this.problem.length && !this.mayAbort[i]; i++)
      requests.push(itemAt(this.problem, i).map((later) => this.demandOf(later, later.count, 0, beingMet)));
    requests = requests.map((alternatives) =>
      alternatives.filter((one) => one.count > 0 && one.candidates.length >= one.count),
    );
    if (requests.some((alternatives) => alternatives.length === 0)) return true;

    const demands = requests.map(loosest);
    for (const [i, alternatives] of requests.entries()) {
      if (alternatives.length === 1) continue;
      const viable = alternatives.filter((alternative) => this.isPossible(demands.with(i, alternative)));
      if (viable.length === 0) return true;
      demands[i] = loosest(viable);
    }
    return !this.isPossible(demands);
  }

  private demandOf(choice: Choice, count: number, from: number, beingMet: number): Demand {
    this.budget.spend(1 + choice.candidates.length - from);
    const candidates = choice.candidates.filter(
      (candidate, i) => i >= from && this.partial.isUsable(choice, candidate, beingMet),
    );
    return { count, candidates, rules: choice.rules, isAdmin: choice.option.adminAccess };
  }

  private isPossible(demands: readonly Demand[]): boolean {
    if (!this.hasSupply(demands)) return false;
    const rules = [...new Set(demands.flatMap((demand) => demand.rules))];
    const kinds = groupBy(rules, (rule) => rule.constraint.kind);
    const alike = groupBy(kinds.get('match') ?? [], (rule) => this.describe(rule, demands));
    return (
      (kinds.get('distinct') ?? []).every((rule) => this.hasDistinctValues(rule, demands)) &&
      [...alike.values()].every((bundles) => this.hasCommonValues(bundles, demands))
    );
  }

  /** Leaves constraints aside. Admin access may use a device that another claim has, so it is judged apart. */
  private hasSupply(demands: readonly Demand[]): boolean {
    if (demands.some(({ count, candidates }) => candidates.length < count)) return false;
    const ordinary = demands.filter(({ isAdmin }) => !isAdmin);
    const suitors = ordinary.map(({ count, candidates }) => {
      const accepts = candidates.filter(({ unit }) => !unit.device.allowMultipleAllocations).map(({ unit }) => unit);
      return { count: count - (candidates.length - accepts.length), accepts };
    });
    return (
      canMatch(suitors, this.budget) &&
      this.packer.mayFit(ordinary) &&
      demands.every((demand) => !demand.isAdmin || this.packer.mayFit([demand]))
    );
  }

  /** Each request needs a value of its own. Lists that are disjoint differ in their first values. */
  private hasDistinctValues(rule: ConstraintUse, demands: readonly Demand[]): boolean {
    const firstValue = ({ unit }: Candidate): unknown =>
      (unit.behaviour.distinguishes === 'nothing' ? undefined : tokensOf(unit, rule.constraint.attribute)?.[0]) ?? {};
    const covered = demands.filter(({ rules }) => rules.includes(rule));
    return canMatch(
      covered.map(({ candidates }) => ({ count: 1, accepts: [...new Set(candidates.map(firstValue))] })),
      this.budget,
    );
  }

  /** Equal for match constraints that ask the same of different requests, such as one for each GPU and NIC pair. */
  private describe(rule: ConstraintUse, demands: readonly Demand[]): string | ConstraintUse {
    const covered = demands.filter(({ rules }) => rules.includes(rule));
    if (covered.some(({ rules, isAdmin }) => isAdmin || rules.length > 1)) return rule;
    const shapes = covered.map(({ count, candidates }) => `${count}x${this.packer.describe(candidates)}`);
    return `${rule.constraint.attribute} ${shapes.join(' ')}`;
  }

  /** Each constraint puts its requests on one value. The values together must have room for all these bundles. */
  private hasCommonValues(bundles: readonly ConstraintUse[], demands: readonly Demand[]): boolean {
    const first = itemAt(bundles, 0);
    const sample = demands.find(({ rules }) => rules.includes(first));
    let placed = 0;
    for (const value of sample ? valuesIn(sample, first) : []) {
      let narrowed = demands;
      for (const rule of bundles) {
        this.budget.spend(1 + (sum(narrowed, ({ candidates }) => candidates.length) >> 2));
        narrowed = narrowed.map((demand) => (demand.rules.includes(rule) ? withValue(demand, rule, value) : demand));
        if (!this.hasSupply(narrowed)) break;
        if (++placed === bundles.length) return true;
      }
    }
    return false;
  }

  private findTwins(): Map<number, number> {
    const traits = new Map<number, string[]>();
    const consumables = new Numbering<Consumable>();
    this.problem.flat().forEach((choice, index) => {
      for (const { position, unit, failure, isTolerated, charges } of choice.candidates) {
        const values = choice.rules.map(({ constraint }) => tokensOf(unit, constraint.attribute));
        const own = (): string[] => [
          `${unit.device.allowMultipleAllocations} ${unit.isOverdrawn}`,
          ...unit.counters.map(({ consumable, amount }) => `${consumables.of(consumable)}:${amount}`),
        ];
        const state = [index, !failure, isTolerated, this.partial.isBusy(choice, unit), values];
        cached(traits, position, own).push(JSON.stringify(state), ...charges.map(({ amount }) => `${amount}`));
      }
    });
    const numbering = new Numbering<string>();
    return new Map([...traits].map(([position, parts]) => [position, numbering.of(parts.join(' '))]));
  }
}
