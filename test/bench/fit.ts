import { isDeepStrictEqual } from 'node:util';
import { buildInventory } from '../../server/src/devices/inventory';
import { Unreadable } from '../../server/src/kube/strictFields';
import type { Inventory } from '../../server/src/devices/inventoryModel';
import type { Fit } from '../../server/src/analysis/fit/answer';
import { readClaim } from '../../server/src/allocator/claim';
import { fit } from '../../server/src/analysis/fit/fit';
import { prepareInventory } from '../../server/src/scheduler/snapshot';
import { claimWorkload } from '../../server/src/scheduler/workload';
import type { ValueMap } from '../../server/src/kube/value';
import type { Referee } from '../referee/client';
import { fleet, fleetClaim, fleetObjects, type Fleet } from './fleet';
import { median } from './measure';

/** Medians, in milliseconds. */
export interface Pair {
  ours: number;
  upstream: number;
}

const THRESHOLDS = { fit: 70_000, misfit: 90_000 };

function timed<T>(work: () => T): [result: T, milliseconds: number] {
  const start = performance.now();
  return [work(), performance.now() - start];
}

function load(objects: Fleet): Inventory {
  const inventory = buildInventory(fleetObjects(objects).map((value) => ({ value })));
  Array.from(prepareInventory(inventory));
  return inventory;
}

function fitOf({ spec = null, apiVersion }: ValueMap, inventory: Inventory): Fit {
  const claim = readClaim(spec, apiVersion as string, { name: 'train' });
  if (claim instanceof Unreadable) throw new Error(claim.reason);
  return fit(claimWorkload(claim), inventory);
}

/** The claim as it is after each edit: no two runs share a selector, so neither side has it compiled. */
function edits(outcome: keyof typeof THRESHOLDS, count: number): ValueMap[] {
  return Array.from({ length: count }, (_, run) => fleetClaim(`${THRESHOLDS[outcome] + run}Mi`));
}

/** One claim, with a verdict on every node, here and in the upstream allocator. Loading is left out on both sides. */
export async function measureAllocators(
  referee: Referee,
  { nodes = 1000, runs = 9, busy = 0 } = {},
): Promise<Record<keyof typeof THRESHOLDS, Pair>> {
  const objects = fleet(nodes, busy);
  const inventory = load(objects);
  const measure = async (outcome: keyof typeof THRESHOLDS): Promise<Pair> => {
    const times: Pair[] = [];
    for (const claim of edits(outcome, runs)) {
      const theirs = await referee.allocate({ ...objects, claims: [claim] });
      const [result, ours] = timed(() => fitOf(claim, inventory));
      const fitting = theirs.nodes.filter(({ verdict }) => verdict === 'fits').map(({ node }) => node);
      if (!isDeepStrictEqual(result.nodes, fitting)) throw new Error('The two allocators disagree.');
      times.push({ ours, upstream: theirs.elapsedMs });
    }
    return { ours: median(times.map(({ ours }) => ours)), upstream: median(times.map(({ upstream }) => upstream)) };
  };
  return { fit: await measure('fit'), misfit: await measure('misfit') };
}
