import { POD_KINDS, podsOf } from '../../kube/podSpecs';
import { IDS_PER_POD, hasUserNamespace, idsOf } from '../../kube/userNamespaces';
import { linkTo } from '../links';
import type { Rule } from '../rule';

export const unmappedId: Rule = {
  name: 'unmapped-id',
  severity: 'warning',
  kinds: POD_KINDS,
  foreign: true,
  manual: {
    summary: `A user or group ID above ${IDS_PER_POD - 1} in a pod with a user namespace.`,
    details: `A node maps ${IDS_PER_POD} IDs for each pod, and a container cannot start with any other. Turn this rule off if your kubelets raise \`userNamespaces.idsPerPod\`.`,
    example: `
      apiVersion: v1
      kind: Pod
      metadata: { name: web }
      spec:
        hostUsers: false
        securityContext:
          runAsUser: 100000
        containers: [{ name: web, image: web }]
      `,
  },
  check(object, { report, hasError }) {
    for (const { spec } of podsOf(object)) {
      for (const id of hasUserNamespace(spec) ? idsOf(spec) : []) {
        if ((id.number ?? 0) < IDS_PER_POD || hasError(id)) continue;
        report(
          id,
          `A user namespace maps only IDs 0 to ${IDS_PER_POD - 1} by default, so the pod cannot use ${id.integer}. Choose a lower ID, or raise the kubelet's \`userNamespaces.idsPerPod\`.`,
          { related: [linkTo(object, 'The user namespace', spec.get('hostUsers'))] },
        );
      }
    }
  },
};
