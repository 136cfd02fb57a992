import Ajv from 'ajv';
import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DriverCatalog } from '../../server/src/devices/catalog';
import { findName } from '../../server/src/devices/driverSchema';
import { buildInventory } from '../../server/src/devices/inventory';
import { readDriverSchema } from '../../server/src/devices/readDriverSchema';
import { SCHEMAS, readBundled } from '../samples/bundled';
import { device, pool } from '../samples/slices';

const conforms = new Ajv().compile(readBundled('driver.schema.json'));
const cards = (rest) => ({ formatVersion: 1, driver: 'cards.example.org', ...rest });
const messages = (value) => readDriverSchema(value).problems.map(({ message }) => message);

describe('bundled schemas', () => {
  const names = readBundled('drivers/index.json').schemas;

  test('the index lists every file', () => {
    const files = readdirSync(new URL('drivers/', SCHEMAS));
    expect([...names, 'index'].map((name) => `${name}.json`).sort()).toEqual(files.sort());
  });

  test.each(names)('%s is well formed, and each name has a type and a description', (name) => {
    const value = readBundled(`drivers/${name}.json`);
    expect(messages(value)).toEqual([]);
    expect(conforms(value), JSON.stringify(conforms.errors)).toBe(true);
    const [schema] = DriverCatalog.create(readBundled).forDomain(name);
    const bare = [...schema.attributes, ...schema.capacity].filter((key) => !key.description || !key.types.length);
    expect(bare).toEqual([]);
  });
});

describe('a malformed schema', () => {
  test.each([
    [[], 'The schema must be a map.'],
    [{ driver: 'a' }, 'formatVersion must be 1.'],
    [cards({ formatVersion: 2, novelty: 1 }), 'formatVersion is newer than this Kubefit reads; update Kubefit.'],
    [{ formatVersion: 1 }, 'driver is required.'],
    [cards({ atributes: {} }), 'atributes is not a known field. Write "attributes".'],
    [cards({ open: 'yes' }), 'open must be true or false.'],
    [cards({ attributes: [] }), 'attributes must be a map.'],
    [cards({ attributes: { model: 'string' } }), 'attributes.model must be a map.'],
    [cards({ attributes: { a: { type: 'strng' } } }), 'attributes.a.type is not a known value. Write "string".'],
    [cards({ attributes: { a: { since: 1.2 } } }), 'attributes.a.since must be a string; quote it.'],
    [cards({ capacity: { 'a-b': {} } }), expect.stringContaining('capacity.a-b is not a valid name')],
    [cards({ deviceTypes: { big: {} } }), expect.stringContaining('deviceTypes.big.when is required')],
    [
      cards({ parameters: [{ fields: { a: {} } }] }),
      expect.stringContaining('parameters[0].fields.a.type is required'),
    ],
  ])('%j is refused by the reader and by the JSON Schema', (value, message) => {
    expect(messages(value)).toEqual([message]);
    expect(readDriverSchema(value).schema).toBeUndefined();
    expect(conforms(value)).toBe(false);
  });

  test.each([
    [{ attributes: { a: { type: 'int', values: ['1'] } } }, 'attributes.a.values[0] must be of type int.'],
    [{ attributes: { a: { presence: { big: 'always' } } } }, 'attributes.a.presence.big is not a key of deviceTypes.'],
    [{ deviceTypes: { big: { when: { size: 'big' } } } }, 'deviceTypes.big.when.size is not a key of attributes.'],
  ])('%j contradicts itself', (rest, message) => {
    expect(messages(cards(rest))).toEqual([message]);
  });
});

describe('the catalog', () => {
  const slices = [
    ...pool('cards.example.org', 'n', [device('a', { model: 'X9', slot: 1 }), device('b', { model: 'X7' })]),
    ...pool('gpu.amd.com', 'n', [device('c', {})]),
  ];
  const own = readDriverSchema({ formatVersion: 1, driver: 'gpu.nvidia.com', deviceClasses: { mine: {} } }).schema;
  const catalog = DriverCatalog.create(readBundled, [own]).withInventory(
    buildInventory(slices.map((value) => ({ value }))),
  );

  test("prefers the user's schema, then the bundled one, then the inferred one", () => {
    const origins = ['gpu.nvidia.com', 'gpu.amd.com', 'cards.example.org', 'other'].map(
      (name) => catalog.forDriver(name)?.origin,
    );
    expect(origins).toEqual(['user', 'bundled', 'inferred', undefined]);
  });

  test('infers types, values and presence', () => {
    expect(catalog.forDriver('cards.example.org').attributes).toMatchObject([
      { name: 'model', types: ['string'], examples: ['X9', 'X7'], presence: 'always' },
      { name: 'slot', types: ['int'], examples: [1], presence: 'sometimes' },
    ]);
  });

  test('finds every publisher of a domain, its owner first', () => {
    const names = catalog.forDomain('dra.net').map(({ name }) => name);
    expect(names).toEqual(['dra.net', 'dra.cpu', 'sriovnetwork.k8snetworkplumbingwg.io']);
  });

  test("keeps the bundled classes that the user's schema does not name", () => {
    expect(catalog.deviceClass('mine').selectors).toEqual(['device.driver == "gpu.nvidia.com"']);
    expect(catalog.deviceClass('mig.nvidia.com').driver).toBe('gpu.nvidia.com');
    expect(catalog.deviceClass('imex.nvidia.com')).toBeUndefined();
  });

  test('finds the members of a numbered family', () => {
    const find = (name) =>
      findName(catalog.forDriver('neuron.aws.com'), 'attributes', { domain: 'resource.aws.com', name });
    expect(find('devicegroup16_id').key).toBe('resource.aws.com/devicegroup<N>_id');
    expect([find('devicegroup_id'), find('devicegroupX_id')]).toEqual([undefined, undefined]);
  });
});
