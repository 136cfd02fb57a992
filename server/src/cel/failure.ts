import type { Span } from './ast';

/**
 * `missing`: an absent key, such as an attribute that the device lacks. `type`: operands of the wrong type.
 * `value`: any other error of CEL's, such as a bad quantity or an overflow. `invalid`: the expression does not compile.
 * `fatal`: an error that not even `||` hides, such as looking for a version among strings.
 * `cost`: the evaluation went over Kubernetes' limit.
 * The last two are not CEL errors and predict nothing: `budget` is Kubefit giving up, and `unbound` is a
 * sub-expression that reads a loop variable, or an input that is not known.
 */
export type FailureCause = 'missing' | 'type' | 'value' | 'invalid' | 'fatal' | 'cost' | 'budget' | 'unbound';

/** An evaluation error. It is thrown inside the evaluator, with no stack trace to build, and returned from it. */
export class Failure implements Span {
  /** The smallest failing sub-expression, once the evaluator has placed it. */
  start = -1;
  end = -1;

  constructor(
    readonly cause: FailureCause,
    readonly message: string,
    /** The absent key, when the cause is `missing`. */
    readonly key?: string,
  ) {}

  at({ start, end }: Span): this {
    if (this.start < 0) [this.start, this.end] = [start, end];
    return this;
  }
}

export function fail(message: string): never {
  throw new Failure('value', message);
}

/** Several times the cost limit, since our steps are not Kubernetes' units. */
const STEP_BUDGET = 5_000_000;

/** Some work takes far more steps than its estimated cost, on which callers base their own budgets. */
const FREE_STEPS = 100_000;
const STEPS_PER_COST = 50;

let stepsLeft = STEP_BUDGET;

/** Runs `work` on a budget that suits its estimated cost. Evaluation is synchronous and never nested, so one counter serves. */
export function attempt<T>(work: () => T, cost?: bigint): T | Failure {
  stepsLeft = cost === undefined ? STEP_BUDGET : Math.min(STEP_BUDGET, FREE_STEPS + STEPS_PER_COST * Number(cost));
  try {
    return work();
  } catch (error) {
    if (error instanceof Failure) return error;
    // Variables can nest a value deeper than the stack.
    if (error instanceof RangeError)
      return new Failure('budget', 'the expression builds a value too large to evaluate');
    throw error;
  }
}

/** Call it before any work or allocation that grows with a value. */
export function spend(steps: number): void {
  stepsLeft -= steps;
  if (stepsLeft < 0) throw new Failure('budget', 'the expression takes too many steps to evaluate');
}

export function spendOnText(length: number): void {
  spend(length / 8);
}

/** Returns an error that `&&`, `||`, `all` and `exists` ignore if another operand decides. Throws any other. */
export function recoverable(error: unknown): Failure {
  if (error instanceof Failure && ['missing', 'type', 'value'].includes(error.cause)) return error;
  throw error;
}
