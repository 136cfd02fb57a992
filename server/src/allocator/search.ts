import { groupBy, itemAt, sum } from '../base/collections';
import { Budget, withinBudget } from './budget';
import type { Ledger } from './ledger';
import { Lookahead } from './lookahead';
import { PartialAllocation } from './partialAllocation';
import type { PoolProblem } from './pools';
import {
  type Abort,
  type Candidate,
  type Choice,
  isOrderSensitive,
  MAX_DEVICES_PER_CLAIM,
  type Pick,
  type Problem,
} from './problem';

export type Outcome =
  | { readonly verdict: 'fits'; readonly picks: readonly Pick[] }
  | { readonly verdict: 'error'; readonly abort: Abort }
  | { readonly verdict: 'does-not-fit' | 'unknown' };

const MISFIT: Outcome = { verdict: 'does-not-fit' };
const UNKNOWN: Outcome = { verdict: 'unknown' };

function failureOf({ claim, option }: Choice, { failure, position }: Candidate): Outcome | undefined {
  return failure && { verdict: 'error', abort: { kind: 'selector-fails', claim, option, failure, position } };
}

function isOversize(outcome: Outcome): boolean {
  return outcome.verdict === 'error' && outcome.abort.kind === 'too-many-devices';
}

/** `literal` follows an older allocator through every order of the devices, with the counters that it loses on the way. */
type Style = 'plain' | 'pruned' | 'literal';

/**
 * Finds what the scheduler meets first, a solution or an error, when it tries requests, alternatives and devices in
 * order. With a lookahead it skips the branches that hold neither, which changes the time taken and nothing else.
 */
class Search {
  private readonly partial: PartialAllocation;
  private readonly lookahead?: Lookahead;
  private readonly isLiteral: boolean;
  private readonly deadEnds = new Set<string>();

  constructor(
    private readonly problem: Problem,
    ledger: Ledger,
    private readonly budget: Budget,
    style: Style,
  ) {
    this.isLiteral = style === 'literal';
    this.partial = new PartialAllocation(ledger);
    this.lookahead = style === 'pruned' ? new Lookahead(problem, this.partial, budget) : undefined;
  }

  /** An alternative that leads to too many devices gives way to the next. It is an error only if all do. */
  meet(requestIndex: number): Outcome {
    const choices = this.problem[requestIndex];
    if (!choices) return { verdict: 'fits', picks: [...this.partial.picks] };
    const state = this.lookahead?.stateKey(itemAt(choices, 0));
    if (state !== undefined && this.deadEnds.has(state)) return MISFIT;
    let oversize: Outcome | undefined;
    let hasMisfit = false;
    for (const choice of choices) {
      const outcome = this.start(choice);
      if (isOversize(outcome)) oversize = outcome;
      else if (outcome === MISFIT) hasMisfit = true;
      else return outcome;
    }
    if (oversize && !hasMisfit) return oversize;
    if (state !== undefined) this.deadEnds.add(state);
    return MISFIT;
  }

  private start(choice: Choice): Outcome {
    this.budget.spend(1);
    if (choice.count === 0) return MISFIT;
    const count =
      choice.count + sum(this.partial.picks, (pick) => Number(pick.choice.claimIndex === choice.claimIndex));
    if (count > MAX_DEVICES_PER_CLAIM)
      return { verdict: 'error', abort: { kind: 'too-many-devices', claim: choice.claim, count } };
    return choice.option.count === 'all' ? this.takeAll(choice, 0) : this.takeSome(choice, choice.count, 0);
  }

  private takeAll(choice: Choice, index: number): Outcome {
    const candidate = choice.candidates[index];
    if (!candidate) return this.meet(choice.requestIndex + 1);
    const { partial } = this;
    this.budget.spend(1);
    const { unit } = candidate;
    if (partial.isBusy(choice, unit)) return MISFIT;
    if (unit.behaviour.crashesOnAllWithCounters && partial.countersDue(unit).length > 0)
      return { verdict: 'error', abort: { kind: 'all-with-counters', claim: choice.claim, option: choice.option } };
    if (!partial.hasCounters(unit)) return MISFIT;
    if (!candidate.isTolerated) {
      this.passOver(candidate);
      return MISFIT;
    }
    // Here a constraint is an error even on a device that has no capacity left.
    const hasCapacity = partial.hasCapacity(candidate);
    const refusing = partial.take(choice, candidate);
    if (refusing) {
      const { claim, option } = choice;
      return { verdict: 'error', abort: { kind: 'all-against-constraint', claim, option, ...refusing } };
    }
    const outcome = hasCapacity ? this.takeAll(choice, index + 1) : MISFIT;
    this.takeBack(candidate);
    return outcome;
  }

