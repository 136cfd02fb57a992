import { groupBy, itemAt, sum } from '../../base/collections';
import type { AffinityTerm } from '../../kube/pod/neighbours';
import type { SchedulerProfile } from '../../kube/schedulerProfile';
import { labelIs } from '../../kube/selectors';
import { byKind, type Candidacy } from '../filters/filter';
import { spreadTally } from '../filters/podTopologySpread';
import type { Topology } from '../neighbours';
import { tallyOf } from '../tally';
import type { IncomingPod } from '../workload';
import { type Feasible, FULL, largest, type RelativeScore, smallest } from './score';

// The scores that look at the pods near a node. Each gives `undefined` where it would score all nodes the same.

function countDomains({ domainOf, domains }: Topology, feasible: readonly Feasible[]): number {
  const shared = new Set<number>();
  let lone = 0;
  for (const { node, alike = 1 } of feasible) {
    const domain = itemAt(domainOf, node.index);
    if (domains[domain]?.nodes.length === 1) lone += alike;
    else shared.add(domain);
  }
  return lone + shared.size;
}

export function evenSpread(candidacy: Candidacy, profile: SchedulerProfile): RelativeScore | undefined {
  const { pod, snapshot } = candidacy;
  const ownPods = { selector: [...pod.labels].map(([key, value]) => labelIs(key, value)), namespaces: [pod.namespace] };
  const policies = { isRequired: false, minDomains: 0, honoursAffinity: true, honoursTaints: false, path: [] };
  const isDefaulted = pod.spreadConstraints.length === 0 && pod.isSpreadByDefault;
  const constraints = isDefaulted
    ? profile.defaultSpread.map((constraint) => ({ ...constraint, ...ownPods, ...policies }))
    : pod.spreadConstraints.filter(({ isRequired }) => !isRequired);
  if (constraints.length === 0) return undefined;
  // Only a constraint that someone wrote rules a node without its label out of the contest.
  const written = isDefaulted && profile.hasSystemSpread ? [] : constraints;
  const parts = constraints.map((constraint) => ({
    maxSkew: constraint.maxSkew,
    topology: snapshot.neighbours.topology(constraint.topologyKey),
    tally: spreadTally(candidacy, constraint, written),
  }));
  const competes = ({ node }: Feasible): boolean =>
    written.length === 0 || parts.every(({ topology }) => topology.domainOf[node.index] !== -1);
  return {
    readings: parts,
    among(feasible, assumed) {
      const rivals = feasible.filter(competes);
      const crowds = rivals.map(() => 0);
      for (const { topology, tally, maxSkew } of parts) {
        const [weight, counts] = [Math.log(countDomains(topology, rivals) + 2), assumed.countsOf(tally)];
        rivals.forEach(({ node }, i) => {
          const domain = itemAt(topology.domainOf, node.index);
          if (domain >= 0) crowds[i] = itemAt(crowds, i) + (counts.of(domain) * weight + maxSkew - 1);
        });
      }
      const [least, most] = [Math.round(smallest(crowds)), Math.round(largest(crowds))];
      let rival = 0;
      return feasible.map((one) => {
        if (one !== rivals[rival]) return 0;
        const crowd = Math.round(itemAt(crowds, rival++));
        return most === 0 ? FULL : Math.floor((FULL * (most + least - crowd)) / most);
      });
    },
  };
}

/** Another pod's required affinity for this one counts as a slight preference. */
function pullOf({ weight, isAnti }: AffinityTerm): number {
  return isAnti ? -(weight ?? 0) : (weight ?? 1);
}

export function preferredNeighbours(candidacy: Candidacy): RelativeScore | undefined {
  const { pod, snapshot, kinds } = candidacy;
  const { neighbours } = snapshot;
  const own = pod.affinityTerms.filter(({ weight }) => weight !== undefined);
  const residents = groupBy(
    [
      ...neighbours.termsSelecting(pod),
      ...own.flatMap((term) => neighbours.selectedBy(term).map(({ node }) => ({ node, term }))),
    ],
    ({ term }) => term.topologyKey,
  );
  const termsWith = (other: IncomingPod): AffinityTerm[] => [
    ...own.filter((term) => neighbours.selects(term, other)),
    ...other.affinityTerms.filter((term) => neighbours.selects(term, pod)),
  ];
  const keys = kinds.flatMap((other) => (other.pod ? termsWith(other.pod) : [])).map(({ topologyKey }) => topologyKey);
  const readings = [...new Set([...residents.keys(), ...keys])].map((key) => {
    const perKind = byKind(candidacy, (other) =>
      sum(termsWith(other), (term) => (term.topologyKey === key ? pullOf(term) : 0)),
    );
    const topology = neighbours.topology(key);
    return { topology, tally: tallyOf(topology, residents.get(key) ?? [], perKind, ({ term }) => pullOf(term)) };
  });
  if (readings.length === 0) return undefined;
  return {
    readings,
    among(feasible, assumed) {
      const pulls = feasible.map(({ node }) =>
        sum(readings, ({ tally }) => assumed.countsOf(tally).of(itemAt(tally.domainOf, node.index))),
      );
      const [least, most] = [smallest(pulls), largest(pulls)];
      return pulls.map((pull) => (most === least ? 0 : Math.floor(FULL * ((pull - least) / (most - least)))));
    },
  };
}
