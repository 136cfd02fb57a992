import { buildInventory } from '../../devices/inventory';
import { listSamples, loadSample, samplesFor } from '../../devices/samples';
import { nearest } from '../../kube/nearest';
import type { Scope } from '../scope';
import { gatesOf } from './gates';
import { SAMPLE_PREFIX, ownInventory, type InventoryInUse } from './ownInventory';

function sampleInventory(scope: Scope, name: string): InventoryInUse {
  return scope.memo(`sample ${name}`, () => {
    const objects = loadSample(scope.readBundled, name);
    const names = listSamples(scope.readBundled).map((sample) => sample.name);
    const meant = nearest(name, names);
    const advice = meant ? `Did you mean \`${meant}\`?` : `The samples are ${names.join(', ')}.`;
    return {
      inventory: buildInventory(
        (objects ?? []).map((value) => ({ value })),
        gatesOf(scope),
      ),
      classes: [],
      source: 'sample',
      name,
      files: [],
      isBinding: false,
      isImported: false,
      leftOut: [],
      problem: objects ? undefined : `There is no sample \`${name}\`. ${advice}`,
    };
  });
}

/** The inventories to try, in order: the user's own alone, else the chosen samples, else those with `drivers`. */
export function* inventoriesFor(
  scope: Scope,
  drivers: readonly string[],
  requestsCapacity: boolean,
): Generator<InventoryInUse> {
  const own = ownInventory(scope, drivers);
  if (own) return yield own;
  const chosen = scope.config.inventory.map((entry) => entry.slice(SAMPLE_PREFIX.length));
  const names =
    chosen.length > 0 ? chosen : samplesFor(scope.readBundled, drivers, requestsCapacity).map(({ name }) => name);
  for (const name of names) yield sampleInventory(scope, name);
}
