import { driverCatalog, driverSchemaIn } from '../../analysis/inventory/catalog';
import type { DriverCatalog } from '../../devices/catalog';
import { ATTRIBUTE_TYPES, type NameKind, type NameSchema, type NameType, qualify } from '../../devices/driverSchema';
import { definitionsOf, type KindAndName, nameProblem } from '../../devices/names';
import { describeType, valueProblem } from '../../devices/values';
import type { Field } from '../../kube/field';
import { parseSemver } from '../../kube/semver';
import { type Fix, changeKeyTo, changeTo } from '../../manifest/edit/fix';
import { isDumped } from '../../manifest/objects';
import type { Rule, RuleContext, WorkspaceContext } from '../rule';
import { sliceExample } from './slices';

/** A list and its item count as one type, since a gate decides between them. */
function isAmong(type: string, types: readonly NameType[]): boolean {
  return types.some((other) => other.replace(/s$/, '') === type.replace(/s$/, ''));
}

function typeOf(attribute: Field): NameType | undefined {
  return ATTRIBUTE_TYPES.find((key) => attribute.get(key).isSet);
}

function checkName(field: Field, written: KindAndName, catalog: DriverCatalog, context: RuleContext): void {
  const type = written.kind === 'capacity' ? 'quantity' : typeOf(field);
  const problem = nameProblem(catalog, written, { suits: (types) => type === undefined || isAmong(type, types) });
  if (!problem || problem.fault === 'removed' || problem.fault === 'deprecated') return;
  const { message, meant, isRelated } = problem;
  // A bundled schema may be of another release than the slice, so only a near miss counts against it.
  const isNear = meant && !isRelated && written.name !== `${meant.name}s`;
  if (!isNear && catalog.forDomain(written.domain)[0]?.origin !== 'user') return;
  const isBare = !String(field.key).includes('/') && meant?.domain === written.domain;
  const key = meant && (isBare ? meant.name : `${meant.domain}/${meant.name}`);
  // With both names written, the second is no slip for the first.
  if (key !== undefined && meant?.kind === written.kind && field.parent?.has(key)) return;
  const fixes = changeKeyTo(field, meant?.kind === written.kind ? key : undefined);
  context.report(field, message, { on: 'key', fixes });
}

function retype(field: Field, type: string): Fix[] {
  const text = field.string ?? field.number?.toString() ?? '';
  const asInt = /^-?\d{1,15}$/.test(text) ? Number(text) : undefined;
  const value =
    type === 'int' ? asInt : type === 'string' || (type === 'version' && parseSemver(text)) ? text : undefined;
  if (value === undefined || text === '') return [];
  const edits = [
    { op: 'set', path: field.path, value },
    { op: 'rename', path: field.path, key: type },
  ] as const;
  return [{ title: `Make it ${describeType(type)}`, safety: 'unsafe', edits }];
}

function checkValue(attribute: Field, name: string, definitions: readonly NameSchema[], context: RuleContext): void {
  const type = typeOf(attribute);
  const types = [...new Set(definitions.flatMap((definition) => definition.types))];
  if (type === undefined || types[0] === undefined) return;
  const field = attribute.get(type);
  if (!isAmong(type, types)) {
    const message = `The driver publishes \`${name}\` as ${types.map(describeType).join(' or ')}, not ${describeType(type)}.`;
    return context.report(field, message, { on: 'key', fixes: retype(field, types[0]) });
  }
  for (const item of Array.isArray(field.value) ? field.items() : [field]) {
    const value = item.string ?? item.number;
    const problem = value === undefined ? undefined : valueProblem(name, value, definitions);
    if (!problem) continue;
    const { message, meant } = problem;
    context.report(item, message, { fixes: changeTo(item, meant) });
  }
}

function checkDevices(driver: string | undefined, devices: Field, context: WorkspaceContext): void {
  if (driver === undefined) return;
  const catalog = driverCatalog(context.scope);
  const known = new Map<string, NameSchema[]>();
  const check = (kind: NameKind, key: string, field: Field): void => {
    const written = { kind, ...qualify(key, driver) };
    const definitions = known.get(`${kind} ${key}`) ?? definitionsOf(catalog, kind, written, [driver]);
    known.set(`${kind} ${key}`, definitions);
    if (context.hasError(field)) return;
    if (definitions.length === 0) checkName(field, written, catalog, context);
    else if (kind === 'attributes') checkValue(field, written.name, definitions, context);
  };
  for (const item of devices.children()) {
    const device = item.has('basic') ? item.get('basic') : item;
    for (const kind of ['attributes', 'capacity'] as const)
      for (const [key, field] of device.get(kind).entries()) check(kind, key, field);
  }
}

export const sliceAttribute: Rule = {
  name: 'slice-attribute',
  severity: 'warning',
  kinds: ['ResourceSlice'],
  evidence: 'value',
  manual: {
    summary: "A hand-written ResourceSlice, or a schema's own sample, disagrees with its driver's schema.",
    details:
      'Fit previews on such a slice would not hold on the cluster. Slices that came from a cluster are never reported. Against a bundled schema, an unknown name is reported only if it is close to a known one of the same type.',
    example: sliceExample(
      'node-a',
      'name: node-a, generation: 1',
      '      attributes:\n        cudaComputeCapability: { string: 9.0.0 }\n',
    ),
  },
  checkInWorkspace(object, context) {
    const spec = object.root.get('spec');
    if (!isDumped(object)) checkDevices(spec.get('driver').string, spec.get('devices'), context);
  },
  checkDocument(document, context) {
    const { root, file } = document;
    if (!root.has('sample') || !context.scope.isDriverSchema(file)) return;
    checkDevices(driverSchemaIn(document, context.scope).schema?.name, root.at('sample', 'devices'), context);
  },
};
