import type { Field } from '../../kube/field';
import {
  allOf,
  dnsLabel,
  dnsSubdomain,
  must,
  mustNot,
  pathSegment,
  qualifiedName,
  type Syntax,
} from '../../kube/names';
import { containsUnknown, sameValue } from '../../kube/value';
import { isBlank, isGiven, type Checker } from './checker';
import { checkLabelsAndAnnotations } from './labels';

/** Questions to the server, which are answered and not stored. */
const NAMELESS = /Review$|^(Binding|ComponentStatus)$/;

const LOOSELY_NAMED = new Set([
  'APIService',
  'ClusterRole',
  'ClusterRoleBinding',
  'ClusterTrustBundle',
  'Event',
  'IPAddress',
  'LeaseCandidate',
  'PodDisruptionBudget',
  'Role',
  'RoleBinding',
  'StorageVersion',
]);

/** For the other kinds, a finalizer without a domain must be one of Kubernetes' own. */
const FREE_FINALIZERS =
  /Admission|Webhook|^(APIService|CustomResourceDefinition|Event|Lease(Candidate)?|PodDisruptionBudget|RuntimeClass)$/;

const finalizerName = allOf(
  qualifiedName,
  must(/\/|^(kubernetes|orphan|foregroundDeletion)$/, 'must have a domain in front, as in "example.com/name"'),
);

/** The characters that the server adds to a `generateName` let it end in "-". */
export function asPrefix(syntax: Syntax): Syntax {
  return (text) => syntax(text.replace(/.-$/s, 'a'));
}

function nameSyntax(c: Checker): Syntax {
  const { kind } = c.object;
  if (kind === 'CertificateSigningRequest') return () => undefined;
  if (kind === 'Service' && !c.isOn('RelaxedServiceNameValidation'))
    return allOf(dnsLabel, mustNot(/^\d/, 'must start with a letter'));
  if (kind === 'Namespace' || kind === 'Service' || kind === 'StatefulSet') return dnsLabel;
  return LOOSELY_NAMED.has(kind) ? pathSegment : dnsSubdomain;
}

/** The name that the server checks: a generated one has five more characters, and at most 63. */
export function finalName(metadata: Field): { field: Field; text: string } | undefined {
  const [name, prefix] = [metadata.get('name'), metadata.get('generateName')];
  if (name.string) return { field: name, text: name.string };
  return isBlank(name) && prefix.string ? { field: prefix, text: `${prefix.string.slice(0, 58)}xxxxx` } : undefined;
}

function checkOwners(owners: Field, c: Checker): void {
  for (const owner of owners.items()) {
    c.requiredFields(owner, 'apiVersion', 'kind', 'name', 'uid');
    c.text(owner.get('apiVersion'), must(/^([^/]*\/)?[^/]+$/, 'must be VERSION or GROUP/VERSION'));
  }
  // Owners that are the same in every field count as one.
  const controllers = owners.items().filter((owner) => owner.get('controller').value === true);
  const other = controllers.find(
    (owner) => !sameValue(owner.value, controllers[0]?.value) && !containsUnknown(owner.value),
  );
  if (other) c.conflict(other.get('controller'), 'Only one owner can be the `controller`.');
}

export function checkMetadata(metadata: Field, c: Checker): void {
  const { kind } = c.object;
  if (NAMELESS.test(kind)) return;
  const [name, prefix] = [metadata.get('name'), metadata.get('generateName')];
  const syntax = nameSyntax(c);
  if (isBlank(name) && isBlank(prefix) && kind !== 'LimitRange') c.missing(name, `A ${kind} needs \`metadata.name\`.`);
  c.optional(name, syntax);
  if (isGiven(prefix) && syntax !== pathSegment && kind !== 'ReplicationController') c.name(prefix, asPrefix(syntax));
  if (isBlank(name)) c.optional(prefix, (text) => syntax(`${text.slice(0, 58)}x`));
  if (c.isNamespaced) c.optional(metadata.get('namespace'), dnsLabel);
  checkLabelsAndAnnotations(metadata, c);
  checkOwners(metadata.get('ownerReferences'), c);

  const finalizers = metadata.get('finalizers').items();
  for (const finalizer of finalizers) c.name(finalizer, FREE_FINALIZERS.test(kind) ? qualifiedName : finalizerName);
  const foreground = finalizers.find(({ value }) => value === 'foregroundDeletion');
  if (foreground && finalizers.some(({ value }) => value === 'orphan'))
    c.conflict(foreground, 'The finalizers `foregroundDeletion` and `orphan` exclude each other.');
}

/** The metadata of a template for a volume claim or a resource claim. */
export function checkTemplateMetadata(metadata: Field, c: Checker): void {
  checkLabelsAndAnnotations(metadata, c);
  for (const [key, field] of metadata.entries()) {
    if (key !== 'labels' && key !== 'annotations' && field.value !== 0)
      c.forbid(field, 'here, where only `labels` and `annotations` are read');
  }
}
