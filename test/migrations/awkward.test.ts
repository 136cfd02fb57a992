import { describe, expect, test } from 'vitest';
import { objectsIn } from '../conformance/migrations/case';
import { applyChange, checkFindings, editingAt, findingsOf, fixedTexts } from '../support/check';

const head = (apiVersion, kind) => `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: a\n`;
const pod = (spec) => `${head('v1', 'Pod')}spec:\n${spec}  containers: [{name: a, image: a}]\n`;
const slice = (devices) =>
  `${head('resource.k8s.io/v1', 'ResourceSlice')}spec:\n  driver: a.example.com\n  nodeName: a\n  pool: {name: a, generation: 1, resourceSliceCount: 1}\n  devices:\n${devices}`;
const fixed = (text, unsafe = true) => fixedTexts(text, { unsafe })['main.yaml'];
const errorsIn = (text) => findingsOf(text).filter(({ severity }) => severity === 'error');

describe('text that aliases share changes at its anchor, if all its users need that', () => {
  test('within one fix', () => {
    const ingress = (version, path) =>
      `${head(`networking.k8s.io/${version}`, 'Ingress')}spec:\n  rules:\n  - host: a.example\n    http: &h\n      paths:\n      - path: /\n${path}  - host: b.example\n    http: *h\n`;
    expect(
      fixed(ingress('v1beta1', '        backend:\n          serviceName: a # web\n          servicePort: 80\n'), false),
    ).toBe(
      ingress(
        'v1',
        '        pathType: ImplementationSpecific\n        backend:\n          service:\n            name: a # web\n            port:\n              number: 80\n',
      ),
    );
  });

  const claim = (second) =>
    `${head('resource.k8s.io/v1beta1', 'ResourceClaim')}spec:\n  devices:\n    requests:\n    - &r\n      name: a\n      deviceClassName: x\n    - <<: *r\n      name: b\n${second}`;

  test('through a merge key', () => {
    expect(fixed(claim(''))).toContain(
      '- &r\n      name: a\n      exactly:\n        deviceClassName: x\n    - <<: *r\n      name: b\n',
    );
  });

  test('but not if a user overrides part of it', () => {
    const text = claim('      count: 2\n');
    expect(fixed(text)).toBe(text);
    expect(findingsOf(text)[0].message).toMatch(/alias or merge key/);
  });

  test('across findings', () => {
    const devices = (attributes) =>
      slice(`  - name: a\n    attributes: &same\n${attributes}  - name: b\n    attributes: *same\n`);
    expect(fixed(devices('    - name: model\n      value: {string: X9}\n'))).toBe(
      devices('      model: {string: X9}\n'),
    );
  });

  test('in flow style', () => {
    const devices = (capacity) => slice(`  - {name: a, capacity: &same ${capacity}}\n  - {name: b, capacity: *same}\n`);
    expect(fixed(devices('[{name: cores, value: 4}]'))).toBe(devices('{cores: {value: 4}}'));
  });

  test('across the objects of a List', () => {
    const item = (name, selector) =>
      `- apiVersion: v1\n  kind: Pod\n  metadata: {name: ${name}}\n  spec:\n    nodeSelector: ${selector}\n    containers: [{name: a, image: a}]\n`;
    const text = `apiVersion: v1\nkind: List\nitems:\n${item('a', '&os {beta.kubernetes.io/os: linux}')}${item('b', '*os')}`;
    expect(fixed(text, false)).toBe(text.replace('beta.', ''));
  });
});

describe('namespaceOptions', () => {
  test('keeps its comments at the new field', () => {
    const text = pod(
      '  securityContext:\n    # outer\n    namespaceOptions:\n      # inner\n      user: Auto # beside\n',
    );
    expect(fixed(text)).toBe(pod('  # outer\n  # inner\n  hostUsers: false # beside\n'));
  });

  test('is known outside a securityContext', () => {
    expect(fixed(pod('  namespaceOptions:\n    user: Auto\n'))).toBe(pod('  hostUsers: false\n'));
  });

  test('is not turned into a pod that the server refuses', () => {
    checkFindings(pod('  hostPID: true\n  securityContext: {namespaceOptions: {user: Auto}}\n'), [
      ['namespace-options', 'namespaceOptions', /No fix .* cannot have `hostPID`/],
    ]);
  });
});

