import { expect, test } from 'vitest';
import { besideYamlExtension, labelsOf } from '../authoring/support';
import { checkHover, hoverOf } from '../support/check';
import { crd, named, pool, withProperties } from './support';

test('fields and values are offered from the CRD', () => {
  expect(labelsOf(named(pool('min: 1\n$0')))).toEqual(['model', 'max', 'mode']);
  expect(labelsOf(named(pool('mode: $0')))).toEqual(['Fast', 'Exact']);
  expect(labelsOf(named('apiVersion: example.com/v1\nkind: Pool\nmetadata:\n  $0'))).toContain('labels');
});

test('so are its kind and its versions', () => {
  expect(labelsOf(named('apiVersion: example.com/v1\nkind: $0'))).toEqual(['Pool']);
  expect(labelsOf(named('apiVersion: $0\nkind: Pool'))).toEqual(['example.com/v1']);
});

test('hover gives the type, the default and the description, as text', () => {
  checkHover(named(pool('m$0in: 1')), 'integer · default 1');
  checkHover(named(pool('mo$0del: a')), ['string · required', 'such as \\<org\\>/$\\(NAME).']);
  checkHover(named(pool('model: a').replace('Pool', 'Po$0ol')), ['example.com/v1 · namespaced', 'vendor/pools.yaml']);
});

test('nothing is doubled beside Red Hat YAML', () => {
  expect(besideYamlExtension(named(pool('min: 1\n$0'))).labels).toEqual([]);
  expect(besideYamlExtension(named(pool('m$0in: 1'))).hover).toBeUndefined();
});

test("in a pod spec the CRD has the fields, and Kubernetes' notes are added", () => {
  const containers = { type: 'array', items: { type: 'object', properties: { name: { type: 'string' } } } };
  const definition = crd(
    withProperties({ pod: { type: 'object', properties: { containers, hostUsers: { type: 'boolean' } } } }),
  );
  expect(labelsOf(named(pool('pod:\n  containers: [{name: a}]\n  $0'), definition))).toEqual(['hostUsers']);
  const asPod = hoverOf('apiVersion: v1\nkind: Pod\nspec:\n  host$0Users: false\n');
  expect(hoverOf(named(pool('pod:\n  host$0Users: false'), definition))).toBe(asPod);
});

test('a pod spec is known by its shape where no CRD is in view', () =>
  expect(labelsOf(pool('worker:\n  containers:\n    - name: a\n      $0'))).toContain('resources'));

test("a request in a chart's values has its classes and fields", () => {
  expect(labelsOf('gpu:\n  deviceClassName: $0\n')).toContain('gpu.nvidia.com');
  expect(labelsOf('gpu:\n  exactly:\n    deviceClassName: gpu.nvidia.com\n    $0\n')).toContain('selectors');
  expect(labelsOf('gpu:\n  deviceClassName: gpu.nvidia.com\n  $0\n')).toEqual([]);
});
