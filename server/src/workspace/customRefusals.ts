import { customFaults, servedVersion } from '../apiserver/custom/customDryRun';
import type { Fault } from '../apiserver/fault';
import { code } from '../base/words';
import { schemaBelow, schemaOfVersion } from '../kube/definitions';
import type { Field } from '../kube/field';
import { formatPath } from '../kube/value';
import type { KubeObject } from '../manifest/objects';
import { definitionsOf, isLegible } from './definitions';
import type { Scope } from './scope';

const WEBHOOKS = 'MutatingWebhookConfiguration';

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
      if (faults.length === 0 || !isLegible(other, scope)) continue;
      const places = new Set(customFaults(object, other, scope.target).map(({ field }) => formatPath(field.path)));
      faults = faults.filter(({ field }) => places.has(formatPath(field.path)));
    }
    faults = faults.flatMap((fault) => despiteWebhook(fault, object, first, scope));
    return definitions.isInForce ? faults : faults.map((fault) => inDoubt(fault, first, scope));
  });
}

/** Whether a CRD that is in force refuses the object as it is written. */
export function isRefusedByDefinition(object: KubeObject, scope: Scope): boolean {
  const counts = ({ rule, options }: Fault): boolean =>
    options.severity !== 'warning' && !scope.config.rulesOff.has(rule);
  const faults = faultsByDefinitions(object, scope.of(object));
  return faults.some(counts) && scope.isWhole(object) && !scope.mayBePatchedByOverlay(object);
}
