import { describe, expect, test } from 'vitest';
import { annotated, object, objectsIn, pod, CONTAINERS } from '../conformance/migrations/case';
import { CASES, textOf } from '../conformance/migrations/cases';
import { checkFindings, checkFixAll, findingsOf, fixedTexts } from '../support/check';

const fixed = (...objects) => objectsIn(fixedTexts(textOf(objects), { unsafe: true })['main.yaml'])[0];
const objectOf = (name) => CASES.find((row) => row.name === name).objects[0];

// prettier-ignore
test.each([
  ['serviceAccount', { serviceAccountName: 'app' }],
  ['serviceAccount beside its successor', { serviceAccountName: 'app' }],
  ['AppArmor localhost/app', { containers: [{ securityContext: { appArmorProfile: { type: 'Localhost', localhostProfile: 'app' } } }] }],
  ['seccomp for the pod', { securityContext: { seccompProfile: { type: 'RuntimeDefault' } } }],
  ['storage-class of a volume', { storageClassName: 'fast' }],
  ['mount-options', { mountOptions: ['hard', 'nfsvers=4.1'] }],
  ['CRON_TZ in a schedule', { schedule: '*/5 6 * * *', timeZone: 'Europe/Paris' }],
  ['namespaceOptions among others', { hostUsers: false, securityContext: { runAsUser: 0 } }],
  ['gitRepo', { volumes: [{ emptyDir: {} }], initContainers: [{ command: ['git', 'clone', '--', 'https://git.example/site.git', 'site'] }] }],
])('the fix of %s keeps the value', (name, spec) => {
  const result = fixed(objectOf(name));
  expect(result.spec).toMatchObject(spec);
  expect(result.metadata).toEqual({ name: 'demo' });
});

test.each([
  ['externalIPs', 'information', /1\.40.*1\.43/],
  ['flexVolume in a pod', 'information', /still works/],
  ['gitRepo', 'warning', /cannot start/],
  ['rbd in a pod', 'warning', /stopped working in 1\.31/],
  ['seccomp for the pod', 'warning', /does nothing/],
])('%s is struck through, with its fate', (name, severity, message) => {
  expect(findingsOf(textOf([objectOf(name)]))).toMatchObject([
    { severity, deprecated: true, message: expect.stringMatching(message) },
  ]);
});

test('a clone runs before the other init containers, under a name of its own', () => {
  const { spec } = fixed(
    pod('volumes: [{name: site, gitRepo: {repository: a}}], initContainers: [{name: clone-site, image: b}]'),
  );
  expect(spec.initContainers.map(({ name }) => name)).toEqual(['clone-site-2', 'clone-site']);
});

test('tolerating both control plane taints is no finding', () => {
  const toleration = (role) => `{key: node-role.kubernetes.io/${role}, operator: Exists}`;
  checkFindings(textOf([pod(`tolerations: [${toleration('master')}, ${toleration('control-plane')}]`)]), []);
});

test('a label whose successor asks for another value is not renamed', () => {
  checkFindings(textOf([pod('nodeSelector: {beta.kubernetes.io/arch: arm64, kubernetes.io/arch: amd64}')]), [
    ['deprecated-node-label', 'beta.kubernetes.io/arch', /because `kubernetes.io\/arch` is already set/],
  ]);
});

test('an annotation that the server refuses gets only that finding', () => {
  const profiled = object(
    'v1',
    'Pod',
    'spec: {containers: [{name: main, image: a, securityContext: {appArmorProfile: {type: Unconfined}}}]}',
  );
  const findings = findingsOf(
    textOf([annotated(profiled, { 'container.apparmor.security.beta.kubernetes.io/main': 'runtime/default' })]),
  );
  expect(findings.map(({ severity }) => severity)).toEqual(['error']);
});

test('pods in other kinds are seen, and their other fields are not', () => {
  const job = object(
    'batch.volcano.sh/v1alpha1',
    'Job',
    `spec: {tasks: [{template: {spec: {serviceAccount: a, ${CONTAINERS}}}}]}`,
  );
  checkFindings(textOf([job]), [['deprecated-field', 'serviceAccount']]);
  checkFindings(textOf([object('serving.knative.dev/v1', 'Service', 'spec: {externalIPs: [192.0.2.1]}')]), []);
});

describe('renamed metrics', () => {
  const renamed = (text) =>
    text
      .replace('volume_operation_total_errors', 'volume_operation_errors_total')
      .replace('etcd_bookmark_counts', 'etcd_bookmark_total');
  const rules = (expr) => `groups:\n- name: a\n  rules:\n  - alert: A\n    expr: ${expr}\n`;
  const configMap = (value) => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  board.json: ${value}\n`;

  test.each([
    ['a rule file', rules('rate(volume_operation_total_errors[5m]) > 0')],
    [
      'a PrometheusRule',
      `apiVersion: monitoring.coreos.com/v1\nkind: PrometheusRule\nspec:\n${rules('|\n      sum(\n        etcd_bookmark_counts)').replace(/^(?=.)/gm, '  ')}`,
    ],
    [
      'a dashboard with legends',
      configMap(
        '|\n    {"expr": "etcd_bookmark_counts", "legendFormat": "{{instance}}",\n     "query": "sum(\\nvolume_operation_total_errors)"}',
      ),
    ],
    ['a dashboard on one line', configMap('"{\\"expr\\": \\"etcd_bookmark_counts\\"}"')],
  ])('in %s', (_, source) => {
    expect(renamed(source)).not.toBe(source);
    checkFixAll(source, renamed(source));
  });

  test.each([
    ['both names', rules('etcd_bookmark_total or etcd_bookmark_counts')],
    ['a longer name', rules('my_etcd_bookmark_counts + job:etcd_bookmark_counts:sum')],
    ['a comment', `# etcd_bookmark_counts\n${rules('up')}`],
  ])('not for %s', (_, source) => {
    checkFindings(source, []);
  });
});
