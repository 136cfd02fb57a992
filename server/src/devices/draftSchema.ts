import { groupBy } from '../base/collections';
import { counted } from '../base/words';
import type { Field } from '../kube/field';
import type { Value, ValueMap } from '../kube/value';
import { compileSelector } from './cel/selector';
import type { NameKind, NameSchema } from './driverSchema';
import { inferNames } from './inferSchemas';
import type { Device, DeviceClass, Slice } from './inventoryModel';
import { MOST_SAMPLE_DEVICES } from './readDriverSchema';
import { readsOf } from './selector/reads';

// A first schema for a driver, from what its devices show. Its author takes it from there.

const MOST_EXAMPLES = 5;
const MOST_TYPES = 8;
const STANDARD_DOMAIN = 'resource.kubernetes.io';
const ID_LIKE = /uuid|serial|addr(ess)?$|^(mac|ip(v\d)?)$|bus_?id/i;
/** The rest of a device, such as its taints and its node, is the state of one cluster. */
const SAMPLE_FIELDS = ['attributes', 'capacity', 'allowMultipleAllocations', 'consumesCounters'];

export interface Sightings {
  readonly driver: string;
  readonly slices: readonly Slice[];
  readonly devices: readonly Device[];
  readonly classes: readonly DeviceClass[];
  /** The `spec` that a slice was read from. */
  specOf(slice: Slice): Field;
}

const fullName = ({ domain, name }: NameSchema): string => `${domain}/${name}`;

function withoutEmpty(map: Readonly<Record<string, Value | undefined>>): ValueMap {
  const isEmpty = (value: Value): boolean => typeof value === 'object' && Object.keys(value ?? {}).length === 0;
  return Object.fromEntries(
    Object.entries(map).flatMap(([key, value]) => (value === undefined || isEmpty(value) ? [] : [[key, value]])),
  );
}

function writtenDevice(device: Device, { specOf }: Sightings): Field {
  const item = specOf(device.slice).at('devices', device.index);
  return item.has('basic') ? item.get('basic') : item;
}

function keyOf(kind: NameKind, name: NameSchema, seen: Sightings): string {
  const device = seen.devices.find((one) => one[kind].has(fullName(name)));
  return device && writtenDevice(device, seen).get(kind).has(fullName(name)) ? fullName(name) : name.name;
}

function namesOn(device: Device): string {
  return [...device.attributes.keys(), ...device.capacity.keys()].sort().join();
}

/** An attribute such as `type`, if devices that differ in it differ in the names that they have. */
function typeTeller(attributes: readonly NameSchema[], devices: readonly Device[]): NameSchema | undefined {
  const isCandidate = ({ name, types, presence, examples }: NameSchema): boolean =>
    /type$|kind$/i.test(name) && types.join() === 'string' && presence === 'always' && examples.length <= MOST_TYPES;
  return attributes.filter(isCandidate).find((name) => {
    const lists = [...byValue(name, devices).values()].map((alike) =>
      [...new Set(alike.map(namesOn))].sort().join(' '),
    );
    return new Set(lists).size > 1;
  });
}

function byValue(name: NameSchema, devices: readonly Device[]): Map<string, Device[]> {
  return groupBy(devices, ({ attributes }) => String(attributes.get(fullName(name))?.values[0]));
}

function presenceOf(kind: NameKind, name: NameSchema, types: ReadonlyMap<string, Device[]>): Value | undefined {
  if (name.presence === 'always') return undefined;
  const byType = [...types].flatMap(([type, devices]) => {
    const count = devices.filter((device) => device[kind].has(fullName(name))).length;
    return count === 0 ? [] : [[type, count === devices.length ? 'always' : 'sometimes']];
  });
  return types.size > 0 ? Object.fromEntries(byType) : 'sometimes';
}

function isPerCluster(name: NameSchema, devices: readonly Device[]): boolean {
  const count = devices.filter(({ attributes }) => attributes.has(fullName(name))).length;
  return name.types.join() === 'string' && (ID_LIKE.test(name.name) || (count > 3 && name.examples.length === count));
}

function draftName(kind: NameKind, name: NameSchema, presence: Value | undefined, { devices }: Sightings): ValueMap {
  if (name.domain === STANDARD_DOMAIN) return withoutEmpty({ presence });
  const perCluster = isPerCluster(name, devices);
  const shown = perCluster ? [] : name.examples.filter((example) => typeof example === 'string');
  return withoutEmpty({
    type: kind === 'capacity' ? undefined : name.types.length > 1 ? [...name.types] : name.types[0],
    presence,
    perCluster: perCluster || undefined,
    examples: shown.slice(0, MOST_EXAMPLES),
  });
}

function draftClasses({ driver, classes }: Sightings): ValueMap {
  const names = (text: string): boolean =>
    readsOf(compileSelector(text, { consumableCapacity: true, listAttributes: true }))
      .driverLiterals()
      .some((literal) => literal.driver === driver);
  return Object.fromEntries(
    classes
      .filter(({ selectors }) => selectors.some(names))
      .map(({ name, selectors, extendedResourceName }) => [
        name,
        withoutEmpty({ selectors: [...selectors], extendedResourceName: extendedResourceName || undefined }),
      ]),
  );
}

/** One pool stands for all: the one with the most sorts of device. */
function draftSample(seen: Sightings): ValueMap {
  const pools = [...groupBy(seen.devices, ({ pool }) => pool).values()];
  const variety = pools.map((pool) => new Set(pool.map(namesOn)).size);
  const pool = pools[variety.reduce((best, count, i) => (count > (variety[best] ?? 0) ? i : best), 0)] ?? [];
  const devices = [...new Map(pool.map((device) => [device.name, device])).values()].slice(0, MOST_SAMPLE_DEVICES);
  const counterSets = seen.slices
    .filter((slice) => slice.pool === pool[0]?.pool)
    .flatMap((slice) => seen.specOf(slice).select('sharedCounters', '*'));
  const nodes = Math.min(pools.length, 2);
  return withoutEmpty({
    description: `${counted(nodes, 'node')} of ${counted(devices.length, 'device')}`,
    nodes,
    sharedCounters: [
      ...new Map(counterSets.map((set) => [set.get('name').string, set.value ?? null] as const)).values(),
    ],
    devices: devices.map((device) => {
      const written = writtenDevice(device, seen);
      const kept = Object.fromEntries(SAMPLE_FIELDS.map((key) => [key, written.get(key).value ?? undefined] as const));
      return { name: device.name, ...withoutEmpty(kept) };
    }),
  });
}

export function draftSchema(seen: Sightings): ValueMap {
  const { driver, devices } = seen;
  const inferred = (kind: NameKind): NameSchema[] => inferNames(devices.map((device) => device[kind]));
  const teller = typeTeller(inferred('attributes'), devices);
  const types = teller ? byValue(teller, devices) : new Map<string, Device[]>();
  const tellerKey = teller ? keyOf('attributes', teller, seen) : '';
  const names = (kind: NameKind): ValueMap =>
    Object.fromEntries(
      inferred(kind).map((name) => [
        keyOf(kind, name, seen),
        draftName(kind, name, presenceOf(kind, name, types), seen),
      ]),
    );
  return withoutEmpty({
    formatVersion: 1,
    driver,
    deviceTypes: Object.fromEntries([...types.keys()].map((type) => [type, { when: { [tellerKey]: type } }])),
    attributes: names('attributes'),
    capacity: names('capacity'),
    deviceClasses: draftClasses(seen),
    sample: draftSample(seen),
  });
}
