import { describe, expect, test } from 'vitest';
import { findingsOf } from '../support/check';
import { CLAIM, POD, accept, besideYamlExtension, completionsOf, labelsOf, pod } from './support';

const CONTAINER = `${POD}  containers:\n  - name: main\n`;

describe('fields', () => {
  test.each([
    ['a blank line', `${POD}  $0\n`, 'hostUsers'],
    ['the very end', `${POD}  $0`, 'hostUsers'],
    ['half a word', `${POD}  hostU$0\n  containers: []\n`, 'hostUsers'],
    ['the middle of a key', `${POD}  hos$0tPID: true\n`, 'hostUsers'],
    ['before a comment', `${POD}  $0 # later\n`, 'hostUsers'],
    ['an item', `${CONTAINER}    $0\n`, 'image'],
    ['a dash', `${CONTAINER}  - $0\n`, 'name'],
    ['a dash with more below', `${CONTAINER}  - na$0\n    image: x\n`, 'name'],
    ['back out of a list', `${CONTAINER}  $0\n`, 'volumes'],
    ['back out of a block scalar', `${CONTAINER}    args:\n    - |\n      it's: "{\n    $0\n`, 'image'],
    ['the top, with the kind below', 'apiVersion: v1\n$0\nkind: Pod\n', 'spec'],
    ['a second document', `${CLAIM}---\n${POD}  $0\n---\n${CLAIM}`, 'hostUsers'],
    ['below another half-typed line', `${POD}  hostN\n  containers:\n  - name: a\n    $0\n`, 'image'],
    ['above another half-typed line', `${CONTAINER}    $0\n  hostN\n  volumes: [\n`, 'image'],
    ['below an open quote', `${POD}  hostname: "a\n  containers:\n  - name: a\n    $0\n`, 'image'],
    ['below an open bracket', `${CONTAINER}    args: [a\n    $0\n`, 'image'],
    ['CRLF', `${CONTAINER}    $0\n`.replaceAll('\n', '\r\n'), 'image'],
    ['under an anchor', `${CONTAINER}    resources: &r\n      $0\n`, 'claims'],
    ['flow style', pod('containers: [{name: a, $0}]'), 'image'],
    ['flow style, before a field', pod('containers: [{$0 name: a}]'), 'image'],
    ['unclosed flow style', `${POD}  containers: [{name: a, im$0\n  hostPID: true\n`, 'image'],
    ['JSON', '{"apiVersion": "v1", "kind": "Pod", "spec": {"$0"}}', 'hostUsers'],
    ['JSON with no commas yet', '{"apiVersion": "v1", "spec": {\n"hostPID": true\n"ho$0"\n"os": {}}, "kind": "Pod"}', 'hostUsers'],
    ['unclosed JSON', '{"apiVersion": "v1", "kind": "Pod", "spec": {"ho$0', 'hostUsers'],
    ['a List', 'apiVersion: v1\nkind: List\nitems:\n- apiVersion: v1\n  kind: Pod\n  spec:\n    $0\n', 'hostUsers'],
    ['a kind with no version yet', 'kind: Deployment\nspec:\n  $0\n', 'replicas'],
    ['an older version', `${CLAIM.replace('/v1', '/v1beta1')}    requests:\n    - $0\n`, 'deviceClassName'],
  ])('%s', (_, source, label) => expect(labelsOf(source)).toContain(label)); // prettier-ignore

  test('the name and required fields come first, deprecated ones last, and those that are there not at all', () => {
    expect(labelsOf(`${CONTAINER}    volumeMounts:\n    - $0\n`).slice(0, 2)).toEqual(['name', 'mountPath']);
    const items = completionsOf(`${POD}  $0\n  hostPID: true\n`);
    expect(items[0].label).toBe('containers');
    expect(items.filter(({ deprecated }) => deprecated).map(({ label }) => label)).toEqual(['serviceAccount']);
    expect(items.at(-1).label).toBe('serviceAccount');
    expect(items.map(({ label }) => label)).not.toContain('hostPID');
  });

  test('a field that another rules out is left out', () => {
    expect(labelsOf(`${CLAIM}    requests:\n    - name: a\n      $0\n`)).toEqual(['exactly', 'firstAvailable']);
    expect(labelsOf(`${CLAIM}    requests:\n    - name: a\n      exactly: {}\n      $0\n`)).toEqual([]);
  });

  test('pod templates in foreign kinds, and nothing else of them', () => {
    const ray = 'apiVersion: ray.io/v1\nkind: RayCluster\nspec:\n  headGroupSpec:\n';
    expect(labelsOf(`${ray}    template:\n      $0\n`)).toEqual(['metadata', 'spec']);
    expect(labelsOf(`${ray}    template:\n      spec:\n        $0\n`)).toContain('resourceClaims');
    expect(labelsOf('apiVersion: ray.io/v1\nkind: RayJob\nmetadata:\n  $0')).toContain('name');
    expect(labelsOf(`${ray}    $0\n`)).toEqual([]);
    expect(labelsOf(`${ray}$0\n`)).toEqual([]);
  });

  test.each([
    ['a comment', `${POD}  # ho$0\n`],
    ['a block scalar', `${CONTAINER}    args:\n    - |\n      a\n      $0\n`],
    ['a quoted string of several lines', `${POD}  hostname: "a\n  $0\n  b"\n`],
    ['under a scalar', `${POD}  hostname: a\n    $0\n`],
    ['after a value', `${POD}  hostPID: true $0\n`],
    ['indentation before a field', `${POD} $0 hostPID: true\n`],
    ['an unknown field', `${POD}  nonsense:\n    $0\n`],
    ['labels', 'apiVersion: v1\nkind: Pod\nmetadata:\n  labels:\n    $0\n'],
    ['a workflow', 'name: CI\n$0\n'],
    ['a nested kind', 'jobs:\n  kind: $0\n'],
    ["a chart's version", 'apiVersion: $0\nname: chart\nversion: 1.0.0\n'],
    ['a chart', 'apiVersion: v1\nname: chart\n$0\n'],
    ['a foreign kind', 'apiVersion: example.com/v1\nkind: $0\n'],
    ['a list', '- $0\n'],
  ])('nothing in %s', (_, source) => expect(labelsOf(source)).toEqual([]));
});

