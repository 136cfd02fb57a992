import { expect, test } from 'vitest';
import { checkFindings, findingsOf, fixedTexts } from '../support/check';

const pod = (spec, metadata = '') => `apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\n${metadata}spec:\n${spec}`;
const CONTAINERS = '  containers:\n  - name: a\n    image: a\n';

test.each([
  ['included labels with more below', pod(CONTAINERS, '  labels: {{- include "l" . | nindent 4 }}\n    tier: web\n')],
  ['included items with more below', pod('  containers: {{- toYaml . | nindent 2 }}\n  - name: a\n    image: a\n')],
  ['a loop that starts after its key', pod('  containers: {{- range .all }}\n  - name: a\n  {{- end }}\n')],
  ['an included item with more fields', pod('  containers:\n  - {{ include "c" . | nindent 4 }}\n    tty: true\n')],
  ['fields of the last included item', pod('  containers:\n  {{- include "c" . | nindent 2 }}\n    tty: true\n')],
  ['entries of the last included field', pod(CONTAINERS, '{{ include "meta" . | indent 2 }}\n    tier: web\n')],
  ['output after a block header', pod(CONTAINERS, '  annotations:\n    a: |- {{ .text | nindent 6 }}\n')],
  ['an end after a closing bracket', pod(`${CONTAINERS}    {{- if .a }}\n    args: ["a"] {{- end }}\n`)],
  ['a guarded field on one line', pod(`${CONTAINERS}    {{ if .a }}tty: true{{ end }}\n    stdin: true\n`)],
  ['a guarded item on one line', pod(`${CONTAINERS}  {{ if .a }}- name: b\n    image: b{{ end }}\n`)],
  ['a chosen key', pod(`${CONTAINERS}    {{ if .a }}args:{{ else }}command:{{ end }}\n    - run\n`)],
  ['a definition above', `{{- define "labels" }}\ntier: web\n  odd: [\n{{- end }}\n${pod(CONTAINERS)}`],
  ['a definition to be merged', `{{- define "base" }}\n${pod('  hostPID: true\n')}`],
  ['an action of several lines', pod(`${CONTAINERS}  {{- include "a" (dict\n"b" .b\n  ) | nindent 2 }}\n`)],
  [
    'branches in comments',
    pod(
      `${CONTAINERS}  # {{ if .a }}\n  hostPID: true\n  # {{ else }}\n  hostPID: false\n  hostUsers: false\n  # {{ end }}\n`,
    ),
  ],
  ['an include that continues a value', pod('  hostname: a\n    {{- include "containers" . | nindent 2 }}\n')],
  ['output indented twice over', pod(`${CONTAINERS}    lifecycle:\n      {{ toYaml . | indent 1 }}\n`)],
  ['text joined to the line above', pod(`${CONTAINERS}    {{- if .tag }}:{{ .tag }}{{ end }}\n`)],
  ['a Jinja comment', `{# one\ntwo: [ #}\n${pod(CONTAINERS)}`],
  ['a long Jinja statement', pod(`{% if a and\n   b %}\n${CONTAINERS}{% endif %}\n`)],
  ['ERB', pod(`<% if a %>\n  priority: <%= a %>\n<% end %>\n${CONTAINERS}`)],
  ['Terraform', pod(`%{ if a ~}\n  priority: \${a}\n%{ endif ~}\n${CONTAINERS}`)],
  ...[
    '$priority',
    '$(app.priority)',
    '${{ inputs.priority }}',
    '#{Priority}#',
    '@PRIORITY@',
    'FILLED BY THE OPERATOR',
    '%PRIORITY%',
    '<path:a/b#c>',
  ].map((placeholder) => [placeholder, pod(`  priority: ${placeholder}\n${CONTAINERS}`)]),
  ['a variable as the value of a toleration', pod(`${CONTAINERS}  tolerations:\n  - key: a\n    value: $TEAM\n`)],
])('%s: nothing is wrong, and a slip below it is found', (_, text) => {
  checkFindings(text, []);
  checkFindings(`${text}  nodename: a\n`, [['unknown-field', 'nodename']]);
});

