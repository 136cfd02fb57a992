import { cached } from '../../base/collections';
import type { Expr } from '../../cel/ast';
import type { SizeLimits } from '../../cel/bounds';
import { equals } from '../../cel/compare';
import { fail } from '../../cel/failure';
import { define } from '../../cel/library/define';
import { createEnvironment } from '../../cel/library/environment';
import type { Environment, Program, Variable, Wording } from '../../cel/library/environment';
import { priceSearch } from '../../cel/library/strings';
import { BOOL, STRING, formatType, makeType, objectType, paramOf, type Type, type TypeName } from '../../cel/types';
import { CelMap, isList, type CelValue } from '../../cel/values';
import type { ByDomain, SelectorDevice } from './device';

/** What changes the meaning of a selector. */
export interface SelectorFeatures {
  /** `DRAConsumableCapacity`: adds `device.allowMultipleAllocations`. */
  readonly consumableCapacity: boolean;
  /** `DRAListTypeAttributes`: makes attributes `dyn`, and adds `includes`. */
  readonly listAttributes: boolean;
  /** The release has the later revision of CEL. */
  readonly isRevised?: boolean;
  /** The release has no `sort`, `flatten` and the like. */
  readonly lacksListExtensions?: boolean;
  /** It gives the value of a derived attribute, where a selector gives true or false. */
  readonly derivesAttribute?: boolean;
}

/** Kubernetes sizes what `.name` reaches only among a domain's attributes, and gives a key its value's size in `all(k, v, …)`. */
function domainLimits(value: SizeLimits, field?: () => SizeLimits): SizeLimits {
  const names = { size: 32, keys: { size: 32 }, keysWithValues: value, values: value, field };
  return { size: 32, keys: { size: 63 }, values: names };
}

const FIELD_LIMITS: ReadonlyMap<string, SizeLimits> = new Map([
  ['driver', { size: 63 }],
  ['attributes', domainLimits({ size: 64 }, () => ({ size: 64 }))],
  ['capacity', domainLimits({ size: 0 })],
  ['allowMultipleAllocations', { size: 1 }],
]);

const EMPTY_MAP = new CelMap();

/** A domain that the device lacks reads as an empty map. */
function domainsOf(domains: ByDomain<CelValue>): CelMap {
  return new CelMap(new Map(Array.from(domains, ([domain, names]) => [domain, new CelMap(names)])), EMPTY_MAP);
}

const FIELD_VALUES = new Map<string, Program<SelectorDevice>>([
  ['driver', (device) => device.driver],
  ['attributes', (device) => domainsOf(device.attributes)],
  ['capacity', (device) => domainsOf(device.capacity)],
  ['allowMultipleAllocations', (device) => device.allowMultipleAllocations],
]);

function deviceVariable(attribute: TypeName, consumableCapacity: boolean): Variable<SelectorDevice> {
  const byDomain = (value: TypeName): Type => makeType('map', STRING, makeType('map', STRING, makeType(value)));
  const fields = { driver: STRING, attributes: byDomain(attribute), capacity: byDomain('quantity') };
  return {
    type: objectType('device', consumableCapacity ? { ...fields, allowMultipleAllocations: BOOL } : fields),
    limits: { size: 0, field: (name) => FIELD_LIMITS.get(name) },
    value: (device) => CelMap.of(Array.from(FIELD_VALUES, ([field, value]) => [field, value(device)])),
    fieldValues: FIELD_VALUES,
  };
}

const MAX_ATTRIBUTE_VALUES = 48;

const INCLUDES_DOC = 'Whether a list attribute holds the value, or a single attribute equals it.';

