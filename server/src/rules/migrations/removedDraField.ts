import { claimSpecOf } from '../../kube/claims';
import { hasReached } from '../../kube/releases';
import type { Rule } from '../rule';

const OF_CLAIMS = {
  controller: 'was removed in 1.32. The scheduler now allocates from the ResourceSlices that the driver publishes.',
  resourceClassName: 'was removed in 1.31. List `devices.requests`, each with a `deviceClassName`.',
  parametersRef: "was removed in 1.31. Parameters are now a request's `selectors` and the claim's `devices.config`.",
  allocationMode: 'was removed from the claim in 1.31: devices are allocated when a pod needs them.',
};
const WIDENS =
  'was removed in 1.35. Deleting it alone makes the rule taint more devices, so narrow the rule with `driver`, `pool` and `device`.';

/** By the path of their map below the spec. */
const REMOVED: Readonly<Record<string, readonly [path: string[], fields: Record<string, string>]>> = {
  ResourceClaim: [[], OF_CLAIMS],
  ResourceClaimTemplate: [[], OF_CLAIMS],
  DeviceClass: [[], { suitableNodes: 'was removed in 1.32. Each ResourceSlice says which nodes reach its devices.' }],
  DeviceTaintRule: [['deviceSelector'], { deviceClassName: WIDENS, selectors: WIDENS }],
};

export const removedDraField: Rule = {
  name: 'removed-dra-field',
  severity: 'error',
  kinds: Object.keys(REMOVED),
  evidence: 'value',
  manual: {
    summary: 'A DRA field that has ended without a direct replacement.',
    details: 'There is no fix, since deleting the field changes what the object does.',
    example: `apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata:
  name: fast
spec:
  suitableNodes:
    nodeSelectorTerms: []
`,
  },
  check(object, context) {
    if (object.kind === 'DeviceTaintRule' && !hasReached(context.target.release, '1.35')) return;
    const [path = [], fields = {}] = REMOVED[object.kind] ?? [];
    for (const [key, field] of claimSpecOf(object)
      .at(...path)
      .entries()) {
      if (Object.hasOwn(fields, key))
        context.report(field, `\`${key}\` ${fields[key]}`, { on: 'key', deprecated: true, covers: [field] });
    }
  },
};
