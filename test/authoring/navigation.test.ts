import { describe, expect, test } from 'vitest';
import { editingAt } from '../support/check';
import { project } from '../support/project';
import { POD, checkRename, claim, definitionsOf, object, pod, referencesOf, refusalOf } from './support';

const using = (name, namespace = undefined) =>
  pod(`resourceClaims: [{name: a, resourceClaimName: ${name}}]`, namespace);
const asking = (name) => claim('c', `requests: [{name: a, exactly: {deviceClassName: ${name}}}]`);
const deviceClass = (name) => object('resource.k8s.io/v1/DeviceClass', name, 'spec: {}');
const scheduling = (kind, name, spec) => object(`scheduling.k8s.io/v1alpha2/${kind}`, name, `spec: {${spec}}`);

describe('definition and references', () => {
  const overlays = (dev, prod) => ({
    'dev/claim.yaml': claim(dev),
    'dev/pod.yaml': using('gpu'),
    'prod/claim.yaml': claim('gpu'),
    'prod/pod.yaml': using(prod),
  });

  test('copies of an object are kept apart', () => {
    expect(definitionsOf(overlays('gpu', '"g$0pu"'))).toEqual(['prod/claim.yaml name: <gpu>']);
    expect(referencesOf(overlays('g$0pu', 'gpu'))).toEqual([
      'dev/claim.yaml name: <gpu>',
      'dev/pod.yaml resourceClaimName: <gpu>',
    ]);
    expect(referencesOf(overlays('g$0pu', 'gpu'), false)).toEqual(['dev/pod.yaml resourceClaimName: <gpu>']);
  });

  test('so are namespaces', () => {
    expect(definitionsOf({ 'c.yaml': claim('gpu', '', 'a'), 'p.yaml': using('gpu$0', 'b') })).toEqual([]);
  });

  test('a class that a driver installs has references and no definition', () => {
    const files = { 'a.yaml': asking('gpu.nvidia$0.com'), 'b.yaml': asking('gpu.nvidia.com') };
    expect(definitionsOf(files)).toEqual([]);
    expect(referencesOf(files)).toHaveLength(2);
  });

  test('each half of request/alternative leads to its own name', () => {
    const at = (name) =>
      claim('c', `requests: [{name: gpu, firstAvailable: [{name: big}]}], config: [{requests: [${name}]}]`);
    expect(definitionsOf(at('g$0pu/big'))).toEqual(['main.yaml name: <gpu>']);
    expect(definitionsOf(at('gpu/b$0ig'))).toEqual(['main.yaml name: <big>']);
  });

  test('other text has neither', () => {
    expect(referencesOf(pod('hostname: g$0pu'))).toEqual([]);
    const { editing, offset } = editingAt(pod('hostname: g$0pu'));
    expect(editing.rename(offset)).toBeUndefined();
  });
});

