import { podsOf } from '../../kube/podSpecs';
import type { Target } from '../../kube/target';
import type { KubeObject } from '../../manifest/objects';
import type { Fault } from '../fault';
import { Checker } from './checker';
import { checkPodClaims } from './pods/claims';
import { checkUserNamespace } from './pods/userNamespaces';

/** What the server lets pass in a custom resource, and refuses in the pods that an operator makes from it. */
export function foreignPodFaults(object: KubeObject, target: Target): Fault[] {
  const checker = new Checker(object, target);
  for (const { spec } of podsOf(object)) {
    checkPodClaims(spec, checker);
    checkUserNamespace(spec, checker);
  }
  return checker.faults.map((fault) => ({
    ...fault,
    message: `${fault.message} The ${object.kind} is accepted, but its pods will be refused.`,
    options: { ...fault.options, severity: 'warning' },
  }));
}
