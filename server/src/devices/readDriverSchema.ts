import { Field } from '../kube/field';
import type { Scalar } from '../kube/schema';
import { isMap, type Value } from '../kube/value';
import {
  ATTRIBUTE_TYPES,
  type DeviceType,
  type DriverClass,
  type DriverSchema,
  type NameKind,
  type NameSchema,
  type NameType,
  type Presence,
  qualify,
  RECIPIENTS,
  type SampleNode,
} from './driverSchema';
import { type FormProblem, FormReader } from './formReader';
import { readGates, readParameters } from './readParameters';

const FORMAT_VERSION = 1;
const SCHEMA_FIELDS = ['$schema', 'formatVersion', 'driver', 'domain', 'description', 'sources', 'open', 'attributes', 'capacity']; // prettier-ignore
const DRIVER_FIELDS = ['deliversTo', 'wholeNode', 'deviceTypes', 'deviceClasses', 'featureGates', 'parameters', 'sample']; // prettier-ignore
const SOURCE_FIELDS = ['repository', 'commit', 'covers'];
const CAPACITY_FIELDS = ['description', 'examples', 'presence', 'since', 'deprecated', 'removed'];
const PRESENCES: readonly Presence[] = ['always', 'sometimes', 'never'];
/** A sample is simulated as the user types. */
const MOST_SAMPLE_NODES = 64;
export const MOST_SAMPLE_DEVICES = 1024;
const KEY = /^([a-z0-9.-]+\/)?[A-Za-z_]\w*(<N>\w*)?$/i;

export interface DriverSchemaReading {
  /** Absent if there is any problem: a schema that is partly read would raise false alarms. */
  readonly schema?: DriverSchema;
  readonly problems: readonly FormProblem[];
}

/** Reads one document in the format of `schemas/driver.schema.json`. */
export function readDriverSchema(value: Value | undefined, origin: 'user' | 'bundled' = 'user'): DriverSchemaReading {
  const form = new FormReader();
  const schema = readSchema(form, new Field(value), origin);
  return { schema: form.problems.length === 0 ? schema : undefined, problems: form.problems };
}

function readSchema(form: FormReader, root: Field, origin: DriverSchema['origin']): DriverSchema | undefined {
  const version = root.get('formatVersion');
  if (isMap(root.value) && version.value !== FORMAT_VERSION) {
    const newer = (version.number ?? 0) > FORMAT_VERSION;
    return form.report(
      version,
      newer ? 'is newer than this Kubefit reads; update Kubefit' : `must be ${FORMAT_VERSION}`,
    );
  }
  const shared = root.has('domain') && !root.has('driver');
  const known = shared ? SCHEMA_FIELDS : [...SCHEMA_FIELDS.filter((key) => key !== 'domain'), ...DRIVER_FIELDS];
  if (!form.object(root, known)) return undefined;
  const nameField = root.get(shared ? 'domain' : 'driver');
  if (nameField.isUnset || nameField.value === '') form.report(nameField, 'is required');
  const name = form.string(nameField) ?? '';
  const deviceTypes = form.entries(root.get('deviceTypes')).map(([key, field]) => readType(form, key, field, root));
  const names = (kind: NameKind): NameSchema[] =>
    form.entries(root.get(kind)).map(([key, field]) => ({
      key,
      ...qualify(key, name),
      ...readName(form, kind, field, deviceTypes),
    }));
  const featureGates = readGates(form, root.get('featureGates'));
  for (const source of form.items(root.get('sources')))
    if (form.object(source, SOURCE_FIELDS)) for (const key of SOURCE_FIELDS) form.string(source.get(key));
  return {
    name,
    shared,
    origin,
    description: form.string(root.get('description')),
    open: form.boolean(root.get('open')) ?? false,
    deliversTo: root.get('deliversTo').isUnset ? undefined : form.choice(root.get('deliversTo'), RECIPIENTS),
    wholeNode: form.boolean(root.get('wholeNode')),
    featureGates,
    sample: readSample(form, root.get('sample')),
    deviceTypes,
    attributes: names('attributes'),
    capacity: names('capacity'),
    deviceClasses: form.entries(root.get('deviceClasses')).map(([key, field]) => readClass(form, key, field, name)),
    parameters: readParameters(form, root.get('parameters'), { deviceTypes, featureGates }),
  };
}

