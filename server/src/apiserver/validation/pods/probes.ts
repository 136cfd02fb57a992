import { code } from '../../../base/words';
import type { Field } from '../../../kube/field';
import { must, portName } from '../../../kube/names';
import type { Checker, TypeChecks } from '../checker';
import { remove, setTo } from '../../../manifest/edit/fix';

const COUNTS = ['initialDelaySeconds', 'timeoutSeconds', 'periodSeconds', 'successThreshold', 'failureThreshold'];
const DEFAULT_GRACE_SECONDS = 30;

const headerName = must(/^[-A-Za-z0-9]+$/, 'must consist of letters, digits and "-"');

/** A port's number or its name. */
export function checkPortReference(port: Field, c: Checker): void {
  const text = port.string;
  if (text !== undefined && /^\d+$/.test(text)) {
    const fix = { ...setTo(port, Number(text), 'unsafe'), title: 'Remove the quotes' };
    c.invalid(port, `In quotes, ${code(text)} is read as the name of a port. Write the number without them.`, fix);
  } else if (c.required(port, portName)) c.range(port, 1, 65535);
}

function podSpecAbove(field: Field): Field | undefined {
  if (field.key === 'containers' || field.key === 'initContainers') return field.parent;
  return field.parent && podSpecAbove(field.parent);
}

export const probeChecks: TypeChecks = {
  'core.Probe'(probe, c) {
    c.exactlyOne(probe, ['exec', 'httpGet', 'tcpSocket', 'grpc']);
    for (const key of COUNTS) c.range(probe.get(key), 0);
    const [successes, grace] = [probe.get('successThreshold'), probe.get('terminationGracePeriodSeconds')];
    if (probe.key === 'readinessProbe') c.forbid(grace, 'in a readiness probe, which never stops a container');
    else if ((successes.number ?? 1) > 1)
      c.invalid(successes, `\`successThreshold\` must be 1 in a ${code(probe.key ?? '')}.`, remove(successes));
    c.range(grace, 1);
  },
  'core.LifecycleHandler': (handler, c) => c.exactlyOne(handler, ['exec', 'httpGet', 'tcpSocket', 'sleep']),
  'core.ExecAction': (action, c) => c.required(action.get('command')),
  'core.HTTPGetAction'(action, c) {
    const protocol = action.get('protocol');
    checkPortReference(action.get('port'), c);
    c.oneOf(protocol, ['HTTP1', 'HTTP2']);
    if (protocol.value !== 'HTTP2') return;
    if (action.get('scheme').value === 'HTTPS')
      c.forbidBeside(protocol, action.get('scheme'), 'to be `HTTP2` with `scheme: HTTPS`');
    c.forbidBeside(action.get('host'), protocol, 'with `protocol: HTTP2`');
  },
  'core.HTTPHeader': (header, c) => c.required(header.get('name'), headerName),
  'core.TCPSocketAction': (action, c) => checkPortReference(action.get('port'), c),
  'core.GRPCAction'(action, c) {
    c.requiredRange(action.get('port'), 1, 65535);
    c.oneOf(action.get('mode'), ['Plaintext', 'TLS']);
  },
  'core.SleepAction'(action, c) {
    const [seconds, grace] = [action.get('seconds'), podSpecAbove(action)?.get('terminationGracePeriodSeconds')];
    const written = grace?.isUnset ? DEFAULT_GRACE_SECONDS : grace?.number;
    // The server raises a Pod's negative period to one second.
    const allowed = written !== undefined && written < 0 && c.object.kind === 'Pod' ? 1 : written;
    c.range(seconds, 0);
    if (grace && allowed !== undefined && seconds.number !== undefined && seconds.number > allowed) {
      const message = `The hook sleeps longer than the pod's \`terminationGracePeriodSeconds\`, which is ${allowed}.`;
      c.clash(seconds, grace, message, setTo(grace, seconds.number));
    }
  },
};
