import { NUMBER_PLACEHOLDER, type DriverSchema, type NameKind, type NameSchema } from '../../../devices/driverSchema';
import type { Field } from '../../../kube/field';
import { deviceClassNamed, driverCatalog, ownInventory } from '../../../workspace/devices';
import { RESOURCE_GROUP } from '../../../workspace/references';
import type { Scope } from '../../../workspace/scope';
import { codeList, paragraphs } from '../describe';
import { objectAround, type Spot } from '../shapes';
import { preferring, type Choice, type ChoiceTable } from './choice';

/** The drivers that a class is for. A user's class tells by the names that its selectors quote. */
function driversOfClass(name: string | undefined, scope: Scope): string[] {
  const found = name === undefined ? undefined : deviceClassNamed(scope, name);
  if (found?.driver) return [found.driver];
  const quoted = (pattern: RegExp): string[] =>
    (found?.selectors ?? []).flatMap((selector) => [...selector.matchAll(pattern)].flatMap((match) => match[1] ?? []));
  const tested = quoted(/\bdriver\s*==\s*["']([^"']+)/g);
  return tested.length > 0 ? tested : quoted(/\b(?:attributes|capacity)\[\s*["']([^"']+)/g);
}

/** Those of the requests that a constraint or a configuration applies to. */
function driversOfRequests(holder: Field | undefined, scope: Scope): string[] {
  const named = holder?.select('requests', '*').flatMap((item) => item.string?.split('/')[0] ?? []) ?? [];
  const classes = (holder?.parent?.parent?.select('requests', '*') ?? [])
    .filter((request) => named.length === 0 || named.includes(request.get('name').string ?? ''))
    .flatMap((request) => [request, request.get('exactly'), ...request.select('firstAvailable', '*')]);
  return [...new Set(classes.flatMap((part) => driversOfClass(part.get('deviceClassName').string, scope)))];
}

/** What the user's own slices publish comes first, since its keys are spelt as a request must spell them. */
function schemasOf(drivers: readonly string[], scope: Scope): DriverSchema[] {
  const catalog = driverCatalog(scope).withInventory(ownInventory(scope, drivers)?.inventory);
  const all = [...catalog.observed(), ...catalog.schemas()];
  return drivers.length === 0 ? all : all.filter(({ name }) => drivers.includes(name));
}

const fullName = ({ domain, name }: NameSchema): string => `${domain}/${name}`;

function namesOf(schemas: readonly DriverSchema[], kind: NameKind, spell: (name: NameSchema) => string): Choice[] {
  const names = schemas.flatMap((schema) => schema[kind]);
  const first = (name: NameSchema, test: (other: NameSchema) => unknown): NameSchema =>
    names.find((other) => other.name === name.name && other.domain === name.domain && test(other)) ?? name;
  return names
    .filter((name) => !name.removed && !name.name.includes(NUMBER_PLACEHOLDER) && first(name, Boolean) === name)
    .map((name) => {
      const { description, deprecated } = first(name, (other) => other.description);
      const examples = name.values ?? name.examples.slice(0, 3);
      return {
        value: spell(name),
        detail: kind === 'capacity' ? 'capacity' : `${name.types.join(' or ')} attribute`.trim(),
        documentation: paragraphs(
          description,
          examples.length > 0 && `${name.values ? 'Values' : 'For example'}: ${codeList(examples)}`,
          deprecated?.use && `Deprecated: use \`${deprecated.use}\`.`,
        ),
        deprecated: deprecated !== undefined,
      };
    });
}

/** Only a name that every one of the drivers publishes can match across them. */
function constraintAttributes({ field, scope }: Spot): Choice[] {
  const drivers = driversOfRequests(field.parent, scope);
  const schemas = schemasOf(drivers, scope);
  const isCommon = ({ value }: Choice): boolean =>
    drivers.length === 0
      ? schemas.some(({ shared, name }) => shared && String(value).startsWith(`${name}/`))
      : drivers.every((driver) =>
          schemas.some(({ name, attributes }) => name === driver && attributes.some((own) => fullName(own) === value)),
        );
  return preferring(namesOf(schemas, 'attributes', fullName), isCommon);
}

function requestedCapacity({ field, scope }: Spot): Choice[] {
  const drivers = driversOfClass(field.parent?.parent?.get('deviceClassName').string, scope);
  return namesOf(schemasOf(drivers, scope), 'capacity', ({ key }) => key);
}

function publishedNames(kind: NameKind): (spot: Spot) => Choice[] {
  return (spot) => {
    const schema = driverCatalog(spot.scope).forDriver(objectAround(spot)?.root.at('spec', 'driver').string ?? '');
    return namesOf(schema ? [schema] : [], kind, ({ key }) => key);
  };
}

function driverNames({ field, scope }: Spot): Choice[] {
  const used = driversOfRequests(field.parent?.parent, scope);
  const known = driverCatalog(scope)
    .schemas()
    .filter(({ shared }) => !shared)
    .map(({ name, description }): Choice => ({ value: name, detail: 'driver', documentation: description }));
  const published = scope
    .all(RESOURCE_GROUP, 'ResourceSlice')
    .flatMap(({ root }) => root.at('spec', 'driver').string ?? []);
  const others = [...used, ...published].map((value) => ({ value, detail: 'driver' }));
  return preferring([...known, ...others], ({ value }) => used.includes(String(value)));
}

function containerResources({ scope }: Spot): Choice[] {
  const extended = [
    ...scope
      .all(RESOURCE_GROUP, 'DeviceClass')
      .map(({ name, root }) => ({ name, extendedResourceName: root.at('spec', 'extendedResourceName').string })),
    ...driverCatalog(scope).deviceClasses(),
  ].flatMap(({ name = '', extendedResourceName: value }) =>
    value ? [{ value, detail: `extended resource of DeviceClass ${name}` }] : [],
  );
  return [...['cpu', 'memory', 'ephemeral-storage'].map((value) => ({ value })), ...extended];
}

export const DEVICE_KEYS: ChoiceTable = {
  'resource.CapacityRequirements.requests': requestedCapacity,
  'resource.Device.attributes': publishedNames('attributes'),
  'resource.Device.capacity': publishedNames('capacity'),
  'core.ResourceRequirements.limits': containerResources,
  'core.ResourceRequirements.requests': containerResources,
};

export const DEVICE_VALUES: ChoiceTable = {
  'resource.DeviceConstraint.matchAttribute': constraintAttributes,
  'resource.DeviceConstraint.distinctAttribute': constraintAttributes,
  'resource.OpaqueDeviceConfiguration.driver': driverNames,
  'resource.ResourceSliceSpec.driver': driverNames,
  'resource.DeviceTaintSelector.driver': driverNames,
  'resource.ResourcePoolStatusRequestSpec.driver': driverNames,
};
