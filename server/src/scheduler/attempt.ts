import type { Budget } from '../allocator/budget';
import { refusalOfHeld } from '../allocator/driverRules';
import type { Abort } from '../allocator/problem';
import type { Outcome } from '../allocator/search';
import { compare, itemAt, sum } from '../base/collections';
import type { Device } from '../devices/inventoryModel';
import { selects } from '../kube/selectors';
import type { NodeInfo } from './cluster';
import { temptingDomains } from './domainChoice';
import type { Group } from './groups';
import { Mixer } from './mixing';
import { Filler, type Placement } from './placement';
import type { Simulation } from './simulation';
import { couplingOf, TieExplorer } from './ties';

/** `error`: the scheduler would abort, on any node. */
export type Verdict = 'fits' | 'does-not-fit' | 'error' | 'unknown';

/** An abort on one node. `after` pods had been placed, if the first was not the one. */
export type NodeAbort = Abort & { readonly node: string; readonly device?: Device; readonly after?: number };

/** Why an attempt ends with the verdict `error` or `unknown`. */
export type Halt =
  | NodeAbort
  | { readonly kind: 'over-budget' }
  /** Each kind of pod has its answer, but not all of them together. */
  | { readonly kind: 'too-many-arrangements' }
  | { readonly kind: 'too-few-pods'; readonly found: number; readonly wanted: number }
  /** As few as `least` of the wanted pods start, or all, by how the scheduler breaks ties. */
  | { readonly kind: 'depends-on-ties'; readonly least: number }
  | { readonly kind: 'allocated-elsewhere'; readonly claimName: string };

const OVER_BUDGET: Halt = { kind: 'over-budget' };

export interface Attempt {
  readonly verdict: Verdict;
  readonly trouble?: Halt;
  /** For each kind of pod. */
  readonly surveys: readonly ReadonlyMap<Group, Outcome>[];
  /** Of the wanted pods, where one pod's fit does not settle the matter. */
  readonly placed?: DomainPlacement;
}

export interface DomainPlacement {
  readonly domain?: string;
  readonly nodes: readonly NodeInfo[];
  /** The one with the most pods. */
  readonly placement: Placement;
  /** The one with the fewest, among those that the scheduler may come to. */
  readonly worst: Placement;
  /** Filling each node in turn would have placed fewer, and it is not known what the scheduler would do. */
  readonly isArranged: boolean;
}

function bestFirst(a: DomainPlacement, b: DomainPlacement): number {
  return compare(b.worst.count, a.worst.count) || compare(b.placement.count, a.placement.count);
}

/** Makes the function that places up to `limit` pods among some nodes. */
function placer(
  simulation: Simulation,
  limit: number,
  budget: Budget,
): (nodes: readonly NodeInfo[]) => DomainPlacement {
  const { kinds } = simulation;
  const coupling = couplingOf(simulation);
  const { hasChecks, isAnchored, isTangled } = coupling;
  const [filler, mixer] = [new Filler(simulation, budget, limit), new Mixer(simulation, budget, limit)];
  const goal = Math.min(
    limit,
    sum(kinds, ({ count }) => count),
  );
  const arranged = (nodes: readonly NodeInfo[]): DomainPlacement => {
    const plain = filler.fill(nodes);
    const placement = kinds.length === 1 || plain.count >= goal || plain.abort ? plain : mixer.improve(nodes, plain);
    return { nodes, placement, worst: placement, isArranged: placement.count > plain.count };
  };
  if (!hasChecks && !isAnchored && !isTangled) return arranged;
  const explorer = new TieExplorer(simulation, budget, limit);
  return (nodes) => {
    const ends = explorer.outcomes(nodes, coupling).sort((a, b) => compare(b.count, a.count));
    const [best, worst] = [itemAt(ends, 0), itemAt(ends, ends.length - 1)];
    // Pods of several kinds may fit in an arrangement that none of the runs came to.
    const other = kinds.length > 1 && !hasChecks && best.count < goal ? arranged(nodes).placement : best;
    const isUndecided = other.isUndecided || ends.some((end) => end.isUndecided);
    const placement = { ...(other.count > best.count ? other : best), isUndecided };
    return { nodes, placement, worst, isArranged: false };
  };
}

/** Up to `limit` pods in each topology domain, best first. It stops at the first domain that surely takes `enough`. */
export function placeByDomain(
  simulation: Simulation,
  limit: number,
  budget: Budget,
  enough = limit,
): DomainPlacement[] {
  const place = placer(simulation, limit, budget);
  const placements: DomainPlacement[] = [];
  for (const { value, nodes } of simulation.domains()) {
    const placed = { ...place(nodes), domain: value };
    placements.push(placed);
    if (enough < Infinity && placed.worst.count >= enough) break;
  }
  return placements.sort(bestFirst);
}

/** The worst domain on which the scheduler may settle with its first pods, though another has room for all. */
function prematureDomain(simulation: Simulation, placements: readonly DomainPlacement[]): DomainPlacement | undefined {
  const { settlesAt } = simulation;
  const open = placements
    .filter(({ placement }) => placement.count >= settlesAt)
    .map((placed) => ({ ...placed, room: Math.max(settlesAt, placed.worst.count) }));
  return temptingDomains(simulation, open).at(-1);
}

