import { addedCapabilities } from '../../kube/podSecurity/control';
import { POD_KINDS, containersOf, podsOf } from '../../kube/podSpecs';
import { hasUserNamespace, liftsMemoryLockLimit, lostPowerOf } from '../../kube/userNamespaces';
import { linkTo } from '../links';
import type { Rule } from '../rule';

function complaintAbout(capability: string): string | undefined {
  if (liftsMemoryLockLimit(capability))
    return `\`${capability}\` does not lift the memory-lock limit in a user namespace, so RDMA and \`mlock\` fail beyond it. Raise \`memlock\` in the node's container runtime and remove it, or drop \`hostUsers: false\`.`;
  const power = lostPowerOf(capability);
  return (
    power &&
    `\`${capability}\` does nothing in a user namespace: the container cannot ${power}. Remove it, or drop \`hostUsers: false\`.`
  );
}

export const powerlessCapability: Rule = {
  name: 'powerless-capability',
  severity: 'warning',
  kinds: POD_KINDS,
  foreign: true,
  manual: {
    summary: 'A capability that cannot do its job in a user namespace.',
    details:
      "Capabilities count only for what the pod's namespace owns. Those over the whole machine, such as `SYS_MODULE` and `SYS_TIME`, have no effect, and `IPC_LOCK` does not lift the memory-lock limit that RDMA needs lifted. Root, `privileged`, `SYS_ADMIN` and `NET_ADMIN` keep a use there and are not reported.",
    example: `
      apiVersion: v1
      kind: Pod
      metadata: { name: clock }
      spec:
        hostUsers: false
        containers:
          - name: clock
            image: clock
            securityContext:
              capabilities:
                add: [NET_ADMIN, SYS_TIME]
      `,
  },
  check(object, { report }) {
    for (const { spec } of podsOf(object)) {
      for (const capability of hasUserNamespace(spec) ? addedCapabilities(containersOf(spec)) : []) {
        const message = complaintAbout(capability.string ?? '');
        if (!message) continue;
        report(capability, message, {
          related: [linkTo(object, 'The user namespace', spec.get('hostUsers'))],
          fixes: [
            {
              title: `Remove \`${capability.string}\``,
              safety: 'unsafe',
              edits: [{ op: 'remove', path: capability.path }],
            },
          ],
        });
      }
    }
  },
};
