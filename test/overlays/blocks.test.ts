import { expect, test } from 'vitest';
import { checkFindings } from '../support/check';
import { project } from '../support/project';

const pod = (lines = '') =>
  `apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  containers:\n  - name: a\n    image: a\n${lines}`;
const POLICY = 'apiVersion: policy/v1beta1\nkind: PodSecurityPolicy\nmetadata: {name: a}\n';
const SERVED = '{{- if .Capabilities.APIVersions.Has "policy/v1beta1" }}\n';

test.each([
  [
    'a definition that starts with a separator',
    '{{- define "pod" }}\n---\napiVersion: v1\nkind: Pod\nmetadata: {name: a}\n{{- end }}\n',
  ],
  ['a quote as a character', pod(`    args: [{{ printf "%c" '"' | quote }}]\n`)],
  [
    'a comment around a separator',
    pod('    {{/*\n    tty: 3\n---\napiVersion: v1\nkind: Pod\nmetadata: {name: Old}\n    */}}\n'),
  ],
  ['lines that are switched off', pod('    {{- if false }}\n    bogus: 3\n    {{- end }}\n')],
  [
    'documents that are switched off',
    `{{- if false }}\n---\n${pod('    bogus: 3\n')}---\n${pod('    bogus: 3\n')}{{- end }}\n`,
  ],
  ['documents for clusters that serve them', `${SERVED}---\n${POLICY}---\n${POLICY}{{- end }}\n`],
  ['the old branch, after a separator', `${SERVED}${pod()}{{- else }}\n---\n${POLICY}{{- end }}\n`],
  [
    "a test of the chart's own version",
    pod('    {{- if semverCompare ">=1.20-0" .Chart.Version }}\n    bogus: 3\n    {{- end }}\n'),
  ],
  ['output that is joined to the value above', pod('    imagePullPolicy: If\n      {{- "NotPresent" }}\n')],
])('%s: nothing is wrong, and a slip in the next document is found', (_, text) => {
  checkFindings(text, []);
  checkFindings(`${text}---\n${POLICY}`, [['removed-api-version', 'policy/v1beta1']]);
});

test('the other branch of `if false` is checked', () => {
  checkFindings(pod('    {{- if false }}\n    bogus: 3\n    {{- else }}\n    ttty: true\n    {{- end }}\n'), [
    ['unknown-field', 'ttty'],
  ]);
});

test('a document follows an edit of the block that it is in', () => {
  const text = (condition) => `${condition}---\n${POLICY}{{- end }}\n`;
  const { service, path } = project(text(SERVED));
  expect(service.findings(path)).toEqual([]);
  service.open(path, text('{{- if .Values.policy }}\n'));
  expect(service.findings(path).map(({ rule }) => rule)).toEqual(['removed-api-version']);
});