  private takeSome(choice: Choice, count: number, from: number): Outcome {
    if (count === 0) return this.meet(choice.requestIndex + 1);
    const { partial, lookahead } = this;
    const { candidates } = choice;
    const isHopeless = lookahead?.isHopeless(choice, count, from) ?? false;
    const tried = lookahead && new Set<string>();
    for (let i = from; i < candidates.length; i++) {
      const candidate = itemAt(candidates, i);
      this.budget.spend(1);
      if (partial.isBusy(choice, candidate.unit)) continue;
      // Even a hopeless branch ends at a device on which a selector fails.
      const failure = failureOf(choice, candidate);
      if (failure) return failure;
      if (isHopeless || !(candidate.isTolerated || this.isLiteral) || !partial.hasRoom(candidate)) continue;
      const twin = lookahead?.twinKey(candidate);
      if (tried && twin !== undefined && tried.size === tried.add(twin).size) continue;
      if (!candidate.isTolerated || partial.take(choice, candidate)) {
        this.passOver(candidate);
        continue;
      }
      const outcome = this.takeSome(choice, count - 1, this.isLiteral ? 0 : i + 1);
      this.takeBack(candidate);
      if (outcome !== MISFIT) return outcome;
    }
    return MISFIT;
  }

  private passOver({ unit }: Candidate): void {
    if (this.isLiteral && !unit.behaviour.returnsCounters) this.partial.forfeitCounters(unit);
  }

  private takeBack(candidate: Candidate): void {
    this.partial.takeBack();
    if (candidate.unit.device.allowMultipleAllocations) this.passOver(candidate);
  }
}

/** `All` settles its devices before the search starts, and may pass over those that are short of capacity. */
function settleAll(choice: Choice, ledger: Ledger): Choice {
  if (choice.option.count !== 'all') return choice;
  const hasCapacity = ({ charges, unit }: Candidate): boolean =>
    unit.behaviour.allIncludesFullDevices || charges.every((draw) => draw.amount <= ledger.left(draw.consumable));
  const candidates = choice.candidates.filter(hasCapacity);
  return { ...choice, candidates, count: candidates.length };
}

/** The errors that do not depend on how far a search gets. */
function errorAtOutset(problem: Problem, pool: PoolProblem | undefined): Outcome | undefined {
  for (const choice of problem.flat()) {
    const { claim, option, candidates } = choice;
    if (option.count !== 'all') continue;
    if (pool) return { verdict: 'error', abort: { kind: 'all-with-broken-pool', claim, option, pool } };
    const failing = candidates.find(({ failure }) => failure);
    if (failing) return failureOf(choice, failing);
  }
  const fewest = (choices: readonly Choice[]): number => Math.min(...choices.map(({ count }) => count));
  if (sum(problem, fewest) <= MAX_DEVICES_PER_CLAIM) return undefined;
  for (const requests of groupBy(problem, (choices) => itemAt(choices, 0).claimIndex).values()) {
    const count = sum(requests, fewest);
    const { claim } = itemAt(itemAt(requests, 0), 0);
    if (count > MAX_DEVICES_PER_CLAIM) return { verdict: 'error', abort: { kind: 'too-many-devices', claim, count } };
  }
  return undefined;
}

/** A search that finds nothing has come to every pool, so also to an invalid one. */
export function abortAtPool(problem: Problem, pool: PoolProblem | undefined): Abort | undefined {
  const first = problem[0]?.[0];
  return first && pool?.fault.kind === 'repeated-device'
    ? { kind: 'invalid-pool', claim: first.claim, option: first.option, pool }
    : undefined;
}

/** Most searches end within a pass or two over the candidates. That much is always granted, and needs no lookahead. */
function easySteps(problem: Problem): number {
  return 64 + 3 * sum(problem, (choices) => sum(choices, ({ candidates }) => candidates.length));
}

/** Whether an older allocator may find a solution that one pass over the devices does not. */
function mayGoBack(choice: Choice): boolean {
  const isShareable = ({ unit }: Candidate): boolean => unit.device.allowMultipleAllocations;
  if (choice.candidates[0]?.unit.behaviour.takesDevicesOnce !== false) return false;
  // The lookahead does not foresee a crash.
  if (choice.option.count === 'all') return mayLoseCounters(choice);
  return choice.count > 1 && (isOrderSensitive(choice) || choice.candidates.some(isShareable));
}

function mayLoseCounters({ candidates }: Choice): boolean {
  return (
    candidates[0]?.unit.behaviour.returnsCounters === false && candidates.some(({ unit }) => unit.counters.length > 0)
  );
}

/** `pool` is a broken pool that the node can see. The lookahead is brought in after `plainSteps` without an answer. */
export function solve(
  stated: Problem,
  ledger: Ledger,
  budget: Budget,
  pool?: PoolProblem,
  plainSteps = easySteps(stated),
): Outcome {
  const hasAll = stated.some((choices) => choices.some(({ option }) => option.count === 'all'));
  const problem = hasAll ? stated.map((choices) => choices.map((choice) => settleAll(choice, ledger))) : stated;
  const search = (style: Style, steps: Budget): Outcome | undefined =>
    withinBudget(() => new Search(problem, ledger, steps, style).meet(0));
  const error = errorAtOutset(problem, pool);
  if (error) return error;
  if (problem.some((choices) => choices.some(mayGoBack))) return search('literal', budget) ?? UNKNOWN;
  const outcome = search('plain', new Budget(plainSteps)) ?? search('pruned', budget) ?? UNKNOWN;
  // Lost counters cannot turn a misfit into a fit.
  const isSettled = outcome === MISFIT || !problem.some((choices) => choices.some(mayLoseCounters));
  return isSettled ? outcome : (search('literal', budget) ?? UNKNOWN);
}
