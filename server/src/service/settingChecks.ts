import { driverCatalog } from '../analysis/inventory';
import { samplesInView } from '../analysis/inventory/inventories';
import { nearest } from '../base/nearest';
import { didYouMean } from '../base/words';
import { gateKey } from '../devices/parameters';
import type { Scope } from '../workspace/scope';

// What is wrong with one setting, wherever it was given: in a file, in the editor or as a flag.

export interface Complaint {
  readonly message: string;
  readonly meant?: string;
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

export function gateProblem(scope: Scope, name: string, enabled: boolean): Complaint | undefined {
  if (name.includes('/')) return driverGateProblem(scope, name);
  const { gates, release } = scope.target;
  const info = gates.info(name);
  if (name === 'AllAlpha' || name === 'AllBeta') return undefined;
  if (!info)
    return complaint(
      `Kubernetes ${release.name} has no feature gate \`${name}\`.`,
      nearest(name, gates.names()) ?? driverGateKeys(scope).find((key) => key.endsWith(`/${name}`)),
    );
  if (!info.locked || info.default === enabled) return undefined;
  return { message: `\`${name}\` is locked ${info.default ? 'on' : 'off'} in Kubernetes ${release.name}.` };
}

export function apiVersionProblem(scope: Scope, apiVersion: string): Complaint | undefined {
  const known = new Set(scope.schemas.kinds().map((kind) => kind.apiVersion));
  if (known.has(apiVersion) || /^api\/(all|ga|beta|alpha)$/.test(apiVersion)) return undefined;
  return complaint(
    `Kubernetes ${scope.target.release.name} has no API version \`${apiVersion}\`.`,
    nearest(apiVersion, known),
  );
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
