import { describe, expect, test } from 'vitest';
import { RULES } from '../../server/src/rules/registry';
import { checkFindings, findingsOf } from '../support/check';
import { ROOT, project } from '../support/project';

const map = (name, namespace) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}${namespace ? `, namespace: ${namespace}` : ''}}\n`;
const fileOf = (object) => object?.document.file.slice(ROOT.length + 1);

describe('references', () => {
  test('the nearest copy is used, and an omitted namespace matches any', () => {
    const { service } = project({
      'a/b/main.yaml': '',
      'a/one.yaml': map('x', 'ml'),
      'two.yaml': map('x'),
      'c/three.yaml': map('x', 'web'),
    });
    const scope = service.scopeOf(`${ROOT}/a/b/main.yaml`);
    expect([undefined, 'ml', 'web'].map((namespace) => fileOf(scope.find('', 'ConfigMap', 'x', namespace)))).toEqual([
      'a/one.yaml',
      'a/one.yaml',
      'two.yaml',
    ]);
  });

  test('a result is redone only when something it read, or missed, has changed', () => {
    const { service, files, path } = project({ 'main.yaml': '', 'other.yaml': map('y') });
    let runs = 0;
    const lookUp = () => [
      service.scopeOf(path).memo('test', () => ++runs && fileOf(service.scopeOf(path).find('', 'ConfigMap', 'x'))),
      runs,
    ];
    expect(lookUp()).toEqual([undefined, 1]);
    service.open(`${ROOT}/other.yaml`, map('z'));
    expect(lookUp()).toEqual([undefined, 1]);
    files.set(`${ROOT}/new/x.yaml`, map('x'));
    service.changedOnDisk(`${ROOT}/new`);
    expect(lookUp()).toEqual(['new/x.yaml', 2]);
    files.delete(`${ROOT}/new/x.yaml`);
    service.changedOnDisk(`${ROOT}/new`);
    expect(lookUp()).toEqual([undefined, 3]);
    files.set(`${ROOT}/new/x.yaml`, map('x'));
    service.changedOnDisk(`${ROOT}/new`);
    expect(lookUp()).toEqual(['new/x.yaml', 4]);
  });

  test('closing a file drops its unsaved text', () => {
    const { service, path } = project({ 'main.yaml': map('saved') });
    service.open(path, map('unsaved'));
    service.close(path);
    expect(
      service
        .scopeOf(path)
        .all('', 'ConfigMap')
        .map(({ name }) => name),
    ).toEqual(['saved']);
  });
});

describe('kustomize', () => {
  const patch = 'apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\nspec:\n  replicas: 3\n';

  test.each(['patches:\n- path: fix/scale.yaml\n', 'patchesStrategicMerge: [fix/scale.yaml]\n'])(
    'a patch may leave fields out: %j',
    (kustomization) => {
      expect(findingsOf(patch)).not.toEqual([]);
      checkFindings({ 'fix/scale.yaml': patch, 'kustomization.yaml': kustomization }, []);
      checkFindings({ 'fix/scale.yaml': patch.replace('replicas', 'replica'), 'kustomization.yaml': kustomization }, [
        ['unknown-field', 'replica'],
      ]);
    },
  );

  test('a $patch directive shows a patch', () => checkFindings(`${patch}  template:\n    $patch: replace\n`, []));

  test('labels that the build adds are not missed', () => {
    const base = `${patch}  template:\n    spec:\n      containers: [{name: a, image: a}]\n`;
    checkFindings({ 'web.yaml': base, 'kustomization.yaml': 'resources: [web.yaml]\ncommonLabels: {app: web}\n' }, []);
  });

  test('what a patch or the namespace adds is not missed', () => {
    const pod =
      'apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n  - {name: a, image: a, volumeMounts: [{name: data, mountPath: /data}]}\n';
    const binding =
      'apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRoleBinding\nmetadata: {name: a}\nroleRef: {kind: ClusterRole, name: a}\nsubjects: [{kind: ServiceAccount, name: a}]\n';
    const files = { 'a.yaml': `${pod}---\n${binding}`, 'kustomization.yaml': 'resources: [a.yaml]\n' };
    expect(findingsOf(files)).toHaveLength(2);
    checkFindings(
      { ...files, 'kustomization.yaml': 'resources: [a.yaml]\nnamespace: ml\npatches: [{path: b.yaml}]\n' },
      [],
    );
  });

  test('its namespace counts', () => {
    const { service, path } = project({
      'a/map.yaml': map('x', 'old'),
      'kustomization.yaml': 'namespace: ml\nresources: [a]\n',
    });
    expect(
      ['ml', 'old'].map((namespace) => fileOf(service.scopeOf(path).find('', 'ConfigMap', 'x', namespace))),
    ).toEqual(['a/map.yaml', undefined]);
  });
});

test('a rule that throws is logged, and the others still report', () => {
  const rule = RULES.find(({ name }) => name === 'unknown-field');
  const { check } = rule;
  const warnings = [];
  rule.check = () => JSON.parse('');
  try {
    checkFindings(`${map('a')}immutable: 1\n`, [['wrong-type', '1']], { warn: (message) => warnings.push(message) });
  } finally {
    rule.check = check;
  }
  expect(warnings).toEqual([expect.stringContaining('unknown-field')]);
});
