import { itemAt } from '../../base/collections';
import type { SchedulerProfile, ScorePlugin } from '../../kube/schedulerProfile';
import type { NodeInfo } from '../cluster';
import type { Candidacy } from '../filters/filter';
import type { Assumed, Reading } from '../tally';
import type { PodSet } from '../workload';
import { allocationScore, balancedAllocation } from './nodeResources';
import { evenSpread, preferredNeighbours } from './otherPods';
import { earlyAlternatives, fewTaints, imageLocality, preferredNodes } from './preferences';
import { type Feasible, largest, type OwnScore, type RelativeScore } from './score';

export type { Feasible };

type Weighted<T> = readonly { readonly weight: number; readonly score: T }[];

/** A profile's scores for one kind of pod. Without Node objects, only the devices tell nodes apart. */
export class Scorer {
  readonly readings: readonly Reading[];
  private readonly own: Weighted<OwnScore>;
  private readonly relative: Weighted<RelativeScore>;

  constructor(podSet: PodSet, candidacy: Candidacy | undefined, profile: SchedulerProfile) {
    const weighted = <T>(scores: Partial<Record<ScorePlugin, T>> | undefined): Weighted<T> =>
      (Object.entries(scores ?? {}) as [ScorePlugin, T | undefined][]).flatMap(([plugin, score]) =>
        score && profile.weights[plugin] > 0 ? { weight: profile.weights[plugin], score } : [],
      );
    const known = candidacy?.snapshot.cluster.hasLabels ? candidacy : undefined;
    this.own = weighted(
      known && {
        NodeResourcesFit: allocationScore(known, profile.strategy),
        NodeResourcesBalancedAllocation: balancedAllocation(known),
        ImageLocality: imageLocality(known),
      },
    );
    this.relative = weighted({
      DynamicResources: earlyAlternatives(podSet),
      ...(known && {
        TaintToleration: fewTaints(known),
        NodeAffinity: preferredNodes(known),
        PodTopologySpread: evenSpread(known, profile),
        InterPodAffinity: preferredNeighbours(known),
      }),
    });
    this.readings = this.relative.flatMap(({ score }) => score.readings ?? []);
  }

  /** The part of a node's score that depends on no other node. */
  ownScore(node: NodeInfo, assumed: Assumed): number {
    let total = 0;
    for (const { weight, score } of this.own) total += weight * score(node, assumed);
    return total;
  }

  /** The rest. It is the same for nodes that agree in their traits and in their places in the `readings`. */
  relativeScores(feasible: readonly Feasible[], assumed: Assumed): number[] {
    return this.relative.reduce(
      (totals, { weight, score }) => score.among(feasible, assumed).map((one, i) => itemAt(totals, i) + weight * one),
      feasible.map(() => 0),
    );
  }

  traitsOf(one: Feasible): string {
    let traits = '';
    for (const { score } of this.relative) if (score.amountOf) traits += `${score.amountOf(one)},`;
    return traits;
  }

  /** Those with the highest score. The scheduler takes any one of them. */
  bestOf(feasible: readonly Feasible[], assumed: Assumed): readonly Feasible[] {
    if (feasible.length < 2) return feasible;
    const scores = this.relativeScores(feasible, assumed).map(
      (score, i) => score + this.ownScore(itemAt(feasible, i).node, assumed),
    );
    const highest = largest(scores);
    return feasible.filter((_, i) => scores[i] === highest);
  }
}
