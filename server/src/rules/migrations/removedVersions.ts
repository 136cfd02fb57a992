import { hasReached } from '../../kube/releases';
import type { Release } from '../../kube/releases/release';
import { convertWorkload } from './convert/apps';
import { convertAutoscaler } from './convert/autoscaler';
import type { Convert } from './convert/conversion';
import { convertClaim, convertClass, convertSlice } from './convert/dra';
import { convertDefinition, convertWebhooks } from './convert/extensions';
import { convertIngress } from './convert/ingress';
import * as others from './convert/others';
import { convertAlphaGroup, convertOldWorkload } from './convert/scheduling';

export interface Successor {
  /** The `apiVersion` to use; none if the kind has ended. */
  readonly use?: string;
  /** What else differs, as sentences. */
  readonly note?: string;
  readonly convert?: Convert;
}

export interface RemovedVersion extends Successor {
  readonly removedIn: string;
}

type Row = readonly [removedIn: string, apiVersion: string, kinds: string, successor?: Successor];

const CLAIMS = 'ResourceClaim ResourceClaimTemplate';
const POLICIES = 'ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding';

export const CLAIM_TO_V1: Successor = { note: "In it, a request's fields go under `exactly`.", convert: convertClaim };
export const SLICE_TO_V1: Successor = {
  note: 'In it, a device has no `basic` around its fields.',
  convert: convertSlice,
};

const APPS = { use: 'apps/v1', note: 'In it, `selector` is required.', convert: convertWorkload };
const APPS_WITH_DEFAULTS = { ...APPS, note: 'In it, `selector` is required, and defaults for updates differ.' };
const INGRESS = {
  use: 'networking.k8s.io/v1',
  note: 'In it, a backend names `service.name` and `service.port`, and each path needs a `pathType`.',
  convert: convertIngress,
};
const POD_SECURITY = {
  use: undefined,
  note: 'Nothing converts it: enforce a Pod Security level with the Namespace label `pod-security.kubernetes.io/enforce`.',
};
const SHARES = {
  note: 'In it, the shares are `nominalConcurrencyShares`, and 0 no longer stands for 30.',
  convert: others.convertPriorityLevel,
};
const NEW_MODEL =
  'Devices are now chosen by the scheduler: a driver publishes ResourceSlices, a DeviceClass selects from them, and a claim lists `devices.requests`.';
const ended = (note: string): Successor => ({ use: undefined, note });

