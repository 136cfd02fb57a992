import type { ValueMap } from '../../../server/src/kube/value';
import type { Release } from '../../../server/src/kube/releases/release';
import type { AllocateQuestion } from '../../referee/protocol';
import { Random } from '../random';
import { CLASSES, claimOf, claimsFor, constraintsFor, requestOf, selectorsOf } from './claims';
import {
  allocatedClaims,
  damagedSlices,
  nodeObjects,
  poolsFor,
  slicesOf,
  taintRules,
  type Part,
  type Pool,
} from './clusters';
import { GPU, ROOT, cutCards, times, type Mix } from './devices';

/** A cluster and the claims of one pod, all in `resource.k8s.io/v1`. */
export interface Scenario {
  nodeNames: string[];
  /** None, or one for each name. */
  nodes: ValueMap[];
  slices: ValueMap[];
  classes: readonly ValueMap[];
  taintRules: ValueMap[];
  allocated: ValueMap[];
  claims: ValueMap[];
  hasLists: boolean;
  hasDamagedPool: boolean;
  /** The referee stops counting copies here. */
  maxCopies: number;
  /** These three differ from the default release, with every gate on. */
  release?: Release;
  gatesOff?: readonly string[];
  features?: AllocateQuestion['features'];
}

const NAMES = ['node-a', 'node-b', 'node-c', 'node-d'];
const MAX_COPIES = 60;
const PLAIN = {
  maxCopies: MAX_COPIES,
  nodes: [],
  classes: CLASSES,
  taintRules: [],
  hasLists: false,
  hasDamagedPool: false,
};

/** A few nodes with a few devices each, and every feature at once. */
function mixed(random: Random): Scenario {
  const mix: Mix = {
    sharing: random.chance(0.4),
    counters: random.chance(0.35),
    taints: random.chance(0.35),
    binding: random.chance(0.25),
    lists: random.chance(0.15),
    ragged: random.chance(0.35),
  };
  const nodeNames = NAMES.slice(0, random.int(1, 4));
  const hasLabels = random.chance(0.5);
  const pools = poolsFor(random, mix, nodeNames, hasLabels);
  const damaged = random.chance(0.2) ? random.shuffle(pools).find(({ name }) => name !== 'pool') : undefined;
  const slices = pools.flatMap((pool) => (pool === damaged ? damagedSlices(random, pool) : slicesOf(pool)));
  // Pools on several nodes may have one name, but slices may not.
  const named = slices.map((slice, i) => ({
    ...slice,
    metadata: { name: `${(slice.metadata as ValueMap).name as string}-${i}` },
  }));
  return {
    nodeNames,
    nodes: hasLabels ? nodeObjects(random, nodeNames) : [],
    slices: random.shuffle(named),
    classes: CLASSES,
    taintRules: mix.taints && random.chance(0.5) ? taintRules(random, pools) : [],
    allocated: random.chance(0.5) ? allocatedClaims(random, pools) : [],
    claims: claimsFor(random, mix),
    hasLists: mix.lists,
    hasDamagedPool: damaged !== undefined,
    maxCopies: MAX_COPIES,
  };
}

/** With `random`, some of the devices may be allocated. */
export function onOneNode(parts: Part[], claims: ValueMap[], random?: Random): Scenario {
  const pool: Pool = { driver: GPU, name: 'node-a', parts: parts.map((part) => ({ ...part, nodeName: 'node-a' })) };
  const allocated = random?.chance(0.3) ? allocatedClaims(random, [pool]) : [];
  return { ...PLAIN, nodeNames: ['node-a'], slices: slicesOf(pool), allocated, claims };
}

function wanting(name: string, test: string): ValueMap {
  return { selectors: selectorsOf(`device.attributes["${GPU}"].${name} ${test}`) };
}

function crowdedClaims(random: Random, makeOption: () => ValueMap): ValueMap[] {
  return times(random.chance(0.7) ? 1 : 2, (index) => {
    const requests = times(random.int(index === 0 ? 2 : 1, 3 - index), (i) =>
      requestOf(random, i, () => ({ deviceClassName: 'gpu', ...makeOption() })),
    );
    return claimOf(index, requests, constraintsFor(random, requests, [ROOT, `${GPU}/numa`]));
  });
}

/** Requests that nearly use up one node, so that the search must go back a long way or be pruned. */
function crowded(random: Random): Scenario {
  if (random.chance(0.4)) {
    const option = (): ValueMap => ({
      count: random.int(1, 3),
      ...wanting('size', random.pick(['== 1', '== 1', '== 2', '== 4', '<= 2'])),
    });
    const claims = crowdedClaims(random, option);
    // With more, the referee needs minutes.
    const { sets, devices } = cutCards(claims.length > 1 ? 2 : random.int(2, 3));
    return onOneNode([{ sharedCounters: sets }, { devices }], claims, random);
  }
  const shares = random.chance(0.4);
  const isRagged = random.chance(0.25);
  const devices = times(shares ? random.int(4, 6) : random.int(8, 11), (i) => ({
    name: `gpu-${i}`,
    attributes: {
      numa: { int: random.int(0, 1) },
      [ROOT]: { string: `pci${random.int(0, 3)}` },
      ...(!(isRagged && random.chance(0.12)) && { speed: { int: random.pick([100, 200, 400]) } }),
    },
    capacity: { memory: { value: random.pick(['16Gi', '16Gi', '24Gi']) } },
    ...(shares && random.chance(0.85) && { allowMultipleAllocations: true }),
  }));
  const option = (): ValueMap => ({
    ...(random.chance(0.06) ? { allocationMode: 'All' } : { count: random.int(1, 4) }),
    ...random.pick([{}, {}, wanting('numa', '== 0'), wanting('speed', '<= 200'), wanting('speed', '== 100')]),
    ...(shares && { capacity: { requests: { memory: random.pick(['5Gi', '8Gi', '10Gi', '12Gi']) } } }),
  });
  return onOneNode([{ devices }], crowdedClaims(random, option), random);
}

/** Claims that come near the limit of 32 devices, on a node that has plenty. */
function large(random: Random): Scenario {
  const kinds = [random.int(1, 4), random.int(30, 36), 70];
  const devices = kinds.flatMap((count, kind) =>
    times(count, (i) => ({ name: `gpu-${kind}-${i}`, attributes: { kind: { int: kind } } })),
  );
  // Only the last request may fail for want of devices, after a search that stays short.
  const option = (isLast: boolean, isOnlyWayIn: boolean): ValueMap => {
    if (isLast && isOnlyWayIn && random.chance(0.3)) return { count: random.int(1, 6), ...wanting('kind', '== 0') };
    const wantsAll = isOnlyWayIn && random.chance(0.3);
    return wantsAll
      ? { allocationMode: 'All', ...wanting('kind', '== 1') }
      : { count: random.pick([1, 2, 16, 17, 30, 32]), ...wanting('kind', '== 2') };
  };
  const count = random.int(1, 3);
  const requests = times(count, (i) =>
    requestOf(random, i, () => ({ deviceClassName: 'gpu', ...option(i === count - 1, i === 0) })),
  );
  // A later copy can fall a few devices short, which the referee cannot find out in a minute.
  return { ...onOneNode([{ devices }], [claimOf(0, requests, [])]), maxCopies: 2 };
}

export function scenarioFor(seed: number, index: number): Scenario {
  const random = new Random('fit', seed, index);
  return random.weighted([
    [83, mixed],
    [14, crowded],
    [3, large],
  ])(random);
}
