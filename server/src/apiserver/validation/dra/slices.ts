import { code } from '../../../base/words';
import type { Field } from '../../../kube/field';
import {
  atMostBytes,
  attributeName,
  attributeWithLowerCaseDomain,
  dnsLabel,
  dnsSubdomain,
  caselessSubdomain,
  driverName,
  poolName,
  qualifiedName,
} from '../../../kube/names';
import { parseSemver } from '../../../kube/semver';
import type { Check, Checker, TypeChecks } from '../checker';
import { remove, setTo } from '../../../manifest/edit/fix';
import { checkNodeSelector } from '../labels';
import { isBlank, isGiven, isOff, namesIn } from '../presence';
import { checkSliceCounters } from './counters';
import { checkNodeResources } from './nodeResources';

const NODE_CHOICES = ['nodeName', 'nodeSelector', 'allNodes'];
const LIST_VALUES = ['ints', 'bools', 'strings', 'versions'];
const VALUES = ['int', 'bool', 'string', 'version', ...LIST_VALUES];

/** In v1beta1, all but a device's name sits under `basic`. */
function propertiesOf(device: Field, c: Checker): Field {
  return c.object.version === 'v1beta1' ? device.get('basic') : device;
}

function checkNodeChoice(owner: Field, keys: readonly string[], emptyIsUnset: boolean, c: Checker): void {
  const isEmpty = ({ value }: Field): boolean => value === false || value === '';
  const empty = keys
    .map((key) => owner.get(key))
    .filter((field) => isEmpty(field) && !(emptyIsUnset && field.key !== 'perDeviceNodeSelection'));
  for (const field of empty)
    c.invalid(
      field,
      `${code(field.key ?? '')} cannot be ${code(String(field.value))}. Leave it out instead.`,
      remove(field),
    );
  if (empty.length === 0 || keys.some((key) => owner.get(key).isSet && !isEmpty(owner.get(key))))
    c.exactlyOne(owner, keys, (field) => field.isSet && !isEmpty(field));
  c.optional(owner.get('nodeName'), dnsSubdomain);
  checkNodeSelector(owner.get('nodeSelector'), c);
}

function checkDeviceCount(devices: Field, c: Checker): void {
  const isElaborate = (device: Field): boolean =>
    isGiven(device.get('taints')) ||
    isGiven(device.get('consumesCounters')) ||
    device
      .get('attributes')
      .children()
      .some((attribute) => LIST_VALUES.some((key) => isGiven(attribute.get(key))));
  const items = devices.items();
  const isLimited = items.length > 64 && c.target.release.behaviour.countersInOwnSlices;
  if (isLimited && items.some((device) => isElaborate(propertiesOf(device, c)))) {
    const message = `The slice has ${items.length} devices. With taints, counters or list attributes, the limit is 64. Split it.`;
    c.add('limit-exceeded', devices, message);
  } else c.atMost(devices, 128);
}

function checkSkippedOperations(list: Field, c: Checker): void {
  const skips = (operation: string): Field | undefined => list.items().find(({ value }) => value === operation);
  const preparing = skips('NodePrepareResources');
  c.unique(list.items());
  for (const item of list.items()) c.oneOf(item, ['NodePrepareResources', 'NodeUnprepareResources', '*']);
  if (preparing && !skips('NodeUnprepareResources') && !skips('*') && !list.items().some(({ isUnknown }) => isUnknown))
    c.conflict(preparing, 'A slice that skips `NodePrepareResources` must skip `NodeUnprepareResources` too.');
}

