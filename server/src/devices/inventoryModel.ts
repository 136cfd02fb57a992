import type { Field } from '../kube/field';
import type { PodView } from '../kube/pod/podView';
import type { Amounts } from '../kube/pod/resources';
import type { Quantity } from '../kube/quantity';
import type { Release } from '../kube/releases/release';
import type { Labels, NodeSelector } from '../kube/selectors';
import type { Taint } from '../kube/taints';

/** Whatever the caller needs to find an object again, such as its file and path. It is passed through untouched. */
export type Origin = unknown;

/** Whether a feature gate is on. The API server drops the fields of one that is off. */
export type GateIsOn = (gate: string) => boolean;

/** Equal attributes of one inventory are the same object. A version is held as it was written. */
export type Attribute = { readonly isList: boolean } & (
  | { readonly type: 'int'; readonly values: readonly bigint[] }
  | { readonly type: 'bool'; readonly values: readonly boolean[] }
  | { readonly type: 'string' | 'version'; readonly values: readonly string[] }
);

export interface RequestPolicy {
  readonly default?: Quantity;
  readonly validValues: readonly Quantity[];
  readonly validRange?: {
    readonly min: Quantity;
    readonly max?: Quantity;
    readonly step?: Quantity;
    /** Steps are counted in whole multiples of so many billionths. */
    readonly grain: bigint;
  };
}

/** Equal capacities of one inventory are the same object. */
export interface Capacity {
  /** As the slice spells it, with or without a domain. A request for capacity must spell it the same way. */
  readonly key: string;
  readonly value: Quantity;
  /** The value as it is written. */
  readonly text: string;
  readonly policy?: RequestPolicy;
}

/** The nodes from which a device can be used. */
export type Reach =
  | { readonly kind: 'node'; readonly name: string }
  | { readonly kind: 'selector'; readonly selector: NodeSelector }
  | { readonly kind: 'all' };

export interface CounterAmount {
  readonly set: string;
  readonly counter: string;
  readonly amount: Quantity;
}

export interface Device {
  readonly driver: string;
  readonly pool: string;
  readonly name: string;
  readonly slice: Slice;
  /** Its position in the slice's `spec.devices`. */
  readonly index: number;
  /** By `domain/name`: a name without a domain gets the driver's. */
  readonly attributes: ReadonlyMap<string, Attribute>;
  /** By `domain/name`, likewise. */
  readonly capacity: ReadonlyMap<string, Capacity>;
  readonly allowMultipleAllocations: boolean;
  readonly consumes: readonly CounterAmount[];
  /** Those in the slice. DeviceTaintRules may add more. */
  readonly taints: readonly Taint[];
  readonly reach: Reach;
  readonly bindsToNode: boolean;
  readonly bindingConditions: readonly string[];
}

export interface Slice {
  readonly origin: Origin;
  readonly name: string;
  readonly driver: string;
  readonly pool: string;
  readonly generation: bigint;
  readonly sliceCount: number;
  /** Absent when each device has its own. */
  readonly reach?: Reach;
  readonly devices: readonly Device[];
  readonly counterSets: readonly { readonly name: string; readonly counters: ReadonlyMap<string, Quantity> }[];
}

export interface DeviceClass {
  readonly origin: Origin;
  readonly name: string;
  /** CEL expressions, in the order of `spec.selectors`. */
  readonly selectors: readonly string[];
  readonly extendedResourceName?: string;
  /** `metadata.creationTimestamp`, which decides between classes that name one extended resource. */
  readonly created?: string;
}

export interface TaintRule {
  readonly origin: Origin;
  readonly name: string;
  /** What is left out matches anything. That goes for the whole selector too, whatever the API's docs say. */
  readonly selector?: { readonly driver?: string; readonly pool?: string; readonly device?: string };
  readonly taint: Taint;
}

export interface AllocatedDevice {
  readonly request: string;
  readonly driver: string;
  readonly pool: string;
  readonly device: string;
  readonly adminAccess: boolean;
  /** Has a `shareID`, so it holds `consumedCapacity` and not the whole device. */
  readonly isShare: boolean;
  readonly consumedCapacity: ReadonlyMap<string, Quantity>;
}

export interface AllocatedClaim {
  readonly origin: Origin;
  readonly namespace?: string;
  readonly name: string;
  readonly devices: readonly AllocatedDevice[];
  readonly nodeSelector?: NodeSelector;
}

export interface ClusterNode {
  readonly origin: Origin;
  readonly name: string;
  readonly labels: Labels;
  readonly taints: readonly Taint[];
  readonly isUnschedulable: boolean;
  /** Empty if the Node has no status. */
  readonly allocatable: Amounts;
  /** Sizes by name. */
  readonly images: ReadonlyMap<string, number>;
}

/** A pod that is bound to a node and has not finished, so that it uses room there. */
export interface ResidentPod extends PodView {
  readonly origin: Origin;
  readonly name: string;
  /** The controller that made it. */
  readonly owner?: { readonly kind: string; readonly name: string };
  readonly priority: number;
  readonly isTerminating: boolean;
  /** The ResourceClaims that it uses, by the names of their entries. The one for extended resources has no name. */
  readonly claimNames: ReadonlyMap<string, string>;
  readonly templateNames: readonly string[];
}

/** What a cluster has. It never changes, so what is worked out from it may be cached by its identity. */
export interface Inventory {
  /** Whose allocator and scheduler hand the devices out. */
  readonly release: Release;
  /** The usable ones, old generations included. */
  readonly slices: readonly Slice[];
  /** Those of all the slices, in the order given. */
  readonly devices: readonly Device[];
  readonly drivers: ReadonlySet<string>;
  readonly classes: ReadonlyMap<string, DeviceClass>;
  readonly taintRules: readonly TaintRule[];
  readonly allocatedClaims: readonly AllocatedClaim[];
  /** Node objects only; slices may name more nodes. */
  readonly nodes: readonly ClusterNode[];
  readonly pods: readonly ResidentPod[];
  /** The labels of each Namespace object. */
  readonly namespaces: ReadonlyMap<string, Labels>;
  /** Objects of the right kinds that could not be used. */
  readonly skipped: readonly {
    readonly origin: Origin;
    readonly kind: string;
    readonly reason: string;
    readonly field: Field;
  }[];
}