export function firstNode(simulation: Simulation, kind: number, group: Group): NodeInfo {
  return group.nodes.find((node) => simulation.isOpen(kind, node)) ?? itemAt(group.nodes, 0);
}

function troubleWithPods(simulation: Simulation): Halt | undefined {
  const { kinds, wanted, nodes } = simulation;
  const total = sum(kinds, ({ count }) => count);
  if (kinds.length !== 1 && total < wanted) return { kind: 'too-few-pods', found: total, wanted };
  for (const { claim } of kinds.flatMap(({ claims }) => claims)) {
    const selector = claim.allocated?.nodeSelector;
    if (selector && !nodes.some((node) => selects(selector, node)))
      return {
        kind: 'allocated-elsewhere',
        claimName: claim.name,
      };
  }
  return undefined;
}

/** A claim that holds devices already is not searched for, and its driver judges it all the same. */
function refusalOfAllocated({ kinds, nodes }: Simulation): NodeAbort | undefined {
  for (const { claim } of kinds.flatMap(({ claims }) => claims)) {
    const selector = claim.allocated?.nodeSelector;
    const node = selector && nodes.find((one) => selects(selector, one));
    const abort =
      node &&
      refusalOfHeld(
        claim,
        node.pools.flatMap(({ listed }) => listed),
      );
    if (abort) return { ...abort, node: node.name };
  }
  return undefined;
}

/** An error on any node ends the scheduler's attempt, so an undecided node may hide one. */
function mayHideError(simulation: Simulation, kind: number, group: Group): boolean {
  return simulation
    .problemOf(kind, group)
    .some(
      (choices) =>
        choices.length > 1 ||
        choices.some(({ option, candidates }) => option.count === 'all' || candidates.some(({ failure }) => failure)),
    );
}

/** The abort in terms of the node's own devices, and not those of its group. */
export function abortOn(simulation: Simulation, abort: Abort, node: NodeInfo, after?: number): NodeAbort {
  const where = { node: node.name, after };
  if (abort.kind === 'all-with-broken-pool' || abort.kind === 'invalid-pool')
    return { ...abort, ...where, pool: node.poolProblem ?? abort.pool };
  if (abort.kind !== 'selector-fails') return { ...abort, ...where };
  return { ...abort, ...where, device: itemAt(simulation.grouper.unitsOf(node), abort.position).device };
}

function aborted(trouble: NodeAbort): Pick<Attempt, 'verdict' | 'trouble'> {
  return { verdict: trouble.kind === 'selector-fails' && trouble.failure.isUndecided ? 'unknown' : 'error', trouble };
}

export function attemptAll(simulation: Simulation, budget: Budget): Attempt {
  const { kinds, wanted } = simulation;
  const early = troubleWithPods(simulation);
  if (early) return { verdict: 'unknown', trouble: early, surveys: [] };
  const refusal = refusalOfAllocated(simulation);
  if (refusal) return { ...aborted(refusal), surveys: [] };

  const surveys = kinds.map((_, kind) => simulation.survey(kind, budget));
  const outcomes = surveys.flatMap((survey, kind) => [...survey].map(([group, outcome]) => ({ kind, group, outcome })));
  for (const { kind, group, outcome } of outcomes)
    if (outcome.verdict === 'error')
      return { ...aborted(abortOn(simulation, outcome.abort, firstNode(simulation, kind, group))), surveys };
  const undecided = outcomes.filter(({ outcome }) => outcome.verdict === 'unknown');
  const fitsSomewhere = outcomes.some(({ outcome }) => outcome.verdict === 'fits');
  if (undecided.some(({ kind, group }) => !fitsSomewhere || mayHideError(simulation, kind, group)))
    return { verdict: 'unknown', trouble: OVER_BUDGET, surveys };
  if (!fitsSomewhere) return { verdict: 'does-not-fit', surveys };
  if (wanted === 1 && kinds.length === 1 && !simulation.mayFailToBind) return { verdict: 'fits', surveys };

  // A group that settles before all its pods exist may take any domain.
  const placements = placeByDomain(simulation, wanted, budget, simulation.settlesAt < wanted ? Infinity : wanted);
  const placed = itemAt(placements, 0);
  const { abort } = placed.placement;
  if (abort) return { ...aborted(abortOn(simulation, abort.abort, abort.node, abort.after)), surveys, placed };
  const least = placed.worst.count;
  if (least >= wanted) {
    const premature = prematureDomain(simulation, placements);
    if (!premature) return { verdict: 'fits', surveys, placed };
    const trouble: Halt = { kind: 'depends-on-ties', least: premature.worst.count };
    return { verdict: 'unknown', trouble, surveys, placed: premature };
  }
  if (placements.some(({ placement }) => placement.isUndecided)) {
    const trouble: Halt = kinds.length > 1 && undecided.length === 0 ? { kind: 'too-many-arrangements' } : OVER_BUDGET;
    return { verdict: 'unknown', trouble, surveys, placed };
  }
  if (placements.some(({ placement }) => placement.count >= wanted))
    return { verdict: 'unknown', trouble: { kind: 'depends-on-ties', least }, surveys, placed };
  return { verdict: 'does-not-fit', surveys, placed };
}
