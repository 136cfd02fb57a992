import type { Field } from './field';
import { containersOf } from './podSpecs';

/** How many IDs the kubelet maps for each pod unless `userNamespaces.idsPerPod` says otherwise. */
export const IDS_PER_POD = 65536;

/** Capabilities that the kernel honours only in the host's user namespace, and what each is for. */
const HOST_ONLY = new Map([
  ['BLOCK_SUSPEND', 'keep the machine awake'],
  ['LINUX_IMMUTABLE', 'make files immutable'],
  ['MKNOD', 'create device files'],
  ['SYSLOG', 'control the kernel log'],
  ['SYS_MODULE', 'load kernel modules'],
  ['SYS_PACCT', 'switch process accounting'],
  ['SYS_RAWIO', 'do raw I/O'],
  ['SYS_TIME', 'set the clock'],
  ['WAKE_ALARM', 'wake the machine'],
]);

function plainName(capability: string): string {
  return capability.toUpperCase().replace(/^CAP_/, '');
}

/** What a capability would allow on the host, if it can do nothing in a user namespace. */
export function lostPowerOf(capability: string): string | undefined {
  return HOST_ONLY.get(plainName(capability));
}

/** The kernel lets it pass the limit only in the host's user namespace: see `mm/mlock.c` and `infiniband/core/umem.c`. */
export function liftsMemoryLockLimit(capability: string): boolean {
  return plainName(capability) === 'IPC_LOCK';
}

export function hasUserNamespace(podSpec: Field): boolean {
  return podSpec.get('hostUsers').boolean === false;
}

/** Every user and group ID that is written in a pod spec. */
export function idsOf(podSpec: Field): Field[] {
  const pod = podSpec.get('securityContext');
  const contexts = [pod, ...containersOf(podSpec).map((container) => container.get('securityContext'))];
  return [
    ...contexts.flatMap((context) => [context.get('runAsUser'), context.get('runAsGroup')]),
    pod.get('fsGroup'),
    ...pod.get('supplementalGroups').items(),
  ].filter(({ integer }) => integer !== undefined && integer >= 0n);
}
