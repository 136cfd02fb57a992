import { cached } from '../../base/collections';
import { findHang, largestFirst } from '../../scheduler/plan/orders';
import { findShortage } from '../../scheduler/plan/shortage';
import { type Change, membersInOrder, type PlanRemedy, safeOrderOf } from './remedy';
import type { Situation } from './staging';
import { type Judgement, MOST_PODS } from './verdict';

// How far a change must go for every pod to start.

/** How many nodes and pods there may be in all the plans that look for a change which works in any order. */
const ANY_ORDER_SIZE = 6000;
/** With more nodes and pods than this, a whole plan for each step would take too long. */
const MOST_EXACT_SIZE = 1000;
/** Beyond that, steps are taken in this many parts of the first guess, or of what it leaves. */
const ROUGH_PARTS = 8;

/** The least number up to `most` that passes, where all above it are taken to. `guess` is where to start. */
export function leastPassing(most: number, guess: number, passes: (steps: number) => boolean): number | undefined {
  let [failing, passing]: [number, number | undefined] = [0, undefined];
  for (
    let at = Math.min(Math.max(guess, 1), most), stride = 1;
    at > failing && at < (passing ?? Infinity);
    stride *= 2
  ) {
    if (passes(at)) passing = at;
    else failing = at;
    if (passing !== undefined && failing > 0) break;
    at = passing === undefined ? Math.min(at + stride, most) : Math.max(at - stride, 1);
  }
  while (passing !== undefined && passing - failing > 1) {
    const middle = Math.floor((passing + failing) / 2);
    if (passes(middle)) passing = middle;
    else failing = middle;
  }
  return passing;
}

/** A change that can be made in steps, each of which leaves more room. */
export interface Lever {
  readonly most: number;
  readonly guess: number;
  /** About how many nodes and pods there are once all have room. */
  readonly size: number;
  change(steps: number): Change;
  situation(steps: number): Partial<Situation>;
}

/** The fewest steps with which some order works, and if that takes more, the fewest with which any does. */
function pullExactly(judgement: Judgement, { most, guess, change, situation }: Lever): PlanRemedy[] {
  const tried = new Map<number, Judgement>();
  const after = (steps: number): Judgement => cached(tried, steps, () => judgement.with(situation(steps)));
  const fits = (steps: number): boolean => after(steps).verdict === 'fits';
  const roomy =
    most > 0 && after(most).hasRoom ? leastPassing(most, guess, (steps) => after(steps).hasRoom) : undefined;
  if (roomy === undefined || after(roomy).doubt()) return [];
  if (fits(roomy)) return [change(roomy)];
  const { nodes, total } = after(roomy).staging.demand;
  let left = ANY_ORDER_SIZE / (nodes.length + total);
  const beyond = (passes: (steps: number) => boolean): number | undefined => {
    const more = leastPassing(most - roomy, 1, (steps) => left-- > 0 && passes(roomy + steps));
    return more === undefined ? undefined : roomy + more;
  };
  const ordered = safeOrderOf(after(roomy)) ? roomy : beyond((steps) => safeOrderOf(after(steps)) !== undefined);
  const anyOrder = beyond(fits);
  const needsOrder = ordered !== undefined && ordered < (anyOrder ?? Infinity);
  return [
    ...(needsOrder ? [{ ...change(ordered), order: safeOrderOf(after(ordered)) }] : []),
    ...(anyOrder === undefined ? [] : [change(anyOrder)]),
  ];
}

/** Nearly the fewest steps with which all start if the largest pods come first. No other order is tried. */
function pullRoughly(judgement: Judgement, { most, guess, change, situation }: Lever): PlanRemedy[] {
  const isHopeless = (after: Judgement): boolean =>
    after.staging.demand.total > MOST_PODS ||
    after.doubtInInput() !== undefined ||
    findShortage(after.staging.demand) !== undefined;
  if (most <= 0 || isHopeless(judgement.with(situation(most)))) return [];
  const unit = Math.ceil(Math.max(Math.min(guess, most - guess), 1) / ROUGH_PARTS);
  const found = new Map<number, PlanRemedy>();
  const starts = (units: number): boolean => {
    const steps = Math.min(units * unit, most);
    const after = judgement.with(situation(steps));
    if (isHopeless(after)) return false;
    const { demand } = after.staging;
    const order = largestFirst(demand);
    if (!('orders' in findHang(demand, order)) || demand.course.trouble) return false;
    found.set(units, { ...change(steps), order: order.length > 1 ? membersInOrder(after.staging, order) : undefined });
    return true;
  };
  const least = leastPassing(Math.ceil(most / unit), Math.ceil(guess / unit), starts);
  const remedy = found.get(least ?? 0);
  return remedy ? [remedy] : [];
}

export function isLarge({ size }: Lever): boolean {
  return size > MOST_EXACT_SIZE;
}

export function pull(judgement: Judgement, lever: Lever): PlanRemedy[] {
  return (isLarge(lever) ? pullRoughly : pullExactly)(judgement, lever);
}