describe('a gang as articles write it', () => {
  const TEMPLATE = 'template: {spec: {containers: [{name: a, image: a}]}}';
  const workload = (spec) => `${head('scheduling.k8s.io/v1alpha2', 'Workload')}spec: {${spec}}\n`;

  test.each([
    `podGroups: [{name: w, ${TEMPLATE}, policy: {gang: {minAvailable: 4}}}]`,
    `podGroups: [{name: w, ${TEMPLATE}, schedulingPolicy: {gang: {minMember: 4, scheduleTimeoutSeconds: 9}}}]`,
    `podGroups: [{name: w, ${TEMPLATE}, schedulingPolicy: {minCount: 4}}]`,
    `podGroups: [{name: w, ${TEMPLATE}}], minAvailable: 4`,
    `podGroups: [{name: w, ${TEMPLATE}, minAvailable: 4, schedulingPolicy: {gang: {minCount: 4}}}]`,
  ])('%s', (spec) => {
    const after = fixed(workload(spec));
    expect(errorsIn(after)).toEqual([]);
    const schedulingPolicy = { gang: { minCount: 4 } };
    expect(objectsIn(after).map((object) => object.spec)).toMatchObject([
      { podGroupTemplates: [{ schedulingPolicy }] },
      { schedulingPolicy },
      { parallelism: 4 },
    ]);
  });

  test.each([`podGroups: [{name: w, ${TEMPLATE}}]`, 'podGroups: [{name: w, replicas: 3, minAvailable: 3}]'])(
    '%s ends valid',
    (spec) => expect(errorsIn(fixed(workload(spec)))).toEqual([]),
  );
});

test('blank lines between items do not pile up above a new map', () => {
  const text = slice(
    '  - name: a\n    capacity:\n    - name: memory\n      quantity: 80Gi\n\n    - name: cores\n      value: {int: 3}\n',
  );
  expect(fixed(text)).toBe(
    slice('  - name: a\n    capacity:\n      memory:\n        value: 80Gi\n      cores:\n        value: 3\n'),
  );
});

test('the zone `Local` is dropped, since `timeZone` refuses it', () => {
  const job = (schedule) =>
    `${head('batch/v1', 'CronJob')}spec:\n  schedule: ${schedule}\n  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}\n`;
  expect(fixed(job('TZ=Local 0 6 * * *'))).toBe(job('0 6 * * *'));
});

test("changing a claim's class is unsafe, and is done in place", () => {
  const claim = (annotations, name) =>
    `${head('v1', 'PersistentVolumeClaim')}${annotations}spec:\n  storageClassName: ${name} # tier\n  accessModes: [ReadWriteOnce]\n  resources: {requests: {storage: 1Gi}}\n`;
  const text = claim('  annotations:\n    volume.beta.kubernetes.io/storage-class: fast\n', 'slow');
  expect(fixed(text, false)).toBe(text);
  expect(fixed(text)).toBe(claim('', 'fast'));
});

test('the clone for `gitRepo` can start in a pod that forbids root', () => {
  const text = pod(
    '  securityContext: {runAsNonRoot: true}\n  volumes: [{name: g, gitRepo: {repository: "https://git.example/g"}}]\n',
  );
  expect(objectsIn(fixed(text))[0].spec.initContainers[0].securityContext.runAsUser).toBe(65534);
});

test.each([
  ['NOTES.md', 'etcd_bookmark_counts was renamed'],
  ['rules.yml', '# was etcd_bookmark_counts'],
  ['rules.yml', '- record: etcd_bookmark_counts\n      expr: etcd_bookmark_total'],
  ['rules.yml', '- record: etcd_bookmark_total\n      expr: etcd_bookmark_counts'],
])('an old metric name stays in %s: %s', (file, text) => {
  checkFindings(`${head('v1', 'ConfigMap')}data:\n  ${file}: |\n    ${text}\n`, []);
});

describe('the target of a kustomize patch', () => {
  const kustomization = (version) =>
    `resources: [budget.yaml]\npatches:\n- path: more.yaml\n  target: {group: policy, version: ${version}, kind: PodDisruptionBudget, name: a}\n`;

  test('follows its object in the same safe run', () => {
    const budget = `${head('policy/v1beta1', 'PodDisruptionBudget')}spec: {minAvailable: 1}\n`;
    const texts = fixedTexts({ 'kustomization.yaml': kustomization('v1beta1'), 'budget.yaml': budget });
    expect(texts['kustomization.yaml']).toBe(kustomization('v1'));
  });

  test('stays if its object is not in view', () => {
    const files = { 'kustomization.yaml': kustomization('v1beta1') };
    expect(fixedTexts(files)).toEqual(files);
  });
});

