import { describe, expect, test } from 'vitest';
import { labelsOf } from '../authoring/support';
import { checkFindings, checkFix, checkHover } from '../support/check';

const TYPO = 'device.attributes["gpu.nvidia.com"].prodcutName == "NVIDIA L4"';

const values = (expression) => `
  claims:
    - deviceClassName: gpu.nvidia.com
      selectors:
        - cel:
            expression: ${expression}
`;

const nim = (expression) => `
  apiVersion: apps.nvidia.com/v1alpha1
  kind: NIMService
  metadata: {name: llm}
  spec:
    draResources:
      - claimCreationSpec:
          devices:
            - name: gpu
              deviceClassName: gpu.nvidia.com
              celExpressions:
                - ${expression}
`;

describe('selectors outside claims', () => {
  test("are checked and fixed in a chart's values", () => {
    checkFindings(values(TYPO), [['unknown-attribute', 'prodcutName']]);
    checkFix(values(TYPO), values(TYPO.replace('prodcut', 'product')));
  });

  test('get warnings where a claim would get errors', () => {
    const release = `
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: chat}
      spec:
        values:
          gpu: {selectors: [{cel: {expression: 'device.driver = "gpu.nvidia.com"'}}]}
    `;
    const [finding] = checkFindings(release, [['selector-syntax', '=']]);
    expect(finding.severity).toBe('warning');
  });

  test('take their devices from the class beside them', () => {
    checkFindings(values('device.attributes["gpu.nvidia.com"].profile == "1g.10gb"'), [
      ['unguarded-attribute', 'profile'],
    ]);
    checkFindings('deviceClassName: gpu.nvidia.com\ncapacity: {requests: {memroy: 1Gi}}', [
      ['capacity-name', 'memroy'],
    ]);
  });

  test('are told by their text under a key that suits one', () => {
    checkFindings(`gpu:\n  celSelector: ${TYPO}`, [['unknown-attribute', 'prodcutName']]);
    checkFindings(`gpu:\n  expressions:\n    - ${TYPO}`, [['unknown-attribute', 'prodcutName']]);
  });

  test("are found in an operator's own field, whatever they say", () => {
    checkFindings(nim('devce.driver == "gpu.nvidia.com"'), [['selector-type', 'devce']]);
    checkFindings(nim('device.capacity["gpu.nvidia.com"].memory.isGreaterThan(quantity("1Gi"))'), []);
  });

  test.each([
    ['prose', 'description: Use device.attributes to choose.'],
    ['a label selector', 'selector: device=gpu'],
    ['a policy', 'expression: object.spec.devices.all(device, device.driver = 1)'],
    ["another API's selectors", 'selectors: [{cel: {expression: cluster.name == "a"}}]'],
    ['a text with one on each line', 'selectors: |\n  device.driver == "a"\n  device.driver != "b"\n'],
    ['a template', 'selectors: [{cel: {expression: "{{ .Values.device }}"}}]'],
  ])('are not seen in %s', (_, text) => checkFindings(text, []));

  test('have completion and hover', () => {
    expect(labelsOf(values('device.attributes["gpu.nvidia.com"].$0'))).toContain('productName');
    expect(labelsOf(nim('device.$0'))).toContain('attributes');
    checkHover(values('device.attributes["gpu.nvidia.com"].product$0Name == "x"'), 'productName');
  });
});
