import { listed } from '../base/words';
import { Target } from '../kube/target';
import type { Edit } from '../manifest/edit/edit';
import { type Fix, remove } from '../manifest/edit/fix';
import type { KubeObject } from '../manifest/objects';
import type { GatedUse } from './decoding/decode';
import type { Fault } from './fault';

/** What must be switched on in a cluster. */
export interface Switches {
  readonly gates: readonly string[];
  readonly versions: readonly string[];
}

/** With all that they rest on and that is not on yet. */
export function withPrerequisites({ gates, versions }: Switches, target: Target): Switches {
  const all = [...new Set(gates.flatMap((gate) => target.gates.withDependencies(gate)))];
  const needed = all.filter((gate) => target.gateState(gate) !== 'on');
  // The server never becomes ready with this gate on and its API version off.
  const { workloadVersion = '' } = target.release;
  const workloads = needed.includes('GenericWorkload') && target.schemas.info(workloadVersion, 'Workload');
  const implied = workloads && target.versionState(workloads) !== 'on' ? [workloads.apiVersion] : [];
  return { gates: needed, versions: [...new Set([...versions, ...implied])] };
}

/** "the feature gates `A` and `B`, and `v` in `--runtime-config`" */
export function describeSwitches({ gates, versions }: Switches): string {
  const parts = [
    gates.length > 0 && `the feature gate${gates.length > 1 ? 's' : ''} ${listed(gates, 'and')}`,
    versions.length > 0 && `${listed(versions, 'and')} in \`--runtime-config\``,
  ];
  return parts.filter(Boolean).join(gates.length > 1 ? ', and ' : ' and ');
}

export function recordSwitches({ gates, versions }: Switches): Fix {
  const configEdits = [
    ...gates.map((gate): Edit => ({ op: 'set', path: ['featureGates', gate], value: true })),
    ...versions.map((version): Edit => ({ op: 'set', path: ['runtimeConfig', version], value: true })),
  ];
  const title = `Record in .kubefit.yaml that the cluster has ${configEdits.length > 1 ? 'these' : 'this'} on`;
  return { title, safety: 'on-request', edits: [], configEdits };
}

/** The fault of an object whose kind the cluster has switched off. */
export function notServed({ apiVersion, kind, root }: KubeObject, target: Target): Fault | undefined {
  const [info, gate] = [target.schemas.info(apiVersion, kind), target.release.gatedKinds[kind]];
  const versions = info && target.versionState(info) === 'off' ? [apiVersion] : [];
  const gates = info && gate && target.gateState(gate) === 'off' ? [gate] : [];
  if (versions.length + gates.length === 0) return undefined;
  const switches = withPrerequisites({ gates, versions }, target);
  const message = `The cluster does not serve this ${kind}. It needs ${describeSwitches(switches)}.`;
  return {
    rule: 'api-not-served',
    field: root.get('apiVersion'),
    message,
    options: { fixes: [recordSwitches(switches)] },
  };
}

function gateFault({ field, gate, otherwise }: GatedUse, validation: readonly Fault[], target: Target): Fault {
  if (!target.gates.info(gate)) {
    const message = `Kubernetes ${target.release.name} refuses \`${field.key}: ${String(field.value)}\`.`;
    return { rule: 'invalid-value', field, message, options: {} };
  }
  const fixes = [recordSwitches(withPrerequisites({ gates: [gate], versions: [] }, target))];
  const fault = (what: string, options: Fault['options'], outcome = ''): Fault => ({
    rule: 'feature-gate-off',
    field,
    message: `${what}, because the feature gate \`${gate}\` is off${outcome}.`,
    options: { fixes, ...options },
  });
  if (otherwise === 'refused') return fault(`The server refuses \`${field.key}: ${String(field.value)}\``, {});
  if (otherwise === 'ignored') return fault(`\`${field.key}\` has no effect`, { on: 'key', severity: 'warning' });
  const drops = `The server drops \`${field.key}\``;
  return validation.some(({ dropped }) => dropped === field)
    ? fault(drops, { on: 'key' }, ', and then refuses what is left')
    : fault(`${drops} without a word`, { on: 'key', severity: 'warning', fixes: [...fixes, remove(field)] });
}

/** What closed gates do to an object of a kind that is served. */
export function gateFaults(
  { kind, root }: KubeObject,
  gated: readonly GatedUse[],
  validation: readonly Fault[],
  target: Target,
): Fault[] {
  const faults = gated.filter(({ state }) => state === 'off').map((use) => gateFault(use, validation, target));
  const gate = target.release.idleKinds[kind];
  if (!gate || target.gateState(gate) !== 'off') return faults;
  const message = `The server stores this ${kind}, but nothing acts on it, because the feature gate \`${gate}\` is off.`;
  const options = { severity: 'warning', fixes: [recordSwitches({ gates: [gate], versions: [] })] } as const;
  return [{ rule: 'feature-gate-off', field: root.get('kind'), message, options }, ...faults];
}
