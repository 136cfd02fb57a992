import { expect, test } from 'vitest';
import { checkFindings, findingsOf } from '../support/check';
import { project } from '../support/project';

const deployment = (container, selector = '') =>
  `apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: a\nspec:\n${selector}  template:\n    spec:\n      containers:\n      - name: a\n        ${container}\n`;
const FRAGMENT = deployment('tty: true');
const UNLABELLED = deployment('image: a');
const rulesOf = (files) => findingsOf(files).map(({ rule }) => rule);

test.each(['manager_webhook_patch.yaml', 'patch-replicas.yaml', 'crd/patches/a.yaml', 'e2e/01-assert.yaml'])(
  '%s is a fragment by its name, and is checked field by field',
  (name) => {
    checkFindings({ [name]: FRAGMENT }, []);
    checkFindings({ [name]: deployment('ttty: true') }, [['unknown-field', 'ttty']]);
  },
);

test('a name does not make a fragment of a resource, or of a dispatcher', () => {
  expect(rulesOf({ 'patch.yaml': FRAGMENT, 'kustomization.yaml': 'resources: [patch.yaml]' })).toContain(
    'missing-field',
  );
  expect(rulesOf({ 'dispatcher.yaml': FRAGMENT })).toContain('missing-field');
});

test('a patch may be named in a comment, or from another folder', () => {
  checkFindings({ 'tty.yaml': FRAGMENT, 'kustomization.yaml': 'resources: []\n#patches:\n#- path: tty.yaml\n' }, []);
  checkFindings(
    { 'common/tty.yaml': FRAGMENT, 'prod/kustomization.yaml': 'patches:\n- path: ../common/tty.yaml\n' },
    [],
  );
});

test('an overlay beside a base, or an overlay of that, may complete it', () => {
  const base = { 'base/a.yaml': UNLABELLED, 'base/kustomization.yaml': 'resources: [a.yaml]' };
  const staging = { ...base, 'staging/kustomization.yaml': 'resources: [../base]' };
  expect(rulesOf(staging)).toContain('missing-field');
  checkFindings({ ...staging, 'prod/kustomization.yaml': 'resources: [../staging/]\ncommonLabels: {app: a}' }, []);
  expect(rulesOf({ ...base, 'prod/kustomization.yaml': 'resources: [../other]\ncommonLabels: {app: a}' })).toContain(
    'missing-field',
  );
});

test('a stand-in that a patch replaces is no mistake, unlike a slip beside it', () => {
  const files = (name) => ({
    'a.yaml': `apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  serviceAccountName: ${name}\n  containers:\n  - {name: a, image: a}\n`,
    'kustomization.yaml': 'resources: [a.yaml]\nreplacements: [{path: r.yaml}]',
  });
  checkFindings(files('SET_BY_OVERLAY'), []);
  expect(rulesOf(files('my_account'))).toHaveLength(1);
  expect(rulesOf(files('a\n  restartPolicy: NEVER'))).toEqual(['invalid-enum']);
});

test('a patch may have any name, since a target can say what it patches', () => {
  checkFindings({ 'patch.yaml': FRAGMENT.replace('name: a', 'name: .*') }, []);
});

test("an editor's first findings do not wait for the search for overlays", () => {
  const { service, path } = project({
    'base/a.yaml': deployment('image: a\n        ttty: true'),
    'base/kustomization.yaml': 'resources: [a.yaml]',
  });
  service.configure({ ...service.environment, loadsInBackground: true });
  expect(service.localFindings(path).map(({ rule }) => rule)).toEqual(['unknown-field']);
  expect(service.findings(path).map(({ rule }) => rule)).toContain('missing-field');
});
