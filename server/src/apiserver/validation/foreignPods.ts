import type { Field } from '../../kube/field';
import { podsOf } from '../../kube/podSpecs';
import type { Target } from '../../kube/target';
import type { KubeObject } from '../../manifest/objects';
import type { Fault } from '../fault';
import { Checker } from './checker';
import { checkPodClaims } from './pods/claims';
import { checkUserNamespace } from './pods/userNamespaces';

/** Whether it rests on something that is not written, and that the operator may fill in. */
function isOfAbsence({ rule }: Fault, spec: Field): boolean {
  if (rule === 'undeclared-name') return spec.get('resourceClaims').isUnset;
  return rule === 'missing-field' || (rule === 'user-namespace-conflict' && spec.get('hostUsers').isUnset);
}

/** What the server lets pass in a custom resource, and refuses in the pods that an operator makes from it. */
export function foreignPodFaults(object: KubeObject, target: Target): Fault[] {
  const faults = podsOf(object).flatMap(({ spec, isPartial }) => {
    const checker = new Checker(object, target);
    checkPodClaims(spec, checker);
    checkUserNamespace(spec, checker);
    return checker.faults.filter((fault) => !isPartial || !isOfAbsence(fault, spec));
  });
  return faults.map((fault) => ({
    ...fault,
    message: `${fault.message} The ${object.kind} is accepted, but its pods will be refused.`,
    options: { ...fault.options, severity: 'warning' },
  }));
}