const checkSliceSpec: Check = (spec, c) => {
  const [devices, perDevice] = [spec.get('devices'), spec.get('perDeviceNodeSelection')];
  const properties = devices.items().map((device) => propertiesOf(device, c));
  c.required(spec.get('driver'), driverName);
  c.required(spec.get('pool'));
  checkNodeChoice(spec, [...NODE_CHOICES, 'perDeviceNodeSelection'], c.object.version === 'v1beta1', c);
  const terms = spec.at('nodeSelector', 'nodeSelectorTerms');
  c.atMost(terms, 1);
  checkSliceCounters(spec, properties, c);
  checkSkippedOperations(spec.get('skipNodeOperations'), c);
  checkDeviceCount(devices, c);
  c.unique(namesIn(devices));
  for (const device of properties) {
    if (perDevice.value === true) checkNodeChoice(device, NODE_CHOICES, false, c);
    else if (isOff(perDevice))
      for (const key of NODE_CHOICES)
        if (device.get(key).isSet)
          c.conflict(
            device.get(key),
            `A device can have ${code(key)} only if its slice has \`perDeviceNodeSelection: true\`.`,
            remove(device.get(key)),
          );
  }
};

function checkBindingConditions(device: Field, c: Checker): void {
  const lists = [device.get('bindingConditions'), device.get('bindingFailureConditions')] as const;
  for (const [list, other] of [lists, [lists[1], lists[0]]] as const) {
    c.atMost(list, 4);
    for (const condition of list.items()) c.name(condition, qualifiedName);
    if (isGiven(list) && isBlank(other))
      c.missing(other, `${code(list.key ?? '')} needs ${code(other.key ?? '')} beside it.`);
  }
  c.unique(lists.flatMap((list) => list.items()));
}

const checkProperties: Check = (device, c) => {
  const [attributes, capacity] = [device.get('attributes'), device.get('capacity')];
  c.keys(attributes, attributeName);
  c.keys(capacity, attributeName);
  const entries = attributes.children();
  const names = entries.length + capacity.children().length;
  const values = entries.reduce(
    (sum, attribute) => sum + Math.max(1, ...attribute.children().map((value) => value.items().length)),
    0,
  );
  if (names > 32)
    c.add(
      'limit-exceeded',
      attributes.isSet ? attributes : capacity,
      `The device has ${names} attributes and capacities, and the limit is 32.`,
    );
  else if (values > 48)
    c.add('limit-exceeded', attributes, `The attributes have ${values} values in all, and the limit is 48.`);
  c.atMost(device.get('taints'), c.target.release.behaviour.mostDeviceTaints);
  checkBindingConditions(device, c);
  checkNodeResources(device, c);
  if (isOff(device.get('allowMultipleAllocations'))) {
    for (const policy of capacity.select('*', 'requestPolicy'))
      c.forbidBeside(
        policy,
        device.get('allowMultipleAllocations'),
        'unless the device has `allowMultipleAllocations: true`',
        setTo(device.get('allowMultipleAllocations'), true),
      );
  }
};

const shortText = atMostBytes(64);

export const sliceChecks: TypeChecks = {
  'resource.ResourceSlice': (slice, c) => c.required(slice.get('spec')),
  'resource.ResourceSliceSpec': checkSliceSpec,
  'resource.ResourcePool'(pool, c) {
    c.required(pool.get('name'), poolName);
    c.range(pool.get('generation'), 0);
    c.requiredRange(pool.get('resourceSliceCount'), 1);
  },
  'resource.Device'(device, c) {
    c.required(device.get('name'), dnsLabel);
    checkProperties(propertiesOf(device, c), c);
  },
  'resource.DeviceAttribute'(attribute, c) {
    c.exactlyOne(attribute, VALUES);
    for (const [key, value] of attribute.entries()) {
      if (Array.isArray(value.value)) c.required(value);
      for (const text of Array.isArray(value.value) ? value.items() : [value]) {
        if (key.startsWith('version'))
          c.text(text, (written) => (parseSemver(written) ? undefined : 'must be a semantic version, such as "1.2.0"'));
        c.text(text, shortText);
      }
    }
  },
  'resource.ResourcePoolStatusRequest': (request, c) => c.required(request.get('spec')),
  'resource.ResourcePoolStatusRequestSpec'(spec, c) {
    // Unlike everywhere else, the name may be longer than 63 characters.
    c.required(spec.get('driver'), caselessSubdomain);
    c.name(spec.get('poolName'), poolName);
    c.name(spec.get('defaultPartitionTypeAttribute'), attributeWithLowerCaseDomain);
    c.range(spec.get('limit'), 1, 1000);
  },
};
