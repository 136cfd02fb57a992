import { sum } from '../../../base/collections';
import { code } from '../../../base/words';
import type { Field } from '../../../kube/field';
import { attributeWithDomain, dnsLabel } from '../../../kube/names';
import type { Checker, TypeChecks } from '../checker';
import { isBlank, isGiven, namesIn } from '../presence';

const MOST_COUNTERS = 32;

const countersIn = (list: Field): number => list.select('*', 'counters', '*').length;

function checkTotal(field: Field, count: number, limit: number, c: Checker): void {
  if (count > limit)
    c.add(
      'limit-exceeded',
      field,
      `There are ${count} counters in all in ${code(field.key ?? '')}, and the limit is ${limit}.`,
    );
}

/** Where a slice's devices draw on the counters of that slice alone. */
function checkOwnCounters(spec: Field, draws: readonly Field[], c: Checker): void {
  const sets = spec.get('sharedCounters');
  checkTotal(sets, countersIn(sets), MOST_COUNTERS, c);
  for (const list of draws) checkTotal(list, countersIn(list), MOST_COUNTERS, c);
  checkTotal(spec.get('devices'), sum(draws, countersIn), 1024, c);
  for (const draw of draws.flatMap((list) => list.items())) {
    const name = draw.get('counterSet');
    c.declared(name, namesIn(sets), 'counter set', "this slice's `sharedCounters`");
    const counters = sets
      .items()
      .findLast((set) => set.get('name').value === name.value)
      ?.get('counters');
    for (const [key, counter] of counters?.isSet && isGiven(name) ? draw.get('counters').entries() : [])
      if (!counters?.has(key))
        c.add('undeclared-name', counter, `The counter set ${code(name.string ?? '')} has no counter ${code(key)}.`, {
          on: 'key',
        });
  }
}

function checkPartitionType(spec: Field, devices: readonly Field[], c: Checker): void {
  const field = spec.get('partitionTypeAttribute');
  c.name(field, attributeWithDomain);
  if (!field.string || attributeWithDomain(field.string)) return;
  const partitions = devices.filter((device) => !isBlank(device.get('consumesCounters')));
  if (partitions.length === 0 && !spec.get('devices').isUnknown)
    c.forbid(field, 'in a slice where no device has `consumesCounters`');
  const [driver, name] = [spec.get('driver'), field.string];
  const spellings = [name, name.replace(`${driver.string}/`, '')];
  for (const attributes of driver.isUnknown ? [] : partitions.map((device) => device.get('attributes'))) {
    const attribute = attributes.get(spellings.find((key) => attributes.has(key)) ?? name);
    if (attribute.get('string').isUnset)
      c.clash(
        attribute,
        field,
        `A device with counters needs the \`string\` attribute ${code(name)}, which tells its type of partition.`,
      );
  }
}

/** `devices` are the maps that hold each device's properties. */
export function checkSliceCounters(spec: Field, devices: readonly Field[], c: Checker): void {
  const sets = spec.get('sharedCounters');
  const draws = devices.flatMap((device) => device.select('consumesCounters'));
  if (c.target.release.behaviour.countersInOwnSlices) {
    if (spec.get('devices').isSet && sets.isSet)
      c.conflict(
        sets,
        'A slice holds `devices` or `sharedCounters`, never both. Give the counters a slice of their own in the pool.',
      );
    c.atMost(sets, 8);
    for (const list of draws) c.atMost(list, 2);
  } else checkOwnCounters(spec, draws, c);
  c.unique(namesIn(sets));
  for (const list of draws) c.unique(list.select('*', 'counterSet'));
  checkPartitionType(spec, devices, c);
}

function checkCounters(counters: Field, c: Checker): void {
  c.requiredEntries(counters);
  c.atMost(counters, MOST_COUNTERS);
  c.keys(counters, dnsLabel);
}

export const counterChecks: TypeChecks = {
  'resource.CounterSet'(set, c) {
    c.required(set.get('name'), dnsLabel);
    checkCounters(set.get('counters'), c);
  },
  'resource.DeviceCounterConsumption'(consumption, c) {
    const groups = consumption.get('compatibilityGroups');
    c.required(consumption.get('counterSet'), dnsLabel);
    checkCounters(consumption.get('counters'), c);
    c.atMost(groups, 2);
    c.unique(groups.items());
    for (const group of groups.items()) c.name(group, dnsLabel);
  },
};