/** The successor is `v1` of the same group, unless a row has `use`. */
// prettier-ignore
const ROWS: readonly Row[] = [
  ['1.16', 'extensions/v1beta1', 'Deployment DaemonSet', APPS_WITH_DEFAULTS],
  ['1.16', 'extensions/v1beta1', 'ReplicaSet', APPS],
  ['1.16', 'apps/v1beta1', 'Deployment StatefulSet', APPS_WITH_DEFAULTS],
  ['1.16', 'apps/v1beta1', 'ReplicaSet', APPS],
  ['1.16', 'apps/v1beta2', 'Deployment DaemonSet ReplicaSet StatefulSet', { convert: convertWorkload }],
  ['1.16', 'apps/v1beta1', 'ControllerRevision'],
  ['1.16', 'apps/v1beta2', 'ControllerRevision'],
  ['1.16', 'extensions/v1beta1', 'NetworkPolicy', { use: 'networking.k8s.io/v1' }],
  ['1.16', 'extensions/v1beta1', 'PodSecurityPolicy', POD_SECURITY],
  ['1.21', 'batch/v2alpha1', 'CronJob'],
  ['1.21', 'flowcontrol.apiserver.k8s.io/v1alpha1', 'FlowSchema'],
  ['1.21', 'flowcontrol.apiserver.k8s.io/v1alpha1', 'PriorityLevelConfiguration', SHARES],
  ['1.22', 'extensions/v1beta1', 'Ingress', INGRESS],
  ['1.22', 'networking.k8s.io/v1beta1', 'Ingress', INGRESS],
  ['1.22', 'networking.k8s.io/v1beta1', 'IngressClass'],
  ['1.22', 'rbac.authorization.k8s.io/v1beta1', 'Role RoleBinding ClusterRole ClusterRoleBinding'],
  ['1.22', 'scheduling.k8s.io/v1beta1', 'PriorityClass'],
  ['1.22', 'coordination.k8s.io/v1beta1', 'Lease'],
  ['1.22', 'apiregistration.k8s.io/v1beta1', 'APIService'],
  ['1.22', 'authentication.k8s.io/v1beta1', 'TokenReview'],
  ['1.22', 'storage.k8s.io/v1beta1', 'CSIDriver CSINode StorageClass VolumeAttachment'],
  ['1.22', 'admissionregistration.k8s.io/v1beta1', 'MutatingWebhookConfiguration ValidatingWebhookConfiguration', { note: 'In it, `sideEffects` and `admissionReviewVersions` are required, and a failing webhook blocks requests by default.', convert: convertWebhooks }],
  ['1.22', 'apiextensions.k8s.io/v1beta1', 'CustomResourceDefinition', { note: 'In it, each entry of `versions` needs a structural schema.', convert: convertDefinition }],
  ['1.22', 'certificates.k8s.io/v1beta1', 'CertificateSigningRequest', { note: 'In it, `signerName` and `usages` are required.', convert: others.convertSigningRequest }],
  ['1.22', 'authorization.k8s.io/v1beta1', 'SubjectAccessReview LocalSubjectAccessReview', { note: 'In it, `spec.group` is `spec.groups`.', convert: others.convertAccessReview }],
  ['1.22', 'authorization.k8s.io/v1beta1', 'SelfSubjectAccessReview SelfSubjectRulesReview'],
  ['1.23', 'rbac.authorization.k8s.io/v1alpha1', 'Role RoleBinding ClusterRole ClusterRoleBinding', { convert: others.convertAlphaBinding }],
  ['1.24', 'node.k8s.io/v1alpha1', 'RuntimeClass', { note: 'In it, it has no `spec`, and `runtimeHandler` is `handler`.', convert: others.convertAlphaRuntimeClass }],
  ['1.24', 'storage.k8s.io/v1alpha1', 'CSIStorageCapacity VolumeAttachment'],
  ['1.25', 'batch/v1beta1', 'CronJob'],
  ['1.25', 'node.k8s.io/v1beta1', 'RuntimeClass'],
  ['1.25', 'policy/v1beta1', 'PodDisruptionBudget', { note: 'In it, an empty `selector` matches every pod, where it used to match none.', convert: others.convertDisruptionBudget }],
  ['1.25', 'policy/v1beta1', 'PodSecurityPolicy', POD_SECURITY],
  ['1.25', 'discovery.k8s.io/v1beta1', 'EndpointSlice', { note: "In it, `nodeName` and `zone` replace an endpoint's `topology`.", convert: others.convertEndpointSlice }],
  ['1.25', 'events.k8s.io/v1beta1', 'Event', { note: 'In it, more fields are required, and the `deprecated` ones must not be set.', convert: others.convertEvent }],
  ['1.25', 'autoscaling/v2beta1', 'HorizontalPodAutoscaler', { use: 'autoscaling/v2', note: "In it, a metric's goal goes under `target`.", convert: convertAutoscaler }],
  ['1.26', 'autoscaling/v2beta2', 'HorizontalPodAutoscaler', { use: 'autoscaling/v2' }],
  ['1.26', 'flowcontrol.apiserver.k8s.io/v1beta1', 'FlowSchema'],
  ['1.26', 'flowcontrol.apiserver.k8s.io/v1beta1', 'PriorityLevelConfiguration', SHARES],
  ['1.27', 'storage.k8s.io/v1beta1', 'CSIStorageCapacity'],
  ['1.29', 'flowcontrol.apiserver.k8s.io/v1beta2', 'FlowSchema'],
  ['1.29', 'flowcontrol.apiserver.k8s.io/v1beta2', 'PriorityLevelConfiguration', SHARES],
  ['1.31', 'resource.k8s.io/v1alpha2', CLAIMS, ended(`${NEW_MODEL} In \`resource.k8s.io/v1\`, \`resourceClassName\` becomes a request's \`deviceClassName\`, and \`parametersRef\` its \`selectors\` and \`config\`. The old \`allocationMode\` has no counterpart.`)],
  ['1.31', 'resource.k8s.io/v1alpha2', 'ResourceClass', ended(`${NEW_MODEL} Use the DeviceClass that your driver installs, or write one in \`resource.k8s.io/v1\`.`)],
  ['1.31', 'resource.k8s.io/v1alpha2', 'ResourceClaimParameters ResourceClassParameters', ended(`${NEW_MODEL} Parameters become the \`selectors\` and \`config\` of the claim or class itself.`)],
  ['1.31', 'resource.k8s.io/v1alpha2', 'ResourceSlice', ended(`${NEW_MODEL} \`namedResources\` became \`spec.devices\`: let a current driver publish its slices.`)],
  ['1.31', 'resource.k8s.io/v1alpha2', 'PodSchedulingContext', ended('The scheduler now allocates devices by itself. Delete this object.')],
  ['1.32', 'resource.k8s.io/v1alpha3', 'PodSchedulingContext', ended('The scheduler now allocates devices by itself. Delete this object.')],
  ['1.32', 'flowcontrol.apiserver.k8s.io/v1beta3', 'FlowSchema'],
  ['1.32', 'flowcontrol.apiserver.k8s.io/v1beta3', 'PriorityLevelConfiguration', { ...SHARES, note: 'In it, 0 shares no longer stands for 30.' }],
  ['1.32', 'admissionregistration.k8s.io/v1alpha1', POLICIES],
  ['1.32', 'authentication.k8s.io/v1alpha1', 'SelfSubjectReview'],
  ['1.32', 'coordination.k8s.io/v1alpha1', 'LeaseCandidate', { use: 'coordination.k8s.io/v1beta1', note: 'In it, it has one `strategy`.', convert: others.convertLeaseCandidate }],
  ['1.33', 'authentication.k8s.io/v1beta1', 'SelfSubjectReview'],
  ['1.34', 'admissionregistration.k8s.io/v1beta1', POLICIES],
  ['1.34', 'resource.k8s.io/v1alpha3', CLAIMS, CLAIM_TO_V1],
  ['1.34', 'resource.k8s.io/v1alpha3', 'ResourceSlice', SLICE_TO_V1],
  ['1.34', 'resource.k8s.io/v1alpha3', 'DeviceClass', { convert: convertClass }],
  ['1.35', 'storage.k8s.io/v1alpha1', 'VolumeAttributesClass'],
  ['1.35', 'storagemigration.k8s.io/v1alpha1', 'StorageVersionMigration', { use: 'storagemigration.k8s.io/v1beta1', note: 'In it, it has no `resource.version` or `continueToken`.', convert: others.convertStorageMigration }],
  ['1.36', 'scheduling.k8s.io/v1alpha1', 'PriorityClass'],
  ['1.36', 'scheduling.k8s.io/v1alpha1', 'Workload', { use: 'scheduling.k8s.io/v1alpha2', note: 'In it, a Workload holds `podGroupTemplates`, and pods join a PodGroup made from one.', convert: convertOldWorkload }],
  ['1.37', 'certificates.k8s.io/v1alpha1', 'ClusterTrustBundle'],
  ['1.37', 'networking.k8s.io/v1beta1', 'IPAddress ServiceCIDR'],
  ['1.37', 'storage.k8s.io/v1beta1', 'VolumeAttributesClass'],
  ['1.37', 'scheduling.k8s.io/v1alpha2', 'Workload PodGroup', { use: 'scheduling.k8s.io/v1beta1', note: 'In it, `disruptionMode` is a map, and a PodGroup names its template in `workloadRef`.', convert: convertAlphaGroup }],
];

/** If the release has dropped the version. `use` is one that it has, however many releases lie between. */
export function removedVersion(apiVersion: string, kind: string, release: Release): RemovedVersion | undefined {
  const row = ROWS.find(([, version, kinds]) => version === apiVersion && kinds.split(' ').includes(kind));
  if (!row || !hasReached(release, row[0])) return undefined;
  const step = { removedIn: row[0], use: apiVersion.replace(/\/.*/, '/v1'), ...row[3] };
  const next = step.use === undefined ? undefined : removedVersion(step.use, kind, release);
  if (!next) return step;
  const convert: Convert = (...all) => [step, next].forEach((one) => one.convert?.(...all));
  return { ...step, use: next.use, convert };
}
