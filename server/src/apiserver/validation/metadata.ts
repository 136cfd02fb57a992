import type { Field } from '../../kube/field';
import { allOf, dnsLabel, dnsSubdomain, must, pathSegment, qualifiedName, type Syntax } from '../../kube/names';
import { containsUnknown, sameValue } from '../../kube/value';
import type { Checker } from './checker';
import { checkLabelsAndAnnotations } from './labels';
import { asPrefix, nameSyntax } from './objectNames';
import { isBlank, isEmpty } from './presence';

/** Questions to the server, which are answered and not stored. */
const NAMELESS = /Review$|^(Binding|ComponentStatus)$/;

/** These ignore `generateName` when they have a name. */
const PREFIX_UNREAD = ['DeviceClass', 'ReplicationController'];

/** For the other kinds, a finalizer without a domain must be one of Kubernetes' own. */
const FREE_FINALIZERS =
  /Admission|Webhook|^(APIService|CustomResourceDefinition|Lease(Candidate)?|PodDisruptionBudget|RuntimeClass)$/;

const finalizerName = allOf(
  qualifiedName,
  must(/\/|^(kubernetes|orphan|foregroundDeletion)$/, 'must have a domain in front, as in "example.com/name"'),
);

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

function checkName(metadata: Field, syntax: Syntax, c: Checker, isPrefixRead = true): void {
  const [name, prefix] = [metadata.get('name'), metadata.get('generateName')];
  c.optional(name, syntax);
  if (syntax !== pathSegment && (isBlank(name) || isPrefixRead)) c.optional(prefix, asPrefix(syntax));
  else c.optional(prefix, (text) => pathSegment(`${text}x`));
  if (isBlank(name)) c.optional(prefix, (text) => syntax(`${text.slice(0, 58)}x`));
}

function requireName(metadata: Field, c: Checker): void {
  const name = metadata.get('name');
  if (isBlank(name) && isBlank(metadata.get('generateName')))
    c.missing(name, `This ${c.object.kind} needs \`metadata.name\`.`);
}

/** What every kind has in common, the name aside. */
function checkCommon(metadata: Field, finalizerSyntax: Syntax, c: Checker): void {
  checkLabelsAndAnnotations(metadata, c);
  checkOwners(metadata.get('ownerReferences'), c);
  const finalizers = metadata.get('finalizers').items();
  for (const finalizer of finalizers) c.name(finalizer, finalizerSyntax);
  const foreground = finalizers.find(({ value }) => value === 'foregroundDeletion');
  if (foreground && finalizers.some(({ value }) => value === 'orphan'))
    c.conflict(foreground, 'The finalizers `foregroundDeletion` and `orphan` exclude each other.');
}

export function checkMetadata(root: Field, c: Checker): void {
  const { kind, apiVersion } = c.object;
  const metadata = root.get('metadata');
  if (c.isNamespaced) c.optional(metadata.get('namespace'), dnsLabel);
  if (kind.endsWith('AccessReview')) {
    for (const [key, field] of metadata.entries())
      if (key !== 'namespace' && !isEmpty(field)) c.forbid(field, 'in an access review, which is never stored');
  }
  if (NAMELESS.test(kind)) return;
  if (kind !== 'LimitRange') requireName(metadata, c);
  checkName(metadata, nameSyntax(root, c), c, !PREFIX_UNREAD.includes(kind));
  const anyFinalizer = FREE_FINALIZERS.test(kind) || (kind === 'Event' && apiVersion === 'v1');
  checkCommon(metadata, anyFinalizer ? qualifiedName : finalizerName, c);
}

/** Whatever its kind is called, a custom resource has the same rules. */
export function checkCustomMetadata(metadata: Field, c: Checker): void {
  if (c.isNamespaced) c.optional(metadata.get('namespace'), dnsLabel);
  requireName(metadata, c);
  checkName(metadata, dnsSubdomain, c);
  checkCommon(metadata, qualifiedName, c);
}

/** Of a whole object inside a custom resource. */
export function checkEmbeddedMetadata(metadata: Field, c: Checker): void {
  c.optional(metadata.get('namespace'), dnsLabel);
  c.range(metadata.get('generation'), 0);
  checkName(metadata, pathSegment, c);
  checkCommon(metadata, qualifiedName, c);
}

/** The metadata of a template for a volume claim or a resource claim. */
export function checkTemplateMetadata(metadata: Field, c: Checker): void {
  checkLabelsAndAnnotations(metadata, c);
  for (const [key, field] of metadata.entries()) {
    if (key !== 'labels' && key !== 'annotations' && field.value !== 0)
      c.forbid(field, 'here, where only `labels` and `annotations` are read');
  }
}
