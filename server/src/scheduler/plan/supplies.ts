import type { Request } from '../../allocator/claim';
import type { Candidate, Choice } from '../../allocator/problem';
import type { Consumable, Unit } from '../../allocator/stock';
import { cached, groupBy, itemAt, sum } from '../../base/collections';
import { hasFromPlugin, type NodeInfo } from '../cluster';
import { resourceOf } from '../filters/dynamicResources';
import type { Group } from '../groups';
import type { Demand } from './demand';

// What the pods of a plan compete for, each reduced to sizes and room. A size is never too large, nor room too small.

export type Good =
  /** One that Nodes list as allocatable. */
  | { readonly kind: 'resource'; readonly name: string }
  /** Whole devices. `isSome`: only those of the driver that one request accepts. */
  | { readonly kind: 'devices'; readonly name: string; readonly isSome: boolean }
  /** A capacity of shareable devices, or a counter of partitionable ones, in thousandths. */
  | { readonly kind: 'capacity'; readonly name: string; readonly driver: string; readonly example: Consumable }
  | { readonly kind: 'host-port'; readonly name: string };

/** `count` times something of one size, which must be found in one place. */
export interface Want {
  readonly kind: number;
  readonly size: number;
  readonly count: number;
}

/** Room in one place. Several nodes can have the same `shared` one. */
export interface Room {
  readonly free: number;
  readonly shared?: unknown;
}

export interface Supply {
  readonly good: Good;
  readonly wants: readonly Want[];
  roomsOn(node: NodeInfo): readonly Room[];
}

/** A request, with its ways to be met on each group of nodes. It has none where a device plugin serves it. */
interface Ask {
  readonly kind: number;
  readonly request: Request;
  /** For a claim that pods share, just the first. */
  readonly pods: number;
  readonly isOwn: boolean;
  readonly isImplicit: boolean;
  readonly choices: ReadonlyMap<Group, readonly Choice[]>;
}

const THOUSANDTH = 1_000_000n;

function freeOn({ object, occupancy }: NodeInfo, resource: string): number {
  return Math.max(0, (object?.allocatable.get(resource) ?? 0) - (occupancy.requests.get(resource) ?? 0));
}

function nodeSupplies({ simulation: { kinds, filterings } }: Demand): Supply[] {
  const checks = filterings.flatMap((filtering, kind) => filtering.checks.map((check) => ({ kind, ...check })));
  const resources = checks.flatMap(({ kind, requirement }) =>
    requirement.kind === 'resource' ? { ...requirement, kind } : [],
  );
  const ports = checks.flatMap(({ kind, requirement }) =>
    requirement.kind === 'host-port' && requirement.port.address === '' ? { ...requirement.port, kind } : [],
  );
  const wantOf = (kind: number, size: number): Want => ({ kind, size, count: itemAt(kinds, kind).count });
  return [
    ...[...groupBy(resources, ({ resource }) => resource)].map(([name, asked]): Supply => {
      const wants = asked.map(({ kind, amount }) => wantOf(kind, amount));
      const mostOn = (node: NodeInfo): number => asked.reduce((most, { left }) => Math.max(most, left(node, [])), 0);
      return { good: { kind: 'resource', name }, wants, roomsOn: (node) => [{ free: mostOn(node) }] };
    }),
    ...[...groupBy(ports, ({ port, protocol }) => `${port}/${protocol}`)].map(([name, asked]): Supply => {
      const wants = [...new Set(asked.map(({ kind }) => kind))].map((kind) => wantOf(kind, 1));
      return { good: { kind: 'host-port', name }, wants, roomsOn: () => [{ free: 1 }] };
    }),
  ];
}

function asksOf(demand: Demand): Ask[] {
  const { simulation } = demand;
  const counted = new Set<unknown>();
  return simulation.kinds.flatMap(({ count }, kind) => {
    const groups = new Set(demand.nodesOpenTo(kind).map((node) => simulation.groupOf(node)));
    return (count === 0 ? [] : simulation.claimsOf(kind)).flatMap(({ claim, sharing }, claimIndex) => {
      const isOwn = sharing === 'own';
      if (!isOwn && counted.size === counted.add(claim).size) return [];
      return claim.requests
        .filter(({ options }) => options.every(({ adminAccess }) => !adminAccess))
        .map((request) => {
          const choicesOn = (group: Group): Choice[] =>
            simulation
              .problemOf(kind, group)
              .flat()
              .filter((choice) => choice.request === request && choice.claimIndex === claimIndex);
          const choices = new Map([...groups].map((group) => [group, choicesOn(group)]));
          return { kind, request, pods: isOwn ? count : 1, isOwn, isImplicit: claim.isImplicit, choices };
        });
    });
  });
}

function usable({ candidates }: Choice): Candidate[] {
  return candidates.filter(({ unit, isTolerated }) => isTolerated && !unit.status.isHeld);
}

const candidatesOf = ({ choices }: Ask): Candidate[] => [...choices.values()].flat().flatMap(usable);
const countOf = ({ option }: Choice): number => (option.count === 'all' ? 1 : option.count);

