import type { ReadBundled } from '../kube/bundled';
import type { ValueMap } from '../kube/value';

/** A bundled inventory. It holds only ResourceSlices: the classes come from the drivers' schemas. */
export interface Sample {
  readonly name: string;
  readonly title: string;
  readonly drivers: readonly string[];
  /** Its devices allow multiple allocations. */
  readonly shareable: boolean;
}

/** Every sample, in the documented order. */
export function listSamples(read: ReadBundled): readonly Sample[] {
  return (read('samples/index.json') as { samples: Sample[] } | undefined)?.samples ?? [];
}

/** The samples that publish all of `drivers`, in the order in which to try them. */
export function samplesFor(read: ReadBundled, drivers: readonly string[], requestsCapacity: boolean): Sample[] {
  const samples = listSamples(read).filter((sample) => drivers.every((driver) => sample.drivers.includes(driver)));
  return requestsCapacity ? samples.sort((a, b) => Number(b.shareable) - Number(a.shareable)) : samples;
}

/** The objects of a sample; `undefined` if none has that name. */
export function loadSample(read: ReadBundled, name: string): ValueMap[] | undefined {
  if (!listSamples(read).some((sample) => sample.name === name)) return undefined;
  return (read(`samples/${name}.json`) as { items: ValueMap[] } | undefined)?.items;
}
