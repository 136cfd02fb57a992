import { cached, groupBy } from '../base/collections';
import type { AllocatedClaim, Device, Inventory, Slice, TaintRule } from '../devices/inventoryModel';
import type { Quantity } from '../kube/quantity';
import type { Behaviour } from '../kube/releases/behaviour';
import { keepsAway, type Taint } from '../kube/taints';

/** Something that allocations use up: a pool's counter, or one capacity of a device. Amounts are in billionths. */
export interface Consumable {
  /** The counter's name, or the capacity's key. */
  readonly name: string;
  /** The counter set's name, or the device's. */
  readonly owner: string;
  readonly total: Quantity;
  /** After the inventory's allocated claims. */
  left: bigint;
  /** Used from more than one node. */
  isShared: boolean;
}

export interface Consumption {
  readonly consumable: Consumable;
  readonly amount: bigint;
}

/** The state of one driver, pool and device name. Devices that repeat all three are one device to the scheduler. */
export interface DeviceStatus {
  /** Allocated as a whole. */
  isHeld: boolean;
  hasShares: boolean;
  consumed?: Map<string, bigint>;
  consumables?: Map<string, Consumable>;
  /** Names of the allocated claims that use it. */
  claims?: string[];
  isShared: boolean;
}

/** A device with everything that the rest of the inventory says about it. */
export interface Unit {
  readonly device: Device;
  readonly status: DeviceStatus;
  /** Those that keep claims away, from its slice and from rules. */
  readonly taints: readonly Taint[];
  /** One for each capacity, if the device is shareable or has shares. */
  readonly capacity: readonly Consumable[];
  readonly counters: readonly Consumption[];
  /** It needs counters, and its pool has given out more of one than it has. */
  readonly isOverdrawn: boolean;
  /** Of the release that allocates it. */
  readonly behaviour: Behaviour;
}

/** Why the scheduler leaves a pool alone. */
export type PoolFault =
  | { readonly kind: 'incomplete'; readonly declared: number; readonly found: number; readonly generation: bigint }
  | { readonly kind: 'repeated-device' | 'repeated-counter-set'; readonly name: string }
  | { readonly kind: 'undefined-counter'; readonly device: string; readonly set: string; readonly counter: string };

/** The devices of slices that together make up a pool. */
export interface PoolUnits {
  readonly units: ReadonlyMap<Slice, readonly Unit[]>;
  readonly fault?: PoolFault;
}

const NONE: readonly never[] = [];

/** Joins devices with the allocations and taint rules that apply to them. */
export class Stock {
  private readonly statuses = new Map<string, DeviceStatus>();
  private readonly rules: ReadonlyMap<string | undefined, TaintRule[]>;

  readonly behaviour: Behaviour;

  constructor({ taintRules, release }: Inventory) {
    this.behaviour = release.behaviour;
    const rules = taintRules.filter((rule) => keepsAway(rule.taint));
    this.rules = groupBy(rules, (rule) => rule.selector?.pool);
  }

  /** Every allocated claim must be entered before any units are asked for. */
  enter(claim: AllocatedClaim): void {
    for (const result of claim.devices.filter(({ adminAccess }) => !adminAccess)) {
      const status = this.statusOf(result.driver, result.pool, result.device);
      (status.claims ??= []).push(claim.namespace ? `${claim.namespace}/${claim.name}` : claim.name);
      if (!result.isShare) status.isHeld = true;
      else {
        status.hasShares = true;
        for (const [key, { nanos }] of result.consumedCapacity) {
          status.consumed ??= new Map();
          status.consumed.set(key, (status.consumed.get(key) ?? 0n) + nanos);
        }
      }
    }
  }

  /** A slice that holds both devices and counters, as one release allows, is a pool of counters by itself. */
  unitsOf(slices: readonly Slice[]): PoolUnits {
    const isMixed = (slice: Slice): boolean => slice.devices.length > 0 && slice.counterSets.length > 0;
    if (!slices.some(isMixed)) return this.unitsSharingCounters(slices);
    const parts = slices.map((slice) => this.unitsSharingCounters([slice]));
    return { units: new Map(parts.flatMap(({ units }) => [...units])), fault: parts.find(({ fault }) => fault)?.fault };
  }

  private unitsSharingCounters(slices: readonly Slice[]): PoolUnits {
    let fault: PoolFault | undefined;
    const sets = new Map<string, Map<string, Consumable>>();
    for (const { name: owner, counters } of slices.flatMap((slice) => slice.counterSets)) {
      if (sets.has(owner)) fault ??= { kind: 'repeated-counter-set', name: owner };
      const consumables = new Map<string, Consumable>();
      for (const [name, total] of counters)
        consumables.set(name, { name, owner, total, left: total.nanos, isShared: false });
      sets.set(owner, consumables);
    }

    let isOverdrawn = false;
    const drawsOf = (device: Device): readonly Consumption[] => {
      if (device.consumes.length === 0) return NONE;
      const { isHeld, hasShares } = this.statusOf(device.driver, device.pool, device.name);
      return device.consumes.flatMap(({ set, counter, amount }) => {
        const consumable = sets.get(set)?.get(counter);
        if (!consumable) fault ??= { kind: 'undefined-counter', device: device.name, set, counter };
        else if (isHeld || (hasShares && this.behaviour.sharesHoldCounters))
          isOverdrawn = (consumable.left -= amount.nanos) < 0n || isOverdrawn;
        return consumable ? [{ consumable, amount: amount.nanos }] : [];
      });
    };
    const draws = new Map(slices.flatMap((slice) => slice.devices.map((device) => [device, drawsOf(device)] as const)));
    const unitsIn = (slice: Slice): Unit[] =>
      slice.devices.map((device) => this.unitOf(device, draws.get(device) ?? NONE, isOverdrawn));
    return { units: new Map(slices.map((slice) => [slice, unitsIn(slice)])), fault };
  }

  private statusOf(driver: string, pool: string, device: string): DeviceStatus {
    const fresh = (): DeviceStatus => ({ isHeld: false, hasShares: false, isShared: false });
    return cached(this.statuses, `${driver} ${pool} ${device}`, fresh);
  }

  private unitOf(device: Device, counters: readonly Consumption[], poolIsOverdrawn: boolean): Unit {
    const status = this.statusOf(device.driver, device.pool, device.name);
    const isMetered = device.allowMultipleAllocations || status.hasShares;
    const capacity = !isMetered
      ? NONE
      : [...device.capacity.values()].map(({ key: name, value: total }) =>
          cached((status.consumables ??= new Map()), `${name} ${total.nanos}`, (): Consumable => {
            const left = total.nanos - (status.consumed?.get(name) ?? 0n);
            return { name, owner: device.name, total, left, isShared: false };
          }),
        );
    const isOverdrawn = poolIsOverdrawn && counters.length > 0;
    return {
      device,
      status,
      taints: this.taintsOf(device),
      capacity,
      counters,
      isOverdrawn,
      behaviour: this.behaviour,
    };
  }

  private taintsOf(device: Device): readonly Taint[] {
    if (device.taints.length === 0 && this.rules.size === 0) return NONE;
    const rules = [...(this.rules.get(undefined) ?? NONE), ...(this.rules.get(device.pool) ?? NONE)].filter(
      ({ selector }) =>
        (selector?.driver ?? device.driver) === device.driver && (selector?.device ?? device.name) === device.name,
    );
    return [...device.taints.filter(keepsAway), ...rules.map((rule) => rule.taint)];
  }
}
