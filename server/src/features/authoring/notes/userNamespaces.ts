import type { Notes } from './note';

export const USER_NAMESPACE_NOTES: Notes = {
  'core.PodSpec.hostUsers': {
    text: '`false` gives the pod a user namespace, so that its root is not root on the node. The default is `true`.',
    pitfall: '`false` rules out `hostNetwork`, `hostPID`, `hostIPC` and `volumeDevices`.',
    gate: 'UserNamespacesSupport',
  },
  'core.SecurityContext.procMount': {
    text: '`Unmasked` shows the container the parts of `/proc` that are normally hidden or read-only.',
    pitfall: '`Unmasked` needs `hostUsers: false`, and the restricted Pod Security level forbids it even then.',
    gate: 'ProcMountType',
  },
};

const MAPPED_IDS = 'a node maps only the IDs 0 to 65535, unless its kubelet raises `userNamespaces.idsPerPod`.';
const ROOT_ALLOWED = 'Pod Security, from policy v1.35, lets the pod run as root.';

/** What a user namespace changes about a field. Each continues "With `hostUsers: false`, ". */
export const IN_USER_NAMESPACE: Readonly<Record<string, string>> = {
  'core.PodSpec.hostNetwork':
    'the API server refuses `true`, unless the alpha gate `UserNamespacesHostNetworkSupport` is on.',
  'core.PodSpec.hostPID': 'the API server refuses `true`.',
  'core.PodSpec.hostIPC': 'the API server refuses `true`.',
  'core.Container.volumeDevices': 'the API server refuses this.',
  'core.PodSecurityContext.runAsUser': MAPPED_IDS,
  'core.PodSecurityContext.runAsGroup': MAPPED_IDS,
  'core.PodSecurityContext.fsGroup': MAPPED_IDS,
  'core.PodSecurityContext.supplementalGroups': MAPPED_IDS,
  'core.PodSecurityContext.runAsNonRoot': ROOT_ALLOWED,
  'core.SecurityContext.runAsUser': MAPPED_IDS,
  'core.SecurityContext.runAsGroup': MAPPED_IDS,
  'core.SecurityContext.runAsNonRoot': ROOT_ALLOWED,
  'core.SecurityContext.privileged': "this is accepted, but the privileges hold only inside the pod's namespace.",
  'core.SecurityContext.capabilities':
    "capabilities hold only inside the pod's namespace, so `SYS_MODULE`, for one, does nothing.",
  'core.Volume.hostPath': 'the file system must support idmap mounts, or the container does not start.',
  'core.Volume.nfs':
    'the file system must support idmap mounts, which NFS usually does not, or the container does not start.',
};
