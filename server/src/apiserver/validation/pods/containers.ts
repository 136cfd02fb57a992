import type { Field } from '../../../kube/field';
import { dnsLabel, portName } from '../../../kube/names';
import type { Checker, TypeChecks } from '../checker';
import { setTo } from '../../../manifest/edit/fix';
import { isGiven, namesIn, textOr } from '../presence';
import { checkContainerResources } from './resources';

const RESTART_FIELDS = ['restartPolicy', 'restartPolicyRules', 'resizePolicy'];
const ONLY_WHILE_RUNNING = ['lifecycle', 'livenessProbe', 'readinessProbe', 'startupProbe'];

/** Without ephemeral ones, which a manifest cannot have. */
export function runningContainers(spec: Field): Field[] {
  return [...spec.get('initContainers').items(), ...spec.get('containers').items()];
}

function readsRestartRules(container: Field | undefined, c: Checker): boolean {
  const isBare = container?.parent?.key === 'initContainers' && container.get('restartPolicy').isUnset;
  return !isBare || c.target.release.behaviour.checksBareRestartRules;
}

function checkRestarts(container: Field, c: Checker): void {
  const [policy, rules] = [container.get('restartPolicy'), container.get('restartPolicyRules')];
  const isInit = container.parent?.key === 'initContainers';
  if (c.isOn('ContainerRestartRules')) c.oneOf(policy, ['Always', 'OnFailure', 'Never']);
  if (readsRestartRules(container, c)) {
    if (isGiven(rules) && policy.isUnset)
      c.missing(policy, 'A container with `restartPolicyRules` needs its own `restartPolicy`.');
    c.atMost(rules, 20);
  }

  const isSidecar = policy.isUnknown || policy.value === 'Always';
  if (isInit && policy.value === 'Always' && !c.isOn('RestartAllContainersOnContainerExits'))
    c.forbidBeside(rules, policy, 'in a sidecar, without the feature gate `RestartAllContainersOnContainerExits`');
  if (isInit && !isSidecar) {
    for (const key of ONLY_WHILE_RUNNING)
      c.forbid(
        container.get(key),
        'in an init container, unless `restartPolicy: Always` makes it a sidecar',
        setTo(policy, 'Always'),
      );
  }
  const resizes = container.get('resizePolicy').items();
  c.unique(resizes.map((resize) => resize.get('resourceName')));
  for (const restart of resizes.map((resize) => resize.get('restartPolicy'))) {
    if (restart.value !== 'RestartContainer') continue;
    if (container.parent?.parent?.get('restartPolicy').value === 'Never')
      c.conflict(
        restart,
        'A pod with `restartPolicy: Never` cannot restart a container to resize it. Use `NotRequired`.',
      );
    else if (isInit && !isSidecar && c.target.release.behaviour.refusesResizeOfInitContainers)
      c.conflict(
        restart,
        'An init container cannot be restarted to resize it, unless it is a sidecar. Use `NotRequired`.',
      );
  }
}

/** The checks of ports that depend on the whole pod. */
export function checkPorts(spec: Field, c: Checker): void {
  const onHost = spec.get('hostNetwork').value === true;
  const hostPortOf = (port: Field): Field => {
    const written = port.get('hostPort');
    const filledIn = onHost && c.object.kind === 'Pod' && (written.isUnset || written.value === 0);
    return filledIn ? port.get('containerPort') : written;
  };
  const identify = ({ number, parent }: Field): string | undefined => {
    const [protocol, address] = parent ? [textOr(parent.get('protocol'), 'TCP'), textOr(parent.get('hostIP'), '')] : [];
    return number && protocol && address !== undefined
      ? `The host port ${address && `${address}:`}${number}/${protocol}`
      : undefined;
  };
  const ports = spec.select('containers', '*', 'ports', '*');
  c.unique(ports.map(hostPortOf), identify);
  // Init containers run one at a time.
  for (const init of spec.get('initContainers').items()) c.unique(init.get('ports').items().map(hostPortOf), identify);

  for (const port of onHost ? ports : []) {
    const [host, own] = [port.get('hostPort'), port.get('containerPort').number];
    if (host.number && own && host.number !== own)
      c.conflict(
        host,
        `With \`hostNetwork: true\`, \`hostPort\` must equal \`containerPort\`, ${own}.`,
        setTo(host, own),
      );
  }
}

export const containerChecks: TypeChecks = {
  'core.Container'(container, c) {
    c.required(container.get('name'), dnsLabel);
    c.required(container.get('image'));
    c.unique(namesIn(container.get('ports')));
    if (container.parent?.key === 'initContainers' || RESTART_FIELDS.some((key) => container.has(key)))
      checkRestarts(container, c);
    checkContainerResources(container.get('resources'), c);
  },
  'core.ContainerPort'(port, c) {
    c.optional(port.get('name'), portName);
    c.requiredRange(port.get('containerPort'), 1, 65535);
    c.optionalRange(port.get('hostPort'), 1, 65535);
  },
  'core.ContainerResizePolicy'(policy, c) {
    c.requiredOneOf(policy.get('resourceName'), ['cpu', 'memory']);
    c.requiredOneOf(policy.get('restartPolicy'), ['NotRequired', 'RestartContainer']);
  },
  'core.ContainerRestartRule'(rule, c) {
    if (!readsRestartRules(rule.parent?.parent, c)) return;
    const actions = c.isOn('RestartAllContainersOnContainerExits') ? ['Restart', 'RestartAllContainers'] : ['Restart'];
    c.requiredOneOf(rule.get('action'), actions);
    c.required(rule.get('exitCodes'));
  },
  'core.ContainerRestartRuleOnExitCodes'(codes, c) {
    if (!readsRestartRules(codes.parent?.parent?.parent, c)) return;
    c.requiredOneOf(codes.get('operator'), ['In', 'NotIn']);
    c.atMost(codes.get('values'), 255);
  },
};
