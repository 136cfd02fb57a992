import Ajv from 'ajv';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { claim, documents, request, resultsIn, resultsOf, selectors } from '../preview/fixtures';
import { readBundled } from '../samples/bundled';
import { checkFindings, findingsOf } from '../support/check';
import { ROOT, project } from '../support/project';

const SCHEMA = `formatVersion: 1
driver: cards.example.org
attributes:
  model: { type: string, values: [X7, X9] }
deviceClasses:
  cards: {}
sample:
  nodes: 2
  devices:
    - { name: card-0, attributes: { model: { string: X9 } } }
`;
const wanting = (comparison) =>
  documents(claim([request({ selectors: selectors(`device.attributes["cards.example.org"].${comparison}`) })]));
const TYPO = wanting('modle == "X9"');

describe('a schema in the workspace', () => {
  test.each(['cards.kubefit-driver.yaml', 'vendor/a/kubefit-driver.yml'])('is found as %s', (name) =>
    checkFindings({ 'claim.yaml': TYPO, [name]: SCHEMA }, [['unknown-attribute', 'modle']]),
  );

  test('is found as JSON', () =>
    checkFindings({ 'claim.yaml': TYPO, 'a.kubefit-driver.json': JSON.stringify(parse(SCHEMA)) }, [
      ['unknown-attribute', 'modle'],
    ]));

  test.each([
    ['under another name', { 'cards.yaml': SCHEMA }],
    ['where it is excluded', { 'old/a.kubefit-driver.yaml': SCHEMA, '.kubefit.yaml': 'exclude: [old]' }],
    [
      'beside one that is configured',
      {
        'a.kubefit-driver.yaml': SCHEMA,
        'z.yaml': SCHEMA.replace('model:', 'modle:').replace('model:', 'modle:'),
        '.kubefit.yaml': 'drivers: [z.yaml]',
      },
    ],
  ])('does not apply %s', (_, files) => checkFindings({ 'claim.yaml': TYPO, ...files }, []));

  test('applies as soon as it is written, and follows its edits', () => {
    const opened = project({ 'claim.yaml': wanting('model == "X9"') });
    const after = (text) => {
      opened.service.open(`${ROOT}/cards.kubefit-driver.yaml`, text);
      return resultsIn(opened)[0];
    };
    expect(resultsIn(opened)[0].verdict).toBe('unknown');
    expect(after(SCHEMA)).toMatchObject({ verdict: 'fits', inventory: 'sample:cards.example.org', copies: 2 });
    expect(after(SCHEMA.replace('nodes: 2', 'nodes: 5')).copies).toBe(5);
    opened.service.close(`${ROOT}/cards.kubefit-driver.yaml`);
    expect(resultsIn(opened)[0].verdict).toBe('unknown');
  });

  test.each([
    ['type: string', 'type: strng', 'invalid-driver-schema', 'strng'],
    ['nodes: 2', 'nodes: 65', 'invalid-driver-schema', '65'],
    ['name: card-0', 'name: Card_0', 'invalid-driver-schema', 'Card_0'],
    ['{ string: X9 }', '{ strng: X9 }', 'invalid-driver-schema', 'strng'],
    ['driver: cards.example.org', 'driver: example.org/cards', 'invalid-driver-schema', 'example.org/cards'],
    ['{ string: X9 }', '{ string: X8 }', 'slice-attribute', 'X8'],
  ])('with %s as %s has that reported in place', (right, wrong, rule, token) =>
    checkFindings({ 'cards.kubefit-driver.yaml': SCHEMA.replace(right, wrong) }, [[rule, token]]),
  );
});

describe("a schema's sample", () => {
  const files = { 'claim.yaml': wanting('model == "X7"'), 'cards.kubefit-driver.yaml': SCHEMA };

  test('is a sample: a misfit on it is no finding', () => {
    expect(resultsOf(files)).toMatchObject([{ verdict: 'does-not-fit', inventorySource: 'sample', isFailure: false }]);
    checkFindings(files, []);
  });

  test('can be named as the inventory', () =>
    checkFindings({ '.kubefit.yaml': 'inventory: [sample:cards.example.org]', ...files }, []));

  test('may have more devices than one slice takes, and a mistake in a later one is placed', () => {
    const devices = Array.from({ length: 150 }, (_, i) => `    - { name: card-${i} }\n`).join('');
    const schema = `${SCHEMA.split('    - ')[0]}${devices}`;
    expect(resultsOf({ 'a.yaml': documents(claim()), 'a.kubefit-driver.yaml': schema })[0].copies).toBe(300);
    checkFindings({ 'a.kubefit-driver.yaml': schema.replace('card-140', 'Bad') }, [['invalid-driver-schema', 'Bad']]);
  });
});

describe('the later fields of format 1', () => {
  const stored = readFileSync(new URL('../formats/driver-1-additions.yaml', import.meta.url), 'utf8');
  const files = { 'chips.kubefit-driver.yaml': stored };
  const chips = (exactly, settings = {}) => {
    const { spec, ...head } = claim([request({ deviceClassName: 'chips', ...exactly })]);
    const parameters = { apiVersion: 'chips.example.org/v1', kind: 'ChipConfig', ...settings };
    const config = [{ opaque: { driver: 'chips.example.org', parameters } }];
    return { 'a.yaml': documents({ ...head, spec: { devices: { ...spec.devices, config } } }), ...files };
  };

  test('have no finding, and are in the JSON Schema', () => {
    checkFindings(files, []);
    expect(new Ajv().compile(readBundled('driver.schema.json'))(parse(stored))).toBe(true);
  });

  test('each apply', () => {
    const serial = selectors('device.attributes["chips.example.org"].serial == "z9"');
    expect(resultsOf(chips({ count: 2 }))).toMatchObject([{ verdict: 'fits', copies: 3 }]);
    expect(resultsOf(chips({ count: 1 }))[0].reason).toContain('gets 1 of 2');
    expect(resultsOf(chips({ selectors: serial }))[0].verdict).toBe('unknown');
    checkFindings(chips({ count: 2 }, { clock: 'Low', trace: true, lanes: 16, cache: '2Gi' }), []);
    expect(findingsOf(chips({ count: 2 }, { clock: 'High', lanes: 0, cache: '3Gi' })).map(({ rule }) => rule)).toEqual([
      'needs-driver-gate',
      'driver-parameters',
      'driver-parameters',
    ]);
  });

  test.each([
    ['High: Turbo', 'High: Turbbo', 'is not a key of featureGates'],
    ['High: Turbo', 'Top: Turbo', 'is not one of values'],
    ['minimum: 1,', 'minimum: 17,', 'is less than minimum'],
    ['minimum: 1,', 'minimum: one,', 'must be of type int'],
    ['type: bool,', 'type: bool, minimum: 0,', 'is only for the types int and quantity'],
  ])('with %s as %s are refused', (right, wrong, message) => {
    expect(findingsOf({ 'a.kubefit-driver.yaml': stored.replace(right, wrong) })).toMatchObject([
      { rule: 'invalid-driver-schema', message: expect.stringContaining(message) },
    ]);
  });
});
