import type { Claim, Constraint, Option, Request } from '../../allocator/claim';
import type { PoolProblem } from '../../allocator/pools';
import type { SelectorFailure } from '../../allocator/selectors';
import type { Consumable } from '../../allocator/stock';
import type { Span } from '../../cel/ast';
import type { Device } from '../../devices/inventoryModel';
import type { Quantity } from '../../kube/quantity';
import type { Taint } from '../../kube/taints';
import type { Path } from '../../kube/value';
import type { Halt, NodeAbort, Verdict } from '../../scheduler/attempt';
import type { Gap } from '../../scheduler/filters/filter';
import type { Blocked, Holder, NodeObstacle, NodeResource, NodeStage } from './explain/nodeAnswer';
import type { Setting } from '../../scheduler/simulation';
import type { PodSet, Workload } from '../../scheduler/workload';
import type { ValueEdit } from './valueEdits';

/** A place in a claim. The path starts at its `spec`; `span` is inside the expression that the path leads to. */
export interface ClaimLocation {
  readonly claim: Claim;
  readonly path: Path;
  readonly span?: Span;
}

/** Why the verdict is `error` or `unknown`. */
export type Trouble =
  | Halt
  | {
      readonly kind: 'missing-class' | 'all-in-later-alternative' | 'capacities-mixed-up' | 'allocated-beside-pending';
      readonly claim: Claim;
      readonly option: Option;
    }
  /** `refusal` is the compiler's message. With no `path`, the selector is in the class. */
  | {
      readonly kind: 'invalid-selector';
      readonly claim: Claim;
      readonly option: Option;
      readonly refusal: string;
      readonly path?: Path;
    };

/** Something that a verdict rests on, or that a user should know beside it. */
export type Note =
  | {
      readonly kind: 'depends-on-device-order';
      readonly option: Option;
      readonly failure: SelectorFailure;
      readonly device: Device;
    }
  | { readonly kind: 'depends-on-placement' | 'slice-selectors-not-applied' }
  /** Of the nodes on which a claim fits. */
  | { readonly kind: 'guarded-nodes'; readonly tainted: number; readonly cordoned: number }
  | { readonly kind: 'assumed-toleration' | 'starts-without'; readonly key: string }
  | { readonly kind: 'later-copy-aborts'; readonly abort: NodeAbort }
  | { readonly kind: 'takes-whole-device'; readonly option: Option; readonly capacities: readonly Consumable[] }
  | { readonly kind: 'repeats-distinct-value' | 'compares-lists'; readonly attribute: string }
  | { readonly kind: 'waits-for-binding'; readonly conditions: readonly string[] }
  | { readonly kind: 'already-allocated' | 'rule-without-selector' | 'clashing-pools'; readonly name: string }
  | { readonly kind: 'broken-pool'; readonly pool: PoolProblem; readonly others: number }
  | { readonly kind: 'undecided-nodes' };

/** One capacity of a shareable device, for a bar. */
export interface Share {
  readonly key: string;
  readonly total: Quantity;
  /** By the inventory's allocated claims. */
  readonly held: Quantity;
  /** After defaults and rounding. */
  readonly taken: Quantity;
  readonly requested?: Quantity;
}

export interface Assignment {
  readonly claim: Claim;
  /** `request`, or `request/subrequest` for the alternative chosen. */
  readonly request: string;
  /** The place of that alternative in `firstAvailable`, from 0. */
  readonly alternative: number;
  readonly driver: string;
  readonly pool: string;
  readonly device: string;
  readonly adminAccess: boolean;
  /** Empty unless the device is shareable. */
  readonly shares: readonly Share[];
}

export interface Copies {
  /** Whatever the scheduler's ties; `null` if nothing ever runs out. For several kinds of pod, how many of the pods. */
  readonly count: number | null;
  /** If some ties allow more. */
  readonly most?: number;
  /** The budget ended the count, so more may fit. */
  readonly isLowerBound: boolean;
  /** The count is the 256 pods that may share one claim. */
  readonly isConsumerLimit: boolean;
  /** With a topology key: the count in each domain, best first. `count` is that of the first. */
  readonly domains: readonly { readonly value: string; readonly count: number | null }[];
  readonly notes: readonly Note[];
}

/** The values of one attribute, capacity or taint among the devices that reached a stage. */
export interface Seen {
  readonly kind: 'attribute' | 'capacity' | 'driver' | 'taint';
  /** `domain/name`; empty for drivers and taints. */
  readonly name: string;
  /** The commonest few. */
  readonly values: readonly { readonly text: string; readonly devices: number }[];
  /** How many other values there are. */
  readonly more: number;
  /** How many devices have no such value. */
  readonly missing: number;
  /** Of quantities, integers and versions. */
  readonly smallest?: string;
  readonly largest?: string;
}

