import type { Field } from '../../kube/field';
import { POD_KINDS, podsOf } from '../../kube/podSpecs';
import { hasReached } from '../../kube/releases';
import { isEmpty, reportWith, Rewrite } from '../migrations/rewrite';
import type { Rule, RuleContext } from '../rule';
import { podExample } from './example';

interface Deprecation {
  readonly path: readonly string[];
  /** Only this value is deprecated. */
  readonly value?: string;
  readonly message: string;
  /** The release before which there is nothing to say. */
  readonly since?: string;
  /** A value that means the same. */
  readonly use?: string;
}

const NO_DATE = 'No release is set to remove it.';

// prettier-ignore
const BY_KIND: Readonly<Record<string, readonly Deprecation[]>> = {
  Service: [
    { path: ['spec', 'externalIPs'], since: '1.36', message: '`externalIPs` is deprecated since 1.36. It is planned to stop working by default about 1.40, and for good about 1.43. Use a LoadBalancer or NodePort Service, or a Gateway.' },
    { path: ['spec', 'loadBalancerIP'], message: `\`loadBalancerIP\` is deprecated since 1.24, and not every provider obeys it. Use your provider's annotation. ${NO_DATE}` },
    { path: ['spec', 'trafficDistribution'], value: 'PreferClose', use: 'PreferSameZone', since: '1.35', message: `\`PreferClose\` is the deprecated name of \`PreferSameZone\`. ${NO_DATE}` },
  ],
  PersistentVolume: [
    { path: ['spec', 'persistentVolumeReclaimPolicy'], value: 'Recycle', message: `\`Recycle\` is deprecated. Provision volumes dynamically, through a StorageClass. ${NO_DATE}` },
  ],
  EndpointSlice: [
    { path: ['addressType'], value: 'FQDN', message: `The address type \`FQDN\` is deprecated, and has no replacement. ${NO_DATE}` },
  ],
  Node: [
    { path: ['spec', 'externalID'], message: '`externalID` is deprecated, and nothing reads it.' },
    { path: ['spec', 'configSource'], message: '`configSource` belongs to dynamic kubelet configuration, which was removed. Nothing reads it.' },
  ],
};

export const deprecatedField: Rule = {
  name: 'deprecated-field',
  severity: 'information',
  kinds: [...Object.keys(BY_KIND), ...POD_KINDS],
  foreign: true,
  evidence: 'value',
  manual: {
    summary: 'A field or value that still works, but is deprecated.',
    details:
      "It knows a pod's `serviceAccount`; a Service's `externalIPs`, `loadBalancerIP` and `PreferClose`; the reclaim policy `Recycle`; the address type `FQDN`; and a Node's `externalID` and `configSource`.",
    example: podExample('  serviceAccount: shop\n'),
  },
  check(object, context) {
    for (const { spec } of podsOf(object)) checkServiceAccount(spec, object.document.partial, context);
    if (!context.schemas.isBuiltInGroup(object.group)) return;
    for (const { path, value, message, use, since } of BY_KIND[object.kind] ?? []) {
      if (since && !hasReached(context.target.release, since)) continue;
      const field = object.root.at(...path);
      if (isEmpty(field) || (value !== undefined && field.string !== value) || context.hasError(field)) continue;
      const fixes = use === undefined ? [] : new Rewrite().set(field, use).fixes(`Change to ${use}`);
      context.report(field, message, { on: value === undefined ? 'key' : 'value', deprecated: true, fixes });
    }
  },
};

function checkServiceAccount(spec: Field, isPartial: boolean, context: RuleContext): void {
  if (!spec.has('serviceAccount')) return;
  const [old, current] = [spec.get('serviceAccount'), spec.get('serviceAccountName')];
  if (!old.value || context.hasError(old)) return;
  const isOverridden = !isEmpty(current);
  const rewrite = isOverridden
    ? new Rewrite().remove(old)
    : new Rewrite().remove(current).rename(old, 'serviceAccountName');
  if (isOverridden && (isPartial || current.isUnknown))
    rewrite.lose('it counts where the template gives no `serviceAccountName`');
  const message = `\`serviceAccount\` is a deprecated alias of \`serviceAccountName\`${isOverridden ? ', which is set and wins' : ''}. ${NO_DATE}`;
  const title = isOverridden ? 'Remove serviceAccount' : 'Rename to serviceAccountName';
  reportWith(context, old, message, { on: 'key', deprecated: true, rewrite, title });
}
