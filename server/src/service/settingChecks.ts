import { driverCatalog } from '../analysis/inventory';
import { samplesInView } from '../analysis/inventory/inventories';
import { nearest } from '../base/nearest';
import { didYouMean } from '../base/words';
import { gateKey } from '../devices/parameters';
import { groupOf } from '../kube/apiSchemas';
import { absenceOf } from '../kube/history';
import type { Target } from '../kube/target';
import type { Scope } from '../workspace/scope';

// What is wrong with one setting, wherever it was given: in a file, in the editor or as a flag.

export interface Complaint {
  readonly message: string;
  readonly meant?: string;
  /** It is right for another release. Such a setting is passed over, and keeps nothing else from working. */
  readonly isOfOtherRelease?: boolean;
}

function complaint(fault: string, meant: string | undefined, otherwise?: string): Complaint {
  return { message: fault + didYouMean(meant, otherwise), meant };
}

function driverGateKeys(scope: Scope): string[] {
  const drivers = driverCatalog(scope).schemas();
  return drivers.flatMap((driver) => driver.featureGates.map((gate) => gateKey(driver, gate.name)));
}

/** A schema lists only the gates that parameters need, so any other passes unless it is a slip for one of those. */
function driverGateProblem(scope: Scope, key: string): Complaint | undefined {
  const keys = driverGateKeys(scope);
  const meant = keys.includes(key) ? undefined : nearest(key, keys);
  return meant ? complaint(`No known driver has the feature gate \`${key}\`.`, meant) : undefined;
}

/** If another release has what the target's lacks. */
function ofOtherRelease(
  { target }: Scope,
  fault: string,
  has: (other: Target) => boolean,
  advice = '',
): Complaint | undefined {
  const { addedIn, removedIn } = absenceOf(target, has);
  const history = addedIn ? `It comes with ${addedIn.name}.` : removedIn && `It was removed in ${removedIn.name}.`;
  return history ? { message: `${fault} ${history}${advice}`, isOfOtherRelease: true } : undefined;
}

export function gateProblem(scope: Scope, name: string, enabled: boolean): Complaint | undefined {
  if (name.includes('/')) return driverGateProblem(scope, name);
  const { gates, release } = scope.target;
  const info = gates.info(name);
  if (name === 'AllAlpha' || name === 'AllBeta') return undefined;
  const fault = `Kubernetes ${release.name} has no feature gate \`${name}\`.`;
  if (!info)
    return (
      ofOtherRelease(scope, fault, (other) => other.gates.info(name) !== undefined) ??
      complaint(fault, nearest(name, gates.names()) ?? driverGateKeys(scope).find((key) => key.endsWith(`/${name}`)))
    );
  if (!info.locked || info.default === enabled) return undefined;
  return { message: `\`${name}\` is locked ${info.default ? 'on' : 'off'} in Kubernetes ${release.name}.` };
}

export function apiVersionProblem(scope: Scope, apiVersion: string): Complaint | undefined {
  const known = new Set(scope.schemas.kinds().map((kind) => kind.apiVersion));
  if (known.has(apiVersion) || /^api\/(all|ga|beta|alpha)$/.test(apiVersion)) return undefined;
  const { name, workloadVersion = '' } = scope.target.release;
  const fault = `Kubernetes ${name} has no API version \`${apiVersion}\`.`;
  const advice = groupOf(apiVersion) === groupOf(workloadVersion) ? ` For gangs, list \`${workloadVersion}\`.` : '';
  const has = ({ schemas }: Target): boolean => schemas.kinds().some((kind) => kind.apiVersion === apiVersion);
  return ofOtherRelease(scope, fault, has, advice) ?? complaint(fault, nearest(apiVersion, known));
}

/** `entry` is `sample:NAME`, or an absolute path or glob. */
export function sourceProblem(scope: Scope, entry: string): Complaint | undefined {
  if (!entry.startsWith('sample:')) {
    return scope.filesMatching(entry).some((file) => !file.unreadable)
      ? undefined
      : { message: `No readable file matches \`${scope.displayPath(entry)}\`.` };
  }
  const names = samplesInView(scope).map(({ name }) => `sample:${name}`);
  if (names.includes(entry)) return undefined;
  return complaint(`There is no \`${entry}\`.`, nearest(entry, names), `The samples are ${names.join(', ')}.`);
}
