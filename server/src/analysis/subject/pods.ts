import type { DeviceClass } from '../../devices/inventoryModel';
import { RESOURCE_GROUP } from '../../kube/claims';
import type { Field } from '../../kube/field';
import { extendedAmountsOf } from '../../kube/pod/admission';
import { isExtendedResource } from '../../kube/pod/resources';
import type { PodSource } from '../../kube/podSpecs';
import { quantityOf } from '../../kube/quantity';
import { attempt, quantity, Unreadable } from '../../kube/strictFields';
import { formatPath } from '../../kube/value';
import { isDumped, type KubeObject } from '../../manifest/objects';
import { IMPLICIT_PREFIX, extendedResourceClaim } from '../../scheduler/extendedResources';
import type { ClaimUse, IncomingPod } from '../../scheduler/workload';
import { claimsOf } from '../../workspace/references';
import type { Scope } from '../../workspace/scope';
import { classesLikePlugins, deviceClassNamed } from '../inventory/classes';
import { gatesOf } from '../inventory/gates';
import { fixedInventory } from '../inventory/ownInventory';
import { Unknown } from '../unknown';
import { claimBehind, claimMadeFor, unreadable } from './claims';
import { withDriverRules } from './driverRules';
import { incomingPod, omissionsOf } from './incomingPod';
import { unallocatedClaimOf } from './nodeName';
import type { ClaimOrigin, WrittenPod } from './subject';
import { isTrainJob } from './trainJob';

/** Such as `nvidia.com/gpu`. An amount that is templated counts as some. */
function extendedResourcesOf(spec: Field): string[] {
  const asked = extendedAmountsOf(spec).filter(({ value }) => quantityOf(value)?.nanos !== 0n);
  return [...new Set(asked.map(({ key }) => String(key)))].filter(isExtendedResource);
}

/** Only the user's own classes count: most clusters still serve such resources by device plugin. */
function classesWithResourceNames(scope: Scope): DeviceClass[] {
  const objects = [...(fixedInventory(scope)?.classes ?? []), ...scope.all(RESOURCE_GROUP, 'DeviceClass')];
  const names = objects
    .filter(({ root }) => root.at('spec', 'extendedResourceName').isSet)
    .map(({ name }) => name ?? '');
  return [...new Set(names)].flatMap((name) => deviceClassNamed(scope, name) ?? []).filter(({ object }) => object);
}

/** For the extended resources that one of `classes` serves. A pod that names its node gets no such claim. */
function implicitUse(
  object: KubeObject,
  spec: Field,
  classes: () => DeviceClass[],
  scope: Scope,
): (ClaimUse | Unknown)[] {
  const amounts = extendedAmountsOf(spec);
  if (amounts.length === 0 || spec.get('nodeName').string || !gatesOf(scope)('DRAExtendedResource')) return [];
  const namesClass = amounts.some(({ key }) => String(key).startsWith(IMPLICIT_PREFIX));
  if (namesClass && !scope.target.release.behaviour.servesClassesByName)
    return [new Unknown({ kind: 'class-resource-ignored', object })];
  const origin: ClaimOrigin = { object, spec: isTrainJob(object) ? undefined : spec };
  const claim = extendedResourceClaim(spec.value ?? null, classes(), origin);
  if (claim instanceof Unreadable) return [unreadable(object, claim)];
  return claim ? [{ claim: withDriverRules(claim, undefined, scope), sharing: 'own' }] : [];
}

