import { requestsOf } from '../kube/claims';
import type { Field } from '../kube/field';
import { isMap, valueAt, type ValueMap } from '../kube/value';

/** An object's fields, and which object they say it is. */
export interface IdentifiedObject {
  readonly root: Field;
  /** Where it is templated, the version that the kind and its shape point to. */
  readonly apiVersion: string;
  /** Empty for the core group. */
  readonly group: string;
  readonly version: string;
  readonly kind: string;
  /** `undefined` if omitted or templated. */
  readonly name: string | undefined;
  readonly namespace: string | undefined;
}

/** What the items of a typed list, such as a `PodList`, are when they do not say. */
export interface ListOf {
  readonly apiVersion?: string;
  readonly kind?: string;
}

const DRA_KINDS = new Set(['DeviceClass', 'ResourceClaim', 'ResourceClaimTemplate', 'ResourceSlice']);

/** Kinds that charts name the version of through a helper, and whose fields were much the same in every version. */
const HELPED_VERSIONS = new Map(
  Object.entries({
    'apps/v1': ['Deployment', 'StatefulSet', 'DaemonSet'],
    'batch/v1': ['CronJob'],
    'policy/v1': ['PodDisruptionBudget'],
    'networking.k8s.io/v1': ['NetworkPolicy'],
    'rbac.authorization.k8s.io/v1': ['Role', 'RoleBinding', 'ClusterRole', 'ClusterRoleBinding'],
  }).flatMap(([apiVersion, kinds]) => kinds.map((kind) => [kind, apiVersion] as const)),
);
const VERSION_HELPER = /^apiVersion: *\{\{-? *(include|template) "[^"]*apiVersion[^"]*"/im;

/** A wrongly cased `Kind:` still tells what the object is, so that the slip can be reported. */
function typeField(root: Field, key: string): Field {
  if (root.has(key)) return root.get(key);
  return root.entries().find(([written]) => written.toLowerCase() === key.toLowerCase())?.[1] ?? root.get(key);
}

function typeName(field: Field): string | undefined {
  return field.string?.replace(/^[“‘](.*)[”’]$/, '$1') || undefined;
}

function draVersionByShape(root: Field, kind: string): string | undefined {
  if (kind === 'DeviceTaintRule') return 'resource.k8s.io/v1beta2';
  const requests = requestsOf({ kind, root });
  const flat = requests.some((request) => request.has('deviceClassName'));
  // Separate `if`s may write both shapes.
  if (flat && requests.some((request) => request.has('exactly'))) return undefined;
  return flat || root.select('spec', 'devices', '*', 'basic').length > 0
    ? 'resource.k8s.io/v1beta1'
    : 'resource.k8s.io/v1';
}

/** What a templated `apiVersion` comes to on a current cluster, where that can be told. */
function likelyVersion(text: string, root: Field, kind: string): string | undefined {
  if (DRA_KINDS.has(kind) || kind === 'DeviceTaintRule') return draVersionByShape(root, kind);
  return VERSION_HELPER.test(text) ? HELPED_VERSIONS.get(kind) : undefined;
}

/** Encrypted by SOPS, whose checksum any fix would break, or only an input of kustomize or kpt. */
function isNeverAppliedAsWritten(object: ValueMap): boolean {
  return (
    object['apiVersion'] === 'builtin' ||
    valueAt(object['sops'], ['mac']) !== undefined ||
    valueAt(object['metadata'], ['annotations', 'config.kubernetes.io/local-config']) === 'true'
  );
}

/** What a document's items are, if it is a list. */
export function listOf(root: Field): ListOf | undefined {
  const kind = root.get('kind').string;
  if (!kind?.endsWith('List') || !root.has('items')) return undefined;
  return kind === 'List' ? {} : { apiVersion: root.get('apiVersion').string, kind: kind.slice(0, -'List'.length) };
}

export function findObjects(text: string, root: Field, inList?: ListOf): IdentifiedObject[] {
  if (inList && Array.isArray(root.value)) return root.items().flatMap((item) => findObjects(text, item, inList));
  if (!isMap(root.value)) return [];
  if (isNeverAppliedAsWritten(root.value)) return [];
  const items = listOf(root);
  if (items) return findObjects(text, root.get('items'), items);

  const versionField = typeField(root, 'apiVersion');
  const kind = typeName(typeField(root, 'kind')) ?? inList?.kind;
  if (kind === undefined) return [];
  const apiVersion = versionField.isUnknown
    ? likelyVersion(text, root, kind)
    : (typeName(versionField) ?? inList?.apiVersion);
  if (apiVersion === undefined) return [];
  const slash = apiVersion.indexOf('/');
  const metadata = root.get('metadata');
  return [
    {
      root,
      apiVersion,
      group: apiVersion.slice(0, Math.max(slash, 0)),
      version: apiVersion.slice(slash + 1),
      kind,
      name: metadata.get('name').string || undefined,
      namespace: metadata.get('namespace').string || undefined,
    },
  ];
}
