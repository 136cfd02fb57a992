import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { RELEASES } from '../../server/src/kube/releases';
import { Fitting } from '../../server/src/service/fitting';
import { checkFindings, checkFixAll, checkHover, findingsOf, fixedTexts } from '../support/check';
import { project, ROOT } from '../support/project';

const on = (release, text, more = '') => ({
  'main.yaml': text,
  '.kubefit.yaml': `kubernetesVersion: "${release}"\n${more}`,
});
const ALL_ON = 'featureGates: { AllAlpha: true, AllBeta: true }\nruntimeConfig: { api/all: true }\n';

const claim = (extra) => `apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: { name: one }
spec:
  devices:
    requests:
      - name: card
        exactly:
          deviceClassName: cards.example.org
          ${extra}
`;
const SHARE = claim('capacity: { requests: { memory: 1Gi } }');

const rule = (version, effect = 'NoSchedule') => `apiVersion: resource.k8s.io/${version}
kind: DeviceTaintRule
metadata: { name: drain }
spec:
  deviceSelector: { driver: cards.example.org }
  taint: { key: example.org/drain, effect: ${effect} }
`;

const job = (extra, pod = '') => `apiVersion: batch/v1
kind: Job
metadata: { name: train }
spec:
  parallelism: 2
  ${extra}
  template:
    spec:
      restartPolicy: Never
      containers: [{ name: main, image: trainer, resources: { claims: [{ name: card }] } }]
      resourceClaims: [{ name: card, resourceClaimTemplateName: one }]
      ${pod}
`;

const WORKLOAD = `apiVersion: scheduling.k8s.io/v1alpha1
kind: Workload
metadata: { name: train }
spec:
  podGroups:
    - { name: workers, policy: { gang: { minCount: 4 } } }
`;

