import type { Field } from '../../../kube/field';
import { allOf, dnsSubdomain, mustNot, prefixedName, qualifiedName } from '../../../kube/names';
import type { Checker, TypeChecks } from '../checker';
import { checkLabels, checkLabelsAndAnnotations } from '../labels';
import { isBlank, isGiven, namesIn } from '../presence';
import { checkPodAnnotations } from './annotations';
import { checkPodClaims } from './claims';
import { checkPorts, runningContainers } from './containers';
import { checkDns } from './dns';
import { checkEphemeralClaimNames, checkVolumes } from './mounts';
import { checkOperatingSystem } from './operatingSystem';
import { checkAmounts, checkPodResources } from './resources';
import { checkUserNamespace } from './userNamespaces';

const responderName = allOf(
  prefixedName,
  mustNot(/^([^/]*\.)?(k8s|kubernetes)\.io\//, 'must not use a domain of Kubernetes'),
);

function checkEvictionResponders(spec: Field, c: Checker): void {
  const responders = spec.get('evictionResponders');
  if (responders.isUnset) return;
  c.atMost(responders, 10);
  c.unique(namesIn(responders));
  for (const responder of responders.items()) {
    c.required(responder.get('name'), responderName);
    c.requiredRange(responder.get('priority'), 1000, 100_000);
  }
  if (isGiven(responders)) c.forbidBeside(spec.get('schedulingGroup'), responders, 'with `evictionResponders`');
}

function checkPodSpec(spec: Field, c: Checker): void {
  c.required(spec.get('containers'));
  c.unique([...namesIn(spec.get('initContainers')), ...namesIn(spec.get('containers'))]);
  c.forbid(spec.get('ephemeralContainers'), 'in a manifest: `kubectl debug` adds them to a running pod');

  const account = spec.get('serviceAccountName');
  c.optional(isBlank(account) ? spec.get('serviceAccount') : account, dnsSubdomain);
  c.optional(spec.get('nodeName'), dnsSubdomain);
  c.optional(spec.get('priorityClassName'), dnsSubdomain);
  c.name(spec.get('runtimeClassName'), dnsSubdomain);
  c.range(spec.get('activeDeadlineSeconds'), 1, 2 ** 31 - 1);
  checkLabels(spec.get('nodeSelector'), c);
  c.unique(namesIn(spec.get('schedulingGates')));
  if (spec.get('hostPID').value === true && spec.get('shareProcessNamespace').value === true)
    c.forbidBeside(spec.get('shareProcessNamespace'), spec.get('hostPID'), 'with `hostPID: true`');

  checkEvictionResponders(spec, c);
  checkUserNamespace(spec, c);
  checkPodClaims(spec, c);
  checkPorts(spec, c);
  checkVolumes(spec, c);
  checkPodResources(spec, c);
  checkAmounts(spec.get('overhead'), false, c);
  checkDns(spec, c);
  checkOperatingSystem(spec, c);
}

export const podChecks: TypeChecks = {
  'core.Pod'(pod, c) {
    const spec = pod.get('spec');
    c.required(spec);
    checkPodAnnotations(pod, c);
    checkEphemeralClaimNames(spec, c);
    if (isGiven(spec.get('schedulingGates')))
      c.forbidBeside(spec.get('nodeName'), spec.get('schedulingGates'), 'while the pod has `schedulingGates`');
    for (const container of runningContainers(spec))
      c.text(container.get('image'), (image) =>
        image === image.trim() ? undefined : 'must not start or end with a space',
      );
  },
  'core.PodTemplate': (object, c) => c.required(object.get('template')),
  'core.PodTemplateSpec'(template, c) {
    c.required(template.get('spec'));
    checkLabelsAndAnnotations(template.get('metadata'), c);
    checkPodAnnotations(template, c);
  },
  'core.PodSpec': checkPodSpec,
  'core.PodReadinessGate': (gate, c) => c.required(gate.get('conditionType'), qualifiedName),
  'core.PodSchedulingGate': (gate, c) => c.required(gate.get('name'), qualifiedName),
  'core.PodSchedulingGroup': (group, c) => c.required(group.get('podGroupName'), dnsSubdomain),
};
