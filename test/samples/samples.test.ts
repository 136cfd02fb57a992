import { readFileSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DriverCatalog } from '../../server/src/devices/catalog';
import { findName, presenceOn } from '../../server/src/devices/driverSchema';
import { buildInventory } from '../../server/src/devices/inventory';
import { listSamples, samplesFor } from '../../server/src/devices/samples';
import { readRecording } from '../conformance/recording';
import { bundledClasses, digest, isSound, sampleSlices } from '../conformance/samples/suite';
import { claim, documents, request, resultsOf } from '../preview/fixtures';
import { SCHEMAS, readBundled } from './bundled';
import { sampleFiles } from './files';

test('the files are what `npm run samples` writes', () => {
  const folder = new URL('samples/', SCHEMAS);
  const files = readdirSync(folder).map((name) => [name, readFileSync(new URL(name, folder), 'utf8')]);
  expect(Object.fromEntries(files)).toEqual(sampleFiles());
});

test('Kubernetes accepts every slice and class, and each class has devices in a sample', () => {
  const recorded = readRecording('samples');
  const objects = [...sampleSlices().flatMap(([, slices]) => slices), ...bundledClasses()];
  expect(recorded.map((entry) => entry.digest)).toEqual(objects.map(digest));
  expect(recorded.filter((entry) => !isSound(entry))).toEqual([]);
});

test.each(sampleSlices())('%s agrees with the schemas of its drivers', (_, slices) => {
  const inventory = buildInventory(slices.map((value) => ({ value })));
  expect(inventory.skipped).toEqual([]);
  const catalog = DriverCatalog.create(readBundled).withInventory(inventory);
  for (const seen of catalog.observed()) {
    const schema = catalog.forDriver(seen.name);
    expect(schema.origin).toBe('bundled');
    for (const kind of ['attributes', 'capacity']) {
      for (const name of seen[kind]) expect(findName(schema, kind, name)?.types, name.key).toContain(name.types[0]);
      for (const name of schema[kind].filter((name) => presenceOn(name) === 'always' && !name.key.includes('<')))
        expect(findName(seen, kind, name)?.presence, name.key).toBe('always');
    }
  }
});

test('samples are tried in order, shareable ones first when capacity is requested', () => {
  const names = (...question) => samplesFor(listSamples(readBundled), ...question).map(({ name }) => name);
  expect(listSamples(readBundled)[0].name).toBe('nvidia-h100');
  expect(names(['gpu.example.com'], false)).toEqual(['example', 'example-shared', 'example-partitioned']);
  expect(names(['gpu.example.com'], true)).toEqual(['example-shared', 'example', 'example-partitioned']);
  expect(names(['gpu.nvidia.com', 'dra.net'], false)).toEqual(['nvidia-h100-rdma', 'nvidia-a100-efa']);
  expect(names(['cards.example.org'], false)).toEqual([]);
});

test('the manual lists the samples in their order', () => {
  const manual = readFileSync(new URL('../docs/drivers.md', SCHEMAS), 'utf8');
  expect(manual).toContain(
    listSamples(readBundled)
      .map(({ name, title }) => `| \`${name}\` | ${title} |`)
      .join('\n'),
  );
});

test.each(['nope', 'index', '../drivers/index'])('there is no sample %s', (name) => {
  const files = {
    'a.yaml': documents(claim([request({ deviceClassName: 'gpu.example.com' })])),
    '.kubefit.yaml': `inventory: ['sample:${name}']`,
  };
  expect(resultsOf(files)).toMatchObject([
    { verdict: 'unknown', reason: expect.stringContaining('There is no sample') },
  ]);
});