test('fields that go with a chosen kind are judged for that kind only', () => {
  const workload = (field) => `
    apiVersion: apps/v1
    {{- if .Values.stateful }}
    kind: StatefulSet
    {{- else }}
    kind: Deployment
    {{- end }}
    metadata:
      name: a
    spec:
      {{- if .Values.stateful }}
      ${field}: a
      {{- end }}
      {{- if not .Values.stateful }}
      strategy:
        type: Recreate
      {{- end }}
  `;
  checkFindings(workload('serviceName'), []);
  checkFindings(workload('servicename'), [['unknown-field', 'servicename']]);
});

test('a branch for other releases is left alone, and one for this release is checked', () => {
  const guarded = (range) =>
    pod(
      `${CONTAINERS}  {{- if semverCompare "${range}" .Capabilities.KubeVersion.Version }}\n  hostUser: false\n  {{- end }}\n`,
    );
  checkFindings(guarded('<1.23-0'), []);
  checkFindings(guarded('>=1.38-0'), []);
  checkFindings(guarded('>=1.33-0'), [['unknown-field', 'hostUser']]);
});

test("an alert's own template does not excuse a syntax error", () => {
  const text =
    'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  rules: |\n    {{ $value }} is high\n  note: a: b\n';
  expect(findingsOf(text).map(({ rule }) => rule)).toEqual(['yaml-syntax']);
});

test('fields that a chart always writes together may clash', () => {
  const chart = (fields) => pod(`${fields}${CONTAINERS}`, '  labels:\n    {{- include "l" . | nindent 4 }}\n');
  const guarded = (fields) => `  {{- if .a }}\n${fields}  {{- end }}\n`;
  const rulesOf = (fields) => findingsOf(chart(fields)).map(({ rule }) => rule);
  const [own, host] = ['  hostUsers: false\n', '  hostPID: true\n'];
  expect(rulesOf(own + host)).toEqual(['user-namespace-conflict']);
  expect(rulesOf(guarded(own + host))).toEqual(['user-namespace-conflict']);
  expect(rulesOf(own + guarded(host))).toEqual([]);
  expect(rulesOf(guarded(own) + guarded(host))).toEqual([]);
});

test.each([
  ['an OpenShift template', 'apiVersion: v1\nkind: Template\nmetadata:\n  name: a\nobjects: []\n'],
  [
    'encrypted by SOPS',
    'apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\ndata:\n  a: ENC[AES256_GCM,data:YQ==]\nsops:\n  mac: ENC[a]\n',
  ],
  [
    'local configuration',
    'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  annotations:\n    config.kubernetes.io/local-config: "true"\ndata:\n  replicas: 3\n',
  ],
])('an object that is %s is not judged', (_, text) => checkFindings(text, []));

test('a field is not moved away from the indentation that its action states', () => {
  const text = pod(`${CONTAINERS}  resources: {}\n  env: {{- toYaml .env | nindent 4 }}\n`).replace(
    '  resources: {}\n',
    '',
  );
  expect(fixedTexts(text, { unsafe: true })['main.yaml']).toBe(text);
});

test("a workload whose version comes from a chart's helper is checked, unless the version could be anyone's", () => {
  const workload = (version) =>
    `apiVersion: {{ ${version} }}\nkind: StatefulSet\nmetadata:\n  name: a\nspec:\n  replica: 1\n`;
  expect(findingsOf(workload('include "common.statefulset.apiVersion" .')).map(({ text }) => text)).toContain(
    'replica',
  );
  checkFindings(workload('.Values.apiVersion'), []);
});

test('text that only looks like the start of an action is text', () => {
  const text = `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  tex: |\n${'    \\def\\a{% b\n'.repeat(3000)}  port: 80\n`;
  checkFindings(text, [['wrong-type', '80']]);
});

test('of two lists for one field, the last is checked', () => {
  const list = (condition, field) => `  {{- if ${condition} }}\n  tolerations:\n  - ${field}: a\n  {{- end }}\n`;
  checkFindings(pod(list('.a', 'key') + list('not .a', 'kye') + CONTAINERS), [['unknown-field', 'kye']]);
});
