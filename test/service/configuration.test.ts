import { describe, expect, test } from 'vitest';
import { applyChange, checkFindings, findingsOf } from '../support/check';
import { ROOT, project } from '../support/project';

const WRONG = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  port: 80\n';
const severities = (source, options) => findingsOf(source, options).map(({ severity }) => severity);

describe('.kubefit.yaml', () => {
  test('sets severities, and the nearest one counts', () => {
    const files = { 'a/b/main.yaml': WRONG, '.kubefit.yaml': 'rules: {wrong-type: off}\n' };
    expect(severities(files)).toEqual([]);
    expect(severities({ ...files, 'a/.kubefit.yaml': 'rules: {wrong-type: warning}\n' })).toEqual(['warning']);
  });

  test('wins over editor settings, which fill in the rest', () => {
    const settings = { rules: { 'wrong-type': 'information' } };
    expect(severities({ 'main.yaml': WRONG, '.kubefit.yaml': 'stock: true\n' }, { settings })).toEqual(['information']);
    expect(severities({ 'main.yaml': WRONG, '.kubefit.yaml': 'rules: {wrong-type: warning}\n' }, { settings })).toEqual(
      ['warning'],
    );
  });

  test.each(['vendor/**', 'vendor', './vendor/', '"**/*.yaml"'])('excludes %s', (pattern) => {
    checkFindings({ 'vendor/a/main.yaml': WRONG, '.kubefit.yaml': `exclude: [${pattern}]\n` }, []);
  });

  test.each([
    ['"vendor/**", "!vendor/keep.yaml"', 'app/a.yaml vendor/keep.yaml'],
    ['"vendor/*", "!vendor/ours/"', 'app/a.yaml vendor/ours/b.yaml'],
    ['"!vendor/keep.yaml", "vendor/**"', 'app/a.yaml'],
    ['vendor, "!vendor/keep.yaml"', 'app/a.yaml'],
    ['"*", "!app"', 'app/a.yaml'],
    ['"**/*.yaml", "!**/keep.yaml"', 'vendor/keep.yaml'],
    ['"!app/a.yaml"', 'app/a.yaml vendor/drop.yaml vendor/keep.yaml vendor/ours/b.yaml'],
    ['"vendor/!(keep).yaml", "{app,vendor/ours}"', 'vendor/keep.yaml'],
  ])('with exclude: [%s], %s is checked', (patterns, checked) => {
    const names = ['app/a.yaml', 'vendor/drop.yaml', 'vendor/keep.yaml', 'vendor/ours/b.yaml'];
    const files = Object.fromEntries(names.map((name) => [name, WRONG]));
    const { service } = project({ ...files, '.kubefit.yaml': `exclude: [${patterns}]\n` });
    expect(names.filter((name) => service.findings(`${ROOT}/${name}`).length > 0).join(' ')).toBe(checked);
  });

  test('applies as soon as it is created, changed or deleted', () => {
    const { service, files, path } = project(WRONG);
    const after = (text) => {
      if (text) files.set(`${ROOT}/.kubefit.yaml`, text);
      else files.delete(`${ROOT}/.kubefit.yaml`);
      service.changedOnDisk(`${ROOT}/.kubefit.yaml`);
      return service.findings(path).map(({ severity }) => severity);
    };
    expect([undefined, 'rules: {wrong-type: warning}', 'rules: {wrong-type: off}', undefined].map(after)).toEqual([
      ['error'],
      ['warning'],
      [],
      ['error'],
    ]);
  });

  test.each([
    ['kubernetesVersion: "1.33"', '"1.33"', 'is not supported: this Kubefit knows'],
    ['formatVersion: 2', '2', 'later Kubefit'],
    ['featureGate: {}', 'featureGate', 'Did you mean `featureGates`?'],
    ['featureGates: {GenericWorkloads: true}', 'GenericWorkloads', 'Did you mean `GenericWorkload`?'],
    ['featureGates: {UserNamespacesSupport: false}', 'UserNamespacesSupport', 'locked on'],
    ['runtimeConfig: {scheduling.k8s.io/v1alpha9: true}', 'scheduling.k8s.io/v1alpha9', 'no API version'],
    ['stock: maybe', 'maybe', '`true` or `false`'],
    ['rules: {wrong-typo: off}', 'wrong-typo', 'Did you mean `wrong-type`?'],
    ['rules: {wrong-type: loud}', 'loud', '`warning`'],
    ['inventory: [sample:nvidia-h101]', 'sample:nvidia-h101', 'Did you mean `sample:nvidia-h100`?'],
    ['inventory: [cluster/*.yaml]', 'cluster/*.yaml', 'No readable file'],
    ['stock: true: 1', 'true:', 'quotes'],
  ])('reports %s, and the rest goes on', (line, token, message) => {
    checkFindings({ '.kubefit.yaml': `${line}\n` }, [['invalid-config', token, message]]);
    checkFindings({ 'main.yaml': WRONG, '.kubefit.yaml': `${line}\n` }, [['wrong-type', '80']]);
  });

  test('format version 1 opens whole', () => {
    const stored = `formatVersion: 1\nkubernetesVersion: "1.36"\nfeatureGates: { GenericWorkload: true }\nruntimeConfig: { scheduling.k8s.io/v1alpha2: true }\nstock: true\ninventory: [main.yaml, "sample:nvidia-l4"]\ndrivers: []\nexclude: [vendor/**]\nrules: { wrong-type: "off" }\n`;
    const { service, path } = project({ '.kubefit.yaml': stored, 'main.yaml': WRONG });
    expect(service.findings(path)).toEqual([]);
    expect(service.configFor(path)).toMatchObject({
      target: {
        release: { name: '1.36' },
        profile: {
          stock: true,
          featureGates: { GenericWorkload: true },
          runtimeConfig: { 'scheduling.k8s.io/v1alpha2': true },
        },
      },
      inventory: [`${ROOT}/main.yaml`, 'sample:nvidia-l4'],
      rules: { 'wrong-type': 'off' },
    });
  });
});

