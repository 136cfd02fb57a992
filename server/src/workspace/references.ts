import { groupBy } from '../base/collections';
import { claimSpecOf, RESOURCE_GROUP } from '../kube/claims';
import type { Field } from '../kube/field';
import { groupTemplatesOf, jobSchedulingOf, templateLinkOf } from '../kube/podGroups';
import { POD_TYPES, podsOf, type PodSource } from '../kube/podSpecs';
import { generationOf, poolKey } from '../kube/slices';
import type { KubeObject } from '../manifest/objects';
import { distance, folderOf } from '../base/paths';
import type { Scope } from './scope';

// Each function resolves from the file of the object that holds the name, whichever scope it is given.

export const SCHEDULING_GROUP = 'scheduling.k8s.io';

/** A name written in one object that stands for another in the same namespace. */
export interface Reference {
  readonly field: Field;
  readonly group: string;
  readonly kind: string;
  readonly name: string;
  /** `undefined` if none is in view. For a template that a ComputeDomain makes, that ComputeDomain. */
  readonly target: KubeObject | undefined;
}

export interface ClaimReference extends Reference {
  readonly kind: 'ResourceClaim' | 'ResourceClaimTemplate';
  /** The target's claim spec, which holds `devices`. A ComputeDomain's template has none to read. */
  readonly spec: Field | undefined;
}

/** An item of a pod's `resourceClaims`. */
export interface PodClaim {
  readonly entry: Field;
  /** `undefined` if what the entry names is omitted or templated. */
  readonly reference: ClaimReference | undefined;
  /** The PodGroup that lists the same entry, so that all its pods use one claim even from a template. */
  readonly sharedBy: KubeObject | undefined;
}

export interface GroupMember {
  readonly object: KubeObject;
  readonly pod: PodSource;
}

/** A cluster-wide training runtime makes its pods in the namespace of each job, whatever a kustomization gives it. */
export function podNamespaceOf(object: KubeObject, scope: Scope): string | undefined {
  return object.kind === 'ClusterTrainingRuntime' ? undefined : scope.namespaceOf(object);
}

/** The object that `owner` means by a name: the nearest that could be in its namespace. */
export function findNamed(
  owner: KubeObject,
  group: string,
  kind: string,
  name: string,
  scope: Scope,
): KubeObject | undefined {
  return scope.of(owner).find(group, kind, name, podNamespaceOf(owner, scope));
}

function resolve(owner: KubeObject, field: Field, group: string, kind: string, scope: Scope): Reference | undefined {
  const name = field.string;
  return name ? { field, group, kind, name, target: findNamed(owner, group, kind, name, scope) } : undefined;
}

/** Where an NVIDIA ComputeDomain names the template that its controller makes. */
export function templateNameOf(computeDomain: KubeObject): Field {
  return computeDomain.root.at('spec', 'channel', 'resourceClaimTemplate', 'name');
}

function computeDomainMaking(template: string, owner: KubeObject, scope: Scope): KubeObject | undefined {
  const domains = scope.memo('compute domains by template', () =>
    groupBy(scope.all('resource.nvidia.com', 'ComputeDomain'), (domain) => templateNameOf(domain).string),
  );
  const inReach = domains.get(template)?.filter((domain) => mayShareNamespace(owner, domain, scope));
  return nearestFirst(inReach ?? [], owner, (domain) => domain)[0];
}

/** What an item of `resourceClaims` names, in a pod, a PodGroup or a Workload's template. */
export function claimOf(owner: KubeObject, entry: Field, scope: Scope): ClaimReference | undefined {
  const byTemplate = entry.get('resourceClaimName').isUnset;
  const kind = byTemplate ? 'ResourceClaimTemplate' : 'ResourceClaim';
  const field = entry.get(byTemplate ? 'resourceClaimTemplateName' : 'resourceClaimName');
  const reference = resolve(owner, field, RESOURCE_GROUP, kind, scope);
  if (!reference) return undefined;
  if (reference.target) return { ...reference, kind, spec: claimSpecOf(reference.target) };
  const target = byTemplate ? computeDomainMaking(reference.name, owner, scope.of(owner)) : undefined;
  return { ...reference, kind, target, spec: undefined };
}

/** Whether two items of `resourceClaims` are the same in every field, which is what sharing takes. */
export function isSameClaimEntry(a: Field, b: Field): boolean {
  return ['name', 'resourceClaimName', 'resourceClaimTemplateName'].every(
    (key) => (a.get(key).value ?? null) === (b.get(key).value ?? null),
  );
}