describe('templates', () => {
  const HEAD = '{{- if .Values.on }}\napiVersion: v1\nkind: Pod\nmetadata:\n  name: {{ include "n" . }}\nspec:\n';

  test.each([
    ['among actions', `${HEAD}  {{- toYaml .Values.more | nindent 2 }}\n  $0\n{{- end }}\n`, 'hostUsers'],
    ['in a range', `${HEAD}  containers:\n  {{- range .Values.c }}\n  - name: {{ .n }}\n    im$0\n  {{- end }}\n`, 'image'],
    ['in an else', `${HEAD}  {{- if .a }}\n  os:\n    name: linux\n  {{- else }}\n  dnsConfig:\n    $0\n  {{- end }}\n`, 'searches'],
    ['a value', `${HEAD}  restartPolicy: $0\n{{- end }}\n`, 'Never'],
    ['a templated version', 'apiVersion: {{ .v }}\nkind: Deployment\nspec:\n  $0\n', 'replicas'],
    ['placeholders', `${POD}  hostname: \${HOST}\n  $0\n`, 'hostUsers'],
  ])('%s', (_, source, label) => expect(labelsOf(source)).toContain(label)); // prettier-ignore

  test.each(['restartPolicy: {{ .Val$0 }}', 'restartPolicy: {{ .Val$0', '{{- if $0 }}', 'restartPolicy: {{ .a }}$0'])(
    'nothing in %s',
    (line) => expect(labelsOf(`${HEAD}  ${line}\n`)).toEqual([]),
  );
});

describe('what is inserted', () => {
  test.each([
    ['  hostU$0\n', 'hostUsers', '  hostUsers: $0\n'],
    ['  hos$0tPID: true\n', 'hostIPC', '  hostIPC$0: true\n'],
    ['  $0\n', 'os', '  os:\n    $0\n'],
    ['  volumes:\n  - name: a\n  $0\n', 'containers', '  volumes:\n  - name: a\n  containers:\n  - $0\n'],
    ['  volumes:\n    - name: a\n  $0\n', 'containers', '  volumes:\n    - name: a\n  containers:\n    - $0\n'],
    ['  volumes:\n    $0\n', 'name', '  volumes:\n    - name: $0\n'],
    ['  volumes:\n    - name: a\n    n$0\n', '- name', '  volumes:\n    - name: a\n    - name: $0\n'],
    ['  volumes:\n    - name: a\n    s$0\n', 'secret', '  volumes:\n    - name: a\n      secret:\n        $0\n'],
    ['  volumes:\n  -$0\n', 'name', '  volumes:\n  - name: $0\n'],
    ['  volumes:\n  - $0\n', 'secret', '  volumes:\n  - secret:\n      $0\n'],
    ['  restartPolicy:$0\n', 'Never', '  restartPolicy: Never$0\n'],
    ['  restartPolicy: Al$0ways # why\n', 'Never', '  restartPolicy: Never$0 # why\n'],
    ["  restartPolicy: 'N$0'\n", 'Never', "  restartPolicy: 'Never'$0\n"],
    ['  restartPolicy: "N$0\n', 'Never', '  restartPolicy: "Never"$0\n'],
    ['  hostUsers: $0\n', 'false', '  hostUsers: false$0\n'],
    ['  affinity: {$0}\n', 'podAffinity', '  affinity: {podAffinity: {$0}}\n'],
  ])('%j', (before, label, after) => expect(accept(POD + before, label)).toBe(POD + after));

  test('JSON', () => {
    const json = (spec) => `{"apiVersion": "v1", "kind": "Pod", "spec": {${spec}}}`;
    expect(accept(json('"con$0"'), 'containers')).toBe(json('"containers": [{$0}]'));
    expect(accept(json('$0'), 'hostname')).toBe(json('"hostname": "$0"'));
    expect(accept(json('$0'), 'hostUsers')).toBe(json('"hostUsers": $0'));
    expect(accept(json('"restartPolicy": $0'), 'Never')).toBe(json('"restartPolicy": "Never"$0'));
    expect(labelsOf(json('"hostUsers": "$0"'))).toEqual([]);
  });

  test('an object without fields is closed, and line ends are kept', () => {
    const group = 'apiVersion: scheduling.k8s.io/v1alpha2\r\nkind: PodGroup\r\nspec:\r\n  schedulingPolicy:\r\n    ';
    expect(accept(`${group}$0`, 'basic')).toBe(`${group}basic: {}$0`);
    expect(accept(`${group}$0`, 'gang')).toBe(`${group}gang:\r\n      $0`);
  });
});

