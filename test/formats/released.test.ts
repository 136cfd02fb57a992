import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ownInventory } from '../../server/src/analysis/inventory';
import { claim, documents, request, resultsOf, selectors } from '../preview/fixtures';
import { checkFindings, findingsOf } from '../support/check';
import { WRONG_TYPE } from '../support/manifests';
import { ROOT, project } from '../support/project';

// Users have files like these. A new version of a format gets a new fixture, and these stay as they are.

const stored = (name) => readFileSync(new URL(name, import.meta.url), 'utf8');
const FILES = {
  '.kubefit.yaml': stored('kubefit-1.yaml'),
  'drivers/cards.yaml': stored('driver-1.yaml'),
  'cluster/racks.yaml': stored('inventory-1.yaml'),
};

test.each(Object.keys(FILES))('%s in format 1 has no finding', (name) =>
  checkFindings({ [name]: FILES[name], ...FILES }, []),
);

test('each setting of .kubefit.yaml format 1 applies', () => {
  const twice = `${WRONG_TYPE}  a: b\n  a: b\n`;
  const { service, path } = project({ 'a.yaml': twice, 'vendor/a/b.yaml': twice, 'old/c.yaml': twice, ...FILES });
  expect(service.findings(path)).toMatchObject([{ rule: 'wrong-type', severity: 'warning' }]);
  expect(['vendor/a/b.yaml', 'old/c.yaml'].flatMap((name) => service.findings(`${ROOT}/${name}`))).toEqual([]);
  expect(service.configFor(path)).toMatchObject({
    target: {
      profile: {
        stock: true,
        featureGates: { GenericWorkload: true },
        runtimeConfig: { 'scheduling.k8s.io/v1alpha2': true },
      },
    },
    inventory: [`${ROOT}/cluster/*.yaml`],
    drivers: [`${ROOT}/drivers/*.yaml`],
  });
});

test.each([
  ['type == "shaer"', 'share'],
  ['build == "7"', 'firmware'],
  ['slot == 1', 'pciBusID'],
])('a driver schema in format 1 answers %s with %s', (comparison, advice) => {
  const expression = `device.attributes["cards.example.org"].${comparison}`;
  const wish = claim([request({ deviceClassName: 'whole-cards', selectors: selectors(expression) })]);
  const messages = findingsOf({ 'claim.yaml': documents(wish), ...FILES }).map(({ message }) => message);
  expect(messages.join('\n')).toContain(advice);
});

test('an inventory in format 1 gives its devices and allocations, and counts as imported', () => {
  const resultFor = (deviceClassName) =>
    resultsOf({ 'claim.yaml': documents(claim([request({ deviceClassName })])), ...FILES })[0];
  expect(resultFor('cards')).toMatchObject({ verdict: 'fits', copies: 3 });
  expect(resultFor('absent')).toMatchObject({ verdict: 'error' });
});

test('an inventory in format 2 has no finding, and gives its Nodes, Pods, templates, release and time', () => {
  const text = stored('inventory-2.yaml');
  checkFindings(text, []);
  const { service, path } = project({ 'main.yaml': '', 'cluster.yaml': text });
  const scope = service.scopeOf(path);
  const { inventory, imports, problem, lacksPods } = ownInventory(scope, []);
  expect([problem, lacksPods]).toEqual([undefined, false]);
  expect(imports).toMatchObject([{ kubernetesVersion: '1.36.3', time: '2026-01-01T00:00:00Z' }]);
  expect(inventory.pods.map(({ name, requests }) => [name, requests.get('cpu')])).toEqual([
    ['runs', 2000],
    ['on-one-line', undefined],
  ]);
  expect(inventory.nodes[1].taints[0].key).toBe('spot');
  expect(inventory.nodes[1].allocatable.get('cpu')).toBe(8000);
  expect(scope.find('resource.k8s.io', 'ResourceClaimTemplate', 'wish', 'lab')).toBeDefined();
});

test('kubefit-ignore comments silence what they did', () =>
  checkFindings(stored('ignore-comments.yaml'), [
    ['wrong-type', '4'],
    ['wrong-type', '6'],
  ]));

test('CRDs that were imported in format 2 are in force, and are no inventory', () => {
  const pool = 'apiVersion: example.com/v1\nkind: Pool\nmetadata: {name: a}\nspec: {model: a, min: 9}\n';
  const files = { 'main.yaml': pool, 'kubefit-crds.yaml': stored('crds-2.yaml') };
  expect(findingsOf(files)).toMatchObject([{ rule: 'failed-crd-rule', severity: 'error', text: '9' }]);
  const { service, path } = project(files);
  expect(ownInventory(service.scopeOf(path), [])).toBeUndefined();
  expect(service.fileAt(`${ROOT}/kubefit-crds.yaml`).objects[0].outline).toBeDefined();
});