const INCLUDES = define('includes', INCLUDES_DOC, [
  'dyn.(value: dyn): bool',
  (target: CelValue, value: CelValue) => {
    const items = isList(target) ? target : [target];
    if (items.slice(0, MAX_ATTRIBUTE_VALUES).some((item) => equals(item, value) === true)) return true;
    return items.length > MAX_ATTRIBUTE_VALUES && fail(`\`includes\` reads at most ${MAX_ATTRIBUTE_VALUES} items`);
  },
  () => ({ cost: BigInt(MAX_ATTRIBUTE_VALUES) }),
]);

const REVISED_INCLUDES = define('includes', INCLUDES_DOC, [
  'dyn.(value: dyn): bool',
  (target: CelValue, value: CelValue) =>
    (isList(target) ? target : [target]).some((item) => equals(item, value) === true),
  (target, value) => (target.type.name === 'list' ? priceSearch(target, value) : { cost: target.size.max }),
]);

const ATTRIBUTE_TYPES = ['bool', 'int', 'string', 'semver', 'any', 'dyn'];

function notAnAttribute(type: Type, takesLists: boolean): string | undefined {
  const single = takesLists && type.name === 'list' ? paramOf(type, 0) : type;
  if (ATTRIBUTE_TYPES.includes(single.name)) return undefined;
  return `A derived attribute must be a string, an int, a bool or a version${takesLists ? ', or a list of one of those' : ''}, but this gives \`${formatType(type)}\`.`;
}

function notBoolean(type: Type, tree: Expr): string {
  const hint =
    type.name === 'optional'
      ? 'Add `.orValue(false)` or `.hasValue()`.'
      : tree.kind === 'call' && tree.name.text === 'compareTo'
        ? '`compareTo` gives -1, 0 or 1: add `>= 0` for "at least", or `== 0` for "exactly".'
        : 'Compare it with something, using `==`.';
  return `A selector must give true or false, but this gives \`${formatType(type)}\`. ${hint}`;
}

const WORDING: Wording = {
  noun: 'selector',
  synonyms: new Map(Object.entries({ self: 'device', object: 'device', capacities: 'capacity', driverName: 'driver' })),
  gated: new Map([
    [
      'device.allowMultipleAllocations',
      '`device.allowMultipleAllocations` needs the feature gate DRAConsumableCapacity.',
    ],
    ['includes', '`includes` needs the feature gate DRAListTypeAttributes. Without it, use `==`, `in` or `contains`.'],
  ]),
  any: {
    noun: 'an attribute',
    notIterable: 'Attributes can be lists only with the feature gate DRAListTypeAttributes.',
  },
  boundedValue: 'an attribute, read as `device.attributes["domain"].name`',
};

const environments = new Map<string, Environment<SelectorDevice>>();

/** Equal for features that give the same environment. */
export function featuresKey({
  consumableCapacity,
  listAttributes,
  isRevised,
  lacksListExtensions,
  derivesAttribute,
}: SelectorFeatures): string {
  return [consumableCapacity, listAttributes, isRevised, lacksListExtensions, derivesAttribute]
    .map((isOn) => (isOn ? 1 : 0))
    .join('');
}

export function selectorEnvironment(features: SelectorFeatures): Environment<SelectorDevice> {
  const { consumableCapacity, listAttributes, isRevised, lacksListExtensions, derivesAttribute } = features;
  const attribute = listAttributes ? 'dyn' : 'any';
  const isBoolean = (type: Type): boolean =>
    (type.name === 'bool' && (isRevised || !type.nullable)) || type.name === attribute;
  return cached(environments, featuresKey(features), () =>
    createEnvironment({
      variables: new Map([['device', deviceVariable(attribute, consumableCapacity)]]),
      library: listAttributes ? [isRevised ? REVISED_INCLUDES : INCLUDES] : undefined,
      isRevised,
      lacksListExtensions,
      checkResult: (type, tree) =>
        derivesAttribute ? notAnAttribute(type, listAttributes) : isBoolean(type) ? undefined : notBoolean(type, tree),
      wording: derivesAttribute ? { ...WORDING, noun: 'expression' } : WORDING,
    }),
  );
}
