import type { Slip } from '../devices/miswrittenParts';
import { Unreadable } from '../kube/strictFields';
import type { KubeObject } from '../manifest/objects';
import type { Shortage } from './shortage';

/** What is wrong in an inventory's file. */
export type Mistake =
  | { readonly is: 'slip'; readonly slip: Slip }
  /** As a finding would put it. */
  | { readonly is: 'error'; readonly message: string }
  | { readonly is: 'unreadable'; readonly part: KubeObject; readonly reason: string }
  | { readonly is: 'template'; readonly part: KubeObject }
  | { readonly is: 'unreadable-file'; readonly cause: string };

/** Why there is no verdict. `file` and `inventory` are as the user knows them. */
export type Doubt =
  | {
      readonly kind:
        | 'unfinished'
        | 'refused'
        | 'unserved'
        | 'claim-name-templated'
        | 'claims-templated'
        | 'claim-unnamed'
        | 'node-name'
        | 'class-resource-ignored'
        | 'gang-templated'
        | 'gang-empty'
        | 'gang-without-devices'
        | 'class-templated';
      readonly object: KubeObject;
    }
  | { readonly kind: 'unreadable'; readonly object: KubeObject; readonly unreadable: Unreadable }
  /** `namespace` is that of another object of its name. */
  | { readonly kind: 'no-claim'; readonly claimKind: string; readonly name: string; readonly namespace?: string }
  /** Kustomize has renamed the claim or template, and not the reference to it. */
  | { readonly kind: 'renamed-claim'; readonly claimKind: string; readonly name: string; readonly now: string }
  | { readonly kind: 'no-class'; readonly name: string; readonly meant?: string }
  | { readonly kind: 'unusable-class'; readonly object: KubeObject; readonly file: string }
  | { readonly kind: 'no-inventory'; readonly drivers: readonly string[]; readonly isVague: boolean }
  | { readonly kind: 'no-sample'; readonly name: string; readonly samples: readonly string[] }
  /** The sample lacks the attribute or capacity, or has made-up values for it. */
  | { readonly kind: 'beyond-sample'; readonly name: string; readonly isMissing: boolean }
  | { readonly kind: 'no-slices' | 'no-file' | 'newer-format'; readonly inventory: string }
  /** No simulation is needed to tell that it does not start. */
  | { readonly kind: 'gang-never-forms'; readonly shortage: Shortage }
  | { readonly kind: 'broken-inventory'; readonly file: string; readonly line?: number; readonly mistake: Mistake }
  | { readonly kind: 'no-allocatable'; readonly resource: string }
  | { readonly kind: 'no-node-object'; readonly node: string };

/** Stands in place of an answer. */
export class Unknown {
  constructor(readonly doubt: Doubt) {}

  /** A gang that cannot form, and a pod whose claim nothing allocates, start on no inventory at all. */
  get isHopeless(): boolean {
    return ['gang-never-forms', 'node-name', 'renamed-claim'].includes(this.doubt.kind);
  }
}
