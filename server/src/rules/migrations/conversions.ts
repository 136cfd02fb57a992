import { DEFAULT_RELEASE } from '../../kube/releases';
import { convertLaterGroup } from './convert/scheduling';
import { CLAIM_TO_V1, removedVersion, SLICE_TO_V1, type Successor } from './removedVersions';

/** What else changes when an object leaves this version. */
export function successorOf(apiVersion: string, kind: string): Successor {
  if (apiVersion === 'resource.k8s.io/v1beta1' && kind !== 'DeviceClass')
    return kind === 'ResourceSlice' ? SLICE_TO_V1 : CLAIM_TO_V1;
  if (kind !== 'DeviceTaintRule' && DEFAULT_RELEASE.next.versions[`${apiVersion} ${kind}`])
    return { convert: convertLaterGroup };
  return removedVersion(apiVersion, kind) ?? {};
}
