import { groupBy, itemAt } from '../../base/collections';
import type { SpreadConstraint } from '../../kube/pod/neighbours';
import { HOSTNAME } from '../../kube/selectors';
import type { NodeInfo } from '../cluster';
import { growsWithPods, type Tally, tallyOf } from '../tally';
import { byKind, type Candidacy, type Check, type Filter, roomIf } from './filter';
import { hasNodeAffinity, nodeMatcher } from './nodeAffinity';
import { taintsAgainst } from './taintToleration';

/**
 * Counts the pods that a constraint selects, on the nodes that take part in it. A node must have the labels of all
 * the constraints in `beside`.
 */
export function spreadTally(
  candidacy: Candidacy,
  constraint: SpreadConstraint,
  beside: readonly SpreadConstraint[],
): Tally {
  const { pod, snapshot } = candidacy;
  const { neighbours, cluster } = snapshot;
  const topologies = beside.map(({ topologyKey }) => neighbours.topology(topologyKey));
  const isSelected = nodeMatcher(pod);
  const takesPart = (node: NodeInfo): boolean =>
    topologies.every(({ domainOf }) => domainOf[node.index] !== -1) &&
    (!constraint.honoursAffinity || isSelected(node)) &&
    (!constraint.honoursTaints || taintsAgainst(pod, node).length === 0);
  const topology = neighbours.topology(constraint.topologyKey);
  const domainOf = topology.domainOf.map((domain, i) => (takesPart(itemAt(cluster.nodes, i)) ? domain : -1));
  // Here, unlike in pod affinity, an empty selector counts no pod, and neither does one that is being deleted.
  const counts = Boolean(constraint.selector?.length);
  return tallyOf(
    { ...topology, domainOf },
    counts ? neighbours.selectedBy(constraint).filter((resident) => !resident.pod.isTerminating) : [],
    byKind(candidacy, (other) => counts && neighbours.selects(constraint, other)),
  );
}

function checkOf(candidacy: Candidacy, constraint: SpreadConstraint, all: readonly SpreadConstraint[]): Check {
  const { topologyKey: key, maxSkew, minDomains, path } = constraint;
  const { neighbours } = candidacy.snapshot;
  const { domainOf } = neighbours.topology(key);
  const tally = spreadTally(candidacy, constraint, all);
  const allowed = maxSkew - Number(neighbours.selects(constraint, candidacy.pod));
  const requirement = { kind: 'topology-spread', key, maxSkew } as const;
  if (candidacy.workload.isDaemonSet && constraint.honoursAffinity) {
    // Each of its pods has an affinity for one node, which is then the only one that takes part.
    const selected = neighbours
      .selectedBy(constraint)
      .filter(({ pod }) => constraint.selector?.length && !pod.isTerminating);
    const onNodes = groupBy(minDomains > 1 ? selected : [], ({ node }) => node);
    const room = (node: NodeInfo): number =>
      roomIf(domainOf[node.index] !== -1 && (onNodes.get(node)?.length ?? 0) <= allowed);
    return { requirement, path, room };
  }
  const hasTooFewDomains = new Set(tally.domainOf.filter((domain) => domain >= 0)).size < minDomains;
  return {
    requirement: { ...requirement, tally },
    path,
    isCoupled: growsWithPods(tally),
    reading: { tally, topology: neighbours.topology(key) },
    room(node, _here, assumed) {
      const [domain, counts] = [itemAt(domainOf, node.index), assumed.countsOf(tally)];
      return roomIf(domain >= 0 && counts.of(domain) - (hasTooFewDomains ? 0 : counts.least) <= allowed);
    },
  };
}

export const podTopologySpread: Filter = (candidacy) => {
  const { pod, snapshot } = candidacy;
  const required = pod.spreadConstraints.filter(({ isRequired }) => isRequired);
  // The emptiest domain sets the pace, so it must be known which nodes take part.
  const isKnown = ({ topologyKey, minDomains }: SpreadConstraint): boolean =>
    snapshot.cluster.hasLabels || (topologyKey === HOSTNAME && minDomains <= 1 && !hasNodeAffinity(pod));
  const known = required.filter(isKnown);
  return required.map((constraint) =>
    known.includes(constraint)
      ? checkOf(candidacy, constraint, known)
      : { what: 'topology-spread', name: constraint.topologyKey },
  );
};
