import { expect, test } from 'vitest';
import { checkFindings, fixedTexts } from '../support/check';
import { template } from './support';

const claim = (expression) =>
  template(
    'v1',
    `exactly:\n  deviceClassName: gpu.nvidia.com\n  selectors:\n  - cel:\n      expression: ${expression}`,
  );
const ATTRIBUTES = 'device.attributes["gpu.nvidia.com"]';
const MEMORY = 'device.capacity["gpu.nvidia.com"].memory';
const block = (...lines) => ['|', ...lines].join('\n        ');

test.each([
  ['an operand', (read) => `${read} == {{ .Values.product | quote }}`],
  ['a string', (read) => `${read} == "NVIDIA {{ .Values.model | default "L4" }}"`],
  ['a placeholder', (read) => `${read} == "\${PRODUCT}"`],
  ['Jinja, in quotes', (read) => `'${read} == "{{ product }}"'`],
  [
    'a quantity on another line',
    (read) => block(`${read} == "NVIDIA L4" &&`, `${MEMORY}.compareTo(quantity("{{ .Values.memory }}")) >= 0`),
  ],
  [
    'a condition',
    (read) =>
      block(`${read} != ""`, '{{- if .Values.hopper }}', `&& ${ATTRIBUTES}.architecture == "Hopper"`, '{{- end }}'),
  ],
])('a typo is found and mended beside %s', (_, expression) => {
  const text = (name) => claim(expression(`${ATTRIBUTES}.${name}`));
  checkFindings(text('productName'), []);
  checkFindings(text('prodctName'), [['unknown-attribute', 'prodctName']]);
  expect(fixedTexts(text('prodctName'), { unsafe: true })['main.yaml']).toBe(text('productName'));
});

test.each([
  `${ATTRIBUTES}.{{ .Values.name }} == "a"`,
  `${ATTRIBUTES}["{{ .Values.name }}"] == "a"`,
  'device.attributes["{{ .Values.driver }}"].model == "a"',
  'device.driver == "{{ .Values.driver }}" && device.attributes["{{ .Values.driver }}"].type == "gpu"',
  `${ATTRIBUTES}.architecture == "{{ .Values.architecture }}"`,
  `${ATTRIBUTES}.architecture in [{{ .Values.all | join "," }}]`,
  `${ATTRIBUTES}.driverVersion.isGreaterThan(semver("{{ .Values.major }}.0.0"))`,
  `${MEMORY}.compareTo(quantity("{{ .Values.gigabytes }}Gi")) {{ .Values.operator }} 0`,
  `${ATTRIBUTES}.productName.matches("{{ .Values.pattern }}")`,
  `${ATTRIBUTES}.productName != "" {{ .Values.more }}`,
  `true && {{ .Values.guard }} && ${ATTRIBUTES}.profile == "1g.10gb"`,
  `"{{ .Values.name }}" in ${ATTRIBUTES}`,
])('nothing is concluded from an action: %s', (expression) => checkFindings(claim(block(expression)), []));

test('an operator that no value can make right is an error, and no fix overwrites the action', () => {
  const text = claim(`${MEMORY} >= {{ .Values.memory }}`);
  const [{ message }] = checkFindings(text, [['selector-type', '>=']]);
  expect(message).not.toContain('dyn(');
  expect(fixedTexts(text, { unsafe: true })['main.yaml']).toContain('{{ .Values.memory }}');
});