/** A test that devices must pass. Those that come after `capacity` are listed only when they rule out a device. */
export interface Stage {
  readonly kind: 'class' | 'clause' | 'capacity' | 'taints' | 'free' | 'room' | 'attribute';
  /** The class, clause, capacity or attribute that is tested; empty for the others. */
  readonly text: string;
  readonly place?: ClaimLocation;
  /** Devices that passed this and all earlier stages, on the nodes that the pod may use. */
  readonly left: number;
  /** The most of those that one node can reach. */
  readonly mostOnOneNode: number;
  /** Devices on which the selector fails at run time. They do not count as left. */
  readonly failures: number;
  readonly seen: readonly Seen[];
}

/** The devices left for one option, stage by stage. */
export interface Funnel {
  readonly claim: Claim;
  readonly request: Request;
  readonly option: Option;
  /** Before the first stage. */
  readonly devices: number;
  readonly stages: readonly Stage[];
  /** The first stage after which no node has enough. */
  readonly blockedAt?: Stage;
}

/** How the free, matching devices of one node fall into the values of a constraint's attribute. */
export interface ConstraintGroups {
  readonly claim: Claim;
  readonly constraint: Constraint;
  /** The node that comes closest. */
  readonly node: string;
  readonly needs: readonly { readonly request: string; readonly count: number | 'all' }[];
  /** `devices` runs parallel to `needs`. A value that is `undefined` gathers the devices without the attribute. */
  readonly groups: readonly { readonly value: string | undefined; readonly devices: readonly number[] }[];
}

/** A counter or capacity that is too low for the next device, over all the cards or devices where it is. */
export interface Shortage {
  readonly kind: 'counter' | 'capacity';
  readonly name: string;
  /** Counter sets or devices. */
  readonly owners: readonly string[];
  /** Of the owner that comes closest. */
  readonly total: Quantity;
  readonly left: Quantity;
  readonly needed: Quantity;
}

/** Where allocation stops on the node that comes closest, constraints aside. */
export interface Shortfall {
  readonly node: string;
  readonly claim: Claim;
  readonly option: Option;
  /** How many devices that option needs there, and can get after the requests and pods before it. */
  readonly needed: number;
  readonly got: number;
  /** Of its other matching devices, how many went to those, and how many have a taint that it does not tolerate. */
  readonly taken: number;
  readonly tainted: number;
  /** And how many are blocked because their pool has given out more of some counter than it has. */
  readonly overdrawn: number;
  readonly shortages: readonly Shortage[];
}

export interface Explanation {
  /** What stands in the way, if the verdict is `does-not-fit` or depends on ties. */
  readonly cause?: 'nodes' | 'devices' | 'constraint' | 'ran-out' | 'copies';
  /** The smallest part of a claim that shows the cause. */
  readonly place?: ClaimLocation;
  /** The kind of pod that all the rest is about: one that does not fit, if there is one. */
  readonly pod?: PodSet;
  /** Nodes left after each requirement: for the first pod, or with the cause `copies` for the first that is left over. */
  readonly nodeStages: readonly NodeStage[];
  /** The stage that leaves no node, unless that is for want of devices. */
  readonly barrier?: NodeStage;
  /** Who has the matching devices that are in use. */
  holders(): readonly Holder[];
  readonly funnels: readonly Funnel[];
  /** For the cause `constraint`: those to blame. */
  readonly constraints: readonly ConstraintGroups[];
  /** For `ran-out` and `copies`. Beside `constraints`, it is among devices that agree on the one attribute. */
  readonly shortfall?: Shortfall;
  /** For `devices`, the option that got furthest. For `copies`, the one whose devices are simply used up. */
  readonly funnel?: Funnel;
  /** For `copies`: the shared claim that ties the pods to the nodes that reach its devices. */
  readonly tiedBy?: Claim;
}

/** Paths and offsets all refer to the claim's spec as it stands. Edits can be applied in the order given. */
export type ClaimEdit = ValueEdit & { readonly claim: Claim };

