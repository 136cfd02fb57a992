import type { Claim } from '../../allocator/claim';
import type { Field } from '../../kube/field';
import type { ForeignPlacement } from '../../kube/owners/placement';
import type { PodSource } from '../../kube/podSpecs';
import type { KubeObject } from '../../manifest/objects';
import type { IncomingPod, PodSet, Workload } from '../../scheduler/workload';
import { Unknown } from '../unknown';

/** The `origin` of a claim: where its paths start. The claim that a ComputeDomain makes is written nowhere. */
export interface ClaimOrigin {
  readonly object: KubeObject;
  readonly spec: Field | undefined;
}

export function originOf(claim: Claim): ClaimOrigin {
  return claim.origin as ClaimOrigin;
}

/** A kind of pod, and where it is written. */
export interface WrittenPod extends PodSet {
  readonly object: KubeObject;
  readonly source: PodSource;
  readonly spec: Field;
  readonly pod: IncomingPod;
  /** The extended resources that it asks for. */
  readonly resources: readonly string[];
  readonly omissions: readonly Omission[];
}

/** None for a claim on its own. */
export function writtenPodsOf(workload: Workload | Unknown): WrittenPod[] {
  return workload instanceof Unknown ? [] : workload.pods.filter((pod): pod is WrittenPod => 'object' in pod);
}

/** Something that can keep a pod from starting, and that is not simulated. `name` says which volume, class and so on. */
export interface Omission {
  readonly what:
    | 'volumes'
    | 'runtime-class'
    | 'quota'
    | 'pod-labels'
    | 'unreadable'
    | 'gang'
    | 'training-runtime'
    | 'overlay'
    | 'name-reference';
  readonly name: string;
}

/** Something that a verdict leaves out or assumes. */
export type Caveat =
  | {
      readonly kind: 'count-unknown' | 'one-per-node' | 'no-pods' | 'shared-across-nodes' | 'members-assumed';
    }
  /** `pods` more exist once it is resumed. */
  | { readonly kind: 'suspended'; readonly pods: number; readonly isWhole: boolean }
  /** In pods; `most` may be infinite. Without `by`, the operator scales them itself. */
  | { readonly kind: 'autoscaled'; readonly by?: KubeObject; readonly least: number; readonly most: number }
  /** Only `wanted` of its `pods` need room for it to start. */
  | { readonly kind: 'quorum'; readonly wanted: number; readonly pods: number }
  /** Its jobs do not all exist at once, and the verdict is on these. */
  | { readonly kind: 'stage'; readonly roles: readonly string[] }
  /** Pods that each use a part of one template's requests. The verdict is on this one and those before it. */
  | { readonly kind: 'split-template'; readonly template: KubeObject; readonly pods: readonly WrittenPod[] }
  | ({ readonly kind: 'placement' } & ForeignPlacement)
  | ({ readonly kind: 'omission' } & Omission)
  | { readonly kind: 'refused'; readonly object: KubeObject };

/** An object that gets a verdict, or those of its pods that exist at once, before any inventory is chosen. */
export interface Subject {
  readonly object: KubeObject;
  readonly role: 'claim' | 'pods' | 'gang';
  /** How many copies must fit at once. */
  readonly wanted: number;
  /** The field that decides `wanted`, which may be unwritten. */
  readonly wantedAt?: Field;
  /** With room for fewer of its pods than this, none starts. 0 outside a gang. */
  readonly gangSize: number;
  readonly workload: Workload | Unknown;
  readonly caveats: readonly Caveat[];
  /** The kustomizations that change what it rests on. Only a verdict that is shown needs them. */
  readonly overlays?: () => readonly Omission[];
}

/** What an autoscaler in view keeps it to. */
export function scalingOf({ caveats }: Subject): Extract<Caveat, { kind: 'autoscaled' }> | undefined {
  return caveats.find((caveat) => caveat.kind === 'autoscaled');
}
