import type { Quantity } from '../kube/quantity';
import type { Scalar, TypeSchema } from '../kube/schema';
import type { Value } from '../kube/value';

/** The two maps of a device that a selector can read. */
export type NameKind = 'attributes' | 'capacity';

export const ATTRIBUTE_TYPES = ['string', 'int', 'bool', 'version', 'strings', 'ints', 'bools', 'versions'] as const;
export type NameType = (typeof ATTRIBUTE_TYPES)[number] | 'quantity';

export type Presence = 'always' | 'sometimes' | 'never';

export interface QualifiedName {
  readonly domain: string;
  readonly name: string;
}

/** An attribute or capacity. In `name`, `<N>` stands for any number. */
export interface NameSchema extends QualifiedName {
  /** As the driver's slices spell it: with or without the domain. */
  readonly key: string;
  /** Each type that it can have; empty if not known. */
  readonly types: readonly NameType[];
  readonly description?: string;
  /** The only values that it can have. */
  readonly values?: readonly Scalar[];
  readonly examples: readonly Scalar[];
  /** For all devices, or by device type, where a type that is left out never has it. */
  readonly presence: Presence | ReadonlyMap<string, Presence>;
  /** Its values are particular to one cluster, as IDs and addresses are, so a sample's prove nothing. */
  readonly perCluster?: boolean;
  /** Seen in an inventory, not declared. */
  readonly observed?: true;
  readonly since?: string;
  readonly deprecated?: { readonly since?: string; readonly use?: string };
  readonly removed?: { readonly after?: string; readonly use?: string };
}

export interface DeviceType {
  readonly name: string;
  readonly description?: string;
  /** The attribute values that tell a device of this type, by key. */
  readonly when: ReadonlyMap<string, Scalar>;
}

export interface DriverClass {
  readonly name: string;
  readonly driver: string;
  readonly description?: string;
  readonly selectors: readonly string[];
  readonly extendedResourceName?: string;
}

/** A feature gate of the driver's own. */
export interface DriverGate {
  readonly name: string;
  readonly description?: string;
  readonly default: boolean;
}

export interface ParameterSchema extends TypeSchema {
  readonly fields?: ReadonlyMap<string, ParameterSchema>;
  readonly items?: ParameterSchema;
  readonly minimum?: Quantity;
  readonly maximum?: Quantity;
  /** The gate without which the driver refuses the field, or that of each value that needs one. */
  readonly featureGate?: string | ReadonlyMap<string, string>;
}

/** The devices of one node, as a ResourceSlice lists them, and how many such nodes there are. */
export interface SampleNode {
  readonly description?: string;
  readonly nodes: number;
  readonly devices: readonly Value[];
  readonly sharedCounters: readonly Value[];
}

/** One form of a driver's `opaque.parameters`. */
export interface ParametersKind extends ParameterSchema {
  readonly apiVersion?: string;
  readonly kind?: string;
  /** The only device types that it configures, by name; absent if it suits any. */
  readonly deviceTypes?: readonly string[];
}

export const RECIPIENTS = ['containers', 'pod'] as const;

export interface DriverSchema {
  /** The driver, or the domain if `shared`. */
  readonly name: string;
  /** Defines names that any driver may publish, and has no devices of its own. */
  readonly shared: boolean;
  readonly origin: 'user' | 'bundled' | 'inferred';
  readonly description?: string;
  /** Devices may have names that are not listed. */
  readonly open: boolean;
  /** Whether a device reaches only the containers that list its claim, or the whole pod; absent if not known. */
  readonly deliversTo?: (typeof RECIPIENTS)[number];
  /** It prepares a claim only if that holds all its devices on the node. The scheduler does not know. */
  readonly wholeNode?: boolean;
  readonly featureGates: readonly DriverGate[];
  readonly sample?: SampleNode;
  readonly deviceTypes: readonly DeviceType[];
  readonly attributes: readonly NameSchema[];
  readonly capacity: readonly NameSchema[];
  readonly deviceClasses: readonly DriverClass[];
  readonly parameters: readonly ParametersKind[];
}

export const SCHEMA_SUFFIX = '.kubefit-driver.yaml';

/** A file of such a name needs no entry in `drivers`. */
export function hasSchemaName(path: string): boolean {
  return /[/.]kubefit-driver\.(ya?ml|json)$/.test(path);
}

export const NUMBER_PLACEHOLDER = '<N>';

/** A key without a domain belongs to the driver's. */
export function qualify(key: string, driver: string): QualifiedName {
  const slash = key.indexOf('/');
  return slash < 0 ? { domain: driver, name: key } : { domain: key.slice(0, slash), name: key.slice(slash + 1) };
}

function inFamily(family: string, name: string): boolean {
  const [before = '', after] = family.split(NUMBER_PLACEHOLDER);
  if (after === undefined || !name.startsWith(before) || !name.endsWith(after)) return false;
  return /^\d+$/.test(name.slice(before.length, name.length - after.length));
}

export function findName(schema: DriverSchema, kind: NameKind, wanted: QualifiedName): NameSchema | undefined {
  const names = schema[kind].filter(({ domain }) => domain === wanted.domain);
  return names.find(({ name }) => name === wanted.name) ?? names.find(({ name }) => inFamily(name, wanted.name));
}

/** Whether devices of a type, or of any type if none is given, have the name. */
export function presenceOn({ presence, removed }: NameSchema, deviceType?: DeviceType): Presence {
  if (removed) return 'never';
  if (typeof presence === 'string') return presence;
  return deviceType ? (presence.get(deviceType.name) ?? 'never') : 'sometimes';
}