describe('old versions in shapes that the new one refuses', () => {
  test('the zero that v2beta1 required beside an average goes', () => {
    const text = `${head('autoscaling/v2beta1', 'HorizontalPodAutoscaler')}spec:\n  metrics:\n  - type: Object\n    object: {target: {kind: Service, name: a}, metricName: m, targetValue: 0, averageValue: 3}\n`;
    expect(objectsIn(fixed(text))[0].spec.metrics[0].object.target).toEqual({ type: 'AverageValue', averageValue: 3 });
  });

  test("a StatefulSet's partition does not get `OnDelete`", () => {
    const text = `${head('apps/v1beta1', 'StatefulSet')}spec:\n  updateStrategy: {rollingUpdate: {partition: 1}}\n  template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}\n`;
    expect(fixed(text, false)).toBe(text);
    expect(objectsIn(fixed(text))[0].spec.updateStrategy).toEqual({ rollingUpdate: { partition: 1 } });
  });

  test('a definition gets a scope and a structural schema', () => {
    const text = `${head('apiextensions.k8s.io/v1beta1', 'CustomResourceDefinition')}spec:\n  version: v1\n  scope: ""\n  validation: {openAPIV3Schema: {properties: {metadata: {description: x}, spec: {properties: {list: {items: {}}}}}}}\n`;
    const { scope, versions } = objectsIn(fixed(text))[0].spec;
    expect(scope).toBe('Namespaced');
    expect(versions[0].schema.openAPIV3Schema.properties).toEqual({
      metadata: { type: 'object' },
      spec: {
        type: 'object',
        properties: { list: { type: 'array', items: { 'x-kubernetes-preserve-unknown-fields': true } } },
      },
    });
  });
});

describe('refactorings', () => {
  const results = (source, title) => {
    const { editing, offset } = editingAt(source.replace('kind: ', 'kind: $$0'));
    const offered = editing.refactorings(offset).filter((change) => change.title.match(title));
    return offered.map((change) => objectsIn(applyChange(change)['main.yaml'])[0]);
  };
  const gpus = (count) =>
    `${head('v1', 'Pod')}spec:\n  initContainers:\n  - name: i\n    image: a\n    resources: &r\n      limits: {nvidia.com/gpu: ${count}}\n  containers:\n  - {name: a, image: a, resources: *r}\n`;

  test('an init container shares the claim of the container that gets its devices', () => {
    const resources = { claims: [{ name: 'gpu' }] };
    expect(results(gpus(1), /claim template/)).toMatchObject([
      { spec: { initContainers: [{ resources }], containers: [{ resources }], resourceClaims: [{ name: 'gpu' }] } },
    ]);
  });

  test('no claim is made for more devices than one can hold', () => {
    expect(results(gpus(33), /claim template/)).toEqual([]);
  });

  const TEST = 'device.capacity["gpu.nvidia.com"].memory.compareTo(quantity("8Gi"))';
  const TYPE = 'device.driver == "gpu.nvidia.com"';
  const shared = (expression) =>
    results(
      `${head('resource.k8s.io/v1', 'ResourceClaim')}spec:\n  devices:\n    requests:\n    - name: a\n      exactly:\n        deviceClassName: gpu.nvidia.com\n        selectors:\n        - cel:\n            expression: |-\n${expression.replace(/^/gm, ' '.repeat(14))}\n`,
      /8Gi of/,
    ).map(({ spec }) => spec.devices.requests[0].exactly.selectors[0].cel.expression);

  test.each([
    [`${TEST} >= 0 &&\n// kind\n${TYPE}`, `// kind\n${TYPE}`],
    [`${TYPE} &&\n// size\n${TEST} >= 0`, `${TYPE}\n// size`],
    [`// size\n${TEST} >= 0`, '// size\ntrue'],
  ])('a share keeps the comments of %j', (before, after) => expect(shared(before)).toEqual([after]));

  test('a comparison that is always true is no request', () => expect(shared(`${TEST} >= -1`)).toEqual([]));
});
