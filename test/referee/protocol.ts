import type { Value, ValueMap } from '../../server/src/kube/value';

export interface Switches {
  featureGates?: Record<string, boolean>;
  runtimeConfig?: Record<string, boolean>;
  emulatedVersion?: string;
}

/** `all` has every gate and API version on. Each profile is a server of its own: 3 s and 340 MB. */
export type Profile = 'stock' | 'all' | 'no-dra' | Switches;

/** Asks for upstream's own text in the answer's `wording`. For debugging: never record it. */
export interface Debuggable {
  wording?: boolean;
}

export interface CreateOptions extends Debuggable {
  /** Default: `stock`. */
  profile?: Profile;
  /** Drops unknown fields instead of refusing them. */
  lenient?: boolean;
  /** Sends text as it is. kubectl turns it into JSON first, which hides duplicate keys from the server. */
  verbatim?: boolean;
  /** Stores the object, a ResourceClaim with its `status`. Otherwise the create is a dry run. */
  persist?: boolean;
}

export interface Cause {
  /** As the server writes it, which is not always the manifest's path. Without indexes for `WrongType`. */
  field: string;
  /**
   * Of validation: `Required`, `Invalid`, `Forbidden`, `Duplicate`, `NotSupported`, `NotFound`, `TooLong`, `TooMany`...
   * Of decoding: `UnknownField`, `DuplicateField`, `WrongType`, `BadQuantity` (which has no field).
   */
  type: string;
}

export interface CreateAnswer {
  accepted: boolean;
  /** HTTP status, or 0 without one. 409 is accepted: valid, but the name is taken. */
  status: number;
  reason?: 'syntax' | 'not-served' | 'decoding' | 'invalid' | 'admission' | 'crash' | 'other';
  /** Sorted, without repeats. */
  causes: Cause[];
  /** A deprecated version is reported at `apiVersion`. `field` is empty if the warning names none. */
  warnings: { field: string; type: 'Deprecated' | 'Other' }[];
  /** With defaults; without dropped fields, `uid`, `resourceVersion`, `creationTimestamp` and `managedFields`. */
  object?: ValueMap;
  wording?: string;
}

export interface YamlAnswer {
  /** Without empty documents. A `List` is not unpacked. */
  documents: Value[];
  /** The document after the last of `documents` could not be read. */
  failed: boolean;
  wording?: string;
}

export interface SelectorOptions extends Debuggable {
  /** Entries of a v1 slice's `devices`, each with its `driver` added. */
  devices?: readonly object[];
  /** Default: off. */
  listAttributes?: boolean;
  /** Default: on. */
  consumableCapacity?: boolean;
}

/** The API server accepts an expression that compiles and is neither too expensive nor too long. */
export interface SelectorAnswer {
  compiles: boolean;
  syntaxError?: true;
  /** The estimated worst case, in decimal. */
  cost?: string;
  tooExpensive: boolean;
  tooLong: boolean;
  /** One for each device, if it compiles. */
  results: (boolean | 'error')[];
  wording?: string;
}

export interface AllocatorFeatures {
  adminAccess: boolean;
  consumableCapacity: boolean;
  deviceBindingAndStatus: boolean;
  deviceTaints: boolean;
  listTypeAttributes: boolean;
  partitionableDevices: boolean;
  prioritizedList: boolean;
}

/** Objects are `resource.k8s.io/v1` (taint rules v1beta2). Claims get their defaults; nothing is validated. */
export interface AllocateQuestion extends Debuggable {
  slices: readonly object[];
  classes: readonly object[];
  /** With these, each slice and each rule needs a name of its own. */
  taintRules?: readonly object[];
  /** Node objects, or just names. */
  nodes: readonly (object | string)[];
  /** Claims with a `status.allocation`. */
  allocated?: readonly object[];
  /** Allocated together, as one pod's claims are. */
  claims: readonly object[];
  /** Default: all but `listTypeAttributes`. */
  features?: Partial<AllocatorFeatures>;
  /** Also counts copies, up to this many, filling nodes in the order given. */
  maxCopies?: number;
  /** For one search on one node. Default: 10 s. */
  timeoutMs?: number;
}

export type NodeVerdict = 'fits' | 'does-not-fit' | 'error' | 'timeout';

