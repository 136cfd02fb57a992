import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { standInKubectl } from '../preview/standInKubectl';
import { checkFindings, findingsOf, fixedTexts } from '../support/check';
import { project, ROOT } from '../support/project';
import { COMMAND, inScratch, kubefit } from '../support/scratch';
import { crd, named, pool, SPEC, withProperties } from './support';

const TYPO = pool('model: a\nmdoe: Fast');
const IMPORTED = '# kubefit-inventory: formatVersion 2\n---\n';
const severities = (files) => findingsOf(files).map(({ severity }) => severity);

describe('a refusal', () => {
  test.each([
    ['named', named(TYPO)],
    ['in the same file', { 'main.yaml': `${TYPO}---\n${crd()}` }],
    ['imported', { 'main.yaml': TYPO, 'cluster/crds.yaml': IMPORTED + crd() }],
    ["in the chart's crds", { 'chart/templates/pool.yaml': TYPO, 'chart/crds/pools.yaml': crd() }],
    ["in a subchart's", { 'chart/templates/pool.yaml': TYPO, 'chart/charts/sub/crds/pools.yaml': crd() }],
  ])('is an error if the CRD is %s', (_, files) => expect(severities(files)).toEqual(['error']));

  test('is a warning that names a CRD that is merely found, and has no safe fix', () => {
    const files = { 'main.yaml': pool('Model: a'), 'other/crds/pools.yaml': crd() };
    const [finding] = checkFindings(files, [
      ['unknown-field', 'Model', '`pools.example.com` in `other/crds/pools.yaml`'],
    ]);
    expect(finding.severity).toBe('warning');
    expect(fixedTexts(files)['main.yaml']).toBe(pool('Model: a'));
    expect(fixedTexts(named(pool('Model: a')))['main.yaml']).toBe(pool('model: a'));
  });

  test('needs a CRD', () => checkFindings({ 'main.yaml': TYPO.replace('Pool', 'Pond'), 'crd.yaml': crd() }, []));
});

describe('of copies that disagree', () => {
  const newer = crd(withProperties({ gpus: { type: 'integer' } }));
  const object = pool('model: a\ngpus: 1\nmin: one');

  test('only what all refuse is reported', () => {
    checkFindings({ 'main.yaml': object, 'a.yaml': crd(), 'b.yaml': newer }, [['wrong-type', 'one']]);
    const [finding] = checkFindings({ 'main.yaml': object, 'a.yaml': IMPORTED + crd(), 'b.yaml': newer }, [
      ['wrong-type', 'one'],
    ]);
    expect(finding.severity).toBe('error');
  });

  test('the named one decides', () =>
    checkFindings({ ...named(object), 'b.yaml': newer }, [
      ['unknown-field', 'gpus'],
      ['wrong-type', 'one'],
    ]));

  test('one that lacks the version has no say', () =>
    checkFindings({ 'main.yaml': TYPO, 'a.yaml': crd(SPEC, [{ name: 'v0' }]), 'b.yaml': crd() }, [
      ['unknown-field', 'mdoe'],
    ]));
});

test.each([
  [
    'a template',
    crd().replace('                mode:', '                {{- include "more" . }}\n                mode:'),
  ],
  ['a syntax error', crd().replace('default: 4', 'default: [4')],
])('a CRD whose schema %s hides is not used', (_, text) => checkFindings(named(TYPO, text), []));

test.each([
  ['CRLF', crd().replaceAll('\n', '\r\n')],
  ['JSON', JSON.stringify(parse(crd()), null, 2)],
  ['JSON on one line', JSON.stringify(parse(crd()))],
  ['a List', JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [parse(crd())] }, null, 2)],
  ['a template that only switches it on', `{{- if .Values.crds }}\n${crd()}{{- end }}\n`],
])('a CRD is found in %s', (_, text) => checkFindings(named(TYPO, text), [['unknown-field', 'mdoe']]));

test('an edit of the CRD reaches its objects', () => {
  const { service, path } = project(named(TYPO));
  expect(service.findings(path)).toHaveLength(1);
  service.open(`${ROOT}/vendor/pools.yaml`, crd(withProperties({ mdoe: { type: 'string' } })));
  expect(service.findings(path)).toEqual([]);
});

test('a pattern that names no file is reported', () =>
  checkFindings({ '.kubefit.yaml': 'crds: [nowhere/*.yaml]\n' }, [['invalid-config', 'nowhere/*.yaml']]));

const WEBHOOK = {
  apiVersion: 'admissionregistration.k8s.io/v1',
  kind: 'MutatingWebhookConfiguration',
  metadata: { name: 'pools' },
  webhooks: [
    {
      name: 'default.example.com',
      clientConfig: { caBundle: 'SECRET' },
      rules: [{ apiGroups: ['example.com'], resources: ['pools'], operations: ['CREATE'] }],
    },
  ],
};

test('a mutating webhook may fill in a required field', () => {
  const files = (definition) => ({ ...named(pool('min: 1'), definition), 'hook.json': JSON.stringify(WEBHOOK) });
  const [finding] = checkFindings(files(crd()), [
    ['missing-field', 'spec', 'unless the webhook `default.example.com`'],
  ]);
  expect(finding.severity).toBe('warning');
  checkFindings(files(crd(withProperties({ model: { type: 'string', description: 'Defaults to the name.' } }))), []);
});

test('`kubefit import --crds` saves CRDs by which errors are found, and no inventory', () =>
  inScratch({ 'main.yaml': pool('min: 9') + '---\n' + pool('model: a\nmin: 9') }, (folder) => {
    const definition = parse(crd());
    definition.spec.conversion = { webhook: { clientConfig: { caBundle: 'SECRET' } } };
    const answers = { customresourcedefinitions: [[definition]], mutatingwebhookconfigurations: [[WEBHOOK]] };
    const env = { PATH: standInKubectl(folder, answers) };
    const { stdout } = spawnSync(process.execPath, [COMMAND, 'import', '--crds'], {
      cwd: folder,
      env,
      encoding: 'utf8',
    });
    expect(stdout).toContain('Saved kubefit-crds.yaml (1 CustomResourceDefinition, 1 MutatingWebhookConfiguration).');
    expect(readFileSync(join(folder, 'kubefit-crds.yaml'), 'utf8')).not.toContain('SECRET');
    const { findings, summary } = JSON.parse(
      kubefit(folder, ['check', '--format', 'json', 'main.yaml', 'kubefit-crds.yaml']).stdout,
    );
    expect(findings.map(({ rule, severity }) => `${severity} ${rule}`)).toEqual([
      'warning missing-field',
      'error failed-crd-rule',
    ]);
    expect(summary.skipped).toBe(0);
  }));
