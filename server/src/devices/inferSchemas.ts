import { groupBy } from '../base/collections';
import { checkpoint } from '../base/interruption';
import { formatQuantity } from '../kube/quantity';
import type { Scalar } from '../kube/schema';
import { type DriverSchema, type NameSchema, type NameType, qualify } from './driverSchema';
import type { Attribute, Capacity, Inventory } from './inventoryModel';

export function attributeType({ type, isList }: Attribute): NameType {
  return isList ? `${type}s` : type;
}

function scalarsOf(entry: Attribute | Capacity): Scalar[] {
  if ('key' in entry) return [formatQuantity(entry.value)];
  return entry.values.map((value) => (typeof value === 'bigint' ? Number(value) : value));
}

export function inferNames(maps: readonly ReadonlyMap<string, Attribute | Capacity>[]): NameSchema[] {
  const seen = new Map<string, { count: number; entries: Set<Attribute | Capacity> }>();
  for (const map of maps) {
    checkpoint();
    for (const [fullName, entry] of map) {
      let sighting = seen.get(fullName);
      if (!sighting) seen.set(fullName, (sighting = { count: 0, entries: new Set() }));
      sighting.count++;
      sighting.entries.add(entry);
    }
  }
  return [...seen].map(([fullName, { count, entries }]) => {
    const all = [...entries];
    return {
      key: all.find((entry) => 'key' in entry)?.key ?? fullName,
      ...qualify(fullName, ''),
      types: [...new Set(all.map((entry) => ('key' in entry ? 'quantity' : attributeType(entry))))],
      examples: [...new Set(all.flatMap(scalarsOf))],
      presence: count === maps.length ? 'always' : 'sometimes',
      observed: true,
    };
  });
}

/** What each driver is seen to publish. Other devices may have more, so these schemas are open. */
export function inferSchemas(inventory: Inventory): DriverSchema[] {
  return [...groupBy(inventory.devices, ({ driver }) => driver)].map(([name, devices]) => ({
    name,
    shared: false,
    origin: 'inferred',
    open: true,
    featureGates: [],
    deviceTypes: [],
    attributes: inferNames(devices.map((device) => device.attributes)),
    capacity: inferNames(devices.map((device) => device.capacity)),
    deviceClasses: [],
    parameters: [],
  }));
}
