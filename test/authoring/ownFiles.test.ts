import Ajv from 'ajv';
import { describe, expect, test } from 'vitest';
import { RULES } from '../../server/src/rules/registry';
import { checkHover, findingsOf } from '../support/check';
import { readBundled } from '../support/project';
import { accept, labelsOf } from './support';

const config = (text) => ({ '.kubefit.yaml': text });

describe('.kubefit.yaml', () => {
  const schema = readBundled('config.schema.json');
  const settings = Object.keys(schema.properties);

  test('its JSON Schema accepts exactly what Kubefit does', () => {
    const isValid = new Ajv({ strict: false }).compile(schema);
    const [rule] = RULES.map(({ name }) => name);
    const scalars = [
      null,
      true,
      false,
      1,
      2,
      1.36,
      '',
      '1.36',
      'v1.36.3',
      '1.35',
      'off',
      'error',
      'warning',
      'information',
    ];
    const keys = { featureGates: 'DRAListTypeAttributes', runtimeConfig: 'resource.k8s.io/v1beta2', rules: rule };
    const disagreements = [...settings, 'nonsense']
      .flatMap((key) =>
        scalars.flatMap((value) => [value, [value], { [keys[key] ?? 'a']: value }]).map((value) => ({ [key]: value })),
      )
      .filter((value) => {
        const errors = findingsOf(config(JSON.stringify(value))).filter(({ severity }) => severity === 'error');
        return isValid(value) !== (errors.length === 0);
      });
    expect(disagreements).toEqual([]);
  });

  test('settings', () => {
    expect(labelsOf(config('$0'))).toEqual(settings);
    expect(labelsOf(config('stock: $0'))).toEqual(['true', 'false']);
    expect(accept(config('kubernetesVersion: $0'), '1.36')).toBe('kubernetesVersion: "1.36"$0');
    checkHover(config('st$0ock: true'), ['boolean', 'at its default']);
  });

  test('gates and versions', () => {
    expect(labelsOf(config('featureGates:\n  $0'))[0]).toMatch(/^DRA/);
    expect(labelsOf(config('featureGates: {GenericWorkload: $0}'))).toEqual(['true', 'false']);
    expect(labelsOf(config('runtimeConfig:\n  sched$0'))).toContain('scheduling.k8s.io/v1alpha2');
    checkHover(config('featureGates: {Gang$0Scheduling: true}'), ['alpha, off by default', 'Needs `GenericWorkload`']);
  });

  test('rules', () => {
    expect(labelsOf(config('rules:\n  $0'))).toEqual(expect.arrayContaining(RULES.map(({ name }) => name)));
    expect(labelsOf(config('rules:\n  unknown-field: $0'))).toEqual(['off', 'error', 'warning', 'information']);
    expect(accept(config('rules:\n  unknown-field: $0'), 'off')).toBe('rules:\n  unknown-field: "off"$0');
    checkHover(config('rules: {unknown-$0field: "off"}'), 'error by default');
  });

  test.each(['inventory: $0', 'inventory: [$0]', 'inventory:\n  - sample:nv$0', 'inventory:\n  $0'])(
    'samples in %j',
    (text) => expect(labelsOf(config(text))).toContain('sample:nvidia-h100'),
  );
});

describe('a driver schema', () => {
  const HEAD = 'formatVersion: 1\ndriver: acme.io\n';

  test('is known by the setting, or by how it starts', () => {
    expect(labelsOf({ '.kubefit.yaml': 'drivers: [d/*.yaml]', 'd/a.yaml': '$0' })[0]).toBe('formatVersion');
    expect(labelsOf(`${HEAD}$0`)).toContain('attributes');
    expect(labelsOf({ 'a.json': '{"formatVersion": 1, "driver": "a", "$0"}' })).toContain('capacity');
  });

  test('fields and values, through references and alternatives', () => {
    expect(labelsOf(`${HEAD}attributes:\n  model:\n    $0`)).toContain('examples');
    expect(labelsOf(`${HEAD}attributes: {model: {type: $0}}`)).toContain('version');
    expect(labelsOf(`${HEAD}attributes: {model: {type: [int, $0]}}`)).toContain('string');
    expect(labelsOf(`${HEAD}attributes: {model: {presence: {gpu: $0}}}`)).toEqual(['always', 'sometimes', 'never']);
    expect(labelsOf(`${HEAD}parameters: [{fields: {a: {items: {$0}}}}]`)[0]).toBe('type');
    checkHover(`${HEAD}attributes: {model: {pres$0ence: always}}`, 'Which devices have it');
  });
});
