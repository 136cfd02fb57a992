import type { ReadBundled } from '../kube/bundled';
import type { ValueMap } from '../kube/value';

/** An inventory that is not the user's. It holds only ResourceSlices: the classes come from the drivers' schemas. */
export interface Sample {
  readonly name: string;
  readonly title: string;
  readonly drivers: readonly string[];
  /** Its devices allow multiple allocations. */
  readonly shareable: boolean;
  readonly slices: () => ValueMap[];
}

/** Every bundled sample, in the documented order. */
export function listSamples(read: ReadBundled): readonly Sample[] {
  const index = read('samples/index.json') as { samples: Omit<Sample, 'slices'>[] } | undefined;
  return (index?.samples ?? []).map((sample) => ({
    ...sample,
    slices: () => (read(`samples/${sample.name}.json`) as { items: ValueMap[] } | undefined)?.items ?? [],
  }));
}

/** The samples that publish all of `drivers`, in the order in which to try them. */
export function samplesFor(all: readonly Sample[], drivers: readonly string[], requestsCapacity: boolean): Sample[] {
  const samples = all.filter((sample) => drivers.every((driver) => sample.drivers.includes(driver)));
  return requestsCapacity ? samples.sort((a, b) => Number(b.shareable) - Number(a.shareable)) : samples;
}
