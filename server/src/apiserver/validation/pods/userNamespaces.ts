import type { Field } from '../../../kube/field';
import { containersOf } from '../../../kube/podSpecs';
import { type Fix, remove, setTo } from '../../../manifest/edit/fix';
import type { Checker } from '../checker';
import { isGiven } from '../presence';

const HOST_NAMESPACES = { hostNetwork: 'network', hostPID: 'process IDs', hostIPC: 'IPC objects' };

export function checkUserNamespace(spec: Field, c: Checker): void {
  const hostUsers = spec.get('hostUsers');
  const conflict = (field: Field, message: string, ...fixes: Fix[]): void => {
    const related = field === hostUsers ? c.linkTo(spec.get('os')) : c.linkTo(hostUsers);
    c.add('user-namespace-conflict', field, message, { fixes, related });
  };

  if (hostUsers.isSet && spec.at('os', 'name').value === 'windows') {
    conflict(hostUsers, 'Windows has no user namespaces, so `hostUsers` must be left out.', remove(hostUsers));
  } else if (hostUsers.value === false) {
    for (const [key, shared] of Object.entries(HOST_NAMESPACES)) {
      const field = spec.get(key);
      if (field.value !== true || (key === 'hostNetwork' && c.isOn('UserNamespacesHostNetworkSupport'))) continue;
      const hasGate = key === 'hostNetwork' && c.target.gates.info('UserNamespacesHostNetworkSupport');
      const unless = hasGate ? ', unless the cluster has the gate `UserNamespacesHostNetworkSupport` on' : '';
      const message = `A pod with \`hostUsers: false\` cannot share the host's ${shared}${unless}. Remove one of the two.`;
      conflict(field, message, remove(field), remove(hostUsers));
    }
    for (const devices of containersOf(spec)
      .map((container) => container.get('volumeDevices'))
      .filter(isGiven)) {
      const message = 'A pod with `hostUsers: false` cannot use raw block devices. Mount the volume as a file system.';
      conflict(devices, message, remove(hostUsers));
    }
  } else if (!hostUsers.isUnknown) {
    for (const procMount of containersOf(spec).map((container) => container.at('securityContext', 'procMount'))) {
      if (procMount.value === 'Unmasked')
        conflict(
          procMount,
          '`procMount: Unmasked` needs `hostUsers: false` in the pod spec.',
          setTo(hostUsers, false),
          remove(procMount),
        );
    }
  }
}
