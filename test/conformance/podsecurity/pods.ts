import { Random } from '../random';

const CAPABILITIES = ['ALL', 'AUDIT_CONTROL', 'AUDIT_READ', 'AUDIT_WRITE', 'BPF', 'CAP_CHOWN', 'CHOWN', 'DAC_OVERRIDE', 'DAC_READ_SEARCH', 'FOWNER', 'FSETID', 'IPC_LOCK', 'KILL', 'MKNOD', 'NET_ADMIN', 'NET_BIND_SERVICE', 'NET_RAW', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_ADMIN', 'SYS_CHROOT', 'SYS_NICE', 'SYS_PTRACE', 'SYS_TIME', 'chown']; // prettier-ignore
const IPV4 = ['ip_forward', 'ip_local_port_range', 'ip_local_reserved_ports', 'ip_unprivileged_port_start', 'ping_group_range', 'tcp_fin_timeout', 'tcp_keepalive_intvl', 'tcp_keepalive_probes', 'tcp_keepalive_time', 'tcp_notsent_lowat', 'tcp_rmem', 'tcp_slow_start_after_idle', 'tcp_syncookies', 'tcp_tw_reuse', 'tcp_wmem']; // prettier-ignore
const SYSCTLS = ['kernel.shm_rmid_forced', 'kernel.msgmax', 'net.core.somaxconn', 'net/ipv4/tcp_syncookies', ...IPV4.map((name) => `net.ipv4.${name}`)]; // prettier-ignore
const VOLUMES = ['awsElasticBlockStore', 'azureDisk', 'azureFile', 'cephfs', 'cinder', 'configMap', 'csi', 'downwardAPI', 'emptyDir', 'ephemeral', 'fc', 'flexVolume', 'flocker', 'gcePersistentDisk', 'gitRepo', 'glusterfs', 'hostPath', 'image', 'iscsi', 'nfs', 'persistentVolumeClaim', 'photonPersistentDisk', 'portworxVolume', 'projected', 'quobyte', 'rbd', 'scaleIO', 'secret', 'storageos', 'vsphereVolume']; // prettier-ignore
const SELINUX_TYPES = ['', 'container_t', 'container_init_t', 'container_kvm_t', 'container_engine_t', 'spc_t'];
const PROFILES = ['', 'runtime/default', 'docker/default', 'localhost/mine', 'unconfined'];
const PROFILE_TYPES = ['RuntimeDefault', 'Localhost', 'Unconfined'];

/** Every policy version that a 1.36 cluster tells apart, and two ways to say the newest. */
export const VERSIONS = [...Array.from({ length: 37 }, (_, minor) => `v1.${minor}`), 'v1.40', 'latest'];

function put(target, path, value) {
  const parent = path.slice(0, -1).reduce((map, key) => (map[key] ??= {}), target);
  parent[path.at(-1)] = value;
}

/** A pod that is plain or meets `restricted`, then changed in up to four ways that some control looks at. */
export function generatePod(seed, index) {
  const random = new Random(seed, index);
  const pick = (...items) => random.pick(items);
  const flag = () => pick(true, true, false, null);
  const spec = { containers: [{ name: 'a' }, { name: 'b' }].slice(0, random.int(1, 2)) };
  if (random.chance(0.4)) spec.initContainers = [{ name: 'init' }];
  if (random.chance(0.2)) spec.ephemeralContainers = [{ name: 'debug' }];
  const pod = { metadata: { name: 'pod' }, spec };
  const containers = [...spec.containers, ...(spec.initContainers ?? []), ...(spec.ephemeralContainers ?? [])];

  if (random.chance(0.8)) {
    for (const container of containers) {
      container.securityContext = { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } };
    }
    for (const holder of pick([spec], containers)) put(holder, ['securityContext', 'runAsNonRoot'], true);
    for (const holder of pick([spec], containers)) {
      put(holder, ['securityContext', 'seccompProfile'], { type: pick('RuntimeDefault', 'Localhost') });
    }
  }
  if (random.chance(0.5)) spec.hostUsers = pick(false, false, false, true);
  if (random.chance(0.15)) spec.os = { name: pick('windows', 'windows', 'linux') };

  const inContainer = (path, value) => put(random.pick(containers), ['securityContext', ...path], value);
  const anywhere = (path, value) => put(pick(spec, ...containers), ['securityContext', ...path], value);
  const annotate = (key) => put(pod, ['metadata', 'annotations', key], random.pick(PROFILES));
  const handler = () => ({ [pick('httpGet', 'tcpSocket')]: { port: 80, host: pick('', 'db', 'localhost') } });
  const changes = [
    () => (spec[pick('hostNetwork', 'hostPID', 'hostIPC')] = flag()),
    () => (random.pick(containers).ports = [{ containerPort: 80, hostPort: pick(0, 80, null) }]),
    () => Object.assign(spec, { hostNetwork: true }) && (random.pick(containers).ports = [{ containerPort: 80 }]),
    () => (spec.volumes ??= []).push({ name: 'v', [pick('hostPath', random.pick(VOLUMES), random.pick(VOLUMES))]: {} }),
    () => (spec.volumes ??= []).push({ name: 'v', [random.pick(VOLUMES)]: pick({}, null) }),
    () => put(spec, ['securityContext', 'sysctls'], [{ name: random.pick(SYSCTLS), value: '1' }]),
    () => (random.pick(containers)[pick('livenessProbe', 'readinessProbe', 'startupProbe')] = handler()),
    () => put(random.pick(containers), ['lifecycle', pick('postStart', 'preStop')], handler()),
    () => (pick(spec, ...containers).securityContext = null),
    () => inContainer(['privileged'], flag()),
    () => inContainer(['allowPrivilegeEscalation'], flag()),
    () => inContainer(['procMount'], pick('Default', 'Unmasked', 'Unmasked')),
    () => inContainer(['capabilities', 'add'], random.shuffle(CAPABILITIES).slice(0, random.int(1, 2))),
    () => inContainer(['capabilities', 'drop'], pick([], ['all'], ['NET_RAW'], ['NET_RAW', 'ALL'], null)),
    () => anywhere(['runAsNonRoot'], pick(true, false, null)),
    () => anywhere([pick('runAsUser', 'runAsUser', 'runAsGroup')], pick(0, 0, 1000)),
    () => anywhere(['seccompProfile'], pick(null, ...PROFILE_TYPES.map((type) => ({ type })))),
    () => anywhere(['appArmorProfile'], { type: random.pick(PROFILE_TYPES) }),
    () => anywhere(['seLinuxOptions', 'type'], random.pick(SELINUX_TYPES)),
    () => anywhere(['seLinuxOptions', pick('user', 'role', 'level')], pick('', 'system')),
    () => anywhere(['windowsOptions', 'hostProcess'], flag()),
    () => annotate(`container.apparmor.security.beta.kubernetes.io/${pick('a', 'init', 'other')}`),
    () => annotate(`container.seccomp.security.alpha.kubernetes.io/${pick('a', 'init', 'other')}`),
    () => annotate('seccomp.security.alpha.kubernetes.io/pod'),
  ];
  for (let left = random.int(0, 4); left > 0; left--) random.pick(changes)();
  return pod;
}