describe('rename', () => {
  test('a claim, across files and styles, leaving other things of that name', () => {
    checkRename(
      {
        'claim.yaml': claim('«g$0pu»', 'requests: [{name: gpu}]'),
        'pod.yaml': `${POD}  resourceClaims:\r\n  - name: gpu\r\n    resourceClaimName: '«gpu»' # gpu\r\n`,
        'pod.json': '{"apiVersion": "v1", "kind": "Pod", "spec": {"resourceClaims": [{"resourceClaimName": "«gpu»"}]}}',
        'template.yaml': pod('resourceClaims: [{name: a, resourceClaimTemplateName: gpu}]'),
        'old/all.yaml': `${claim('gpu')}---\n${using('gpu')}`,
      },
      'h100',
    );
  });

  test('a class, also inside resource names', () => {
    checkRename(
      {
        'class.yaml': deviceClass('«device»'),
        'claim.yaml': asking('«dev$0ice»'),
        'pod.yaml': pod('containers: [{resources: {limits: {"deviceclass.resource.kubernetes.io/«device»": 1}}}]'),
        'quota.yaml': object(
          'v1/ResourceQuota',
          'q',
          'spec: {hard: {«device».deviceclass.resource.k8s.io/devices: 4}}',
        ),
      },
      'big',
    );
  });

  test('a request, in constraints and in the containers that pick it', () => {
    const requests = 'requests: [{name: «g$0pu», firstAvailable: [{name: gpu}]}]';
    const claims = 'resources: {claims: [{name: gpu, request: «gpu»}, {name: other, request: gpu}]}';
    checkRename(
      {
        'claim.yaml': claim('c', `${requests}, constraints: [{requests: [«gpu», «gpu»/gpu]}]`),
        'pod.yaml': pod(`resourceClaims: [{name: gpu, resourceClaimName: c}], containers: [{${claims}}]`),
      },
      'main',
    );
  });

  test('a volume, in its own pod only', () => {
    const spec = (name) =>
      `volumes: [{name: ${name}}], initContainers: [{volumeMounts: [{name: ${name.replace('$0', '')}}]}]`;
    checkRename({ 'a.yaml': `${pod(spec('«da$0ta»'))}---\n${pod(spec('data'))}` }, 'cache');
  });

  test("a shared claim's entry, which the workload, the group and the pods must agree on", () => {
    const entry = (name) => `resourceClaims: [{name: ${name}, resourceClaimTemplateName: t}]`;
    const link = 'podGroupTemplateRef: {workload: {workloadName: w, podGroupTemplateName: t}}';
    checkRename(
      {
        'w.yaml': scheduling('Workload', 'w', `podGroupTemplates: [{name: t, ${entry('«gpu»')}}]`),
        'g.yaml': scheduling('PodGroup', 'g', `${link}, ${entry('«gpu»')}`),
        'p.yaml': pod(
          `schedulingGroup: {podGroupName: g}, ${entry('«gpu»')}, containers: [{resources: {claims: [{name: «g$0pu»}]}}]`,
        ),
        'q.yaml': pod(entry('gpu')),
      },
      'shared',
    );
  });

  test('a workload, its template and a group', () => {
    const files = (workload, template, group) => ({
      'w.yaml': scheduling('Workload', workload, `podGroupTemplates: [{name: ${template}}]`),
      'g.yaml': scheduling(
        'PodGroup',
        group,
        `podGroupTemplateRef: {workload: {workloadName: ${workload.replace('$0', '')}, podGroupTemplateName: ${template.replace('$0', '')}}}`,
      ),
      'p.yaml': pod(`schedulingGroup: {podGroupName: ${group.replace('$0', '')}}`),
    });
    checkRename(files('«a$0»', 'a', 'a'), 'b');
    checkRename(files('a', '«a$0»', 'a'), 'b');
    checkRename(files('a', 'a', '«a$0»'), 'b');
  });

  test('a counter set, within its pool', () => {
    const slice = (pool, rest) =>
      object('resource.k8s.io/v1/ResourceSlice', 's', `spec: {driver: d, pool: {name: ${pool}}, ${rest}}`);
    const consuming = (set) => `devices: [{consumesCounters: [{counterSet: ${set}}]}]`;
    checkRename(
      {
        'a.yaml': slice('a', 'sharedCounters: [{name: «s$0et»}]'),
        'b.yaml': slice('a', consuming('«set»')),
        'c.yaml': slice('c', consuming('set')),
      },
      'gpu-0',
    );
  });

  test('patches follow their base', () => {
    const kustomization = (name) =>
      `apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\npatches:\n- path: patch.yaml\n  target: {kind: ResourceClaim, name: ${name}}\n`;
    const files = (name, request) => ({
      'base/claim.yaml': claim(name, `requests: [{name: ${request}}]`),
      'prod/kustomization.yaml': kustomization(name.replace('$0', '')),
      'prod/patch.yaml': claim(name.replace('$0', ''), `constraints: [{requests: [${request.replace('$0', '')}]}]`),
    });
    checkRename(files('«c$0»', 'a'), 'b');
    checkRename(files('c', '«a$0»'), 'b');
  });

  test('every branch of a template', () => {
    const source = `${POD}  containers:
  - volumeMounts:
    - name: «data»
  volumes:
  {{- if .Values.keep }}
  - name: «data»
    hostPath: {}
  {{- else }}
  - name: {{ .Values.other }}
  - name: «da$0ta»
  {{- end }}
`;
    checkRename({ 'a.yaml': source }, 'cache');
  });

  test('an anchor is changed once, unless it also stands for something else', () => {
    const source = (hostname) =>
      pod(`volumes: [{name: &v «data»}], containers: [{volumeMounts: [{name: *$0v}]}], hostname: ${hostname}`);
    checkRename({ 'a.yaml': source('data') }, 'cache');
    expect(refusalOf(source('*v').replace(/[«»]/g, ''), 'cache')).toMatch(/anchor.*spec\.hostname/);
  });

  test.each(['no', '123', '1e3'])('%s is quoted, to stay a string', (name) => {
    checkRename({ 'c.yaml': claim('«g$0pu»'), 'p.yaml': using('«gpu»') }, name, `"${name}"`);
    checkRename({ 'c.yaml': claim('"«g$0pu»"') }, name);
  });

  test.each([
    [claim('g$0pu'), 'My_GPU', /must not contain "M"/],
    [claim('g$0pu'), '', /must not be empty/],
    [claim('c', 'requests: [{name: g$0pu}]'), 'a.b', /request must not contain "\."/],
    [claim('c', 'requests: [{name: g$0pu}, {name: nic}]'), 'nic', /already a request "nic"/],
    [{ 'a.yaml': claim('g$0pu'), 'b.yaml': claim('nic') }, 'nic', /already a ResourceClaim "nic", in b.yaml/],
    [deviceClass('m$0ine'), 'mig.nvidia.com', /gpu.nvidia.com installs/],
    [asking('gpu.nvidia$0.com'), 'mine', /No DeviceClass "gpu.nvidia.com" is defined/],
    [object('v1/Secret', 'k$0ey'), 'other', /does not know every field/],
  ])('is refused: %#', (source, name, reason) => expect(refusalOf(source, name)).toMatch(reason));

  test('a name in another namespace is no clash', () => {
    checkRename({ 'a.yaml': claim('«g$0pu»', '', 'a'), 'b.yaml': claim('nic', '', 'b') }, 'nic');
  });
});

test('workspace symbols', () => {
  const source = `${claim('gpu', '', 'ml')}---\napiVersion: v1\nkind: Pod\nmetadata:\n  name: {{ .Release.Name }}-a\n---\nname: no object\n`;
  const { service, path, text } = project(source);
  expect(
    service
      .editing(path)
      .symbols()
      .map(({ name, container, start, end }) => [name, container, text.slice(start, end)]),
  ).toEqual([
    ['ResourceClaim/gpu', 'ml', 'gpu'],
    ['Pod/{{ .Release.Name }}-a', '', '{{ .Release.Name }}-a'],
  ]);
});
