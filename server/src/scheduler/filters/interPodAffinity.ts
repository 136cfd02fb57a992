import { groupBy, itemAt } from '../../base/collections';
import type { AffinityTerm, PodIdentity } from '../../kube/pod/neighbours';
import type { Path } from '../../kube/value';
import type { Topology } from '../neighbours';
import { growsWithPods, type Tally, tallyOf, totalOn } from '../tally';
import type { IncomingPod } from '../workload';
import {
  byKind,
  type Candidacy,
  type Check,
  type Filter,
  type Gap,
  knowsLabel,
  type Requirement,
  roomIf,
} from './filter';

const isRequired = ({ weight }: AffinityTerm): boolean => weight === undefined;

/** No pod that the tally counts may be in the node's domain. */
function avoiding(
  candidacy: Candidacy,
  requirement: Requirement,
  topology: Topology,
  tally: Tally,
  path?: Path,
): Check {
  const { domainOf, base, perKind } = tally;
  if (topology.domains.some(({ nodes }) => nodes.length > 1)) {
    const room: Check['room'] = (node, _here, assumed) =>
      roomIf(assumed.countsOf(tally).of(itemAt(domainOf, node.index)) === 0);
    return { requirement, path, isCoupled: growsWithPods(tally), reading: { tally, topology }, room };
  }
  // With one node in each domain, nodes can be filled without regard to each other.
  const room: Check['room'] = (node, here) => {
    const domain = itemAt(domainOf, node.index);
    if (domain < 0) return Infinity;
    return itemAt(base, domain) + totalOn(here, perKind) > 0 ? 0 : perKind[candidacy.kind] ? 1 : Infinity;
  };
  return { requirement, path, room };
}

function antiAffinity(candidacy: Candidacy, term: AffinityTerm): Check | Gap {
  const { neighbours } = candidacy.snapshot;
  const key = term.topologyKey;
  if (!knowsLabel(candidacy, key)) return { what: 'pod-affinity', name: key };
  const topology = neighbours.topology(key);
  const perKind = byKind(candidacy, (other) => neighbours.selects(term, other));
  const tally = tallyOf(topology, neighbours.selectedBy(term), perKind);
  return avoiding(candidacy, { kind: 'pod-anti-affinity', key }, topology, tally, term.path);
}

/** Other pods, resident or of this workload, that will not have this one near them. */
function othersAntiAffinity(candidacy: Candidacy): (Check | Gap)[] {
  const { pod, snapshot, kinds } = candidacy;
  const { neighbours } = snapshot;
  const repels = (term: AffinityTerm): boolean => term.isAnti && isRequired(term);
  const keysOf = (other: IncomingPod): string[] =>
    (other === pod ? [] : other.affinityTerms)
      .filter((term) => repels(term) && neighbours.selects(term, pod))
      .map(({ topologyKey }) => topologyKey);
  const residents = groupBy(
    neighbours.termsSelecting(pod).filter(({ term }) => repels(term)),
    ({ term }) => term.topologyKey,
  );
  return [...new Set([...residents.keys(), ...kinds.flatMap((other) => (other.pod ? keysOf(other.pod) : []))])].map(
    (key) => {
      if (!knowsLabel(candidacy, key)) return { what: 'pod-affinity', name: key };
      const topology = neighbours.topology(key);
      const tally = tallyOf(
        topology,
        residents.get(key) ?? [],
        byKind(candidacy, (other) => keysOf(other).includes(key)),
      );
      return avoiding(candidacy, { kind: 'resident-anti-affinity', key }, topology, tally);
    },
  );
}

/** Only a pod that all the terms select counts. If there is none anywhere, a pod that they select may be the first. */
function affinity(candidacy: Candidacy, terms: readonly AffinityTerm[]): (Check | Gap)[] {
  const { pod, snapshot } = candidacy;
  const { neighbours, cluster } = snapshot;
  const isWanted = (other: PodIdentity): boolean => terms.every((term) => neighbours.selects(term, other));
  const perKind = byKind(candidacy, isWanted);
  const residents = terms
    .slice(0, 1)
    .flatMap((term) => neighbours.selectedBy(term).filter((other) => isWanted(other.pod)));
  // Neither an inventory without pods nor a guess at the namespace shows that the wanted pods are absent.
  const isUnseen =
    (cluster.inventory.pods.length === 0 || pod.omitsNamespace) && residents.length === 0 && !perKind.includes(1);
  if (isUnseen || !terms.every(({ topologyKey }) => knowsLabel(candidacy, topologyKey)))
    return terms.map(({ topologyKey }) => ({ what: 'pod-affinity', name: topologyKey }));
  const tallies = terms.map(({ topologyKey }) => tallyOf(neighbours.topology(topologyKey), residents, perKind));
  const mayBeFirst = isWanted(pod) && tallies.every(({ base }) => base.every((count) => count === 0));
  return terms.map(({ topologyKey: key, path }, i) => {
    const tally = itemAt(tallies, i);
    return {
      requirement: { kind: 'pod-affinity', key },
      path,
      isCoupled: mayBeFirst || perKind.some((amount, kind) => amount > 0 && kind !== candidacy.kind),
      reading: { tally, topology: neighbours.topology(key) },
      anchor: mayBeFirst ? neighbours.topology(key) : undefined,
      room(node, _here, assumed) {
        const [domain, counts] = [itemAt(tally.domainOf, node.index), assumed.countsOf(tally)];
        const isFirst = mayBeFirst && tallies.every((each) => assumed.countsOf(each).total === 0);
        return roomIf(domain >= 0 && (isFirst || counts.of(domain) > 0));
      },
    };
  });
}

export const interPodAffinity: Filter = (candidacy) => {
  const terms = groupBy(candidacy.pod.affinityTerms.filter(isRequired), ({ isAnti }) => isAnti);
  return [
    ...affinity(candidacy, terms.get(false) ?? []),
    ...(terms.get(true) ?? []).map((term) => antiAffinity(candidacy, term)),
    ...othersAntiAffinity(candidacy),
  ];
};
