import type { Field } from '../field';
import {
  addedCapabilities,
  allowOnly,
  forbid,
  forbidValue,
  unconfined,
  unmaskedProc,
  within,
  type Control,
  type Shortfall,
  type Subject,
} from './control';

/** Allowed values, by the policy version that added them. */
type Additions = readonly (readonly [since: number, ...values: string[]])[];

const CAPABILITIES = ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT']; // prettier-ignore

const SYSCTLS: Additions = [
  [0, 'kernel.shm_rmid_forced', 'net.ipv4.ip_local_port_range', 'net.ipv4.ip_unprivileged_port_start'],
  [0, 'net.ipv4.ping_group_range', 'net.ipv4.tcp_syncookies'],
  [27, 'net.ipv4.ip_local_reserved_ports'],
  [29, 'net.ipv4.tcp_fin_timeout', 'net.ipv4.tcp_keepalive_intvl', 'net.ipv4.tcp_keepalive_probes'],
  [29, 'net.ipv4.tcp_keepalive_time'],
  [32, 'net.ipv4.tcp_rmem', 'net.ipv4.tcp_wmem'],
  [37, 'net.ipv4.tcp_notsent_lowat', 'net.ipv4.tcp_slow_start_after_idle'],
];

const SELINUX_TYPES: Additions = [
  [0, '', 'container_t', 'container_init_t', 'container_kvm_t'],
  [31, 'container_engine_t'],
];

function allowedAt(version: number, additions: Additions): string[] {
  return additions.flatMap(([since, ...values]) => (since <= version ? values : []));
}

function profileAnnotations(annotations: readonly Field[], noun: string, allowed: readonly string[]): Shortfall[] {
  const notLocal = annotations.filter(({ string }) => !string?.startsWith('localhost/'));
  return allowOnly(notLocal, noun, allowed);
}

function appArmor(pod: Subject): Shortfall[] {
  const annotations = pod.annotations
    .children()
    .filter(({ key }) => String(key).startsWith('container.apparmor.security.beta.kubernetes.io/'));
  return [
    ...profileAnnotations(annotations, 'the AppArmor profile', ['', 'runtime/default']),
    ...unconfined(pod, 'appArmorProfile'),
  ];
}

function seccomp(pod: Subject): Shortfall[] {
  if (pod.version >= 19) return unconfined(pod, 'seccompProfile');
  const keys = pod.containers.map((container) => `container.seccomp.security.alpha.kubernetes.io/${container.get('name').string}`); // prettier-ignore
  const annotations = ['seccomp.security.alpha.kubernetes.io/pod', ...keys].map((key) => pod.annotations.get(key));
  return profileAnnotations(annotations, 'the seccomp profile', ['runtime/default', 'docker/default']);
}

function seLinux({ contexts, version }: Subject): Shortfall[] {
  const options = within(contexts, 'seLinuxOptions');
  return [
    ...allowOnly(within(options, 'type'), 'the SELinux type', allowedAt(version, SELINUX_TYPES)),
    ...allowOnly(within(options, 'user'), 'the SELinux user', ['']),
    ...allowOnly(within(options, 'role'), 'the SELinux role', ['']),
  ];
}

function hostPorts({ spec, containers }: Subject): Shortfall[] {
  const written = within(containers, 'ports', '*', 'hostPort').filter(({ number }) => number);
  if (written.length > 0) return written.map((port) => forbid(port, 'host ports'));
  // On the host's network, a container port is a host port by default, except in an ephemeral container.
  const defaulted = containers.filter(({ parent }) => parent?.key !== 'ephemeralContainers');
  const implied = within(defaulted, 'ports', '*', 'containerPort').some(({ number }) => number);
  return implied ? forbidValue([spec.get('hostNetwork')], true) : [];
}

function probedHosts({ containers }: Subject): Shortfall[] {
  const handlers = [
    ...['livenessProbe', 'readinessProbe', 'startupProbe'].flatMap((probe) => within(containers, probe)),
    ...['postStart', 'preStop'].flatMap((hook) => within(containers, 'lifecycle', hook)),
  ];
  return [...within(handlers, 'httpGet', 'host'), ...within(handlers, 'tcpSocket', 'host')]
    .filter(({ string }) => string)
    .map((host) => forbid(host, 'a `host` in a probe or lifecycle hook'));
}

export const BASELINE: readonly Control[] = [
  {
    id: 'hostNamespaces',
    find: ({ spec }) => forbidValue([spec.get('hostNetwork'), spec.get('hostPID'), spec.get('hostIPC')], true),
  },
  { id: 'privileged', find: ({ containers }) => forbidValue(within(containers, 'securityContext', 'privileged'), true, false) }, // prettier-ignore
  {
    id: 'capabilities_baseline',
    find: ({ containers }) => allowOnly(addedCapabilities(containers), 'adding the capability', CAPABILITIES),
  },
  {
    id: 'hostPathVolumes',
    find: ({ spec }) =>
      spec
        .select('volumes', '*', 'hostPath')
        .filter(({ isSet }) => isSet)
        .map((volume) => forbid(volume, '`hostPath` volumes')),
  },
  { id: 'hostPorts', find: hostPorts },
  { id: 'hostProbesAndHostLifecycle', since: 34, find: probedHosts },
  { id: 'procMount', find: (pod) => (pod.isolated ? [] : unmaskedProc(pod)) },
  { id: 'appArmorProfile', find: appArmor },
  { id: 'seLinuxOptions', find: seLinux },
  { id: 'seccompProfile_baseline', find: seccomp },
  {
    id: 'sysctls',
    find: ({ spec, version }) =>
      allowOnly(spec.select('securityContext', 'sysctls', '*', 'name'), 'the sysctl', allowedAt(version, SYSCTLS)),
  },
  {
    id: 'windowsHostProcess',
    find: ({ contexts }) => forbidValue(within(contexts, 'windowsOptions', 'hostProcess'), true),
  },
];
