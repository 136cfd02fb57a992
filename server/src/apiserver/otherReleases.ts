import { releaseNames } from '../kube/releases';
import type { Release } from '../kube/releases/release';
import type { Target } from '../kube/target';
import type { Path } from '../kube/value';
import { forLatestObject } from '../manifest/latestObject';
import type { KubeObject } from '../manifest/objects';
import { dryRun, runAnew } from './dryRun';
import type { Fault, FaultRule } from './fault';

/** These are slips in any release, or have rules of their own that name one. */
const TIMELESS: readonly FaultRule[] = [
  'unknown-kind',
  'unknown-field',
  'wrong-type',
  'invalid-quantity',
  'boolean-key',
];

const keyOf = (path: Path): string => JSON.stringify(path);

/** For each release that has the object's version, where it finds fault. */
const faultsByRelease = forLatestObject((object, target: Target): [Release, Set<string>][] =>
  target
    .everyRelease()
    .filter(({ schemas }) => schemas.info(object.apiVersion, object.kind))
    .map((other) => {
      const faults = (other === target ? dryRun : runAnew)(object, other).faults();
      // What a release cannot read or drops, it has no opinion on, and the field that hides it counts in its place.
      const places = faults.flatMap(({ field, options }) => [field, ...(options.covers ?? [])]);
      return [other.release, new Set(places.map(({ path }) => keyOf(path)))];
    }),
);

/** A sentence, after a space, that names the releases for which a fault holds. Empty if it holds for all. */
export function releaseNote({ rule, field: { path } }: Fault, object: KubeObject, target: Target): string {
  if (TIMELESS.includes(rule)) return '';
  const all = faultsByRelease(object, target);
  const outer = Array.from({ length: path.length + 1 }, (_, depth) => keyOf(path.slice(0, depth)));
  const finding = all.filter(([, places]) => outer.some((place) => places.has(place))).map(([release]) => release);
  return finding.length === all.length ? '' : ` This holds for Kubernetes ${releaseNames(finding)} only.`;
}
