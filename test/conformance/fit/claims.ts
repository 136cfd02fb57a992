import type { ValueMap } from '../../../server/src/kube/value';
import type { Random } from '../random';
import { V1 } from './clusters';
import { FABRIC, GPU, NIC, ROOT, TAINT_KEYS, times, type Mix } from './devices';

export function selectorsOf(...expressions: string[]): ValueMap[] {
  return expressions.map((expression) => ({ cel: { expression } }));
}

export const CLASSES: readonly ValueMap[] = Object.entries({
  gpu: [`device.driver == "${GPU}"`],
  nic: [`device.driver == "${NIC}"`],
  fabric: [`device.driver == "${FABRIC}"`],
  any: [],
  big: [`device.driver == "${GPU}"`, `device.attributes["${GPU}"].model == "big"`],
  unguarded: [`device.attributes["${GPU}"].speed >= 100`],
}).map(([name, expressions]) => ({
  apiVersion: V1,
  kind: 'DeviceClass',
  metadata: { name },
  spec: { selectors: selectorsOf(...expressions) },
}));

function clause(random: Random, mix: Mix, driver: string): string {
  const attributes = `device.attributes["${driver}"]`;
  const memory = `device.capacity["${driver}"].memory`;
  const amount = `quantity("${random.pick(['16Gi', '20Gi', '24Gi', '32Gi'])}")`;
  return random.pick([
    `${attributes}.model == '${random.pick(['big', 'big', 'small', 'Big'])}'`,
    `${attributes}.numa == ${random.int(0, 1)}`,
    `${attributes}.healthy`,
    `${attributes}.speed ${random.pick(['>=', '>', '<'])} ${random.pick([100, 200, 400])}`,
    `${attributes}.?speed.orValue(0) >= 200`,
    `(!has(${attributes}.speed) || ${attributes}.speed < 400)`,
    `${attributes}.version.${random.pick(['isGreaterThan', 'isLessThan'])}(semver("${random.pick(['1.0.0', '2.0.0', '2.1.0'])}"))`,
    `${attributes}.uuid != "node-a-gpu-0"`,
    `${memory}.compareTo(${amount}) >= 0`,
    `${memory}.isLessThan(${amount})`,
    `cel.bind(a, ${attributes}, a.model == "big" && a.numa < 2)`,
    `${attributes}.exists(name, name == "speed")`,
    random.pick(['device.allowMultipleAllocations', '!device.allowMultipleAllocations']),
    mix.lists ? `${attributes}.lanes.includes(${random.int(0, 4)})` : `"speed" in ${attributes}`,
  ]);
}

function selector(random: Random, mix: Mix, driver: string): string {
  if (random.chance(0.03))
    return `device.attributes["${driver}"].${random.pick(['modle == "big"', 'model', 'version == "1.0.0"'])}`;
  const clauses = times(random.chance(0.7) ? 1 : 2, () => clause(random, mix, driver));
  // A bare attribute is not a bool to the checker when lists are on.
  return clauses.join(' && ').replace(/\.healthy$/, '.healthy == true');
}

function toleration(random: Random): ValueMap {
  const key = random.pick(TAINT_KEYS);
  const effect: ValueMap = random.chance(0.4) ? { effect: random.pick(['NoSchedule', 'NoExecute']) } : {};
  return {
    ...random.pick<ValueMap>([{ operator: 'Exists' }, { key, operator: 'Exists' }, { key }, { key, value: 'x' }]),
    ...effect,
  };
}

function capacityRequests(random: Random): ValueMap {
  const memory = random.pick(['1Gi', '3Gi', '5Gi', '8Gi', '10G', '14Gi', '20Gi', '0']);
  const cores = random.pick(['1', '2', '250m', '1500m', '5']);
  return random.weighted<ValueMap>([
    [12, { memory }],
    [2, { cores }],
    [3, { memory, cores }],
    [1, { [`${GPU}/memory`]: memory }],
  ]);
}

function option(random: Random, mix: Mix): ValueMap {
  const deviceClassName = random.weighted([
    [110, 'gpu'],
    [25, 'nic'],
    [10, 'fabric'],
    [30, 'any'],
    [12, 'big'],
    [5, 'unguarded'],
    [1, 'absent'],
  ]);
  const driver = { nic: NIC, fabric: FABRIC }[deviceClassName] ?? GPU;
  const expressions = times(
    random.weighted([
      [12, 0],
      [7, 1],
      [1, 2],
    ]),
    () => selector(random, mix, driver),
  );
  return {
    deviceClassName,
    ...(expressions.length > 0 && { selectors: selectorsOf(...expressions) }),
    ...random.weighted<ValueMap>([
      [110, {}],
      [45, { count: 2 }],
      [14, { count: 3 }],
      [3, { count: 5 }],
      [1, { count: 33 }],
      [22, { allocationMode: 'All' }],
    ]),
    ...(mix.taints && random.chance(0.45) && { tolerations: times(random.int(1, 2), () => toleration(random)) }),
    ...(random.chance(mix.sharing ? 0.5 : 0.05) && { capacity: { requests: capacityRequests(random) } }),
  };
}

export function constraintsFor(
  random: Random,
  requests: readonly ValueMap[],
  attributes: readonly string[],
): ValueMap[] {
  const names = requests.flatMap(({ name, firstAvailable }) => [
    name as string,
    ...((firstAvailable ?? []) as ValueMap[]).map((sub) => `${name as string}/${sub.name as string}`),
  ]);
  return times(
    random.weighted([
      [6, 0],
      [4, 1],
      [1, 2],
    ]),
    () => ({
      [random.chance(0.6) ? 'matchAttribute' : 'distinctAttribute']: random.pick(attributes),
      ...(random.chance(0.4) && { requests: random.shuffle(names).slice(0, random.int(1, 3)) }),
    }),
  );
}

export function requestOf(random: Random, index: number, makeOption: () => ValueMap): ValueMap {
  const name = `r${index}`;
  if (random.chance(0.22))
    return { name, firstAvailable: times(random.int(1, 3), (i) => ({ name: `s${i}`, ...makeOption() })) };
  return { name, exactly: { ...makeOption(), ...(random.chance(0.08) && { adminAccess: true }) } };
}

export function claimOf(index: number, requests: ValueMap[], constraints: ValueMap[]): ValueMap {
  const spec = { devices: { requests, ...(constraints.length > 0 && { constraints }) } };
  return { apiVersion: V1, kind: 'ResourceClaim', metadata: { name: `claim-${index}`, namespace: 'default' }, spec };
}

export function claimsFor(random: Random, mix: Mix): ValueMap[] {
  const attributes = [
    ROOT,
    ROOT,
    ...['numa', 'model', 'version', 'uuid', 'speed', mix.lists ? 'lanes' : 'healthy'].map((name) => `${GPU}/${name}`),
  ];
  return times(
    random.weighted([
      [7, 1],
      [2, 2],
      [0.5, 3],
    ]),
    (index) => {
      const count = random.weighted([
        [0.1, 0],
        [6, 1],
        [3, 2],
        [1, 3],
      ]);
      const requests = times(count, (i) => requestOf(random, i, () => option(random, mix)));
      return claimOf(index, requests, count > 0 ? constraintsFor(random, requests, attributes) : []);
    },
  );
}
