import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { listSamples } from '../../server/src/devices/samples';
import { schemaDrafts } from '../../server/src/service/schemaDrafts';
import { DRIVER, claim, deviceClass, documents, pod, request, selectors, slice } from '../preview/fixtures';
import { readBundled } from '../samples/bundled';
import { checkFindings } from '../support/check';
import { project } from '../support/project';
import { inScratch, kubefit, writeFiles } from '../support/scratch';

const card = (serial) => ({
  attributes: { type: { string: 'card' }, model: { string: 'on' }, serial: { string: serial } },
  capacity: { [`${DRIVER}/memory`]: { value: '96Gi' } },
  taints: [{ key: 'example.org/hot', effect: 'NoSchedule' }],
});
const share = { attributes: { type: { string: 'share' }, model: { string: '0x10' }, lane: { int: 1 } } };
const CLUSTER = documents(slice('a', [card('1')]), slice('b', [card('2'), share]), deviceClass());

test('a draft has the names, the types of device, the classes and a sample, and then applies by its name', () =>
  inScratch({}, (folder) => {
    const run = (args, input = '') => kubefit(folder, args, input);
    expect(run(['schema', '-', '--out', 'cards.kubefit-driver.yaml'], CLUSTER)).toMatchObject({
      status: 0,
      stderr: '',
    });
    const draft = parse(readFileSync(`${folder}/cards.kubefit-driver.yaml`, 'utf8'), { version: '1.1' });
    expect(draft).toMatchObject({
      driver: DRIVER,
      deviceTypes: { card: { when: { type: 'card' } }, share: { when: { type: 'share' } } },
      attributes: {
        model: { type: 'string', examples: ['on', '0x10'] },
        serial: { perCluster: true, presence: { card: 'always' } },
        lane: { type: 'int', presence: { share: 'always' } },
      },
      capacity: { [`${DRIVER}/memory`]: { examples: ['96Gi'] } },
      deviceClasses: { cards: { selectors: [expect.stringContaining(DRIVER)] } },
    });
    const wanting = (test) =>
      documents(claim([request({ selectors: selectors(`device.attributes["${DRIVER}"].${test}`) })]));
    writeFiles(folder, { 'typo.yaml': wanting('modle == "on"'), 'right.yaml': wanting('model == "on"') });
    expect(JSON.parse(run(['check', '--format', 'json']).stdout).findings).toMatchObject([
      { file: 'typo.yaml', rule: 'unknown-attribute' },
    ]);
    const { results } = JSON.parse(run(['fit', '--format', 'json', '--inventory', `sample:${DRIVER}`]).stdout);
    expect(results[0]).toMatchObject({ file: 'right.yaml', verdict: 'fits', inventory: `sample:${DRIVER}`, copies: 2 });
  }));

test('it prints a document for each driver, or for the one named, and says why if it cannot', () => {
  const broken = stringify(slice('a', [{ attributes: { model: { strng: 'a' } } }]));
  const files = {
    'two/a.yaml': documents(slice('a', 1), slice('a', 1, 'nics.example.org')),
    'broken.yaml': broken,
    'none.yaml': documents(pod()),
  };
  return inScratch(files, (folder) => {
    const run = (...args) => kubefit(folder, ['schema', ...args]);
    const driversIn = ({ stdout }) => stdout.match(/^driver: .*/gm);
    expect(driversIn(run('two'))).toEqual([`driver: ${DRIVER}`, 'driver: nics.example.org']);
    expect(driversIn(run('two', '--driver', 'nics.example.org'))).toEqual(['driver: nics.example.org']);
    for (const [args, cause] of [
      [['two', '--driver', 'nic.example.org'], 'Did you mean `nics.example.org`?'],
      [['none.yaml'], 'There is no ResourceSlice'],
      [['broken.yaml'], 'broken.yaml:'],
      [['two', '--out', 'broken.yaml'], 'broken.yaml exists'],
    ] as const)
      expect(run(...args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(cause) });
    expect(readFileSync(`${folder}/broken.yaml`, 'utf8')).toBe(broken);
  });
});

test.each(listSamples(readBundled))('the draft from the sample $name has no finding', ({ slices }) => {
  const { service, path } = project(documents(slices()));
  const drafts = schemaDrafts([path], service.scopeOf(path)) as { text: string }[];
  expect(drafts.length).toBeGreaterThan(0);
  checkFindings({ 'a.kubefit-driver.yaml': drafts.map(({ text }) => text).join('---\n') }, []);
});
