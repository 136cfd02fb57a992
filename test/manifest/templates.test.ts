import { expect, test } from 'vitest';
import { checkFindings, findingsOf } from '../support/check';

const pod = (spec, metadata = '  name: a\n') => `apiVersion: v1\nkind: Pod\nmetadata:\n${metadata}spec:\n${spec}`;
const CONTAINERS = '  containers:\n  - name: a\n    image: a\n';

test.each([
  ['a value', pod(`  hostUsers: {{ .Values.hostUsers }}\n${CONTAINERS}`)],
  ['part of a name', pod(CONTAINERS, '  name: {{ .Release.Name }}-Web\n')],
  ['a quoted number', pod(`  priority: "{{ .priority }}"\n${CONTAINERS}`)],
  ['quotes inside quotes', pod(CONTAINERS, '  name: "{{ include "a.name" . }}"\n')],
  [
    'included fields',
    pod('  {{- include "a.spec" . | nindent 2 }}\n', '  {{- include "a.metadata" . | nindent 2 }}\n'),
  ],
  ['included items', pod('  containers:\n    {{- toYaml .Values.containers | nindent 4 }}\n')],
  ['output after a key', pod('  containers: {{- toYaml . | nindent 4 }}\n')],
  ['a key', pod(`  {{ .key }}: 1\n${CONTAINERS}`)],
  [
    'both branches of a field',
    pod(`{{- if .a }}\n  hostUsers: true\n{{- else }}\n  hostUsers: false\n{{- end }}\n${CONTAINERS}`),
  ],
  [
    'two ifs that exclude each other',
    pod(
      `{{- if .a }}\n  hostPID: true\n{{- end }}\n{{- if not .a }}\n  hostPID: false\n  hostUsers: false\n  hostIPC: false\n{{- end }}\n${CONTAINERS}`,
    ),
  ],
  [
    'conflicting branches',
    pod(`{{- if .a }}\n  hostNetwork: true\n{{- else }}\n  hostUsers: false\n{{- end }}\n${CONTAINERS}`),
  ],
  ['a loop', pod('  containers:\n  {{- range .Values.all }}\n  - name: {{ .name }}\n    image: a\n  {{- end }}\n')],
  ['a long comment', `{{/*\nkind: [\n}} */}}\n${pod(CONTAINERS)}`],
  ['an inline if', pod(`  restartPolicy: {{ if .a }}Never{{ else }}Always{{ end }}\n${CONTAINERS}`)],
  ['envsubst', pod(`  priority: \${PRIORITY}\n  serviceAccountName: $KSA_NAME\n${CONTAINERS}`, '  name: ${NAME:-a}\n')],
  ['a variable in flow style', pod(CONTAINERS, '  {name: ${NAME}}\n')],
  ['a name for sed', pod(CONTAINERS, '  name: pod-__INDEX__\n')],
  [
    'a version chosen by the cluster',
    '{{- if .Capabilities.APIVersions.Has "policy/v1" }}\napiVersion: policy/v1\n{{- else }}\napiVersion: policy/v1beta1\n{{- end }}\nkind: PodDisruptionBudget\nmetadata:\n  name: a\n',
  ],
  ['Jinja', pod(`{% if gpu %}\n  priority: {{ priority }}\n{% endif %}\n${CONTAINERS}`)],
  ['ytt', pod('  containers: #@ containers()\n', '  name: #@ data.values.name\n')],
])('%s in a template is unknown, not wrong', (_, text) => checkFindings(text, []));

test('the literal rest is checked, in every branch', () => {
  const text = pod(
    `{{- if .a }}\n  hostUser: true\n{{- else if .b }}\n  priority: high\n{{- else }}\n  hostPID: 1\n{{- end }}\n  nodename: {{ .node }}\n${CONTAINERS}`,
  );
  checkFindings(text, [
    ['unknown-field', 'hostUser'],
    ['wrong-type', 'high'],
    ['wrong-type', '1'],
    ['unknown-field', 'nodename'],
  ]);
});

test('a document that only has templated values is still judged whole', () => {
  const text = `{{- if .Values.enabled }}\n${pod(`  hostUsers: false\n  hostPID: true\n${CONTAINERS}`, '  name: {{ .name }}\n')}{{- end }}\n`;
  expect(findingsOf(text).map(({ severity }) => severity)).toEqual(['error']);
});

test("a script's variables do not make a template", () => {
  checkFindings(pod(`${CONTAINERS}    args: [echo $HOME]\n   tty: true\n`), [['yaml-syntax', 'tty:']]);
});

test('a DRA kind with a templated apiVersion is checked as the version that its shape matches', () => {
  const claim = (request) =>
    `apiVersion: {{ include "version" . }}\nkind: ResourceClaim\nmetadata: {name: a}\nspec:\n  devices:\n    requests:\n    - name: a\n      ${request}\n`;
  checkFindings(claim('exactly: {deviceClassName: a, cuont: 1}'), [['unknown-field', 'cuont']]);
  checkFindings(claim('deviceClassName: a\n      cuont: 1'), [['unknown-field', 'cuont']]);
});

test('a typo in the selector of a templated class is caught', () => {
  const text = `
    {{- $version := include "version" . }}
    ---
    apiVersion: {{ $version }}
    kind: DeviceClass
    metadata:
      name: cards
    spec:
      selectors:
      - cel:
          expression: "device.drivr == 'a'"
      {{- if .extended }}
      extendedResourceName: example.org/card
      {{- end }}
  `;
  expect(findingsOf(text).map(({ text, severity }) => [text, severity])).toEqual([['drivr', 'error']]);
});

test('a block scalar that a template continues is unknown', () => {
  const text =
    'apiVersion: resource.k8s.io/v1\nkind: DeviceClass\nmetadata:\n  name: {{ .name }}\nspec:\n  selectors:\n  - cel:\n      expression: |\n        true &&\n{{ .more | indent 8 }}\n';
  checkFindings(text, []);
});
