import { createHash } from 'node:crypto';
import { DriverCatalog } from '../../../server/src/devices/catalog';
import { listSamples } from '../../../server/src/devices/samples';
import { readBundled } from '../../samples/bundled';
import type { Suite } from '../suite';

export const digest = (value) => createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);

export const sampleSlices = () => listSamples(readBundled).map(({ name, slices }) => [name, slices()] as const);

export function bundledClasses() {
  return DriverCatalog.create(readBundled)
    .deviceClasses()
    .map(({ name, selectors, extendedResourceName }) => ({
      apiVersion: 'resource.k8s.io/v1',
      kind: 'DeviceClass',
      metadata: { name },
      spec: { selectors: selectors.map((expression) => ({ cel: { expression } })), extendedResourceName },
    }));
}

async function create(referee, object) {
  const { accepted, warnings } = await referee.create(object);
  return { kind: object.kind, name: object.metadata.name, digest: digest(object), accepted, warnings: warnings.length };
}

/** The samples on which the allocator gives a claim one device of the class. */
async function samplesServing(referee, deviceClass) {
  const request = { name: 'one', exactly: { deviceClassName: deviceClass.metadata.name } };
  const claims = [{ metadata: { name: 'claim' }, spec: { devices: { requests: [request] } } }];
  const serving = [];
  for (const [name, slices] of sampleSlices()) {
    const answer = await referee.allocate({ slices, classes: [deviceClass], claims, nodes: [slices[0].spec.nodeName] });
    if (answer.nodes[0].verdict === 'fits') serving.push(name);
  }
  return serving;
}

function record(referee) {
  return Promise.all([
    ...sampleSlices().flatMap(([, slices]) => slices.map((slice) => create(referee, slice))),
    ...bundledClasses().map(async (deviceClass) => ({
      ...(await create(referee, deviceClass)),
      samples: await samplesServing(referee, deviceClass),
    })),
  ]);
}

export const isSound = ({ accepted, warnings, samples }) => accepted && warnings === 0 && samples?.length !== 0;

export default {
  record,
  async report(referee) {
    const entries = await record(referee);
    const rows = ['ResourceSlice', 'DeviceClass'].map((kind) => {
      const objects = entries.filter((entry) => entry.kind === kind);
      return { kind, objects: objects.length, sound: objects.filter(isSound).length };
    });
    const notes = entries.filter((entry) => !isSound(entry)).map((entry) => JSON.stringify(entry));
    return { rows, notes, passed: notes.length === 0 };
  },
} satisfies Suite;
