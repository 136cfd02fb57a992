import type { Claim } from '../allocator/claim';
import { cached, itemAt, Numbering } from '../base/collections';
import type { AffinityTerm } from '../kube/pod/neighbours';
import { sameValue, type Value } from '../kube/value';
import { resourceOf } from './filters/dynamicResources';
import { Snapshot } from './snapshot';
import type { ClaimUse, IncomingPod, PodSet } from './workload';

function isSameUse(a: ClaimUse, b: ClaimUse | undefined): boolean {
  if (a.sharing !== b?.sharing) return false;
  if (a.claim === b.claim) return true;
  const asked = ({ requests, spec, isImplicit }: Claim): Value =>
    isImplicit ? requests.map((request) => `${resourceOf(request)} ${request.options[0]?.count}`) : spec;
  return a.sharing === 'own' && !a.claim.allocated && !b.claim.allocated && sameValue(asked(a.claim), asked(b.claim));
}

/** Text that is the same for pods that every filter treats alike. */
function describer(pods: readonly PodSet[], { cluster, neighbours }: Snapshot): (pod?: IncomingPod) => string {
  const queries = pods.flatMap(({ pod }) => (pod ? [...pod.affinityTerms, ...pod.spreadConstraints] : []));
  const keys = [...new Set(queries.flatMap(({ selector = [] }) => selector.map(({ key }) => key)))];
  const knowsRoom = cluster.nodes.some(({ object }) => object?.allocatable.size);
  const terms = new Numbering<AffinityTerm>();
  return (pod) => {
    if (!pod) return '';
    const parts = [
      [
        pod.namespace,
        pod.nodeName,
        [...pod.nodeSelector],
        pod.nodeAffinity,
        pod.hostPorts,
        pod.schedulingGates,
        pod.clash,
      ],
      [pod.affinityTerms, pod.spreadConstraints, pod.refusal?.limitRange, keys.map((key) => pod.labels.get(key))],
      neighbours.termsSelecting(pod).map(({ term }) => terms.of(term)),
      cluster.hasLabels && pod.tolerations,
      [...pod.requests].filter(([resource]) => knowsRoom || resource.includes('/')).sort(),
    ];
    return JSON.stringify(parts, (key, value: unknown) => (key === 'path' ? undefined : value));
  };
}

/** Where scores decide between workloads, pods are alike only if they are also scored alike, and under the same rules. */
function describeInPlan({ pod, partOf }: PodSet, numbers: Numbering<unknown>): string {
  if (!pod || !partOf) return '';
  const parts = [
    [pod.preferredNodes, pod.images, [...pod.scoredRequests], [...(pod.scoredWhilePlaced ?? [])]],
    pod.isSpreadByDefault && [...pod.labels],
    numbers.of(partOf.isDaemonSet || partOf.topologyKey !== undefined ? partOf : partOf.closedNodes),
  ];
  return JSON.stringify(parts);
}

export interface Kinds {
  readonly kinds: readonly PodSet[];
  /** For each of the sets given. */
  readonly kindOf: readonly number[];
}

/** A gang may list its pods one by one. Those that ask for the same are one kind. */
export function kindsOf(pods: readonly PodSet[], snapshot: Snapshot): Kinds {
  if (pods.length === 1) return { kinds: pods, kindOf: [0] };
  const [describe, numbers] = [describer(pods, snapshot), new Numbering<unknown>()];
  const kinds: PodSet[] = [];
  const byText = new Map<string, number[]>();
  const kindOf = pods.map((podSet) => {
    const { claims, count } = podSet;
    const alike = cached(byText, describe(podSet.pod) + describeInPlan(podSet, numbers), () => []);
    const kind = alike.find((other) => {
      const uses = itemAt(kinds, other).claims;
      return uses.length === claims.length && uses.every((use, i) => isSameUse(use, claims[i]));
    });
    if (kind === undefined) alike.push(kinds.push(podSet) - 1);
    else kinds[kind] = { ...itemAt(kinds, kind), count: itemAt(kinds, kind).count + count };
    return kind ?? kinds.length - 1;
  });
  return { kinds, kindOf };
}