function claimUses(object: KubeObject, pod: PodSource, scope: Scope): (ClaimUse | Unknown)[] {
  const uses = claimsOf(object, pod, scope).map(({ entry, reference, sharedBy }): ClaimUse | Unknown => {
    const made = claimMadeFor(object, entry, scope);
    if (made) return made instanceof Unknown ? made : { claim: made, sharing: 'own' };
    if (!reference) {
      const isTemplated = entry.isUnknown || entry.children().some((child) => child.isUnknown);
      return new Unknown({ kind: isTemplated ? 'claim-name-templated' : 'claim-unnamed', object });
    }
    const claim = claimBehind(reference, scope);
    const sharing = sharedBy ? 'group' : reference.kind === 'ResourceClaim' ? 'shared' : 'own';
    return claim instanceof Unknown ? claim : { claim, sharing };
  });
  if (pod.spec.has('resourceClaims') && pod.spec.get('resourceClaims').isUnknown)
    uses.push(new Unknown({ kind: 'claims-templated', object }));
  return [...uses, ...implicitUse(object, pod.spec, () => classesWithResourceNames(scope), scope)];
}

/** A sample has no device plugins, so there a well-known resource is served by the class for the same devices. */
export function asOnSample(pod: WrittenPod, scope: Scope): WrittenPod {
  const own = classesWithResourceNames(scope);
  const isMapped = ({ extendedResourceName }: DeviceClass): boolean =>
    own.some((other) => other.extendedResourceName === extendedResourceName);
  const classes = (): DeviceClass[] => [...own, ...classesLikePlugins(scope).filter((found) => !isMapped(found))];
  const [implicit] = pod.resources.length > 0 ? implicitUse(pod.object, pod.spec, classes, scope) : [];
  if (!implicit || implicit instanceof Unknown) return pod;
  return { ...pod, claims: [...pod.claims.filter(({ claim }) => !claim.isImplicit), implicit] };
}

/** A count that is templated, or one for each node, is judged as 1. */
export function countOf({ replicas }: PodSource): number {
  return typeof replicas.count === 'number' ? replicas.count : 1;
}

/** What one kind of pod asks for; `undefined` if it asks for no device. */
export function podWithDevices(object: KubeObject, pod: PodSource, scope: Scope): WrittenPod | Unknown | undefined {
  const uses = claimUses(object, pod, scope);
  // A dump of running pods asks nothing of the cluster that it was taken from.
  const asksPlugin = extendedResourcesOf(pod.spec).length > 0 && !(isDumped(object) && pod.spec.get('nodeName').string);
  return uses.length > 0 || asksPlugin ? writtenPod(object, pod, uses, scope) : undefined;
}

export function anyPod(object: KubeObject, pod: PodSource, scope: Scope): WrittenPod | Unknown {
  return podWithDevices(object, pod, scope) ?? writtenPod(object, pod, [], scope);
}

export function writtenPod(
  object: KubeObject,
  pod: PodSource,
  uses: readonly (ClaimUse | Unknown)[],
  scope: Scope,
): WrittenPod | Unknown {
  if (object.document.partial) return new Unknown({ kind: 'unfinished', object });
  const unknown = uses.find((use) => use instanceof Unknown);
  if (unknown) return unknown;
  if (unallocatedClaimOf(object, pod, scope)) return new Unknown({ kind: 'node-name', object });
  const { spec, role } = pod;
  const read = (): IncomingPod => incomingPod(object, pod, spec.value ?? null, scope);
  // A TrainJob's pods are written in another object too.
  const incoming = isTrainJob(object) ? read() : scope.memoFor(object, `pod ${role} at ${formatPath(spec.path)}`, read);
  const resources = extendedResourcesOf(spec);
  // Its devices are the point of the verdict. Other parts that cannot be read are only listed.
  const [amount] = extendedAmountsOf(spec).flatMap((field) =>
    [attempt(() => quantity(field))].filter((one) => one instanceof Unreadable),
  );
  const lost =
    amount ?? (resources.some((resource) => !incoming.requests.has(resource)) ? incoming.unread[0] : undefined);
  if (lost) return unreadable(object, lost);
  return {
    name: object.name ?? object.kind,
    claims: uses.filter((use): use is ClaimUse => !(use instanceof Unknown)),
    pod: incoming,
    count: countOf(pod),
    object,
    source: pod,
    spec,
    resources,
    omissions: omissionsOf(object, pod, incoming, scope),
  };
}
