import { DEFAULT_RELEASE } from '../../server/src/kube/releases';
import { Target } from '../../server/src/kube/target';

export function defaultTarget(read, release = DEFAULT_RELEASE) {
  return new Target(release, { stock: false, featureGates: {}, runtimeConfig: {} }, read);
}
