import type { ValueMap } from '../../../server/src/kube/value';
import type { Random } from '../random';
import { FABRIC, GPU, NIC, device, partitions, taint, times, type Mix } from './devices';

export const V1 = 'resource.k8s.io/v1';

/** A slice's spec without its driver and pool. */
export type Part = ValueMap & { devices?: ValueMap[] };

export interface Pool {
  driver: string;
  name: string;
  parts: Part[];
}

export function nodeObjects(random: Random, names: readonly string[]): ValueMap[] {
  return names.map((name) => {
    const labels = { zone: random.pick(['a', 'b']), ...(random.chance(0.7) && { rack: `${random.int(1, 3)}` }) };
    return { apiVersion: 'v1', kind: 'Node', metadata: { name, labels } };
  });
}

function nodeSelector(random: Random, names: readonly string[]): ValueMap {
  const requirement = (): ValueMap =>
    random.pick<ValueMap>([
      { key: 'zone', operator: 'In', values: [random.pick(['a', 'b'])] },
      { key: 'rack', operator: random.pick(['In', 'NotIn']), values: ['1', '2'] },
      { key: 'rack', operator: random.pick(['Exists', 'DoesNotExist']) },
      { key: 'rack', operator: random.pick(['Gt', 'Lt']), values: ['2'] },
    ]);
  const byName = { key: 'metadata.name', operator: random.pick(['In', 'NotIn']), values: [random.pick(names)] };
  const term: ValueMap = random.chance(0.2)
    ? { matchFields: [byName] }
    : { matchExpressions: times(random.int(1, 2), requirement) };
  return { nodeSelectorTerms: [term] };
}

function reach(random: Random, names: readonly string[], hasLabels: boolean): ValueMap {
  if (hasLabels && random.chance(0.45)) return { nodeSelector: nodeSelector(random, names) };
  return random.chance(0.5) ? { allNodes: true } : { nodeName: random.pick(names) };
}

function split(random: Random, devices: ValueMap[]): ValueMap[][] {
  const cut = random.chance(0.3) ? random.int(1, devices.length) : devices.length;
  return [devices.slice(0, cut), devices.slice(cut)].filter((some) => some.length > 0);
}

/** The pools of one kind of node, without the node's name. */
function nodeDesign(random: Random, mix: Mix): Omit<Pool, 'name'>[] {
  const plain = (driver: string, most: number): Part[] => {
    const devices = times(random.int(1, most), (i) => device(random, mix, driver, `${driver.slice(0, 3)}-${i}`));
    return split(random, devices).map((some) => ({ devices: some }));
  };
  const cut = mix.counters && random.chance(0.8) ? partitions(random, mix, GPU, random.int(2, 7)) : undefined;
  const gpus = cut
    ? [{ sharedCounters: cut.sets }, ...split(random, cut.devices).map((devices) => ({ devices }))]
    : plain(GPU, 7);
  return [{ driver: GPU, parts: gpus }, ...(random.chance(0.6) ? [{ driver: NIC, parts: plain(NIC, 3) }] : [])];
}

/** Devices that are not tied to one node, or one pool that spans several. */
function fabric(random: Random, mix: Mix, names: readonly string[], hasLabels: boolean, name: string): Pool {
  const driver = random.pick([FABRIC, GPU]);
  const count = random.int(1, 5);
  const cut = mix.counters && random.chance(0.6) ? partitions(random, mix, driver, count) : undefined;
  const devices = cut?.devices ?? times(count, (i) => device(random, mix, driver, `far-${i}`));
  const place = (): ValueMap => reach(random, names, hasLabels);
  const parts: Part[] = split(random, devices).map((some) =>
    random.chance(0.35)
      ? { perDeviceNodeSelection: true, devices: some.map((one) => ({ ...one, ...place() })) }
      : { ...place(), devices: some },
  );
  return { driver, name, parts: cut ? [{ ...place(), sharedCounters: cut.sets }, ...parts] : parts };
}

/** Most nodes repeat a design, so that sorting them into groups is put to the test. */
export function poolsFor(random: Random, mix: Mix, names: readonly string[], hasLabels: boolean): Pool[] {
  const designs = times(random.int(1, 2), () => nodeDesign(random, mix));
  const hasOnePoolName = !mix.counters && random.chance(0.08) && designs.length === 1;
  const local = names.flatMap((node) =>
    random.pick(designs).map(({ driver, parts }) => ({
      driver,
      name: hasOnePoolName ? 'pool' : node,
      parts: parts.map((part) => ({ ...structuredClone(part), nodeName: node })),
    })),
  );
  for (const { name, parts } of local)
    for (const one of (parts as Part[]).flatMap((part) => part.devices ?? []))
      (one.attributes as ValueMap).uuid = { string: `${name}-${one.name as string}` };
  const far = times(
    random.weighted([
      [6, 0],
      [3, 1],
      [1, 2],
    ]),
    (i) => fabric(random, mix, names, hasLabels, `${random.pick(['a', 'z'])}-fabric-${i}`),
  );
  return [...local, ...far];
}