/** `asks` take only whole devices, and only of these. */
function deviceSupply(demand: Demand, good: Good, asks: readonly Ask[]): Supply {
  const { simulation } = demand;
  const sizeOf = ({ request }: Ask): number =>
    Math.min(...request.options.map(({ count }) => (count === 'all' ? 1 : count)));
  const wants = [...groupBy(asks, (ask) => (ask.isOwn ? ask.kind : ask)).values()].map((together) => {
    const { kind, pods } = itemAt(together, 0);
    return { kind, size: sum(together, sizeOf), count: pods };
  });
  const resources = [...new Set(asks.filter(({ isImplicit }) => isImplicit).map(({ request }) => resourceOf(request)))];
  const known = new Map<Group, Unit[]>();
  const unitsOn = (group: Group): Unit[] => [
    ...new Set(asks.flatMap(({ choices }) => (choices.get(group) ?? []).flatMap(usable)).map(({ unit }) => unit)),
  ];
  // Devices that several nodes reach are each a place of their own, so a pod is as many wants as it has devices.
  const isShared = asks.some((ask) => candidatesOf(ask).some(({ unit }) => unit.status.isShared));
  return {
    good,
    wants: isShared ? wants.map(({ kind, size, count }) => ({ kind, size: 1, count: size * count })) : wants,
    roomsOn(node) {
      const group = simulation.groupOf(node);
      const units = cached(known, group, () => unitsOn(group));
      const shared = units.filter(({ status }) => status.isShared);
      const plugged = sum(resources, (resource) => (hasFromPlugin(node, resource) ? freeOn(node, resource) : 0));
      return [
        { free: units.length - shared.length + plugged },
        ...shared.map(({ status }) => ({ free: 1, shared: status })),
      ];
    },
  };
}

/** One for all the devices of each driver, and one for those that each request accepts. */
function deviceSupplies(demand: Demand, all: readonly Ask[]): Supply[] {
  const asks = all
    .map((ask) => ({ ...ask, units: new Set(candidatesOf(ask).map(({ unit }) => unit)) }))
    .filter(({ units }) => units.size > 0 && [...units].every(({ device }) => !device.allowMultipleAllocations));
  const driverOf = ({ units }: (typeof asks)[number]): string =>
    [...new Set([...units].map(({ device }) => device.driver))].sort().join(', ');
  return [...groupBy(asks, driverOf)].flatMap(([name, rivals]) => {
    const subsets = new Map([[[...rivals.keys()].join(), rivals]]);
    for (const { units: outer } of rivals) {
      demand.course.budget.note(rivals.length);
      const within = rivals.filter(
        ({ units }) => units.size <= outer.size && [...units].every((one) => outer.has(one)),
      );
      cached(subsets, within.map((ask) => rivals.indexOf(ask)).join(), () => within);
    }
    return [...subsets.values()].map((some) => {
      const units = new Set(some.flatMap((ask) => [...ask.units]));
      const isSome = some
        .flatMap(({ choices }) => [...choices.keys()])
        .some((group) =>
          group.units.some((unit) => unit.device.driver === name && !unit.status.isHeld && !units.has(unit)),
        );
      return deviceSupply(demand, { kind: 'devices', name, isSome }, some);
    });
  });
}

/** What one device takes. A shareable one draws on its counters only once, so those are left out. */
function drawsOf({ unit, charges }: Candidate): Candidate['charges'] {
  return unit.device.allowMultipleAllocations ? charges : unit.counters;
}

function capacitySupplies({ simulation }: Demand, asks: readonly Ask[]): Supply[] {
  const goods = new Map<string, Good & { kind: 'capacity' }>();
  for (const candidate of asks.flatMap(candidatesOf))
    for (const { consumable } of drawsOf(candidate)) {
      const [{ driver }, { name }] = [candidate.unit.device, consumable];
      cached(goods, `${driver} ${name}`, () => ({ kind: 'capacity', name, driver, example: consumable }) as const);
    }
  return [...goods.values()].map((good) => {
    const drawsOn = (candidate: Candidate): Candidate['charges'] =>
      candidate.unit.device.driver === good.driver
        ? drawsOf(candidate).filter(({ consumable }) => consumable.name === good.name)
        : [];
    const wants = asks.flatMap((ask): Want[] => {
      const ways = [...ask.choices.values()];
      if (ways.length === 0 || ways.some((choices) => choices.length === 0)) return [];
      const amounts = candidatesOf(ask).map((one) => Number((drawsOn(one)[0]?.amount ?? 0n) / THOUSANDTH));
      const size = amounts.reduce((a, b) => Math.min(a, b), Infinity);
      const devices = itemAt(ways, 0).reduce((least, choice) => Math.min(least, countOf(choice)), Infinity);
      return size > 0 && size < Infinity ? [{ kind: ask.kind, size, count: ask.pods * devices }] : [];
    });
    const known = new Map<Group, Room[]>();
    const roomsIn = (group: Group): Room[] => {
      const draws = asks.flatMap(({ choices }) => (choices.get(group) ?? []).flatMap(usable)).flatMap(drawsOn);
      return [...new Set(draws.map(({ consumable }) => consumable))].map((one) => ({
        free: Math.max(0, Number((one.left + THOUSANDTH - 1n) / THOUSANDTH)),
        shared: one.isShared ? one : undefined,
      }));
    };
    const roomsOn = (node: NodeInfo): Room[] =>
      cached(known, simulation.groupOf(node), () => roomsIn(simulation.groupOf(node)));
    return { good, wants, roomsOn };
  });
}

/** Devices come first, since they are what a user expects to run out. */
export function suppliesOf(demand: Demand): Supply[] {
  const asks = asksOf(demand);
  const ofNodes = groupBy(nodeSupplies(demand), ({ good }) => good.kind === 'resource' && good.name.includes('/'));
  return [
    ...deviceSupplies(demand, asks),
    ...(ofNodes.get(true) ?? []),
    ...capacitySupplies(demand, asks),
    ...(ofNodes.get(false) ?? []),
  ].filter(({ wants }) => wants.some(({ count }) => count > 0));
}
