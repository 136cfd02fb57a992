import { driverCatalog } from '../../../analysis/inventory';
import { settingOf } from '../../../analysis/selectors';
import { type NameKind, type NameSchema, NUMBER_PLACEHOLDER } from '../../../devices/driverSchema';
import { Candidates, driversOf } from '../../../devices/selector/analysis';
import { alternativesOf, RESOURCE_GROUP } from '../../../kube/claims';
import type { Field } from '../../../kube/field';
import { markup, paragraphs } from '../../markdown';
import { codeList } from '../describe';
import { contentAround, objectAround, type Spot } from '../shapes';
import { type Choice, type ChoiceTable, preferring } from './choice';
import { classChoices } from './names';

/** The types of device that a request, or one of its alternatives, can be given. */
function candidatesFor(holder: Field | undefined, spot: Spot): Candidates[] {
  const object = contentAround(spot);
  return object && holder ? [new Candidates(settingOf(spot.scope, object, holder))] : [];
}

/** For each request that a constraint or a configuration applies to. */
function candidatesUnder(item: Field | undefined, spot: Spot): Candidates[] {
  const named = item?.select('requests', '*').flatMap((entry) => entry.string?.split('/')[0] ?? []) ?? [];
  return (item?.parent?.parent?.select('requests', '*') ?? [])
    .filter((request) => named.length === 0 || named.includes(request.get('name').string ?? ''))
    .flatMap(alternativesOf)
    .flatMap((holder) => candidatesFor(holder, spot));
}

function mayHave({ types }: Candidates, kind: NameKind, name: NameSchema): boolean {
  return types.some((type) => type.presenceOf(kind, name) !== 'never');
}

/** What the user's own slices publish comes first, since its keys are spelt as a request must spell them. */
function namesOn(candidates: Candidates, kind: NameKind): NameSchema[] {
  const { catalog } = candidates.setting;
  const drivers = driversOf(candidates.types);
  return [...catalog.observed(), ...preferring(catalog.schemas(), ({ shared }) => shared)]
    .filter(({ name }) => drivers?.includes(name) ?? true)
    .flatMap((schema) => schema[kind])
    .filter((name) => mayHave(candidates, kind, name));
}

const fullName = ({ domain, name }: NameSchema): string => `${domain}/${name}`;

function toChoices(names: readonly NameSchema[], kind: NameKind, spell: (name: NameSchema) => string): Choice[] {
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
          examples.length > 0 && markup`${name.values ? 'Values' : 'For example'}: ${codeList(examples)}`,
          deprecated?.use && markup`Deprecated: use ${{ code: deprecated.use }}.`,
        ),
        deprecated: deprecated !== undefined,
      };
    });
}

/** Only a name that the devices of every request have can match across them. */
function constraintAttributes(spot: Spot): Choice[] {
  const covered = candidatesUnder(spot.field.parent, spot);
  // Until a request is written, any device may be meant.
  const requests = covered.length > 0 ? covered : candidatesFor(spot.field, spot);
  const names = requests.flatMap((candidates) => namesOn(candidates, 'attributes'));
  const isCommon = (name: NameSchema): boolean => requests.every((request) => mayHave(request, 'attributes', name));
  return toChoices(preferring(names, isCommon), 'attributes', fullName);
}

function requestedCapacity(spot: Spot): Choice[] {
  const names = candidatesFor(spot.field.parent?.parent, spot).flatMap((candidates) => namesOn(candidates, 'capacity'));
  return toChoices(names, 'capacity', ({ key }) => key);
}

function publishedNames(kind: NameKind): (spot: Spot) => Choice[] {
  return (spot) => {
    const schema = driverCatalog(spot.scope).forDriver(objectAround(spot)?.root.at('spec', 'driver').string ?? '');
    return toChoices(schema?.[kind] ?? [], kind, ({ key }) => key);
  };
}

function driverNames(spot: Spot): Choice[] {
  const { field, scope } = spot;
  const used = candidatesUnder(field.parent?.parent, spot).flatMap(({ types }) => driversOf(types) ?? []);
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
  'resource.ExactDeviceRequest.deviceClassName': ({ scope }) => classChoices(scope),
  'resource.DeviceConstraint.matchAttribute': constraintAttributes,
  'resource.DeviceConstraint.distinctAttribute': constraintAttributes,
  'resource.OpaqueDeviceConfiguration.driver': driverNames,
  'resource.ResourceSliceSpec.driver': driverNames,
  'resource.DeviceTaintSelector.driver': driverNames,
  'resource.ResourcePoolStatusRequestSpec.driver': driverNames,
};
