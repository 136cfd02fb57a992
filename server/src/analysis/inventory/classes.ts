import { readDeviceClass } from '../../devices/inventory';
import type { DeviceClass } from '../../devices/inventoryModel';
import { RESOURCE_GROUP } from '../../kube/claims';
import type { KubeObject } from '../../manifest/objects';
import type { Scope } from '../../workspace/scope';
import { driverCatalog } from './catalog';
import { gatesOf } from './gates';
import { fixedInventory } from './ownInventory';
import { type InventoryInUse, withType } from './reading';

export interface ClassInUse extends DeviceClass {
  /** Absent for a class from a driver's schema. */
  readonly object?: KubeObject;
  /** Known only for a class from a driver's schema. */
  readonly driver?: string;
}

/** `undefined` if it is templated or malformed. */
export function classOf(scope: Scope, object: KubeObject): ClassInUse | undefined {
  return scope.memoFor(object, 'device class', () => {
    const read = scope.isWhole(object) ? readDeviceClass(withType(object), object, gatesOf(scope)) : undefined;
    return read && { ...read, object };
  });
}

/**
 * From the inventory, else the workspace, nearest first, else its driver's schema. Without `within`, the inventory
 * is the one that applies to the file whatever drivers it needs. An imported one lists every installed class.
 */
export function deviceClassNamed(
  scope: Scope,
  name: string,
  within: InventoryInUse | undefined = fixedInventory(scope),
): ClassInUse | undefined {
  const listed = within?.classes.findLast((object) => object.name === name);
  const fromInventory = listed && classOf(scope, listed);
  if (fromInventory) return fromInventory;
  for (const object of scope.named(RESOURCE_GROUP, 'DeviceClass', name)) {
    const found = classOf(scope, object);
    if (found) return found;
  }
  const installed = within?.isImported ? undefined : driverCatalog(scope).deviceClass(name);
  return installed && { ...installed, origin: undefined };
}

/** For each well-known extended resource, the class of a driver's schema that stands for the same devices. */
export function classesLikePlugins(scope: Scope): DeviceClass[] {
  return driverCatalog(scope)
    .classesOfResources()
    .map((found) => ({ ...found, origin: undefined }));
}