export function slicesOf({ driver, name, parts }: Pool, generation = 1, count = parts.length): ValueMap[] {
  return parts.map((part, i) => ({
    apiVersion: V1,
    kind: 'ResourceSlice',
    metadata: { name: `${name}-${driver}-${generation}-${(i * 7) % 10}` },
    spec: { driver, pool: { name, generation, resourceSliceCount: count }, ...part },
  }));
}

/** The pool's slices as they are in the middle of an update, or as a faulty driver writes them. */
export function damagedSlices(random: Random, pool: Pool): ValueMap[] {
  const { parts } = pool;
  const some = random.pick(parts);
  const withParts = (...more: Part[]): Pool => ({ ...pool, parts: more });
  const unknownCounter = (one: ValueMap): ValueMap => ({
    ...one,
    consumesCounters: [{ counterSet: random.pick(['card-0', 'nothing']), counters: { nothing: { value: '1' } } }],
  });
  const halved = parts.map((part) => (part.devices ? { ...part, devices: part.devices.slice(0, 1) } : part));
  return random.pick([
    () => slicesOf(pool, 1, parts.length + 1),
    () => slicesOf(pool, 1, Math.max(1, parts.length - 1)),
    () => [...slicesOf(pool, 1), ...slicesOf(withParts(...halved), 2)],
    () => [...slicesOf(pool, 1), ...slicesOf(withParts(some), 2, random.int(1, 2))],
    () => [...slicesOf(pool, 2), ...slicesOf(withParts(some), 1, 2)],
    () => slicesOf(withParts(...parts, some)),
    () =>
      slicesOf(
        withParts(
          ...parts.map((part) =>
            part === some && part.devices ? { ...part, devices: part.devices.map(unknownCounter) } : part,
          ),
        ),
      ),
  ])();
}

export function allocatedClaims(random: Random, pools: readonly Pool[]): ValueMap[] {
  const share = random.pick([0.1, 0.3]);
  const results = pools.flatMap(({ driver, name: pool, parts }) =>
    parts
      .flatMap((part) => part.devices ?? [])
      .flatMap((one) => {
        if (!random.chance(share)) return [];
        const result = {
          request: 'r',
          driver,
          pool,
          device: one.name ?? '',
          ...(random.chance(0.15) && { adminAccess: true }),
        };
        // Now and then the driver has changed its mind about sharing since.
        if ((one.allowMultipleAllocations === true) === random.chance(0.08)) return [result];
        const amount = (key: string): [string, string] => [
          key,
          key === 'cores' ? random.pick(['1', '2']) : random.pick(['4Gi', '10Gi']),
        ];
        return times(random.int(1, 2), (i) => ({
          ...result,
          shareID: `00000000-0000-4000-8000-00000000000${i}`,
          ...(one.capacity !== undefined && {
            consumedCapacity: Object.fromEntries(Object.keys(one.capacity ?? {}).map(amount)),
          }),
        }));
      }),
  );
  return results.map((result, i) => ({
    apiVersion: V1,
    kind: 'ResourceClaim',
    metadata: { name: `running-${i}`, namespace: 'default' },
    spec: { devices: { requests: [{ name: 'r', exactly: { deviceClassName: 'any' } }] } },
    status: { allocation: { devices: { results: [result] } } },
  }));
}

export function taintRules(random: Random, pools: readonly Pool[]): ValueMap[] {
  return times(random.int(1, 2), (i) => {
    const { driver, name, parts } = random.pick(pools);
    const deviceSelector = {
      ...(random.chance(0.6) && { driver }),
      ...(random.chance(0.6) && { pool: name }),
      ...(random.chance(0.7) && { device: random.pick(parts.flatMap((part) => part.devices ?? [])).name ?? '' }),
    };
    const spec = { taint: taint(random), ...(random.chance(0.9) && { deviceSelector }) };
    return { apiVersion: 'resource.k8s.io/v1beta2', kind: 'DeviceTaintRule', metadata: { name: `rule-${i}` }, spec };
  });
}
