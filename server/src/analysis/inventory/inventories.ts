import { buildInventory } from '../../devices/inventory';
import { listSamples, type Sample, samplesFor } from '../../devices/samples';
import { sampleOf } from '../../devices/schemaSample';
import type { Scope } from '../../workspace/scope';
import { driverCatalog } from './catalog';
import { gatesOf } from './gates';
import { type InventoryInUse, ownInventory, ownNodes, SAMPLE_PREFIX } from './ownInventory';

/** Those that the user's driver schemas carry, then the bundled ones. */
export function samplesInView(scope: Scope): readonly Sample[] {
  const catalog = driverCatalog(scope);
  return scope.memoFor(catalog, 'samples', () => [
    ...catalog.schemas().flatMap((schema) => sampleOf(schema) ?? []),
    ...listSamples(scope.readBundled),
  ]);
}

export function sampleInventory(scope: Scope, name: string): InventoryInUse {
  return scope.memo(`sample ${name}`, () => {
    const objects = samplesInView(scope)
      .find((sample) => sample.name === name)
      ?.slices();
    const samples = samplesInView(scope).map((sample) => sample.name);
    return {
      inventory: buildInventory(
        (objects ?? []).map((value) => ({ value })),
        gatesOf(scope),
        scope.target.release,
      ),
      classes: [],
      source: 'sample',
      name,
      files: [],
      isBinding: false,
      isImported: false,
      notImported: [],
      imports: [],
      lacksPods: false,
      problem: objects ? undefined : { kind: 'no-sample', name, samples },
    };
  });
}

/** What some claims need of an inventory. */
export interface Needs {
  /** Sets of drivers, any one of which will do, best first. */
  readonly driverSets: readonly (readonly string[])[];
  /** Some class is not tied to a driver, so the sets are no guide to where its devices are. */
  readonly isVague: boolean;
  readonly requestsCapacity: boolean;
  /** Extended resources that no DeviceClass of the user's serves, so that they come from a Node's `allocatable`. */
  readonly resources: readonly string[];
}

export function ownInventoryFor(scope: Scope, { driverSets, isVague, resources }: Needs): InventoryInUse | undefined {
  if (resources.length > 0 && !isVague && driverSets.flat().length === 0) return ownNodes(scope, resources);
  const found = driverSets.flatMap((drivers) => ownInventory(scope, drivers, resources) ?? []);
  return found.find(({ isBinding }) => isBinding) ?? (isVague && driverSets[0]?.length === 0 ? undefined : found[0]);
}

/** The samples to try, in order: those that the user chose, else those that publish the drivers. */
export function sampleNamesFor(scope: Scope, { driverSets, isVague, requestsCapacity }: Needs): string[] {
  const chosen = scope.config.inventory.map((entry) => entry.slice(SAMPLE_PREFIX.length));
  if (chosen.length > 0 || isVague) return chosen;
  const samples = driverSets.flatMap((drivers) => samplesFor(samplesInView(scope), drivers, requestsCapacity));
  return [...new Set(samples.map(({ name }) => name))];
}
