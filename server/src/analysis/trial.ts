import type { Claim } from '../allocator/claim';
import { nearest } from '../base/nearest';
import { RESOURCE_GROUP } from '../kube/claims';
import { allocatedClaimNamed } from '../devices/inventory';
import type { Inventory } from '../devices/inventoryModel';
import type { KubeObject } from '../manifest/objects';
import type { Snapshot } from '../scheduler/snapshot';
import { claimsIn, withClaims, type Workload } from '../scheduler/workload';
import type { Scope } from '../workspace/scope';
import type { Fit } from './fit/answer';
import { fit } from './fit/fit';
import { driverCatalog } from './inventory/catalog';
import { type ClassInUse, deviceClassNamed } from './inventory/classes';
import { gatesOf } from './inventory/gates';
import type { InventoryInUse } from './inventory/ownInventory';
import { originOf, writtenPodsOf } from './subject/subject';
import { Unknown } from './unknown';

export type Classes = ReadonlyMap<string, ClassInUse | undefined>;

/** Each class that the claims name, as seen from the file of the first claim to name it. */
export function classesFor(claims: readonly Claim[], scope: Scope, within?: InventoryInUse): Classes {
  const classes = new Map<string, ClassInUse | undefined>();
  for (const claim of claims) {
    for (const { className: name } of claim.requests.flatMap(({ options }) => options)) {
      if (classes.has(name)) continue;
      const from = scope.of(originOf(claim).object);
      classes.set(name, deviceClassNamed(from, name, within));
    }
  }
  return classes;
}

/** `undefined` if every class is found, or if an imported inventory proves that the others are missing. */
export function classInDoubt(classes: Classes, scope: Scope, within?: InventoryInUse): Unknown | undefined {
  for (const [name, found] of classes) {
    if (found) continue;
    const [written] = scope.named(RESOURCE_GROUP, 'DeviceClass', name);
    if (written)
      return new Unknown({ kind: 'unusable-class', object: written, file: scope.displayPath(written.document.file) });
    if (within?.isImported) continue;
    const known = [...scope.all(RESOURCE_GROUP, 'DeviceClass'), ...driverCatalog(scope).deviceClasses()];
    const meant = nearest(
      name,
      known.flatMap((other) => other.name ?? []),
    );
    return new Unknown({ kind: 'no-class', name, meant });
  }
  return undefined;
}

/** A ResourceClaim that the inventory shows to hold devices must not compete with itself. */
export function withAllocations(workload: Workload, inventory: Inventory, scope: Scope): Workload {
  const held = new Map<Claim, Claim>();
  for (const claim of claimsIn(workload)) {
    const { object } = originOf(claim);
    if (object.kind !== 'ResourceClaim' || claim.name === '') continue;
    const allocated = allocatedClaimNamed(inventory, claim.name, scope.namespaceOf(object));
    if (allocated) held.set(claim, { ...claim, allocated });
  }
  return withClaims(workload, held);
}

/** All that a fit depends on, to be compared item by item. */
function inputsOf(workload: Workload, inUse: InventoryInUse, classes: Classes): unknown[] {
  const pods = workload.pods.flatMap(({ claims, ...pod }) => [
    pod.pod,
    pod.count,
    ...claims.flatMap(({ claim, sharing }) => [claim, sharing]),
  ]);
  const selectors = JSON.stringify([...classes.values()].map((found) => found?.selectors));
  const { wanted, topologyKey, settlesAt } = workload;
  return [
    inUse.inventory,
    inUse.isImported,
    inUse.scheduler?.object,
    selectors,
    wanted,
    topologyKey,
    settlesAt,
    ...pods,
  ];
}

/**
 * One workload on one inventory. An edit anywhere in a file that holds slices has every verdict on them asked for
 * again, so the answer is kept with `owner` for as long as its inputs are the same.
 */
export function trial(
  owner: KubeObject,
  part: string,
  workload: Workload,
  inUse: InventoryInUse,
  scope: Scope,
  snapshot?: Snapshot,
): Fit | Unknown {
  const classes = classesFor(claimsIn(workload), scope, inUse);
  const doubt = classInDoubt(classes, scope, inUse);
  if (doubt) return doubt;
  const [resource] = writtenPodsOf(workload).flatMap(({ resources }) => resources);
  const knowsRoom = (): boolean => inUse.inventory.nodes.some(({ allocatable }) => allocatable.size > 0);
  if (resource !== undefined && claimsIn(workload).length === 0 && !knowsRoom())
    return new Unknown({ kind: 'no-allocatable', resource });
  const inputs = [snapshot, ...inputsOf(workload, inUse, classes)];
  const last = scope.memoFor<{ inputs?: unknown[]; fit?: Fit }>(owner, `fit of ${part} on ${inUse.name}`, () => ({}));
  if (last.fit && last.inputs?.length === inputs.length && last.inputs.every((input, i) => input === inputs[i]))
    return last.fit;
  last.fit = fit(withAllocations(workload, inUse.inventory, scope), inUse.inventory, {
    snapshot,
    findClass: (name) => classes.get(name),
    listsEveryClass: inUse.isImported,
    gateIsOn: gatesOf(scope),
    profile: inUse.scheduler?.profile,
  });
  last.inputs = inputs;
  return last.fit;
}