/** One way of asking for less. `request` names the option that it is in, where there are several. */
export type Relaxation = { readonly request?: string } & (
  | { readonly kind: 'fewer-devices'; readonly to: number; readonly from: number | 'all' }
  | { readonly kind: 'fewer-pods'; readonly key: string; readonly to: number }
  | { readonly kind: 'tolerate'; readonly taints: readonly Taint[] }
  | { readonly kind: 'drop-capacity' | 'respell-capacity'; readonly key: string }
  | { readonly kind: 'less-capacity'; readonly to: CapacityAmount; readonly from: CapacityAmount }
  | { readonly kind: 'share'; readonly amounts: readonly CapacityAmount[] }
  | { readonly kind: 'drop-constraint'; readonly constraint: Constraint }
  | { readonly kind: 'drop-clause'; readonly clause: string }
  | { readonly kind: 'accept-equal'; readonly value?: string }
  | { readonly kind: 'share-claim'; readonly pods: number }
  /** `where` names the containers that change, if not all are alike. The pod as a whole has no name. */
  | {
      readonly kind: 'less-resource';
      readonly resource: string;
      readonly to: string;
      readonly from?: string;
      readonly where: readonly string[];
    }
  | { readonly kind: 'other-label'; readonly key: string; readonly to: string; readonly from: string }
  | { readonly kind: 'allow-label'; readonly key: string; readonly value: string }
  | { readonly kind: 'drop-label'; readonly key: string; readonly of: 'nodeSelector' | 'node affinity' }
  | {
      readonly kind: 'prefer';
      readonly what: 'node affinity' | 'pod affinity' | 'pod anti-affinity';
      readonly key?: string;
    }
  | { readonly kind: 'more-skew'; readonly key: string; readonly to: number }
  | { readonly kind: 'drop-spread' | 'spread-anyway'; readonly key: string }
  | { readonly kind: 'drop-host-port'; readonly port: number }
  | { readonly kind: 'replace-in-place'; readonly maxUnavailable: number }
  | { readonly kind: 'recreate' }
  | {
      readonly kind: 'other-literal';
      readonly type: LiteralType;
      readonly to: string;
      readonly from: string;
      readonly attributes: readonly string[];
    }
);

export type LiteralType = 'quantity' | 'version' | 'int' | 'string';

export interface CapacityAmount {
  readonly key: string;
  readonly amount: string;
}

/** A change that was simulated, and fits. */
export interface Suggestion {
  readonly relaxations: readonly Relaxation[];
  readonly edits: readonly ClaimEdit[];
  /** How many copies would fit; `null` if nothing would run out. */
  readonly copies: number | null;
}

export interface DevicePicture {
  readonly device: Device;
  /**
   * `held`: by an allocated claim. `blocked`: it matches, but its counters or capacity are used up.
   * `unmatched`: no request selects it. A shareable device that is `assigned` may have room left.
   */
  readonly state: 'assigned' | 'free' | 'held' | 'tainted' | 'blocked' | 'unmatched';
  /** Other nodes can use it too. It is shown on each, with all its users. */
  readonly isShared: boolean;
  /** `pod` counts from 0, node by node; `pods` in a row got the same. */
  readonly users: readonly {
    readonly pod: number;
    readonly pods: number;
    readonly claim: Claim;
    readonly request: string;
  }[];
  /** Names of the allocated claims that use it. */
  readonly heldBy: readonly string[];
  readonly shares: readonly Share[];
}

export interface NodePicture {
  readonly name: string;
  /** For one pod on the node as it is now. `excluded`: by a node rule. */
  readonly verdict: Verdict | 'excluded';
  /** How many of the wanted pods land here. */
  readonly pods: number;
  /** How many would when the whole cluster is filled; `null` if nothing runs out. */
  readonly copies: number | null;
  /** The same for nodes whose devices and pods differ in names only. */
  readonly look: number;
  /** Its value of each label by which the pods must gather or spread, host names aside. */
  readonly domains: readonly { readonly key: string; readonly value: string | undefined }[];
  /** All that keeps a pod off it, first cause first. In a misfit, that is the first pod that is left over. */
  readonly obstacles: () => readonly NodeObstacle[];
  /** CPU, memory and what else the pods ask of the node itself. */
  readonly resources: () => readonly NodeResource[];
  readonly devices: () => readonly DevicePicture[];
  readonly counters: () => readonly (Omit<Share, 'requested'> & { readonly set: string })[];
}

/** The verdict is worked out at once, and each of the methods on its first call. */
export interface Fit {
  readonly workload: Workload;
  readonly setting: Setting;
  readonly verdict: Verdict;
  readonly trouble?: Trouble;
  readonly wanted: number;
  /** For a DaemonSet on known nodes: how many are to have one of its pods. */
  readonly daemonNodes?: number;
  /** Its pods differ in what they ask for, so that they cannot be counted as copies of one. */
  readonly isMixed: boolean;
  /** What the inventory does not hold enough to apply, on the nodes that matter. */
  readonly gaps: readonly Gap[];
  /** How many of the wanted pods find a place, where one pod's fit does not settle it, and within which label. */
  readonly placed?: { readonly count: number; readonly topologyKey?: string };
  /** Every node on which one copy fits: first the one that the scheduler scores highest, then the rest by name. */
  readonly nodes: readonly string[];
  /** How many nodes the inventory has. */
  readonly nodeCount: number;
  /** For one copy, on the first of `nodes`. */
  readonly allocation: readonly Assignment[];
  readonly notes: readonly Note[];
  copies(): Copies;
  explain(): Explanation;
  /** Why each node that is not in `nodes` is out. */
  blocked(): readonly Blocked[];
  /** Nearest first. Empty unless the verdict is `does-not-fit`. */
  suggest(): readonly Suggestion[];
  /** Who gets what when the wanted pods are placed, or as many as fit. In name order. */
  picture(): readonly NodePicture[];
}