export function claimsOf(owner: KubeObject, pod: PodSource, scope: Scope): PodClaim[] {
  const entries = pod.spec.get('resourceClaims').items();
  if (entries.length === 0) return [];
  const ownGroup = jobSchedulingOf(owner, scope.target);
  const group = ownGroup ? owner : podGroupOf(owner, pod, scope)?.target;
  const shared = (ownGroup ?? group?.root.get('spec'))?.select('resourceClaims', '*') ?? [];
  return entries.map((entry) => ({
    entry,
    reference: claimOf(owner, entry, scope),
    sharedBy: shared.some((other) => isSameClaimEntry(entry, other)) ? group : undefined,
  }));
}

const groupNameOf = (pod: PodSource): Field => pod.spec.at('schedulingGroup', 'podGroupName');

export function podGroupOf(owner: KubeObject, pod: PodSource, scope: Scope): Reference | undefined {
  return resolve(owner, groupNameOf(pod), SCHEDULING_GROUP, 'PodGroup', scope);
}

/** The entry of a v1alpha1 Workload that a pod's `workloadRef` names; `undefined` if it is not in view. */
export function workloadGroupOf(owner: KubeObject, pod: PodSource, scope: Scope): Field | undefined {
  const reference = pod.spec.get('workloadRef');
  const workload = resolve(owner, reference.get('name'), SCHEDULING_GROUP, 'Workload', scope)?.target;
  return workload?.root
    .select('spec', 'podGroups', '*')
    .find((group) => group.get('name').string === reference.get('podGroup').string);
}

export interface WorkloadReference extends Reference {
  /** Where the PodGroup names the template. */
  readonly templateName: Field;
  /** The Workload's template of that name. */
  readonly template: Field | undefined;
}

export function workloadOf(podGroup: KubeObject, scope: Scope): WorkloadReference | undefined {
  const { workloadName, templateName } = templateLinkOf(podGroup.root.get('spec'));
  const reference = resolve(podGroup, workloadName, SCHEDULING_GROUP, 'Workload', scope);
  if (!reference) return undefined;
  const templates = reference.target ? groupTemplatesOf(reference.target.root.get('spec')) : [];
  const template = templates.find(
    (item) => templateName.string !== undefined && item.get('name').string === templateName.string,
  );
  return { ...reference, templateName, template };
}

/** Every pod in view that names a group, by that name; under `undefined` if the name is templated. */
export function podsByGroupName(scope: Scope): ReadonlyMap<string | undefined, readonly GroupMember[]> {
  return scope.memo('pods by group name', () => {
    const members = POD_TYPES.flatMap(({ group, kind }) =>
      scope.memo(`grouped pods in ${group}/${kind}`, () =>
        scope
          .all(group, kind)
          .flatMap((object) => podsOf(object).map((pod) => ({ object, pod })))
          .filter(({ pod }) => pod.spec.has('schedulingGroup') && !groupNameOf(pod).isUnset),
      ),
    );
    return groupBy(members, ({ pod }) => groupNameOf(pod).string);
  });
}

/** The pods whose group is this very object, nearest first. Of several copies of one object, only the nearest. */
export function membersOf(podGroup: KubeObject, scope: Scope): GroupMember[] {
  if (podGroup.name === undefined) return [];
  const home = scope.of(podGroup);
  const byTarget = home.memo(`members of groups named ${podGroup.name}`, () =>
    groupBy(podsByGroupName(home).get(podGroup.name) ?? [], ({ object, pod }) => podGroupOf(object, pod, home)?.target),
  );
  const own = byTarget.get(podGroup) ?? [];
  const copies = new Map<string, KubeObject>();
  return nearestFirst(own, podGroup, ({ object }) => object).filter(({ object }) => {
    if (object.name === undefined) return true;
    const identity = `${object.group}/${object.kind}/${object.name}`;
    if (!copies.has(identity)) copies.set(identity, object);
    return copies.get(identity) === object;
  });
}

/** The slices of this slice's pool and generation in its folder. Other folders may describe other clusters. */
export function slicesBeside(slice: KubeObject, scope: Scope): readonly KubeObject[] {
  if (poolKey(slice) === undefined) return [];
  const keyOf = (one: KubeObject): string => `${poolKey(one)} ${generationOf(one)} ${folderOf(one.document.file)}`;
  const pools = scope.memo('slices by pool', () => groupBy(scope.all(RESOURCE_GROUP, 'ResourceSlice'), keyOf));
  return pools.get(keyOf(slice)) ?? [];
}

/** An omitted or templated namespace matches any. */
export function mayShareNamespace(a: KubeObject, b: KubeObject, scope: Scope): boolean {
  const [first, second] = [podNamespaceOf(a, scope), podNamespaceOf(b, scope)];
  return first === undefined || second === undefined || first === second;
}

export function nearestFirst<T>(items: readonly T[], from: KubeObject, objectOf: (item: T) => KubeObject): T[] {
  const away = (item: T): number => distance(from.document.file, objectOf(item).document.file);
  return items.toSorted((a, b) => away(a) - away(b));
}
