import type { HostPort } from '../../kube/pod/podView';
import { HOSTNAME, type NodeSelector } from '../../kube/selectors';
import type { Taint } from '../../kube/taints';
import type { Path } from '../../kube/value';
import type { NodeInfo } from '../cluster';
import type { Topology } from '../neighbours';
import { Snapshot } from '../snapshot';
import { Assumed, type Reading, type Tally } from '../tally';
import type { IncomingPod, PodSet, Workload } from '../workload';

/** Something that a pod needs of a node. */
export type Requirement =
  | { readonly kind: 'limit-range'; readonly refusal: NonNullable<IncomingPod['refusal']> }
  | { readonly kind: 'runtime-class'; readonly clash: NonNullable<IncomingPod['clash']> }
  | { readonly kind: 'scheduling-gate'; readonly names: readonly string[] }
  | { readonly kind: 'node-name' | 'claim'; readonly name: string }
  | { readonly kind: 'node-selector'; readonly key: string; readonly value: string }
  | { readonly kind: 'node-affinity'; readonly selector: NodeSelector }
  | { readonly kind: 'one-per-node' | 'cordon' | 'devices' }
  | { readonly kind: 'taint'; readonly untolerated: (node: NodeInfo) => readonly Taint[] }
  | { readonly kind: 'binding'; readonly resource: string }
  | { readonly kind: 'host-port'; readonly port: HostPort }
  /** `left` is what the node has free beside `here`. */
  | {
      readonly kind: 'resource';
      readonly resource: string;
      readonly amount: number;
      readonly left: (node: NodeInfo, here: readonly number[]) => number;
    }
  | {
      readonly kind: 'topology' | 'pod-affinity' | 'pod-anti-affinity' | 'resident-anti-affinity';
      readonly key: string;
    }
  | { readonly kind: 'topology-spread'; readonly key: string; readonly maxSkew: number; readonly tally?: Tally };

/** A requirement that is applied. */
export interface Check {
  readonly requirement: Requirement;
  /** From the pod's spec, if it is written there. */
  readonly path?: Path;
  /** Pods that are placed on other nodes change its answer. */
  readonly isCoupled?: boolean;
  /** What it reads of those pods. */
  readonly reading?: Reading;
  /** The first pod decides in which domain of this topology the others must be. */
  readonly anchor?: Topology;
  /** How many more such pods the node could take beside `here`, which counts the placed pods on it by kind. */
  room(node: NodeInfo, here: readonly number[], assumed: Assumed): number;
}

/** A requirement that the inventory does not hold enough to apply. */
export interface Gap {
  readonly what:
    | 'node-resources'
    | 'extended-resource'
    | 'taints'
    | 'node-selection'
    | 'topology'
    | 'pod-affinity'
    | 'topology-spread'
    | 'resident-pods';
  /** The resource or topology key. */
  readonly name?: string;
  /** Without it, the gap is on every node. */
  readonly isOn?: (node: NodeInfo) => boolean;
}

/** One kind of pod, among the others of its workload, on a cluster. */
export interface Candidacy {
  readonly pod: IncomingPod;
  readonly kind: number;
  readonly kinds: readonly PodSet[];
  /** The one that this kind belongs to. */
  readonly workload: Workload;
  readonly snapshot: Snapshot;
}

export type Filter = (candidacy: Candidacy) => (Check | Gap)[];

export function roomIf(isMet: boolean): number {
  return isMet ? Infinity : 0;
}

/** A number for each kind of pod. */
export function byKind({ kinds }: Candidacy, amountOf: (pod: IncomingPod) => number | boolean): number[] {
  return kinds.map(({ pod }) => (pod ? Number(amountOf(pod)) : 0));
}

export function hasNoObject({ object }: NodeInfo): boolean {
  return !object;
}

/** Without Node objects, the only label that is known is the host name. */
export function knowsLabel({ snapshot }: Candidacy, key: string): boolean {
  return snapshot.cluster.hasLabels || key === HOSTNAME;
}
