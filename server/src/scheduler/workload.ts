import type { Claim } from '../allocator/claim';
import type { LimitBreach } from '../kube/pod/limitRange';
import type { PodView } from '../kube/pod/podView';
import type { Toleration } from '../kube/taints';
import type { Path } from '../kube/value';

export interface ClaimUse {
  /** Kinds of pod that share a claim must be given the same object. */
  readonly claim: Claim;
  /** `own`: each pod gets one, as from a template. `shared`: one for up to 256 pods. `group`: one for a PodGroup. */
  readonly sharing: 'own' | 'shared' | 'group';
}

/** A pod as the scheduler gets it. */
export interface IncomingPod extends PodView {
  /** The scheduler prefers to keep apart the pods of a ReplicaSet or a StatefulSet. */
  readonly isSpreadByDefault?: boolean;
  /** It is taken to be in `default`. */
  readonly omitsNamespace?: boolean;
  /** Those of its tolerations that a managed cloud would add. */
  readonly assumedTolerations?: readonly Toleration[];
  /** The keys of its `nodeSelector` that come from its RuntimeClass. */
  readonly addedSelectors?: readonly string[];
  /** The API server never creates it. */
  readonly refusal?: LimitBreach & { readonly limitRange: string };
  /** Nor does it if this field contradicts the pod's RuntimeClass. */
  readonly clash?: { readonly runtimeClass: string; readonly path: Path };
}

/** Pods that are all alike. */
export interface PodSet {
  readonly name: string;
  /** In the order of the pod's `resourceClaims`, with the one for extended resources last. */
  readonly claims: readonly ClaimUse[];
  /** Absent for a claim on its own, which is a question about devices only. */
  readonly pod?: IncomingPod;
  /** How many such pods there are. It matters only beside other kinds. */
  readonly count: number;
  /** Where the pods of several workloads are placed together, the one whose rules hold for these. */
  readonly partOf?: Workload;
}

/** What is to be placed: a lone claim, a pod, the replicas of a controller, or a gang. */
export interface Workload {
  readonly pods: readonly PodSet[];
  /** How many pods must fit at once: replicas, parallelism or `minCount`. 0 is judged as 1. */
  readonly wanted: number;
  /** A node label on whose value all the pods must agree. */
  readonly topologyKey?: string;
  /** With this many pods the scheduler settles on a domain. Without it, with all that are wanted. */
  readonly settlesAt?: number;
  /** It wants one pod on every node that it selects and tolerates. */
  readonly isDaemonSet?: boolean;
  /** The names of nodes that take none of its pods, whatever they tolerate. */
  readonly closedNodes?: ReadonlySet<string>;
}

/** A claim or template on its own, as one pod that uses nothing else. */
export function claimWorkload(claim: Claim): Workload {
  return { pods: [{ name: claim.name, claims: [{ claim, sharing: 'own' }], count: 1 }], wanted: 1 };
}

/** The workload with some of its claims exchanged for others. */
export function withClaims(workload: Workload, replacements: ReadonlyMap<Claim, Claim>): Workload {
  const pods = workload.pods.map((pod) => ({
    ...pod,
    claims: pod.claims.map((use) => ({ ...use, claim: replacements.get(use.claim) ?? use.claim })),
  }));
  return replacements.size === 0 ? workload : { ...workload, pods };
}

/** The workload with the same change to each kind of pod. */
export function withPodFields(workload: Workload, fields: Partial<IncomingPod>): Workload {
  return {
    ...workload,
    pods: workload.pods.map((one) => (one.pod ? { ...one, pod: { ...one.pod, ...fields } } : one)),
  };
}

export function schedulingGatesOf({ pods }: Workload): string[] {
  return [...new Set(pods.flatMap(({ pod }) => pod?.schedulingGates ?? []))];
}

export function withoutGates(workload: Workload): Workload {
  return withPodFields(workload, { schedulingGates: [] });
}

export function claimsIn({ pods }: Workload): Claim[] {
  return [...new Set(pods.flatMap(({ claims }) => claims.map(({ claim }) => claim)))];
}
