// The scheduler settles on a topology domain as soon as enough pods of a group exist, and the others must follow.
// It favours domains that take more of the pods it has seen, and domains that they leave fuller.
import { itemAt, sum } from '../base/collections';
import type { NodeInfo } from './cluster';
import { SCORED_RESOURCES } from './scores/nodeResources';
import { FULL } from './scores/score';
import type { Simulation } from './simulation';
import { totalOn } from './tally';

/** The scheduler rounds its scores, and these are not rounded. */
export const ROUNDING = 2;

export interface DomainRoom {
  readonly nodes: readonly NodeInfo[];
  readonly room: number;
}

/** Makes the domain's score for when `seen` pods of a kind exist. */
export function domainScorer(
  { kinds, nobody }: Simulation,
  { nodes, room }: DomainRoom,
  kind = 0,
  assumed = nobody,
): (seen: number) => number {
  const { pod } = itemAt(kinds, kind);
  const takenOf = (name: string): number => {
    const perKind = kinds.map((other) => other.pod?.scoredRequests.get(name) ?? 0);
    return sum(nodes, (node) => (node.occupancy.scoredRequests.get(name) ?? 0) + totalOn(assumed.on(node), perKind));
  };
  const loads = SCORED_RESOURCES.map((name) => ({
    total: sum(nodes, ({ object }) => object?.allocatable.get(name) ?? 0),
    taken: takenOf(name),
    asked: (pod?.scoredWhilePlaced ?? pod?.scoredRequests)?.get(name) ?? 0,
  })).filter(({ total }) => total > 0);
  return (seen) => {
    const pods = Math.min(seen, room);
    const fullness = sum(loads, ({ total, taken, asked }) => Math.min(1, (taken + pods * asked) / total));
    return FULL * (pods / seen + fullness / (loads.length || 1));
  };
}

/** Those of the domains with too little room for all the wanted pods that the scheduler may still settle on. */
export function temptingDomains<T extends DomainRoom>(simulation: Simulation, domains: readonly T[]): T[] {
  const { wanted, kinds, settlesAt } = simulation;
  const small = domains.filter(({ room }) => room < wanted);
  // Pods of several kinds come in any order, so no score is sure.
  if (small.length === 0 || kinds.length > 1) return small;
  const large = domains.filter(({ room }) => room >= wanted).map((domain) => domainScorer(simulation, domain));
  const toBeat = Array.from({ length: wanted - settlesAt + 1 }, (_, more) =>
    large.reduce((best, scoreAt) => Math.max(best, scoreAt(settlesAt + more)), 0),
  );
  return small.filter((domain) => {
    const scoreAt = domainScorer(simulation, domain);
    return toBeat.some((best, more) => scoreAt(settlesAt + more) + ROUNDING >= best);
  });
}