/** The devices themselves are judged as the API server would judge them, by `sampleProblems`. */
function readSample(form: FormReader, field: Field): SampleNode | undefined {
  if (field.isUnset || !form.object(field, ['description', 'nodes', 'devices', 'sharedCounters'])) return undefined;
  const listed = (key: string): Value[] => form.items(field.get(key)).map(({ value }) => value ?? null);
  if (hasUnknown(field)) return form.report(field, 'cannot hold a template');
  const [devices, count] = [field.get('devices'), field.get('nodes')];
  const nodes = count.isUnset ? 1 : (count.number ?? 0);
  if (!Number.isInteger(nodes) || nodes < 1 || nodes > MOST_SAMPLE_NODES)
    form.report(count, `must be a whole number from 1 to ${MOST_SAMPLE_NODES}`);
  if (devices.isUnset || (Array.isArray(devices.value) && devices.value.length === 0))
    form.report(devices, 'is required: list the devices of one node, as its ResourceSlices do');
  if (devices.items().length > MOST_SAMPLE_DEVICES)
    form.report(devices, `may have ${MOST_SAMPLE_DEVICES} items at most`);
  return {
    description: form.string(field.get('description')),
    nodes,
    devices: listed('devices'),
    sharedCounters: listed('sharedCounters'),
  };
}

function hasUnknown(field: Field): boolean {
  return field.isUnknown || field.children().some(hasUnknown);
}

function readType(form: FormReader, name: string, field: Field, root: Field): DeviceType {
  if (form.object(field, ['description', 'when']) && !field.has('when'))
    form.report(field.get('when'), 'is required: give the attribute values that tell a device of this type');
  const when = new Map<string, Scalar>();
  for (const [key, value] of form.entries(field.get('when'))) {
    if (!root.get('attributes').has(key)) form.report(value, 'is not a key of attributes');
    when.set(key, form.scalar(value) ?? '');
  }
  return { name, description: form.string(field.get('description')), when };
}

function readName(
  form: FormReader,
  kind: NameKind,
  field: Field,
  deviceTypes: readonly DeviceType[],
): Omit<NameSchema, 'key' | 'domain' | 'name'> {
  if (!KEY.test(String(field.key)))
    form.report(field, 'is not a valid name: write letters, digits and "_", after an optional "domain/"');
  form.object(field, kind === 'capacity' ? CAPACITY_FIELDS : ['type', 'values', 'perCluster', ...CAPACITY_FIELDS]);
  const types = kind === 'capacity' ? (['quantity'] as const) : readTypes(form, field.get('type'));
  const text = (...path: string[]): string | undefined => form.string(field.at(...path));
  const has = (key: string, release: string): boolean =>
    field.has(key) && form.object(field.get(key), [release, 'use']);
  return {
    types,
    description: text('description'),
    values: form.values(field.get('values'), types),
    examples: form.values(field.get('examples'), types) ?? [],
    presence: readPresence(form, field.get('presence'), deviceTypes),
    perCluster: form.boolean(field.get('perCluster')),
    since: text('since'),
    deprecated: has('deprecated', 'since')
      ? { since: text('deprecated', 'since'), use: text('deprecated', 'use') }
      : undefined,
    removed: has('removed', 'after') ? { after: text('removed', 'after'), use: text('removed', 'use') } : undefined,
  };
}

function readTypes(form: FormReader, field: Field): NameType[] {
  const fields = Array.isArray(field.value) ? field.items() : field.isSet ? [field] : [];
  return fields.flatMap((item) => form.choice(item, ATTRIBUTE_TYPES) ?? []);
}

function readPresence(form: FormReader, field: Field, deviceTypes: readonly DeviceType[]): NameSchema['presence'] {
  if (field.isUnset) return 'always';
  if (!isMap(field.value)) return form.choice(field, PRESENCES) ?? 'always';
  const byType = new Map<string, Presence>();
  for (const [type, presence] of field.entries()) {
    if (!deviceTypes.some(({ name }) => name === type)) form.report(presence, 'is not a key of deviceTypes');
    byType.set(type, form.choice(presence, PRESENCES) ?? 'always');
  }
  return byType;
}

function readClass(form: FormReader, name: string, field: Field, driver: string): DriverClass {
  form.object(field, ['description', 'selectors', 'extendedResourceName']);
  const selectors = field.get('selectors');
  return {
    name,
    driver,
    description: form.string(field.get('description')),
    selectors: selectors.isUnset
      ? [`device.driver == ${JSON.stringify(driver)}`]
      : form.items(selectors).flatMap((item) => form.string(item) ?? []),
    extendedResourceName: form.string(field.get('extendedResourceName')),
  };
}
