import { dryRun } from '../apiserver/dryRun';
import { counted } from '../base/words';
import { Field } from '../kube/field';
import type { Target } from '../kube/target';
import type { Path, Value, ValueMap } from '../kube/value';
import { ManifestDocument } from '../manifest/document';
import { newDocument } from '../manifest/edit/newDocument';
import type { DriverSchema, SampleNode } from './driverSchema';
import type { FormProblem } from './formReader';
import type { Sample } from './samples';

// The sample that a driver schema carries, as the ResourceSlices that the driver would publish.

/** How many of each a slice always takes. */
const SLICE_SIZES = { sharedCounters: 8, devices: 64 } as const;

interface Part {
  readonly key: keyof typeof SLICE_SIZES;
  readonly start: number;
  readonly items: Value[];
}

function partsOf(sample: SampleNode): Part[] {
  return (['sharedCounters', 'devices'] as const).flatMap((key) => {
    const size = SLICE_SIZES[key];
    return Array.from({ length: Math.ceil(sample[key].length / size) }, (_, i) => ({
      key,
      start: i * size,
      items: sample[key].slice(i * size, (i + 1) * size),
    }));
  });
}

function slicesOn(node: string, driver: string, parts: readonly Part[]): ValueMap[] {
  const pool = { name: node, generation: 1, resourceSliceCount: parts.length };
  return parts.map(({ key, items }, i) => ({
    apiVersion: 'resource.k8s.io/v1',
    kind: 'ResourceSlice',
    metadata: { name: `${node}-${i}` },
    spec: { driver, nodeName: node, pool, [key]: items },
  }));
}

/** It has the name of its driver. */
export function sampleOf({ name, sample }: DriverSchema): Sample | undefined {
  if (!sample) return undefined;
  const { description, nodes, devices } = sample;
  return {
    name,
    title: description ?? `${counted(nodes, 'node')} of ${counted(devices.length, 'device')}`,
    drivers: [name],
    shareable: devices.some((device) => new Field(device).get('allowMultipleAllocations').boolean),
    slices: () => Array.from({ length: nodes }, (_, i) => slicesOn(`node-${i + 1}`, name, partsOf(sample))).flat(),
  };
}

/** What the API server would refuse in the sample's slices, at its place in the schema. */
export function sampleProblems({ name, sample }: DriverSchema, target: Target): FormProblem[] {
  const parts = sample ? partsOf(sample) : [];
  return slicesOn('node', name, parts).flatMap((slice, i) => {
    const text = newDocument(slice);
    const faults = new ManifestDocument('', text).objects.flatMap((object) => dryRun(object, target).faults());
    const errors = faults.filter(({ options }) => options.severity !== 'warning');
    const inSchema = ([, key, index, ...rest]: Path): Path => {
      if (key === 'driver') return [key];
      const isItem = key !== undefined && typeof index === 'number';
      return isItem ? ['sample', key, (parts[i]?.start ?? 0) + index, ...rest] : ['sample'];
    };
    return errors.map(({ field, message, options: { on, fixes = [] } }) => ({
      path: inSchema(field.path),
      message,
      on: on === 'key' ? on : undefined,
      fixes: fixes
        .filter(({ edits }) => edits.every(({ op }) => op === 'set' || op === 'rename'))
        .map((fix) => ({
          ...fix,
          edits: fix.edits.map((edit) => ('path' in edit ? { ...edit, path: inSchema(edit.path) } : edit)),
        })),
    }));
  });
}
