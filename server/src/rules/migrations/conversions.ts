import type { Target } from '../../kube/target';
import { convertLaterGroup } from './convert/scheduling';
import { CLAIM_TO_V1, removedVersion, SLICE_TO_V1, type Successor } from './removedVersions';

const LATER_GROUP = /^scheduling\.k8s\.io\/(v1alpha3|v1beta1) (Workload|PodGroup)$/;

/** What else changes when an object leaves this version for one that the target has. */
export function successorOf(apiVersion: string, kind: string, target: Target): Successor {
  if (apiVersion === 'resource.k8s.io/v1beta1' && kind !== 'DeviceClass')
    return kind === 'ResourceSlice' ? SLICE_TO_V1 : CLAIM_TO_V1;
  if (LATER_GROUP.test(`${apiVersion} ${kind}`) && !target.schemas.info(apiVersion, kind))
    return { convert: convertLaterGroup };
  return removedVersion(apiVersion, kind, target.release) ?? {};
}
