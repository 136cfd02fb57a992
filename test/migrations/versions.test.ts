import { describe, expect, test } from 'vitest';
import { object, objectsIn, TEMPLATE } from '../conformance/migrations/case';
import { CASES, textOf } from '../conformance/migrations/cases';
import { checkFindings, checkFix, checkFixAll, findingsOf, fixedTexts } from '../support/check';

const CLAIM = `
  apiVersion: resource.k8s.io/v1beta1
  kind: ResourceClaim
  metadata:
    name: train
  spec:
    devices:
      requests:
      - name: gpu
        # any model
        deviceClassName: cards # for now
        count: 2
`;
const migrated = (name) =>
  objectsIn(fixedTexts(textOf(CASES.find((row) => row.name === name).objects), { unsafe: true })['main.yaml'])[0];

describe('a version with a successor', () => {
  test.each([
    ['', 'warning', /not served by default, and is due for removal in 1.38/],
    ['runtimeConfig: {resource.k8s.io/v1beta1: true}', 'information', /deprecated since 1.35/],
    ['runtimeConfig: {resource.k8s.io/v1beta1: false}', 'error', /not served by your cluster/],
    ['stock: true', 'error', /not served by your cluster/],
  ])('gets one finding under %j', (config, severity, message) => {
    const files = { 'main.yaml': CLAIM, '.kubefit.yaml': config };
    const [finding] = checkFindings(files, [['deprecated-api-version', 'resource.k8s.io/v1beta1', message]]);
    expect(finding).toMatchObject({ severity, deprecated: true });
    expect(finding.fixes()[0]).toMatchObject({ title: 'Migrate to resource.k8s.io/v1', safety: 'safe' });
  });

  test('is migrated with its comments', () => {
    checkFix(
      CLAIM,
      `
      apiVersion: resource.k8s.io/v1
      kind: ResourceClaim
      metadata:
        name: train
      spec:
        devices:
          requests:
          - name: gpu
            exactly:
              # any model
              deviceClassName: cards # for now
              count: 2
      `,
    );
  });

  test('can be recorded as served instead', () => {
    const config = 'kubernetesVersion: "1.36"\nruntimeConfig:\n  resource.k8s.io/v1beta1: true\n';
    checkFix(CLAIM, { '.kubefit.yaml': config }, { title: /Record/ });
  });

  test('gets no fix where a template writes the requests', () => {
    const [finding] = findingsOf(`${CLAIM}      {{- toYaml .Values.more | nindent 4 }}\n`);
    expect(finding.message).toMatch(/No fix is offered, because a template/);
    expect(finding.automaticFix()).toBeUndefined();
  });
});

describe('a removed version keeps its meaning', () => {
  const MAX = 2147483647;
  test.each([
    ['extensions/v1beta1 Deployment', { metadata: { labels: { app: 'demo' } }, spec: { selector: { matchLabels: { app: 'demo' } }, strategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 1 } }, revisionHistoryLimit: MAX, progressDeadlineSeconds: MAX } }],
    ['apps/v1beta1 Deployment', { spec: { revisionHistoryLimit: 2 } }],
    ['extensions/v1beta1 DaemonSet', { spec: { updateStrategy: { type: 'OnDelete' } } }],
    ['apps/v1beta1 StatefulSet', { spec: { updateStrategy: { type: 'OnDelete' } } }],
    ['admissionregistration.k8s.io/v1beta1 MutatingWebhookConfiguration', { webhooks: [{ failurePolicy: 'Ignore', matchPolicy: 'Exact', timeoutSeconds: 30 }] }],
    ['flowcontrol.apiserver.k8s.io/v1beta3 PriorityLevelConfiguration', { spec: { limited: { nominalConcurrencyShares: 30 } } }],
    ['v1beta3 PriorityLevelConfiguration that means zero', { spec: { limited: { nominalConcurrencyShares: 0 } } }],
    ['discovery.k8s.io/v1beta1 EndpointSlice', { endpoints: [{ nodeName: 'node-a', zone: 'z1' }] }],
    ['v1alpha3 slice', { spec: { devices: [{ capacity: { memory: { value: '80Gi' } } }] } }],
    ['extensions/v1beta1 Ingress', { spec: { defaultBackend: { service: { name: 'web', port: { number: 80 } } }, rules: [{ http: { paths: [
      { pathType: 'ImplementationSpecific', backend: { service: { port: { name: 'http' } } } }, { backend: { service: { port: { number: 8080 } } } }, { pathType: 'Prefix' }] } }] } }],
    ['autoscaling/v2beta1 HorizontalPodAutoscaler', { spec: { metrics: [
      { resource: { target: { type: 'Utilization', averageUtilization: 60 } } },
      { containerResource: { target: { type: 'AverageValue', averageValue: '1Gi' } } },
      { pods: { metric: { name: 'queue', selector: { matchLabels: { kind: 'fast' } } } } },
      { object: { describedObject: { name: 'web' }, target: { type: 'Value', value: '2k' } } },
      { external: { metric: { name: 'lag', selector: { matchLabels: { topic: 'a' } } } } }] } }],
  ])('%s', (name, expected) => expect(migrated(name)).toMatchObject(expected)); // prettier-ignore

  test('a budget that matched no pod still matches none', () => {
    expect(migrated('policy/v1beta1 PodDisruptionBudget with an empty selector').spec).toEqual({ minAvailable: 1 });
  });

  test("today's defaults are a choice", () => {
    const [finding] = findingsOf(textOf([object('extensions/v1beta1', 'Deployment', `spec: {${TEMPLATE}}`)]));
    expect(finding.fixes().map(({ safety }) => safety)).toEqual(['safe', 'on-request']);
  });

  test('a patch gains no fields, and the target of a patch follows', () => {
    const patch = 'apiVersion: extensions/v1beta1\nkind: Deployment\nmetadata:\n  name: a\nspec:\n  replicas: 2\n';
    const kustomization = (target) => `patches:\n- path: patch.yaml\n  target: {${target}, kind: Deployment}\n`;
    checkFixAll(
      { 'patch.yaml': patch, 'kustomization.yaml': kustomization('group: extensions, version: v1beta1') },
      {
        'patch.yaml': patch.replace('extensions/v1beta1', 'apps/v1'),
        'kustomization.yaml': kustomization('group: apps, version: v1'),
      },
      { unsafe: true },
    );
  });
});

