import type { Field } from '../../../kube/field';
import { must, type Syntax } from '../../../kube/names';
import { isExtendedResource } from '../../../kube/pod/resources';
import { quantityOf } from '../../../kube/quantity';
import type { Checker } from '../checker';
import { subject } from '../wording';

const anyOfNode: Syntax = (name) =>
  isExtendedResource(name) ? 'must be a resource of the node itself, such as "cpu" or "memory"' : undefined;
const cpuOrMemory = must(/^(cpu$|memory$|hugepages-)/, 'must be "cpu", "memory" or a size of huge pages');

function checkPositive(amount: Field, c: Checker): void {
  if ((quantityOf(amount.value)?.nanos ?? 1n) <= 0n) c.invalid(amount, `${subject(amount)} must be more than 0.`);
}

function checkCapacityKey(key: Field, capacity: Field, c: Checker): void {
  const names = capacity.entries().map(([name]) => name);
  if (key.isSet && c.required(key) && capacity.get(key.string ?? '').value === undefined)
    c.undeclared(key, names, 'capacity', "the device's `capacity`");
}

function checkMapping(mapping: Field, capacity: Field, c: Checker): void {
  const [key, multiplier] = [mapping.get('capacityKey'), mapping.get('capacityMultiplier')];
  if (key.isSet) c.required(multiplier);
  if (multiplier.isSet) c.required(key);
  if (multiplier.isUnset || key.isSet) c.exactlyOne(mapping, ['capacityKey', 'deviceMultiplier']);
  checkCapacityKey(key, capacity, c);
  checkPositive(multiplier, c);
  checkPositive(mapping.get('deviceMultiplier'), c);
}

function checkSomeOf(map: Field, keys: readonly string[], c: Checker): void {
  if (keys.every((key) => map.get(key).isUnset)) c.exactlyOne(map, keys);
}

/** What a device takes of its node's own resources, in either of the shapes that this has had. */
export function checkNodeResources(device: Field, c: Checker): void {
  const [flat, nested] = [device.get('nodeAllocatableResourceMappings'), device.get('nodeAllocatableResources')];
  const capacity = device.get('capacity');
  c.keys(flat, anyOfNode);
  for (const mapping of flat.children()) {
    checkPositive(mapping.get('allocationMultiplier'), c);
    checkCapacityKey(mapping.get('capacityKey'), capacity, c);
  }
  c.keys(nested, cpuOrMemory);
  for (const resource of nested.children()) {
    const [mapping, overhead] = [resource.get('mapping'), resource.get('overhead')];
    checkSomeOf(resource, ['mapping', 'overhead'], c);
    if (mapping.isSet) checkMapping(mapping, capacity, c);
    if (overhead.isSet) checkSomeOf(overhead, ['perPod', 'perContainer'], c);
    for (const amount of overhead.children())
      if ((quantityOf(amount.value)?.nanos ?? 0n) < 0n) c.invalid(amount, `${subject(amount)} must not be negative.`);
  }
}
