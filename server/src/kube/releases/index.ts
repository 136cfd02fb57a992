import { behaviourOf } from './behaviour';
import { GATED_KINDS, gatedFieldsOf, idleKindsOf } from './gatedFields';
import type { Release } from './release';

function release(tested: string, workloadVersion?: string): Release {
  const minor = Number(tested.split('.')[1]);
  return {
    name: `1.${minor}`,
    minor,
    tested,
    workloadVersion,
    gatedFields: gatedFieldsOf(minor),
    gatedKinds: GATED_KINDS,
    idleKinds: idleKindsOf(minor),
    behaviour: behaviourOf(minor),
  };
}

/** For settings that name none, and for code that has no `Target` at hand. */
export const DEFAULT_RELEASE = release('1.36.3', 'scheduling.k8s.io/v1alpha2');

/** Oldest first. */
export const RELEASES: readonly Release[] = [
  release('1.34.4'),
  release('1.35.4', 'scheduling.k8s.io/v1alpha1'),
  DEFAULT_RELEASE,
  release('1.37.2', 'scheduling.k8s.io/v1beta1'),
];

/** Of a version such as `1.35`, `v1.35.2` or `1.35.2-gke.100`. */
function minorOf(version: string): number | undefined {
  const minor = /^v?1\.(0|[1-9]\d*)(\.\d+.*)?$/.exec(version)?.[1];
  return minor === undefined ? undefined : Number(minor);
}

export function releaseNamed(version: string): Release | undefined {
  return RELEASES.find(({ minor }) => minor === minorOf(version));
}

/** The release itself, or else the known one that is closest to it. */
export function nearestRelease(version: string): Release | undefined {
  const wanted = minorOf(version);
  return wanted === undefined ? undefined : (RELEASES.find(({ minor }) => minor >= wanted) ?? RELEASES.at(-1));
}

/** Whether the release is the one that `version` names, or a later one. */
export function hasReached({ minor }: Release, version: string): boolean {
  return minor >= (minorOf(version) ?? Infinity);
}

/** "1.35", "1.35 and 1.36", "1.34 to 1.36" */
export function releaseNames(releases: readonly Release[]): string {
  const names = releases.map(({ name }) => name);
  const isRun = releases.every(({ minor }, i) => minor === (releases[0]?.minor ?? 0) + i);
  if (names.length > 2 && isRun) return `${names[0]} to ${names.at(-1)}`;
  return names.join(', ').replace(/, (?!.*,)/, ' and ');
}