test.each([
  '{{- if .Values.modern }}\napiVersion: resource.k8s.io/v1\n{{- else }}\napiVersion: resource.k8s.io/v1beta1\n{{- end }}\nOBJECT',
  '{{- if .Capabilities.APIVersions.Has "resource.k8s.io/v1beta1" }}\napiVersion: resource.k8s.io/v1beta1\nOBJECT{{- end }}\n',
])('a chart that chooses the version by cluster is left alone', (chart) => {
  checkFindings(chart.replace('OBJECT', 'kind: DeviceClass\nmetadata:\n  name: cards\n'), []);
});

test('v1alpha2 is explained, and a skeleton is only ever chosen', () => {
  const source =
    'apiVersion: resource.k8s.io/v1alpha2\nkind: ResourceClaim\nmetadata: {name: a}\nspec:\n  resourceClassName: cards\n  parametersRef: {name: b}\n';
  checkFindings(source, [['removed-api-version', 'resource.k8s.io/v1alpha2', /chosen by the scheduler/]]);
  const change = checkFix(
    source,
    `
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: a}
    spec:
      devices:
        requests:
          - name: device
            exactly:
              deviceClassName: cards
    `,
  );
  expect(change).toMatchObject({ safety: 'on-request', title: expect.stringContaining('`parametersRef` is dropped') });
});

test('a flat request hides no mistake in its selector', () => {
  const source = `${CLAIM.replace('v1beta1', 'v1')}        selectors:\n        - cel: {expression: device.drivr == "a"}\n`;
  expect(findingsOf(source).map(({ text }) => text)).toEqual(['deviceClassName', 'drivr']);
});

describe('counters beside devices', () => {
  const slice = (name, rest) =>
    textOf([
      object(
        'resource.k8s.io/v1',
        'ResourceSlice',
        `spec: {driver: cards.example.org, nodeName: a, pool: {name: a, generation: 1, resourceSliceCount: 2}, devices: [{name: ${name}}]${rest}}`,
        name,
      ),
    ]);
  const mixed = slice('one', ', sharedCounters: [{name: card, counters: {memory: {value: 1Gi}}}]');

  test('are split, and every slice of the pool counts the new one', () => {
    const slices = Object.values(fixedTexts({ 'one.yaml': mixed, 'two.yaml': slice('two', '') })).flatMap(objectsIn);
    expect(
      slices.map(({ metadata, spec }) => [metadata.name, spec.pool.resourceSliceCount, 'sharedCounters' in spec]),
    ).toEqual([
      ['one', 3, false],
      ['one-counters', 3, true],
      ['two', 3, false],
    ]);
  });

  test('are no error where the server drops them', () => {
    const findings = findingsOf({
      'one.yaml': mixed,
      '.kubefit.yaml': 'featureGates: {DRAPartitionableDevices: false}',
    });
    expect(findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  });

  test('are not split with part of the pool out of view', () => {
    checkFindings(mixed, [
      ['incomplete-pool', '2'],
      ['devices-with-counters', 'sharedCounters', /No fix is offered, because `resourceSliceCount`/],
    ]);
  });
});