export interface AllocatedDevice {
  /** Index into `claims`. */
  claim: number;
  request: string;
  driver: string;
  pool: string;
  device: string;
  adminAccess?: true;
  shared?: true;
  consumedCapacity?: Record<string, string>;
}

export interface AllocateAnswer {
  nodes: { node: string; verdict: NodeVerdict; invalidPool?: true; devices: AllocatedDevice[]; wording?: string }[];
  /** `endedBy` has the verdict that ended the filling of each node. */
  copies?: { count: number; perNode: number[]; endedBy: NodeVerdict[]; capped: boolean };
  /** Making the allocator and trying each node in turn; not loading, nor copies. Never record it. */
  elapsedMs: number;
}

export interface PodSecurityAnswer {
  allowed: boolean;
  /** Ids of the checks that failed, sorted. */
  failed: string[];
}

export interface ServedKind {
  apiVersion: string;
  kind: string;
  plural: string;
  namespaced: boolean;
  verbs: string[];
}

export interface KindLifecycle {
  apiVersion: string;
  kind: string;
  introducedIn?: string;
  deprecatedIn?: string;
  removedIn?: string;
  /** An `apiVersion`. */
  replacement?: string;
}

export interface GateAnswer {
  stage: 'pre-alpha' | 'alpha' | 'beta' | 'stable' | 'deprecated';
  default: boolean;
  locked: boolean;
  needs: string[];
}

/** A cluster in memory. Its objects get their defaults and keep their `status`, and are not validated. */
export interface SimulatedCluster {
  inventory: readonly object[];
  /** Leaves out the ExtendedResourceToleration admission plugin. */
  stock?: boolean;
  /** A KubeSchedulerConfiguration, of which the profiles are used. */
  configuration?: object;
}

export interface ScheduleQuestion extends SimulatedCluster, Debuggable {
  /** Each set of gates is a process of its own. */
  featureGates?: Record<string, boolean>;
  /** Each step's objects are created or merged in order, and then the cluster runs until nothing moves. */
  steps: readonly (readonly object[])[];
  /** Among nodes with the top score, 0 takes the first by name, 1 the last, and each higher number another way. */
  tieBreak?: number;
  /** The scheduler empties its queue before any pod starts or ends. By default it is the other way round. */
  slowKubelet?: boolean;
}

/** One try at placing a pod. */
export interface Attempt {
  feasible: string[];
  /** Node names, by the plugin that refused them. NodeResourcesFit is followed by a colon and the resource. */
  refused: Record<string, string[]>;
  /** Weighted, by node and plugin. Nothing is scored if only one node is feasible. */
  scores: Record<string, Record<string, number>>;
  failed?: true;
}

export interface PodOutcome {
  name: string;
  node?: string;
  started: boolean;
  /** `claim` is the pod's name for it, and empty for extended resources. */
  devices: { claim: string; request: string; driver: string; pool: string; device: string }[];
  /** The last one, for a pod that was tried and has no node. */
  attempt?: Attempt;
}

export interface StepOutcome {
  /** All but those of the inventory: first the ones that the scheduler never placed, then in the order of placing. */
  pods: PodOutcome[];
  /** Of the step's controllers, by `Kind/name`. */
  statuses: Record<string, ValueMap>;
  /** Why a pod was not created. */
  refused?: 'admission' | 'invalid';
  wording?: string;
}

export interface ScheduleAnswer {
  steps: StepOutcome[];
  firstPod?: Attempt;
  /** The most choices that were equal at once. Below 2, `tieBreak` made no difference. */
  widestTie: number;
  /** At least once, a pod was given a node and could then not be bound to it. */
  bindingFailed?: true;
}

export interface PlacementQuestion extends SimulatedCluster {
  /** Claims that they name are in the inventory. */
  pods: readonly object[];
}

/** Never record it. */
export type PlacementTiming = { processorMs: number; bound: number };

export interface RefusalQuestion extends SimulatedCluster {
  /** It must fit nowhere, and get as far as the nodes. Claims that it names are in the inventory. */
  pod: object;
  repeats: number;
}

/** `filters` tries every node. `cycle` adds the search for pods to preempt. Never record either. */
export type RefusalTiming = Record<'filters' | 'cycle', { clockMs: number; processorMs: number }>;