describe('suppression comments', () => {
  const two = `${WRONG}  size: 1\n`;
  const left = (text) => findingsOf(text).map((finding) => finding.text);

  test('reach a line, a document or a file', () => {
    expect(left(two.replace('80', '80 # kubefit-ignore: wrong-type'))).toEqual(['1']);
    expect(
      left(two.replace('  port', '  # kubefit-ignore: unknown-field, wrong-type -- ours\n  # more\n  port')),
    ).toEqual(['1']);
    expect(left(two.replace('80', '80 # kubefit-ignore'))).toEqual(['1']);
    expect(left(`${two}# kubefit-ignore-document: wrong-type\n---\n${WRONG}`)).toEqual(['80']);
    expect(left(`# kubefit-ignore-file: wrong-type\n---\n${two}---\n${WRONG}`)).toEqual([]);
  });

  test('silence only the rule that they name, and only as comments', () => {
    expect(left(two.replace('80', '80 # kubefit-ignore: unknown-field'))).toEqual(['80', '1']);
    expect(left(`${WRONG}  note: |\n    # kubefit-ignore-file\n`)).toEqual(['80']);
  });

  test.each(['\n', '\r\n'])('are offered as fixes that work, also inside a long scalar, with %j', (lineEnd) => {
    const selector =
      'apiVersion: resource.k8s.io/v1\nkind: DeviceClass\nmetadata:\n  name: a\nspec:\n  selectors:\n  - cel:\n      expression: |\n        true &&\n        device.drivr == "a"\n';
    for (const text of [WRONG, selector].map((source) => source.replaceAll('\n', lineEnd))) {
      const changes = findingsOf(text)[0].suppressions();
      expect(changes).toHaveLength(3);
      for (const change of changes) {
        const after = applyChange(change)['main.yaml'];
        expect(left(after)).toEqual([]);
        expect(after.replace(/^ *# kubefit-ignore.*\r?\n/m, '')).toBe(text);
      }
    }
  });
});
