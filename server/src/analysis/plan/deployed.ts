import { cached, sum } from '../../base/collections';
import type { Inventory, ResidentPod } from '../../devices/inventoryModel';
import { readPodView } from '../../kube/pod/podView';
import { isExtendedResource } from '../../kube/pod/resources';
import { entriesOf } from '../../kube/value';
import type { KubeObject } from '../../manifest/objects';
import { deployedOf, type RunningPod } from '../running/running';
import { originOf, type WrittenPod } from '../subject/subject';
import type { Member } from './members';

/** The pods that the inventory shows of one template. */
export interface OwnPods {
  /** Applying the manifest leaves these where they are. */
  readonly current: readonly RunningPod[];
  /** It replaces these, or they are ending. */
  readonly outdated: readonly RunningPod[];
}

/** What its containers ask for, without those that admission has added. */
function writtenRequestsOf(pod: ResidentPod, { spec }: WrittenPod): ResidentPod['requests'] {
  const running = (pod.origin as KubeObject | undefined)?.root.get('spec');
  if (!running) return pod.requests;
  const kept = ['containers', 'initContainers'].map((key) => {
    const names = spec.select(key, '*', 'name').map(({ string }) => string);
    const own = running.select(key, '*').filter((container) => names.includes(container.get('name').string));
    return [key, own.map(({ value }) => value ?? null)];
  });
  return readPodView({ ...entriesOf(running.value), ...Object.fromEntries(kept) }, pod).requests;
}

/** A pod that has more than the manifest asks for gives that up when it is replaced. */
function hasTooMuch({ pod, claims }: RunningPod, written: WrittenPod): boolean {
  const own = written.claims.filter(({ claim }) => originOf(claim).object.kind !== 'ResourceClaim');
  const most = sum(
    own.flatMap(({ claim }) => claim.requests),
    ({ options }) => Math.max(...options.map(({ count }) => (count === 'all' ? Infinity : count))),
  );
  if (sum(claims, ({ devices }) => devices.length) > most) return true;
  return [...(pod ? writtenRequestsOf(pod, written) : [])].some(
    ([resource, amount]) =>
      amount > (written.pod.requests.get(resource) ?? (isExtendedResource(resource) ? 0 : amount)),
  );
}

/** By set of pods. `taken` are those that another workload of the plan has claimed, and gains these. */
export function ownPodsBySet({ pods, scope }: Member, inventory: Inventory, taken: Set<unknown>): OwnPods[] {
  return pods.map((written) => {
    const deployed = deployedOf({ pods: [written], wanted: written.count }, inventory, scope);
    const own = (deployed?.pods ?? []).filter(({ pod, claims }) => taken.size < taken.add(pod ?? claims[0]).size);
    const started = own.filter(({ pod }) => !pod?.isTerminating);
    const isKept = deployed?.isCurrent && !started.slice(0, 1).some((one) => hasTooMuch(one, written));
    return isKept
      ? { current: started, outdated: own.filter(({ pod }) => pod?.isTerminating) }
      : { current: [], outdated: own };
  });
}

const poolNodes = new WeakMap<Inventory, ReadonlyMap<string, string>>();

/** Without a Pod, the node that its devices are on. */
export function nodeNameOf({ pod, claims }: RunningPod, inventory: Inventory): string | undefined {
  if (pod) return pod.nodeName;
  const nodes = cached(
    poolNodes,
    inventory,
    () =>
      new Map(
        inventory.slices.flatMap(({ driver, pool, reach }) =>
          reach?.kind === 'node' ? [[`${driver} ${pool}`, reach.name]] : [],
        ),
      ),
  );
  return claims
    .flatMap(({ devices }) => devices)
    .flatMap(({ driver, pool }) => nodes.get(`${driver} ${pool}`) ?? [])[0];
}