describe('kinds and versions', () => {
  test('kinds are those of the version', () => {
    expect(labelsOf('apiVersion: batch/v1\nkind: $0\n')).toEqual(['CronJob', 'Job']);
  });

  test('versions are those of the kind, the served one first', () => {
    const items = completionsOf('apiVersion: $0\nkind: ResourceClaim\n');
    expect(items.map(({ label, deprecated }) => [label, deprecated])).toEqual([
      ['resource.k8s.io/v1', false],
      ['resource.k8s.io/v1beta2', true],
      ['resource.k8s.io/v1beta1', true],
    ]);
    expect(labelsOf('apiVersion: res$0')).toEqual(expect.arrayContaining(['v1', 'scheduling.k8s.io/v1alpha2']));
  });

  test('a kind brings its version', () => {
    expect(accept('kind: Res$0\n', 'ResourceClaim')).toBe('apiVersion: resource.k8s.io/v1\nkind: ResourceClaim$0\n');
    expect(accept('kind:$0\n', 'Event')).toBe('apiVersion: v1\nkind: Event$0\n');
  });

  test('an object is led from its version to its kind', () => {
    expect(labelsOf('apiVersion: apps/v1\n$0')).toEqual(['kind', 'metadata']);
    expect(labelsOf('apiVersion: v1\nkind: List\nitems:\n- $0\n')).toContain('apiVersion');
  });
});

describe('snippets', () => {
  const SNIPPETS = ['claim', 'gpu-pod', 'shared-gpu', 'partial-gpu', 'user-namespace-pod', 'gang-job'];

  test.each(['$0', 'cl$0\n', '# A comment\n$0\n', `${POD}---\n$0`])('are offered in the empty document %j', (source) =>
    expect(labelsOf(source)).toEqual(['apiVersion', 'kind', ...SNIPPETS]),
  );

  test('an object can be begun at its kind, which then brings its version', () => {
    const begun = accept('kin$0', 'kind');
    expect(accept(begun, 'ResourceClaim')).toMatch(/^apiVersion: resource.k8s.io\/v1\nkind: ResourceClaim/);
  });

  test('are not offered in JSON', () => {
    expect(labelsOf({ 'a.json': '$0' })).toEqual([]);
    expect(labelsOf({ 'a.json': '{$0}' })).toEqual(['apiVersion', 'kind']);
  });

  test.each(SNIPPETS)('%s has no errors or warnings as inserted', (label) => {
    const text = accept('$0\n', label).replace('$0', '');
    expect(text).toMatch(/^apiVersion: [^$]+$/);
    expect(findingsOf(text).filter(({ severity }) => severity !== 'information')).toEqual([]);
  });
});

test('beside the YAML extension, only what it does not know is offered', () => {
  for (const source of [`${POD}  $0`, `${POD}  restartPolicy: $0`, `${POD}  hostPID: $0`, 'apiVersion: v1\nkind: $0']) {
    expect(besideYamlExtension(source).labels).toEqual([]);
  }
  expect(besideYamlExtension(`${CLAIM}    requests:\n    - exactly:\n        deviceClassName: $0`).labels).toContain(
    'gpu.nvidia.com',
  );
  expect(besideYamlExtension('$0').labels[0]).toBe('claim');
});
