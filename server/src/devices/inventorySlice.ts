import type { Field } from '../kube/field';
import { NANOS_PER_MILLI, NANOS_PER_UNIT, type Quantity } from '../kube/quantity';
import type { Release } from '../kube/releases/release';
import { readNodeSelector } from '../kube/selectors';
import { parseSemver } from '../kube/semver';
import {
  allowOnly,
  entries,
  flag,
  integer,
  leaveUnsimulated,
  list,
  mapOf,
  quantity,
  requiredText,
  text,
  Unreadable,
} from '../kube/strictFields';
import { readTaint } from '../kube/taints';
import type {
  Attribute,
  Capacity,
  CounterAmount,
  Device,
  GateIsOn,
  Origin,
  Reach,
  RequestPolicy,
  Slice,
} from './inventoryModel';

const DEVICE_FIELDS = [
  ...['name', 'attributes', 'capacity', 'allowMultipleAllocations', 'consumesCounters', 'taints'],
  ...['nodeName', 'nodeSelector', 'allNodes', 'nodeAllocatableResourceMappings', 'nodeAllocatableResources'],
  ...['bindsToNode', 'bindingConditions', 'bindingFailureConditions'],
];
const ATTRIBUTE_FIELDS = ['int', 'bool', 'string', 'version', 'ints', 'bools', 'strings', 'versions'];
const NONE: readonly never[] = [];

/** Makes equal values one object, which saves memory and lets later steps compare by identity. */
class Interner<T> {
  private readonly known = new Map<string, T>();

  get(key: string, create: () => T): T {
    let value = this.known.get(key);
    if (value === undefined) this.known.set(key, (value = create()));
    return value;
  }
}

function keyOf(value: unknown): string {
  return JSON.stringify(value, (_, part: unknown) => (typeof part === 'bigint' ? `${part}` : part));
}

function version(field: Field): string {
  if (!parseSemver(text(field))) throw new Unreadable(field, 'is not a semantic version');
  return text(field);
}

function optionalQuantity(field: Field): Quantity | undefined {
  return field.isUnset ? undefined : quantity(field);
}

function amountOf(holder: Field): Quantity {
  allowOnly(holder, ['value', 'requestPolicy']);
  return optionalQuantity(holder.get('value')) ?? { nanos: 0n, format: 'decimal' };
}

function readPolicy(policy: Field, takesFractions: boolean): RequestPolicy {
  const range = policy.get('validRange');
  const step = optionalQuantity(range.get('step'));
  if (step && step.nanos <= 0n) throw new Unreadable(range.get('step'), 'is not above zero');
  const inMillis =
    takesFractions &&
    range.children().every((bound) => (optionalQuantity(bound)?.nanos ?? 0n) % NANOS_PER_MILLI === 0n);
  return {
    default: optionalQuantity(policy.get('default')),
    validValues: list(policy.get('validValues')).map(quantity),
    validRange: range.isUnset
      ? undefined
      : {
          min: quantity(range.get('min')),
          max: optionalQuantity(range.get('max')),
          step,
          grain: inMillis ? NANOS_PER_MILLI : NANOS_PER_UNIT,
        },
  };
}

function readReaches(holder: Field): Reach[] {
  const reaches: Reach[] = [];
  const name = text(holder.get('nodeName'));
  const selector = holder.get('nodeSelector');
  if (name !== '') reaches.push({ kind: 'node', name });
  if (!selector.isUnset) reaches.push({ kind: 'selector', selector: readNodeSelector(selector) });
  if (flag(holder.get('allNodes'))) reaches.push({ kind: 'all' });
  return reaches;
}

/** Reads the ResourceSlices of one inventory. Throws `Unreadable`. */
export class SliceReader {
  private readonly names = new Interner<string>();
  private readonly attributes = new Interner<Attribute>();
  private readonly capacities = new Interner<Capacity>();
  private readonly counters = new Interner<CounterAmount>();

  constructor(
    private readonly gateIsOn: GateIsOn,
    private readonly release: Release,
  ) {}

  read(object: Field, origin: Origin): Slice {
    const spec = object.get('spec');
    const partitionable = this.gateIsOn('DRAPartitionableDevices');
    const reaches = readReaches(spec);
    const perDevice = partitionable && flag(spec.get('perDeviceNodeSelection'));
    if (reaches.length !== (perDevice ? 0 : 1))
      throw new Unreadable(spec, 'needs exactly one of nodeName, nodeSelector, allNodes and perDeviceNodeSelection');
    const isMixed = spec.get('devices').isSet && spec.get('sharedCounters').isSet;
    if (partitionable && isMixed && this.release.behaviour.countersInOwnSlices)
      throw new Unreadable(spec, 'has both devices and sharedCounters');
    leaveUnsimulated(spec.get('skipNodeOperations'), 'DRAOptionalNodeOperations', this.gateIsOn);
    const sliceCount = spec.at('pool', 'resourceSliceCount');
    if (integer(sliceCount) < 1n) throw new Unreadable(sliceCount, 'is not 1 or more');

    const devices: Device[] = [];
    const slice: Slice = {
      origin,
      name: object.at('metadata', 'name').string ?? '',
      driver: requiredText(spec.get('driver')),
      pool: requiredText(spec.at('pool', 'name')),
      generation: integer(spec.at('pool', 'generation')),
      sliceCount: Number(integer(sliceCount)),
      reach: reaches[0],
      devices,
      counterSets: (partitionable ? list(spec.get('sharedCounters')) : []).map((set) => ({
        name: requiredText(set.get('name')),
        counters: mapOf(set.get('counters'), amountOf),
      })),
    };
    const nested = object.get('apiVersion').string?.endsWith('/v1beta1');
    for (const device of list(spec.get('devices'))) {
      if (nested) allowOnly(device, ['name', 'basic']);
      const body = nested ? device.get('basic') : device;
      devices.push(this.readDevice(requiredText(device.get('name')), body, slice, devices.length));
    }
    return slice;
  }

