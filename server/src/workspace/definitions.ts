import { customFaults, servedVersion } from '../apiserver/custom/customDryRun';
import type { Fault } from '../apiserver/fault';
import { folderOf, isWithin, resolvePath } from '../base/paths';
import { code } from '../base/words';
import { schemaBelow, schemaOfVersion } from '../kube/definitions';
import type { Field } from '../kube/field';
import { formatPath } from '../kube/value';
import type { KubeObject } from '../manifest/objects';
import { templateShapes } from '../manifest/templatedObjects';
import type { Scope } from './scope';

/** The CRDs by which a custom resource is judged. */
export interface Definitions {
  /** The nearest first. Those that serve the object's version, if any does. */
  readonly copies: readonly [KubeObject, ...KubeObject[]];
  /** The cluster has the first one, or gets it with the object. Otherwise it is merely in the workspace. */
  readonly isInForce: boolean;
}

const WEBHOOKS = 'MutatingWebhookConfiguration';

type Typed = Pick<KubeObject, 'apiVersion' | 'group' | 'kind'>;

/** Helm installs the `crds` folder of a chart, and of its subcharts, with the chart's templates. */
function comesWithChart({ document: { file } }: KubeObject, scope: Scope): boolean {
  const chart = /^(.*)\/crds\//.exec(file)?.[1];
  for (let folder = chart; folder !== undefined; folder = /^(.*)\/charts\/[^/]+$/.exec(folder)?.[1])
    if (isWithin(folderOf(scope.file) ?? '', resolvePath(folder, 'templates'))) return true;
  return false;
}

/** Neither a syntax error nor a template hides a part of its schemas. */
function isLegible(definition: KubeObject): boolean {
  const { document, root } = definition;
  return document.brokenAt === undefined && !templateShapes(definition, root.at('spec', 'versions'));
}

export function definitionsOf(object: Typed, scope: Scope): Definitions | undefined {
  const { group, kind } = object;
  if (!group.includes('.') || scope.schemas.isBuiltInGroup(group)) return undefined;
  const { named, found } = scope.crds(`${group}/${kind}`);
  const isImported = ({ document }: KubeObject): boolean => document.isImported;
  const sources = [
    found.filter((copy) => copy.document.file === scope.file || comesWithChart(copy, scope)),
    named,
    // A copy in the workspace may be about to replace the imported one.
    found.toSorted((a, b) => Number(isImported(b)) - Number(isImported(a))),
  ];
  for (const source of sources) {
    const legible = source.filter((copy) => isLegible(copy) && !scope.isPatch(copy));
    const serving = legible.filter(({ root }) => servedVersion(object, root));
    const [first, ...others] = serving.length > 0 ? serving : legible;
    if (first) return { copies: [first, ...others], isInForce: source !== sources.at(-1) || isImported(first) };
  }
  return undefined;
}

/** The cluster may have another version of the CRD, so the fault is a warning and no fix for it is safe. */
function inDoubt(fault: Fault, definition: KubeObject, scope: Scope): Fault {
  const file = scope.displayPath(definition.document.file);
  const fixes = fault.options.fixes?.map((fix) =>
    fix.safety === 'safe' ? { ...fix, safety: 'unsafe' as const } : fix,
  );
  return {
    ...fault,
    message: `${fault.message} This goes by the CRD \`${definition.name ?? ''}\` in \`${file}\`.`,
    options: { ...fault.options, severity: 'warning', fixes },
  };
}

/** The name of a webhook in view that may change such an object before the server validates it. */
function mutatingWebhookOf({ group }: KubeObject, definition: KubeObject, scope: Scope): string | undefined {
  const plural = definition.root.at('spec', 'names', 'plural').value;
  const lists = (rule: Field, key: string, wanted: unknown[]): boolean =>
    rule.select(key, '*').some(({ value }) => wanted.includes(value));
  // One that takes every group is a policy engine, not the kind's operator.
  const applies = (rule: Field): boolean =>
    lists(rule, 'apiGroups', [group]) &&
    lists(rule, 'resources', [plural, '*']) &&
    lists(rule, 'operations', ['CREATE', '*']);
  const beside = scope.fileAt(definition.document.file)?.objects.filter(({ kind }) => kind === WEBHOOKS) ?? [];
  return [...beside, ...scope.all('admissionregistration.k8s.io', WEBHOOKS)]
    .flatMap(({ root }) => root.select('webhooks', '*'))
    .find((webhook) => webhook.select('rules', '*').some(applies))
    ?.get('name').string;
}

/** An operator's webhook may fill in a required field. Where the CRD speaks of a default, it is taken to. */
function despiteWebhook(fault: Fault, object: KubeObject, definition: KubeObject, scope: Scope): Fault[] {
  const { rule, field, message, options } = fault;
  const path = field.path.slice(object.root.path.length);
  const isGap = rule === 'missing-field' && field.isUnset && path[0] !== 'metadata';
  const webhook = isGap ? mutatingWebhookOf(object, definition, scope) : undefined;
  const version = servedVersion(object, definition.root);
  if (webhook === undefined || !version) return [fault];
  const schema = path.reduce<Field | undefined>(
    (at, key) => at && schemaBelow(at, key),
    schemaOfVersion(version.field),
  );
  if (/\bdefault(s|ed)\b/i.test(schema?.get('description').string ?? '')) return [];
  const unless = `${message.replace(/\.$/, '')}, unless the webhook ${code(webhook)} fills it in.`;
  return [{ ...fault, message: unless, options: { ...options, severity: 'warning' } }];
}

/** What every CRD that may be in force refuses in a custom resource. */
export function faultsByDefinitions(object: KubeObject, scope: Scope): readonly Fault[] {
  return scope.memoFor(object, 'faults by CRDs', () => {
    const definitions = definitionsOf(object, scope);
    if (!definitions) return [];
    const [first, ...others] = definitions.copies;
    let faults = customFaults(object, first, scope.target);
    for (const other of others) {
      if (faults.length === 0) break;
      const places = new Set(customFaults(object, other, scope.target).map(({ field }) => formatPath(field.path)));
      faults = faults.filter(({ field }) => places.has(formatPath(field.path)));
    }
    faults = faults.flatMap((fault) => despiteWebhook(fault, object, first, scope));
    return definitions.isInForce ? faults : faults.map((fault) => inDoubt(fault, first, scope));
  });
}
