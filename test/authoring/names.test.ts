import { describe, expect, test } from 'vitest';
import { CLAIM, POD, accept, claim, completionsOf, labelsOf, object, pod } from './support';

const request = (name, deviceClass, more = '') => `{name: ${name}, exactly: {deviceClassName: ${deviceClass}${more}}}`;
const deviceClass = (name, expression) =>
  object('resource.k8s.io/v1/DeviceClass', name, `spec: {selectors: [{cel: {expression: "${expression}"}}]}`);

describe('names', () => {
  test("the workspace's classes come before those that drivers install", () => {
    const items = completionsOf({
      'claim.yaml': claim('a', `requests: [${request('a', '$0')}]`),
      'classes/big.yaml': deviceClass('big', 'true'),
    });
    expect(items[0]).toMatchObject({ label: 'big', detail: 'DeviceClass in classes/big.yaml' });
    expect(items.map(({ label }) => label)).toContain('mig.nvidia.com');
  });

  test('claims of the same namespace, nearest first, each once', () => {
    const files = {
      'a/far.yaml': `${claim('far')}---\n${claim('near')}---\n${claim('other', '', 'other')}`,
      'b/near.yaml': claim('near', '', 'ml'),
      'b/pod.yaml': pod('resourceClaims: [{name: a, resourceClaimName: $0}]', 'ml'),
    };
    expect(labelsOf(files)).toEqual(['near', 'far']);
  });

  test('templates, also those that a ComputeDomain makes', () => {
    const files = {
      'a.yaml': object('resource.k8s.io/v1/ResourceClaimTemplate', 'one'),
      'b.yaml': object(
        'resource.nvidia.com/v1beta1/ComputeDomain',
        'd',
        'spec: {channel: {resourceClaimTemplate: {name: imex}}}',
      ),
      'pod.yaml': `${POD}  resourceClaims:\n  - name: a\n    resourceClaimTemplateName: $0\n`,
    };
    expect(labelsOf(files)).toEqual(['one', 'imex']);
  });

  test("a container's claims, requests and volumes", () => {
    const at = (container) => ({
      'claim.yaml': claim('c', `requests: [${request('gpu', 'x')}, ${request('nic', 'y')}]`),
      'pod.yaml': pod(
        `containers: [{${container}}], resourceClaims: [{name: mine, resourceClaimName: c}], volumes: [{name: "no"}]`,
      ),
    });
    expect(labelsOf(at('resources: {claims: [{name: $0}]}'))).toEqual(['mine']);
    expect(labelsOf(at('resources: {claims: [{name: mine, request: $0}]}'))).toEqual(['gpu', 'nic']);
    expect(accept(at('volumeMounts: [{name: $0}]'), 'no')).toContain('volumeMounts: [{name: "no"$0}]');
  });

  test.each(['[nic, $0]', '\n      - nic\n      - $0', '\n        - nic\n        $0'])(
    'requests in the list %j',
    (list) => {
      const requests = '    requests: [{name: gpu, firstAvailable: [{name: big}]}, {name: nic}]\n';
      expect(labelsOf(`${CLAIM}    constraints:\n    - requests: ${list}\n${requests}`)).toEqual(['gpu', 'gpu/big']);
    },
  );

  test('pod groups, workloads and their templates', () => {
    const workload = object(
      'scheduling.k8s.io/v1alpha2/Workload',
      'train',
      'spec: {podGroupTemplates: [{name: workers}]}',
    );
    const group = (link) =>
      object('scheduling.k8s.io/v1alpha2/PodGroup', 'g', `spec: {podGroupTemplateRef: {workload: {${link}}}}`);
    expect(labelsOf({ 'w.yaml': workload, 'g.yaml': group('workloadName: $0') })).toEqual(['train']);
    expect(labelsOf({ 'w.yaml': workload, 'g.yaml': group('workloadName: train, podGroupTemplateName: $0') })).toEqual([
      'workers',
    ]);
    const job = 'spec: {tasks: [{template: {spec: {schedulingGroup: {podGroupName: $0}}}}]}';
    expect(labelsOf({ 'g.yaml': group(''), 'j.yaml': object('batch.volcano.sh/v1alpha1/Job', 'j', job) })).toEqual([
      'g',
    ]);
  });

  test('config maps, and a new name is not completed', () => {
    const configMap = object('v1/ConfigMap', 'settings');
    expect(labelsOf({ 'c.yaml': configMap, 'p.yaml': pod('volumes: [{configMap: {name: $0}}]') })).toEqual([
      'settings',
    ]);
    expect(labelsOf(pod('volumes: [{name: a}, {name: $0}]'))).toEqual([]);
  });
});

describe('what drivers publish', () => {
  test('attributes that all the constrained drivers have come first', () => {
    const requests = `requests: [${request('gpu', 'gpu.nvidia.com')}, ${request('cpu', 'gpu.amd.com')}]`;
    const across = labelsOf(claim('a', `${requests}, constraints: [{matchAttribute: $0}]`));
    expect(across[0]).toMatch(/^resource\.kubernetes\.io\//);
    const within = labelsOf(claim('a', `${requests}, constraints: [{requests: [gpu], distinctAttribute: $0}]`));
    expect(within).toContain('gpu.nvidia.com/uuid');
    expect(within, 'only MIG devices have it').not.toContain('gpu.nvidia.com/parentUUID');
    expect(within.filter((label) => label.startsWith('gpu.amd.com'))).toEqual([]);
  });

  test("capacity keys are spelt as the user's slices spell them", () => {
    const slice = object(
      'resource.k8s.io/v1/ResourceSlice',
      's',
      'spec: {driver: acme.io, nodeName: a, pool: {name: a, resourceSliceCount: 1}, devices: [{name: d, capacity: {acme.io/cores: {value: 8}, ram: {value: 1}}}]}',
    );
    const asking = (name) => claim('a', `requests: [${request('a', name, ', capacity: {requests: {$0}}')}]`);
    const files = {
      's.yaml': slice,
      'c.yaml': deviceClass('acme', "device.driver == 'acme.io'"),
      'a.yaml': asking('acme'),
    };
    expect(labelsOf(files)).toEqual(['acme.io/cores', 'ram']);
    expect(labelsOf(asking('gpu.example.com'))).toEqual(['memory', 'compute']);
  });

  test("a slice's attributes, and extended resources", () => {
    const slice = object(
      'resource.k8s.io/v1/ResourceSlice',
      's',
      'spec: {driver: gpu.example.com, devices: [{attributes: {$0}}]}',
    );
    expect(labelsOf(slice)).toContain('model');
    expect(labelsOf(pod('containers: [{resources: {limits: {$0}}}]'))).toEqual(
      expect.arrayContaining(['cpu', 'nvidia.com/gpu']),
    );
  });

  test("opaque parameters follow the driver's schema", () => {
    const at = (opaque) => claim('a', `requests: [${request('a', 'mig.nvidia.com')}], config: [{opaque: {${opaque}}}]`);
    const nvidia = (parameters) => at(`driver: gpu.nvidia.com, parameters: {${parameters}}`);
    expect(labelsOf(at('driver: $0'))[0]).toBe('gpu.nvidia.com');
    expect(labelsOf(nvidia('$0'))).toEqual(['apiVersion', 'kind']);
    expect(labelsOf(nvidia('kind: $0'))).toContain('GpuConfig');
    expect(labelsOf(nvidia('kind: GpuConfig, sharing: {strategy: $0}'))).toEqual(['TimeSlicing', 'MPS']);
    expect(labelsOf(at('driver: unknown.io, parameters: {$0}'))).toEqual([]);
  });
});