  private readDevice(name: string, body: Field, slice: Slice, index: number): Device {
    allowOnly(body, DEVICE_FIELDS);
    const own = this.gateIsOn('DRAPartitionableDevices') ? readReaches(body) : [];
    const reach = slice.reach ?? own[0];
    if (!reach || own.length !== (slice.reach ? 0 : 1))
      throw new Unreadable(body, 'needs one node selection of its own exactly when perDeviceNodeSelection is set');
    const binding = this.gateIsOn('DRADeviceBindingConditions');
    return {
      driver: slice.driver,
      pool: slice.pool,
      name,
      slice,
      index,
      attributes: this.qualified(body.get('attributes'), slice.driver, (value) => this.readAttribute(value)),
      capacity: this.qualified(body.get('capacity'), slice.driver, (value, key) => this.readCapacity(value, key)),
      allowMultipleAllocations: this.isShareable(body.get('allowMultipleAllocations')),
      consumes: this.gateIsOn('DRAPartitionableDevices') ? this.readConsumption(body.get('consumesCounters')) : NONE,
      taints: this.gateIsOn('DRADeviceTaints') ? list(body.get('taints')).map(readTaint) : NONE,
      reach,
      bindsToNode: binding && flag(body.get('bindsToNode')),
      bindingConditions: binding ? list(body.get('bindingConditions')).map(text) : NONE,
    };
  }

  private isShareable(written: Field): boolean {
    const isShareable = this.gateIsOn('DRAConsumableCapacity') && flag(written);
    if (isShareable && this.release.behaviour.mixesUpCapacities)
      throw new Unreadable(written, `is not simulated for ${this.release.name}, which mixes up devices' capacities`);
    return isShareable;
  }

  private qualified<T>(map: Field, driver: string, read: (value: Field, key: string) => T): Map<string, T> {
    const result = new Map<string, T>();
    for (const [key, value] of entries(map)) {
      const name = key.includes('/') ? key : `${driver}/${key}`;
      const item = read(value, key);
      // Where both spellings are present, constraints read the one with the domain.
      if (name === key || !result.has(name))
        result.set(
          this.names.get(name, () => name),
          item,
        );
    }
    return result;
  }

  private readAttribute(attribute: Field): Attribute {
    const written = entries(attribute).filter(([, value]) => !value.isUnset);
    const [key, field] = written[0] ?? [];
    if (!key || !field || written.length > 1 || !ATTRIBUTE_FIELDS.includes(key))
      throw new Unreadable(attribute, 'needs exactly one of int, bool, string and version');
    const isList = key.endsWith('s');
    if (isList && !this.gateIsOn('DRAListTypeAttributes')) throw new Unreadable(field, 'needs DRAListTypeAttributes');
    const items = isList ? list(field) : [field];
    const create = (): Attribute => {
      if (key.startsWith('int')) return { type: 'int', isList, values: items.map(integer) };
      if (key.startsWith('bool')) return { type: 'bool', isList, values: items.map(flag) };
      if (key.startsWith('string')) return { type: 'string', isList, values: items.map(text) };
      return { type: 'version', isList, values: items.map(version) };
    };
    const { value } = field;
    if (typeof value === 'string') return this.attributes.get(`${key}"${value}`, create);
    const read = create();
    return this.attributes.get(`${key}:${isList ? keyOf(read.values) : read.values[0]}`, () => read);
  }

  private readCapacity(capacity: Field, key: string): Capacity {
    const written = capacity.get('requestPolicy');
    const hasPolicy = !written.isUnset && this.gateIsOn('DRAConsumableCapacity');
    const policy = hasPolicy
      ? readPolicy(written, this.release.behaviour.hasFractionalSteps && this.gateIsOn('DRAFractionalCapacityRange'))
      : undefined;
    const value = amountOf(capacity);
    const text = String(capacity.get('value').value ?? 0).trim();
    return this.capacities.get(`${key} ${text} ${policy ? keyOf(policy) : ''}`, () => ({ key, value, text, policy }));
  }

  private readConsumption(consumption: Field): readonly CounterAmount[] {
    if (consumption.isUnset) return NONE;
    return list(consumption).flatMap((entry) => {
      const set = requiredText(entry.get('counterSet'));
      leaveUnsimulated(entry.get('compatibilityGroups'), 'DRADeviceCompatibilityGroups', this.gateIsOn);
      return entries(entry.get('counters')).map(([counter, holder]) => {
        const amount = amountOf(holder);
        return this.counters.get(`${set} ${counter} ${amount.nanos}`, () => ({ set, counter, amount }));
      });
    });
  }
}
