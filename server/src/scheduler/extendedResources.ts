import type { Claim, Request } from '../allocator/claim';
import type { DeviceClass, Origin } from '../devices/inventoryModel';
import { Field } from '../kube/field';
import { NANOS_PER_UNIT } from '../kube/quantity';
import { attempt, entries, list, quantity, Unreadable } from '../kube/strictFields';
import type { Path, Value } from '../kube/value';

export const IMPLICIT_PREFIX = 'deviceclass.resource.kubernetes.io/';

interface Ask {
  readonly className: string;
  readonly count: number;
  readonly container: number;
  /** Of the amount under `requests`, `limits` or both. */
  readonly paths: readonly Path[];
  readonly endsBeforeStart: boolean;
}

/** Of several classes that name one resource the newest serves it, and of those the first by name. */
function classFor(resource: string, classes: readonly DeviceClass[]): string | undefined {
  if (resource.startsWith(IMPLICIT_PREFIX)) return resource.slice(IMPLICIT_PREFIX.length);
  const isBetter = (a: DeviceClass, b: DeviceClass): boolean =>
    a.created === b.created ? a.name < b.name : (a.created ?? '~') > (b.created ?? '~');
  const serving = classes.filter((deviceClass) => deviceClass.extendedResourceName === resource);
  return serving.reduce((best, next) => (best && isBetter(best, next) ? best : next), serving[0])?.name;
}

function asksOf(container: Field, index: number, endsBeforeStart: boolean, classes: readonly DeviceClass[]): Ask[] {
  const sides = ['requests', 'limits'].map((side) => container.at('resources', side)).filter((side) => side.isSet);
  const resources = new Set(sides.flatMap((side) => entries(side).map(([resource]) => resource)));
  return [...resources].sort().flatMap((resource) => {
    const className = classFor(resource, classes);
    const amounts = sides.map((side) => side.get(resource)).filter((amount) => !amount.isUnset);
    if (className === undefined || !amounts[0]) return [];
    const { nanos } = quantity(amounts[0]);
    if (nanos < 0n || nanos % NANOS_PER_UNIT !== 0n) throw new Unreadable(amounts[0], 'is not a whole number');
    const paths = amounts.map((amount) => amount.path);
    return [{ className, count: Number(nanos / NANOS_PER_UNIT), container: index, paths, endsBeforeStart }];
  });
}

/** An init container borrows the devices of the containers that start after it, and adds only what they lack. */
function withoutReuse(asks: readonly Ask[]): Ask[] {
  const lasting = asks.filter((ask) => !ask.endsBeforeStart);
  const extra = new Map<string, Ask>();
  for (const ask of asks.filter(({ endsBeforeStart }) => endsBeforeStart)) {
    const later = lasting.filter((other) => other.className === ask.className && other.container > ask.container);
    const count = later.reduce((left, other) => left - other.count, ask.count);
    if (count > (extra.get(ask.className)?.count ?? 0)) extra.set(ask.className, { ...ask, count });
  }
  return [...lasting, ...extra.values()].filter((ask) => ask.count > 0);
}

function requestOf(ask: Ask, position: number): Request {
  const name = `container-${ask.container}-request-${position}`;
  const path = ask.paths[0] ?? [];
  const { className, count, paths: countPaths } = ask;
  const rest = { selectors: [], adminAccess: false, tolerations: [], capacity: new Map() };
  return { name, path, options: [{ name, path, className, count, countPaths, ...rest }] };
}

/**
 * The claim that the scheduler makes up for those of a pod's extended resources that one of `classes` serves, or that
 * name a class outright; `undefined` if there are none. Its paths start at the pod spec.
 */
export function extendedResourceClaim(
  podSpec: Value,
  classes: readonly DeviceClass[],
  origin?: Origin,
): Claim | Unreadable | undefined {
  const read = (spec: Value): Claim | Unreadable =>
    attempt(() => {
      const [early = [], main = []] = ['initContainers', 'containers'].map((key) => {
        const containers = new Field(spec).get(key);
        return containers.isUnknown ? [] : list(containers);
      });
      const asks = withoutReuse(
        [...early, ...main].flatMap((container, i) =>
          asksOf(container, i, i < early.length && container.get('restartPolicy').string !== 'Always', classes),
        ),
      );
      const requests = asks.map((ask, i) =>
        requestOf(ask, asks.slice(0, i).filter(({ container }) => container === ask.container).length),
      );
      return { name: 'extended-resources', origin, requests, constraints: [], isImplicit: true, spec, reread: read };
    });
  const claim = read(podSpec);
  return claim instanceof Unreadable || claim.requests.length > 0 ? claim : undefined;
}
