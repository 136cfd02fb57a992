import { type Claim, type Constraint, covers, type DriverRule, type Option, type Request } from './claim';
import { chargesFor, untoleratedTaints } from './eligibility';
import type { PoolProblem } from './pools';
import type { SelectorFailure, Selectors } from './selectors';
import type { Consumption, Unit } from './stock';

/** The devices that the allocator tries on a node, in order. */
export interface DeviceList {
  readonly units: readonly Unit[];
  /** Those among them that share a slice with the node's own, but are out of its reach. */
  readonly foreign: ReadonlySet<Unit>;
}

/** A device that an option's selectors accept, or fail on. */
export interface Candidate {
  readonly unit: Unit;
  /** In the list's units. */
  readonly position: number;
  readonly failure?: SelectorFailure;
  readonly isTolerated: boolean;
  readonly charges: readonly Consumption[];
}

/** A constraint, for one use of its claim. */
export interface ConstraintUse {
  readonly constraint: Constraint;
}

/** An option on one list of devices. */
export interface Choice {
  readonly claim: Claim;
  /** The place of the claim among the pod's, and of the request among all of theirs. */
  readonly claimIndex: number;
  readonly requestIndex: number;
  readonly request: Request;
  readonly option: Option;
  /** For `All`, the number of candidates. */
  readonly count: number;
  readonly candidates: readonly Candidate[];
  readonly rules: readonly ConstraintUse[];
  /** The whole list, candidates or not. */
  readonly units: readonly Unit[];
}

/** For each request of a pod's claims, in order, the ways to meet it. */
export type Problem = readonly (readonly Choice[])[];

export interface Pick {
  readonly choice: Choice;
  readonly candidate: Candidate;
}

/** The scheduler would bind the pod, and then the driver would keep it from starting. It got `got` of its `total`. */
export interface DriverRefusal {
  readonly kind: 'driver-refuses';
  readonly rule: DriverRule;
  readonly option?: Option;
  readonly got: number;
  readonly total: number;
}

/** Why the scheduler would give up on the pod altogether, or why a node that it may choose would not run it. */
export type Abort = { readonly claim: Claim } & (
  | {
      readonly kind: 'selector-fails';
      readonly option: Option;
      readonly failure: SelectorFailure;
      readonly position: number;
    }
  | DriverRefusal
  | { readonly kind: 'too-many-devices'; readonly count: number }
  | { readonly kind: 'all-with-broken-pool' | 'invalid-pool'; readonly option: Option; readonly pool: PoolProblem }
  | { readonly kind: 'all-with-counters'; readonly option: Option }
  | { readonly kind: 'all-against-constraint'; readonly option: Option; readonly constraint: Constraint }
);

export const MAX_DEVICES_PER_CLAIM = 32;

function candidatesFor(option: Option, devices: DeviceList, selectors: Selectors): Candidate[] {
  const candidates: Candidate[] = [];
  const matches = selectors.matcherFor(option);
  devices.units.forEach((unit, position) => {
    const outcome = matches(unit.device);
    if (outcome === false) return;
    if (outcome !== true) candidates.push({ unit, position, failure: outcome, isTolerated: false, charges: [] });
    else if (!devices.foreign.has(unit)) {
      const charges = chargesFor(option, unit);
      const isTolerated = untoleratedTaints(option, unit).length === 0;
      if (charges) candidates.push({ unit, position, failure: undefined, isTolerated, charges });
    }
  });
  return candidates;
}

export function problemFor(claims: readonly Claim[], devices: DeviceList, selectors: Selectors): Problem {
  const problem: Choice[][] = [];
  claims.forEach((claim, claimIndex) => {
    const all = claim.constraints.map((constraint) => ({ constraint }));
    for (const request of claim.requests) {
      const requestIndex = problem.length;
      const choices = request.options.map((option) => {
        const candidates = candidatesFor(option, devices, selectors);
        const count = option.count === 'all' ? candidates.length : option.count;
        const rules = all.filter(({ constraint }) => covers(constraint, request, option));
        return { claim, claimIndex, requestIndex, request, option, count, candidates, rules, units: devices.units };
      });
      problem.push(choices);
    }
  });
  return problem;
}

/** Whether the order of a choice's picks bears on the outcome, as it does for several devices that must be distinct. */
export function isOrderSensitive({ option, count, rules }: Choice): boolean {
  return option.count === 'all'
    ? rules.length > 0
    : count > 1 && rules.some((rule) => rule.constraint.kind === 'distinct');
}
