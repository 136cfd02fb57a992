import type { Option } from '../../allocator/claim';
import type { Choice } from '../../allocator/problem';
import type { Consumable, Unit } from '../../allocator/stock';
import { cached, groupBy, itemAt, sum } from '../../base/collections';
import type { AllocatedDevice } from '../../devices/inventoryModel';
import type { QuantityFormat } from '../../kube/quantity';
import { hasFromPlugin, type NodeInfo } from '../../scheduler/cluster';
import type { Demand } from '../../scheduler/plan/demand';
import type { RunningPod } from '../running/running';

/** Some of a thing. Several nodes can have the same `part`. */
export interface Stock {
  readonly part: unknown;
  readonly total: number;
  readonly free: number;
}

/** One thing that nodes have, and how to count it. */
export interface Meter {
  /** An allocatable resource, a driver for its whole devices, or `DRIVER/NAME` for a capacity or a counter. */
  readonly resource: string;
  readonly driver?: string;
  /** Only for a capacity or a counter, which is counted in thousandths. */
  readonly format?: QuantityFormat;
  on(node: NodeInfo): readonly Stock[];
  takenBy(pod: RunningPod, node: NodeInfo): number;
}

const thousandths = (nanos: bigint): number => Number(nanos / 1_000_000n);

function unitsOn({ pools }: NodeInfo, driver: string): Unit[] {
  return pools.flatMap(({ units }) => (units[0]?.device.driver === driver ? units : []));
}

function held({ claims }: RunningPod, node: NodeInfo, driver: string): [AllocatedDevice, Unit][] {
  const results = claims.flatMap(({ devices }) => devices).filter((one) => one.driver === driver && !one.adminAccess);
  const units = results.length > 0 ? unitsOn(node, driver) : [];
  return results.flatMap((result): [AllocatedDevice, Unit][] => {
    const unit = units.find(({ device }) => device.name === result.device && device.pool === result.pool);
    return unit ? [[result, unit]] : [];
  });
}

/** The partitions of one device overlap, so they count as that device, which is free while none is in use. */
function deviceMeter(driver: string): Meter {
  const whole = ({ status, counters }: Unit): unknown => {
    const [first] = counters;
    return first ? first.consumable.owner : status;
  };
  return {
    resource: driver,
    driver,
    on: (node) =>
      [...groupBy(unitsOn(node, driver), whole).values()].map((units) => ({
        part: itemAt(units, 0).status,
        total: 1,
        free: Number(
          units.every(({ status }) => !status.isHeld && !status.hasShares) &&
            units.some(({ taints }) => taints.length === 0),
        ),
      })),
    takenBy: (pod, node) =>
      sum(held(pod, node, driver), ([{ isShare }, { counters }]) => Number(!isShare && counters.length === 0)),
  };
}

function divisibleIn({ device, capacity, counters }: Unit): readonly Consumable[] {
  return counters.length > 0
    ? counters.map(({ consumable }) => consumable)
    : device.allowMultipleAllocations
      ? capacity
      : [];
}

function capacityMeter(driver: string, { name, total }: Consumable): Meter {
  const isIt = (consumable: Consumable): boolean => consumable.name === name;
  return {
    resource: name.includes('/') ? name : `${driver}/${name}`,
    driver,
    format: total.format,
    on: (node) =>
      [...new Set(unitsOn(node, driver).flatMap(divisibleIn).filter(isIt))].map((part) => ({
        part,
        total: thousandths(part.total.nanos),
        free: Math.max(0, thousandths(part.left)),
      })),
    takenBy: (pod, node) =>
      sum(held(pod, node, driver), ([{ consumedCapacity }, { counters }]) =>
        thousandths(consumedCapacity.get(name)?.nanos ?? counters.find((draw) => isIt(draw.consumable))?.amount ?? 0n),
      ),
  };
}

function resourceMeter(resource: string): Meter {
  return {
    resource,
    on({ object, occupancy }) {
      const total = object?.allocatable.get(resource) ?? 0;
      return total > 0
        ? [{ part: object, total, free: Math.max(0, total - (occupancy.requests.get(resource) ?? 0)) }]
        : [];
    },
    takenBy: ({ pod }, node) => (hasFromPlugin(node, resource) ? (pod?.requests.get(resource) ?? 0) : 0),
  };
}

export class Meters {
  /** Devices first. */
  readonly all: readonly Meter[];
  private readonly choices = new Map<number, Choice[]>();

  constructor(private readonly demand: Demand) {
    const { simulation, nodes } = demand;
    const asked = new Set(
      simulation.kinds
        .flatMap(({ claims }) => claims.flatMap(({ claim }) => claim.requests))
        .flatMap(({ options }) => options.flatMap(({ capacity }) => [...capacity.keys()])),
    );
    const units = simulation.groupingWithHeld().groups.flatMap((group) => group.units);
    const ofDevices = [...groupBy(units, ({ device }) => device.driver)].flatMap(([driver, own]) => {
      const divisible = [...new Map(own.flatMap(divisibleIn).map((one) => [one.name, one])).values()];
      const named = divisible.filter(({ name }) => asked.has(name));
      // A device has many counters, and its memory is the one that people plan by.
      const shown =
        named.length > 0 ? named : [divisible.find(({ name }) => name === 'memory') ?? divisible[0] ?? []].flat();
      return [deviceMeter(driver), ...shown.map((consumable) => capacityMeter(driver, consumable))];
    });
    const names = new Set<string>();
    for (const { object } of nodes)
      for (const [name, amount] of object?.allocatable ?? []) if (amount > 0) names.add(name);
    const wanted = new Set(simulation.kinds.flatMap(({ pod }) => [...(pod?.requests.keys() ?? [])]));
    const rank = (name: string): number => (name.includes('/') ? 0 : name === 'cpu' ? 1 : name === 'memory' ? 2 : 3);
    const resources = [...names].filter((name) => rank(name) < 3 || wanted.has(name)).sort();
    this.all = [...ofDevices, ...resources.sort((a, b) => rank(a) - rank(b)).map(resourceMeter)];
  }

  /** Those that a kind of pod draws on, or one option of its requests, in the same order. */
  of(kind: number, option?: Option): Meter[] {
    const { simulation } = this.demand;
    const { pod } = itemAt(simulation.kinds, kind);
    const choices = cached(this.choices, kind, () =>
      simulation.grouping.groups.flatMap((group) => simulation.problemOf(kind, group).flat()),
    );
    const units = choices.flatMap((choice) =>
      (option ?? choice.option) === choice.option ? (choice.candidates[0]?.unit ?? []) : [],
    );
    return this.all.filter(({ resource, driver, format }) =>
      driver === undefined
        ? !option && pod?.requests.get(resource)
        : units.some(
            (unit) => unit.device.driver === driver && divisibleIn(unit).length > 0 === (format !== undefined),
          ),
    );
  }
}
