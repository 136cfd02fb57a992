import { dryRun } from '../../apiserver/dryRun';
import { releasesWhere } from '../../kube/history';
import type { Target } from '../../kube/target';
import type { Rule } from '../rule';
import { describeSwitches, recordSwitches, type Switches, withPrerequisites } from '../../apiserver/switches';

/** A sentence, after a space, if a later release has all the gates on by default. */
function outlook({ gates, versions }: Switches, target: Target): string {
  const isLater = ({ release }: Target): boolean => release.minor > target.release.minor;
  const [first] = releasesWhere(
    target,
    (other) => isLater(other) && gates.every((gate) => other.gates.info(gate)?.default),
  );
  return first && versions.length === 0 ? ` From ${first.name}, that is on by default.` : '';
}

export const needsClusterSwitch: Rule = {
  name: 'needs-cluster-switch',
  severity: 'information',
  evidence: 'value',
  manual: {
    summary: 'An object uses a field or API version that is off by default, and the profile does not list it.',
    details:
      'The object is checked as if the switches were on. Record them in `.kubefit.yaml` once you know that your ' +
      'cluster has them, or set `stock: true` to see what a cluster without them does.',
    example: `apiVersion: scheduling.k8s.io/v1alpha2
kind: PodGroup
metadata:
  name: workers
spec:
  schedulingPolicy:
    gang:
      minCount: 4
`,
  },
  check(object, context) {
    const { target, schemas } = context;
    const info = schemas.info(object.apiVersion, object.kind);
    const { gated, isSwitchedOff } = dryRun(object, target);
    const uses = gated.filter(({ state }) => state === 'unlisted');
    // A version with a successor is better migrated than switched on.
    const versions = info && !info.replacement && target.versionState(info) === 'unlisted' ? [info.apiVersion] : [];
    const kindGate = target.release.gatedKinds[object.kind] ?? target.release.idleKinds[object.kind];
    const kindGates = kindGate && target.gateState(kindGate) === 'unlisted' ? [kindGate] : [];
    const [first] = uses;
    const whole = versions.length + kindGates.length > 0;
    if ((!whole && !first) || isSwitchedOff) return;

    const switches = withPrerequisites({ gates: [...kindGates, ...uses.map(({ gate }) => gate)], versions }, target);
    const alone = !whole && uses.every(({ field }) => field.key === first?.field.key);
    const written =
      first?.otherwise === 'refused' ? `${first.field.key}: ${String(first.field.value)}` : first?.field.key;
    const user = alone ? `\`${written}\`` : `This ${object.kind}`;
    const message = `${user} needs what a stock ${target.release.name} cluster has off: ${describeSwitches(switches)}.${outlook(switches, target)}`;
    const fixes = [recordSwitches(switches)];
    if (whole || !first) context.report(object.root.get('apiVersion'), message, { fixes });
    else context.report(first.field, message, { on: 'key', fixes });
  },
};
