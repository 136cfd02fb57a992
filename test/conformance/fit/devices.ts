import type { Value, ValueMap } from '../../../server/src/kube/value';
import type { Random } from '../random';

export const GPU = 'gpu.example.com';
export const NIC = 'nic.example.com';
export const FABRIC = 'fabric.example.com';
export const ROOT = 'resource.kubernetes.io/pcieRoot';
export const TAINT_KEYS = ['example.com/unhealthy', 'example.com/reserved'];

/** Which features a scenario leans on. Each is drawn on its own, so that all combinations occur. */
export interface Mix {
  sharing: boolean;
  counters: boolean;
  taints: boolean;
  binding: boolean;
  lists: boolean;
  /** Some devices lack an attribute, or give it another type. */
  ragged: boolean;
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function taint(random: Random): ValueMap {
  const effect = random.pick(['NoSchedule', 'NoSchedule', 'NoExecute', 'None']);
  return { key: random.pick(TAINT_KEYS), effect, ...(random.chance(0.5) && { value: random.pick(['x', 'y']) }) };
}

function memoryPolicy(random: Random): ValueMap {
  const policy = random.pick<Value | undefined>([
    undefined,
    undefined,
    { default: '8Gi' },
    { default: '0' },
    { default: '8Gi', validValues: ['4Gi', '8Gi', '16Gi'] },
    { default: '4Gi', validRange: { min: '4Gi' } },
    { default: '6Gi', validRange: { min: '2Gi', step: '4Gi' } },
    { default: '4Gi', validRange: { min: '1Gi', max: '13Gi', step: '3Gi' } },
    { default: '2Gi', validRange: { min: '2Gi', max: '12Gi' } },
  ]);
  return policy ? { requestPolicy: policy } : {};
}

function coresPolicy(random: Random): ValueMap {
  const policy = random.pick<Value | undefined>([
    undefined,
    { default: '1' },
    { default: '0' },
    { default: '2', validRange: { min: '0', step: '2' } },
    { default: '500m', validRange: { min: '500m' } },
    { default: '1', validRange: { min: '1', max: '4', step: '1' } },
    { default: '1500m', validValues: ['500m', '1500m', '3'] },
  ]);
  return policy ? { requestPolicy: policy } : {};
}

function rootOf(random: Random, mix: Mix): ValueMap {
  if (!mix.lists || random.chance(0.4)) return { string: `pci${random.int(0, 2)}` };
  return { strings: random.shuffle(['pci0', 'pci1', 'pci2', 'pci3']).slice(0, random.int(1, 3)) };
}

export function device(random: Random, mix: Mix, driver: string, name: string): ValueMap {
  const isShareable = mix.sharing && random.chance(0.6);
  const spell = (key: string): string => (random.chance(0.08) ? `${driver}/${key}` : key);
  const attributes: ValueMap = {
    [spell('model')]: { string: random.pick(['big', 'big', 'small']) },
    [spell('numa')]: mix.ragged && random.chance(0.1) ? { string: '0' } : { int: random.int(0, 1) },
    version: { version: random.pick(['1.0.0', '1.0.0+b', '2.1.0']) },
    healthy: { bool: random.chance(0.8) },
    uuid: { string: name },
  };
  if (!mix.ragged || random.chance(0.85)) attributes[ROOT] = rootOf(random, mix);
  if (!mix.ragged || random.chance(0.7)) attributes.speed = { int: random.pick([100, 200, 400]) };
  if (mix.lists)
    attributes.lanes = random.chance(0.3) ? { int: random.int(0, 3) } : { ints: [random.int(0, 1), random.int(2, 4)] };
  const capacity: ValueMap = {
    [spell('memory')]: { value: random.pick(['16Gi', '24Gi', '32000Mi']), ...(isShareable && memoryPolicy(random)) },
  };
  if (random.chance(0.5)) capacity.cores = { value: random.pick(['4', '6']), ...(isShareable && coresPolicy(random)) };
  return {
    name,
    attributes,
    ...(!(mix.ragged && random.chance(0.08)) && { capacity }),
    ...(isShareable && { allowMultipleAllocations: true }),
    ...(mix.taints && random.chance(0.25) && { taints: times(random.int(1, 2), () => taint(random)) }),
    ...(mix.binding &&
      random.chance(0.2) && {
        bindingConditions: ['Attached'],
        bindingFailureConditions: ['Failed'],
        bindsToNode: random.chance(0.5),
      }),
  };
}

/** Counter sets, and devices that draw on one or two of them. */
export function partitions(
  random: Random,
  mix: Mix,
  driver: string,
  count: number,
): { sets: ValueMap[]; devices: ValueMap[] } {
  const sets = times(random.int(1, 2), (i) => ({
    name: `card-${i}`,
    counters: { memory: { value: random.pick(['4Gi', '6Gi', '8Gi']) }, engines: { value: `${random.int(2, 4)}` } },
  }));
  const draw = ({ name }: ValueMap): ValueMap => ({
    counterSet: name ?? '',
    counters: {
      memory: { value: random.pick(['1Gi', '2Gi', '2Gi', '4Gi']) },
      ...(random.chance(0.6) && { engines: { value: random.pick(['0', '1', '2', '1500m']) } }),
    },
  });
  const devices = times(count, (i) => ({
    ...device(random, mix, driver, `part-${i}`),
    ...(random.chance(0.9) && { consumesCounters: (random.chance(0.2) ? sets : [random.pick(sets)]).map(draw) }),
  }));
  return { sets, devices };
}

/** Cards cut up as MIG does it: each size at each place, with a counter for every quarter of a card. */
export function cutCards(cards: number): { sets: ValueMap[]; devices: ValueMap[] } {
  const quarters = (start: number, size: number): ValueMap =>
    Object.fromEntries(times(size, (i) => [`quarter-${start + i}`, { value: '1' }]));
  const sets = times(cards, (card) => ({
    name: `card-${card}`,
    counters: { ...quarters(0, 4), engines: { value: '3' } },
  }));
  const devices = times(cards, (card) =>
    [1, 2, 4].flatMap((size) =>
      times(4 / size, (place) => ({
        name: `card-${card}-${size}-${place}`,
        attributes: { size: { int: size }, numa: { int: card % 2 }, [ROOT]: { string: `pci${card}` } },
        consumesCounters: [
          {
            counterSet: `card-${card}`,
            counters: { ...quarters(place * size, size), engines: { value: size === 4 ? '3' : '1' } },
          },
        ],
      })),
    ),
  );
  return { sets, devices: devices.flat() };
}