test('the settings and their schema offer every release', () => {
  const json = (path) => JSON.parse(readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8'));
  const names = RELEASES.map(({ name }) => name);
  expect(json('package.json').contributes.configuration.properties['kubefit.kubernetesVersion'].enum).toEqual([
    '',
    ...names,
  ]);
  const { examples, anyOf } = json('schemas/config.schema.json').properties.kubernetesVersion;
  expect(examples).toEqual(names);
  expect(anyOf[1].enum).toEqual(names.map(Number));
  expect(names.filter((name) => new RegExp(anyOf[0].pattern).test(name))).toEqual(names);
});

describe('the release', () => {
  const imported = (version) => `# kubefit-inventory: formatVersion 2\n# kubernetesVersion: ${version}\n`;
  const releaseOf = (files) => {
    const { service, path } = project({ 'app/main.yaml': '', ...files });
    return service.configFor(path).target.release.name;
  };

  test.each([
    [{}, '1.36'],
    [{ 'kubefit-inventory.yaml': imported('1.37.2') }, '1.37'],
    [{ 'kubefit-inventory.yaml': imported('1.33.9') }, '1.34'],
    [{ 'kubefit-inventory.yaml': imported('1.41.0') }, '1.37'],
    [{ 'kubefit-inventory.yaml': imported('junk') }, '1.36'],
    [{ 'kubefit-inventory.yaml': imported('1.37.2'), '.kubefit.yaml': 'kubernetesVersion: v1.35.4' }, '1.35'],
    [{ 'kubefit-inventory.yaml': imported('1.37.2'), '.kubefit.yaml': 'inventory: [sample:example]' }, '1.36'],
    [{ 'lab/a.yaml': imported('1.35.1'), '.kubefit.yaml': 'inventory: [lab/*.yaml]' }, '1.35'],
  ])('of %j is %s', (files, name) => expect(releaseOf(files)).toBe(name));

  test('follows an import that arrives or changes', () => {
    const { service, files, path } = project(rule('v1'));
    const inventory = `${ROOT}/kubefit-inventory.yaml`;
    const rulesAfter = (version) => {
      files.set(inventory, imported(version));
      service.changedOnDisk(inventory);
      return service.findings(path).map((finding) => finding.rule);
    };
    expect(service.findings(path)).toHaveLength(1);
    expect([rulesAfter('1.37.0'), rulesAfter('1.36.0')]).toEqual([[], ['later-api-version']]);
  });
});

describe('a finding says for which releases it holds', () => {
  test('a gate that is off by default', () => {
    checkFindings(on('1.35', SHARE, 'stock: true'), [
      ['feature-gate-off', 'capacity', 'holds for Kubernetes 1.34 and 1.35 only'],
    ]);
    checkFindings(on('1.34', SHARE), [['needs-cluster-switch', 'capacity', 'From 1.36, that is on by default']]);
    checkFindings(on('1.36', SHARE, 'stock: true'), []);
  });

  test('a check that has changed, but not one that all releases make', () => {
    checkFindings(on('1.34', rule('v1alpha3', 'None'), ALL_ON), [
      [expect.any(String), 'None', 'holds for Kubernetes 1.34 only'],
    ]);
    expect(findingsOf(claim('count: -1'))[0].message).not.toContain('holds for');
  });

  test('a field, a kind or a version that is still to come', () => {
    checkFindings(on('1.34', job('', 'schedulingGroup: { podGroupName: a }')), [
      ['later-field', 'schedulingGroup', 'from Kubernetes 1.36. 1.34 refuses it'],
    ]);
    checkFindings(on('1.34', WORKLOAD), [['later-field', 'Workload', 'from Kubernetes 1.35']]);
    checkFindings(on('1.35', rule('v1')), [
      ['later-api-version', 'resource.k8s.io/v1', 'from Kubernetes 1.37. Use `resource.k8s.io/v1alpha3`'],
    ]);
  });
});

describe('the API server of each release', () => {
  const refusing = (text, profile = ALL_ON) =>
    RELEASES.map(({ name }) => name).filter((name) =>
      findingsOf(on(name, text, profile)).some(({ severity }) => severity === 'error'),
    );
  const init = (fields) => `apiVersion: v1
kind: Pod
metadata: { name: a }
spec:
  containers: [{ name: main, image: app }]
  initContainers: [{ name: setup, image: tools, ${fields} }]
`;
  const RULES = 'restartPolicyRules: [{ action: Restart, exitCodes: { operator: In, values: [1] } }]';
  const constrained = (constraint) => `${claim('')}    constraints: [{ ${constraint} }]\n`;

  test.each([
    [init(RULES), ['1.35', '1.36', '1.37']],
    [init('restartPolicyRules: [{}]'), ['1.35', '1.36', '1.37']],
    [init(`restartPolicy: Always, ${RULES}`), ['1.34']],
    [claim('allocationMode: Some'), ['1.34', '1.35', '1.36', '1.37']],
    [constrained('matchAttribute: A.b/c'), ['1.35', '1.37']],
    [constrained('distinctAttribute: A.b/c'), ['1.37']],
    [constrained('matchAttribute: a.b/c, distinctAttribute: "a:b"'), ['1.37']],
  ])('with all on, %s is refused by %j', (text, releases) => expect(refusing(text)).toEqual(releases));

  test("a sidecar's restart rules need a gate that is on by default from 1.36", () => {
    expect(refusing(init(`restartPolicy: Always, ${RULES}`), 'stock: true')).toEqual(['1.35']);
  });

  test('a volume goes whole with its dropped image', () => {
    const text = `${init('')}  volumes: [{ name: model, image: { reference: model }, azureFile: {} }]\n`;
    const mounted = `${init('volumeMounts: [{ name: model, mountPath: /a }, { name: model, mountPath: /a }]')}  volumes: [{ name: model, image: { reference: model } }]\n`;
    for (const each of [text, mounted]) expect(refusing(each, 'stock: true')).toEqual(['1.35', '1.36', '1.37']);
  });

  test('a value is not looked at in a field that is dropped, but its type is', () => {
    const off = 'featureGates: { DRADeviceTaints: false }';
    const toleration = (operator) => claim(`tolerations: [{ key: a, operator: ${operator} }]`);
    expect(refusing(toleration('Gt'), off)).toEqual(['1.34']);
    expect(refusing(toleration('[]'), off)).toHaveLength(RELEASES.length);
  });
});

describe('migrations', () => {
  test('stop at the target', () => {
    checkFindings(on('1.35', WORKLOAD, ALL_ON), []);
    checkFindings(on('1.35', job('', 'workloadRef: { name: train, podGroup: workers }'), ALL_ON), []);
    checkFindings(on('1.37', rule('v1')), []);
    checkFixAll(on('1.37', rule('v1beta2')), on('1.37', rule('v1')));
  });

  test('never lead back as a safe fix', () => {
    expect(fixedTexts(rule('v1'))['main.yaml'] ?? rule('v1')).toBe(rule('v1'));
    checkFixAll(rule('v1'), rule('v1beta2'), { unsafe: true });
  });

  test('are unsafe where 1.37 would refuse the result', () => {
    const mixed = `apiVersion: scheduling.k8s.io/v1alpha2
kind: Workload
metadata: { name: train }
spec:
  podGroupTemplates:
    - { name: a, schedulingPolicy: { basic: {} }, priorityClassName: high }
    - { name: b, schedulingPolicy: { basic: {} } }
`;
    const { service, path } = project(on('1.37', mixed, ALL_ON));
    expect(service.findings(path).flatMap((finding) => finding.fixes())).toMatchObject([
      { safety: 'unsafe', title: /differ in priority/ },
    ]);
  });
});

test("a field's hover gives its stage in each release", () => {
  checkHover(claim('toler$0ations: []'), '1.34 and 1.35: alpha, off by default · 1.36: beta · 1.37: stable');
  checkHover(on('1.37', job('sched$0uling: {}')), '1.34 to 1.36: no such field · 1.37: alpha, off by default');
});

describe('a plain "Fits" is withheld', () => {
  const CLUSTER = `
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: { name: one }
spec: { spec: { devices: { requests: [{ name: card, exactly: { deviceClassName: cards } }] } } }
---
{ apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: { name: cards }, spec: {} }
---
{ apiVersion: v1, kind: Node, metadata: { name: a }, status: { allocatable: { pods: "10" } } }
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: { name: a }
spec:
  driver: cards.example.org
  nodeName: a
  pool: { name: a, generation: 1, resourceSliceCount: 1 }
  devices: [{ name: left }, { name: right }]
`;
  const resultOf = (release, text) => {
    const { service, path } = project(on(release, text, ALL_ON));
    return new Fitting(service.contextOf(path)).outcomes()[0].result();
  };
  const gangsOf = (...all) => resultOf(...all).unchecked.filter(({ what }) => what === 'gang');

  test("from pods that are too few for their gang of 1.35, or their Job's of 1.37", () => {
    const member = job('', 'workloadRef: { name: train, podGroup: workers }') + CLUSTER;
    expect(gangsOf('1.35', `${member}---\n${WORKLOAD}`)).toHaveLength(1);
    expect(gangsOf('1.35', `${member}---\n${WORKLOAD.replace('4', '2')}`)).toEqual([]);
    const gang = 'scheduling: { schedulingPolicy: { gang: {} } }';
    expect(gangsOf('1.37', job(`${gang}\n  completions: 1`) + CLUSTER)).toHaveLength(1);
    expect(gangsOf('1.37', job(gang) + CLUSTER)).toEqual([]);
  });

  test('from a second pod that asks 1.37 for all devices, of which one is full', () => {
    const share = 'allowMultipleAllocations: true';
    const text = CLUSTER.replace('Name: cards', 'Name: cards, allocationMode: All')
      .replace('name: left', `name: left, ${share}, capacity: { memory: { value: 1Gi } }`)
      .replace('name: right', `name: right, ${share}`);
    const verdictOn = (release) => resultOf(release, job('') + text).verdict;
    expect(['1.36', '1.37'].map(verdictOn)).toEqual(['fits', 'does-not-fit']);
  });

  test('from a pool that names a device twice, which stops 1.34 on every node', () => {
    const broken = ['b1', 'b2'].map(
      (name) => `---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: { name: ${name} }
spec:
  driver: cards.example.org
  nodeName: b
  pool: { name: b, generation: 1, resourceSliceCount: 2 }
  devices: [{ name: left }]
`,
    );
    const verdictOn = (release) => resultOf(release, job('') + CLUSTER + broken.join('')).verdict;
    expect(['1.34', '1.35'].map(verdictOn)).toEqual(['error', 'fits']);
  });

  test('from a resource that names a class, which 1.34 passes over', () => {
    const limits = 'limits: { deviceclass.resource.kubernetes.io/cards: 1 }';
    const text = job('').replace('claims: [{ name: card }]', `claims: [{ name: card }], ${limits}`) + CLUSTER;
    expect(resultOf('1.34', text)).toMatchObject({
      verdict: 'unknown',
      reason: expect.stringContaining('gets no device'),
    });
    expect(resultOf('1.35', text).verdict).toBe('does-not-fit');
  });

  test('from pods that share a network device and have claims of their own, which 1.35 cannot score', () => {
    const rest = (reach) => `---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: { name: links }
spec: { selectors: [{ cel: { expression: device.driver == "links.example.org" } }] }
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: { name: link }
spec: { devices: { requests: [{ name: link, exactly: { deviceClassName: links } }] } }
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: { name: links }
spec: { driver: links.example.org, ${reach}, pool: { name: links, generation: 1, resourceSliceCount: 1 }, devices: [{ name: link }] }
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: { name: b }
spec: { driver: cards.example.org, nodeName: b, pool: { name: b, generation: 1, resourceSliceCount: 1 }, devices: [{ name: left }] }
`;
    const sharing = job('').replace('resourceClaims: [', 'resourceClaims: [{ name: link, resourceClaimName: link }, ');
    const verdictOn = (release, reach) => resultOf(release, sharing + CLUSTER + rest(reach)).verdict;
    expect(['1.34', '1.35', '1.36'].map((release) => verdictOn(release, 'allNodes: true'))).toEqual([
      'fits',
      'unknown',
      'fits',
    ]);
    expect(verdictOn('1.35', 'nodeName: a')).toBe('fits');
  });

  test('where 1.34 would mix up capacities', () => {
    const shareable = job('') + CLUSTER.replace('name: left', 'name: left, allowMultipleAllocations: true');
    const measured = job('') + CLUSTER.replace('Name: cards', 'Name: cards, capacity: { requests: { memory: 1 } }');
    const verdictsOn = (release) => [shareable, measured].map((text) => resultOf(release, text).verdict);
    expect(verdictsOn('1.34')).toEqual(['unknown', 'unknown']);
    expect(verdictsOn('1.35')).toEqual(['fits', 'does-not-fit']);
  });

  test('where a field of 1.37 is not simulated', () => {
    expect(resultOf('1.37', job('') + CLUSTER).verdict).toBe('fits');
    expect(resultOf('1.37', `${job('')}${CLUSTER}  skipNodeOperations: ['*']\n`).verdict).toBe('unknown');
  });
});
