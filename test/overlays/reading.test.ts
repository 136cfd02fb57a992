import { describe, expect, test } from 'vitest';
import { completionsOf, accept } from '../authoring/support';
import { checkHover, fixedTexts } from '../support/check';
import { project, ROOT } from '../support/project';
import {
  allFindings,
  CLAIMING,
  deployment,
  HEAD,
  indented,
  inline,
  overlay,
  podPatch,
  shownFindings,
  template,
} from './support';

const FRAGMENT = podPatch('containers:\n- {name: main, tty: true}\n');
const transformer = (kind, rest) => `apiVersion: builtin\nkind: ${kind}\nmetadata: {name: t}\n${rest}`;

describe('what Kustomize builds into valid objects gets no finding', () => {
  test.each([
    [
      'a builtin transformer',
      'transformers: [t.yaml]',
      { 'prod/t.yaml': transformer('LabelTransformer', 'labels: {a: b}\n') },
    ],
    [
      'a patch that a transformer names',
      'transformers: [t.yaml]',
      { 'prod/t.yaml': transformer('PatchTransformer', 'path: tty.yaml\n'), 'prod/tty.yaml': FRAGMENT },
    ],
    [
      'a folder of transformers',
      'transformers: [../steps]',
      {
        'steps/kustomization.yaml': 'resources: [t.yaml]',
        'steps/t.yaml': transformer('PatchStrategicMergeTransformer', 'paths: [tty.yaml]\n'),
        'prod/tty.yaml': FRAGMENT,
      },
    ],
    ['a patch in a folder of its own', 'patches: [{path: ../tweaks/tty.yaml}]', { 'tweaks/tty.yaml': FRAGMENT }],
    [
      'a patch whose target overrules its head',
      `patches:\n${inline(FRAGMENT.replace('Deployment', 'not-important').replace('serve', '_'), 'kind: Deployment')}`,
      {},
    ],
    [
      'a made-up head, for objects that are not in view',
      'patches: [{path: a.yaml, target: {labelSelector: tier=gpu}}]',
      { 'prod/a.yaml': 'apiVersion: v1\nkind: any\nmetadata: {name: any, labels: {a: b}}\n' },
    ],
  ])('%s', (_, prod, more) => expect(shownFindings(overlay(deployment(), prod, more))).toEqual([]));

  test('`on` in a list of strings, and a number as an annotation', () => {
    const pod = deployment('containers:\n- {name: main, image: a, args: [--fast, on]}\n').replace(
      '  name: serve',
      '  name: serve\n  annotations: {port: 80}',
    );
    expect(shownFindings(overlay(pod, ''))).toEqual([]);
    expect(shownFindings({ 'a.yaml': pod })).toEqual(['a.yaml wrong-type 80', 'a.yaml wrong-type on']);
  });

  test('an overlay that puts two namespaces into one', () => {
    const inNamespace = (text, namespace) => text.replace('metadata:\n', `metadata:\n  namespace: ${namespace}\n`);
    const files = (prod) => ({
      'app/a.yaml': inNamespace(deployment(CLAIMING), 'one'),
      'app/kustomization.yaml': 'resources: [a.yaml]',
      'claims/a.yaml': inNamespace(template(), 'two'),
      'claims/kustomization.yaml': 'resources: [a.yaml]',
      'prod/kustomization.yaml': `resources: [../app, ../claims]\n${prod}`,
    });
    expect(shownFindings(files('namespace: prod'))).toEqual([]);
    expect(shownFindings(files(''))).toEqual(['app/a.yaml unresolved-claim one-gpu']);
  });

  test('kustomizations that include each other', () => {
    const files = overlay([template(), deployment(CLAIMING)], 'namePrefix: a-\n');
    expect(shownFindings({ ...files, 'base/kustomization.yaml': 'resources: [all.yaml, ../prod]' })).toEqual([]);
  });
});

test.each([
  ['labels: [{pairs: {app: serve}}]', ['base/all.yaml missing-field spec']],
  ['labels: [{pairs: {app: serve}, includeTemplates: true}]', ['base/all.yaml missing-field spec']],
  ['labels: [{pairs: {app: serve}, includeSelectors: true}]', []],
  ['commonLabels: {app: serve}', []],
])('%s, for a workload with no selector', (labels, expected) => {
  expect(shownFindings(overlay(podPatch('containers:\n- {name: main, image: a}\n'), labels))).toEqual(expected);
});

test('a word for a boolean becomes text, which the server refuses', () => {
  const files = (word) =>
    overlay(
      deployment(`hostPID: ${word}\ncontainers:\n- {name: main, image: a}\n`),
      `patches:\n${inline(podPatch(`hostIPC: ${word}\n`))}`,
    );
  expect(shownFindings(files('yes'))).toEqual([
    'base/all.yaml boolean-word yes',
    'prod/kustomization.yaml boolean-word yes',
  ]);
  expect(fixedTexts(files('yes'))).toEqual(files('true'));
});

describe('a mistake is found, and mended, in every form of patch', () => {
  const expression = (name) => `device.attributes["gpu.nvidia.com"].${name} == "NVIDIA L4"`;
  const merge = (name) =>
    template(
      'v1',
      `exactly:\n  deviceClassName: gpu.nvidia.com\n  selectors:\n  - cel:\n      expression: ${expression(name)}`,
    );
  const path = '/spec/spec/devices/requests/0/exactly/selectors';
  const operation = (name) =>
    `- op: add\n  path: ${path}/-\n  value:\n    cel:\n      expression: ${expression(name)}\n`;
  const TARGET = 'kind: ResourceClaimTemplate, name: one-gpu';
  const forms = {
    inline: (name) => [`patches:\n${inline(merge(name))}`],
    'inline, in quotes': (name) => [`patches:\n- patch: ${JSON.stringify(merge(name))}\n`],
    'the second of two inline documents': (name) => [
      `patchesStrategicMerge:\n- |\n${indented(`${FRAGMENT}---\n${merge(name)}`, 2)}`,
    ],
    'inline operations': (name) => [`patches:\n${inline(operation(name), TARGET)}`],
    'operations whose target names no kind': (name) => [`patches:\n${inline(operation(name), 'name: one-gpu')}`],
    'a file of operations': (name) => [
      `patches: [{path: ops.yaml, target: {${TARGET}}}]`,
      { 'prod/ops.yaml': operation(name) },
    ],
    'one string in JSON': (name) => [
      `patchesJson6902: [{path: ops.json, target: {${TARGET}}}]`,
      {
        'prod/ops.json': JSON.stringify([{ op: 'replace', path: `${path}/0/cel/expression`, value: expression(name) }]),
      },
    ],
    'an inline transformer': (name) => [
      `transformers:\n- |\n${indented(transformer('PatchTransformer', `target: {${TARGET}}\npatch: |\n${indented(operation(name), 2)}`), 2)}`,
    ],
    'a Flux Kustomization': (name) => [
      '',
      {
        'flux.yaml': `apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\nspec:\n  patches:\n${indented(inline(operation(name), TARGET), 2)}`,
      },
    ],
  };

  test.each(Object.entries(forms))('%s', (_, form) => {
    for (const lineBreak of ['\n', '\r\n']) {
      const files = (name) =>
        Object.fromEntries(
          Object.entries(overlay([template(), deployment(CLAIMING)], ...form(name))).map(([path, text]) => [
            path,
            text.replaceAll('\n', lineBreak),
          ]),
        );
      expect(shownFindings(files('prodctName'))).toEqual([expect.stringMatching(/ unknown-attribute prodctName$/)]);
      expect(fixedTexts(files('prodctName'), { unsafe: true })).toEqual(files('productName'));
    }
  });
});

describe('an operation is judged as a part of its target', () => {
  const files = (operation) =>
    overlay([template(), deployment(CLAIMING)], `patches:\n${inline(`- {op: add, ${operation}}`, 'name: serve')}`);

  test('a selector that does not compile is an error', () => {
    const value = '[{cel: {expression: \'device.capacity["gpu.nvidia.com"].memory >= 80\'}}]';
    const patch = `- op: add\n  path: /spec/spec/devices/requests/0/exactly/selectors\n  value: ${value}`;
    const [finding, other] = allFindings(overlay(template(), `patches:\n${inline(patch, 'name: one-gpu')}`));
    expect([finding.shown, finding.severity, other]).toEqual([
      'prod/kustomization.yaml selector-type >=',
      'error',
      undefined,
    ]);
  });

  test('a step of its path', () => {
    expect(shownFindings(files('path: /spec/replcas, value: 2'))).toEqual([
      'prod/kustomization.yaml unknown-field replcas',
    ]);
    expect(fixedTexts(files('path: /spec/replcas, value: 2'), { unsafe: true })).toEqual(
      files('path: /spec/replicas, value: 2'),
    );
  });

  test('its value, and nothing that it leaves out', () => {
    expect(shownFindings(files('path: /spec/replicas, value: many'))).toEqual([
      'prod/kustomization.yaml wrong-type many',
    ]);
    expect(shownFindings(files('path: /spec/template/spec/containers/3/env/-, value: {name: A}'))).toEqual([]);
    expect(shownFindings(files('path: /metadata/labels/a.io~1b, value: c'))).toEqual([]);
  });

  test('with its base out of view, only where the kind is certain', () => {
    const remote = (kind) => ({
      'kustomization.yaml': `resources: [https://example.com/a.yaml]\npatches:\n${inline('- {op: add, path: /spec/template/bogus, value: 1}', `kind: ${kind}`)}`,
    });
    expect(shownFindings(remote('Deployment'))).toEqual(['kustomization.yaml unknown-field bogus']);
    expect(shownFindings(remote('Service'))).toEqual([]);
  });

  test('a comment beside it silences a finding', () => {
    expect(shownFindings(files('path: /spec/replcas, value: 2} # kubefit-ignore: unknown-field -- {'))).toEqual([]);
  });

  test('it follows an edit of its base', () => {
    const { service } = project(files('path: /spec/replicas, value: 2'));
    const rules = () => service.findings(`${ROOT}/prod/kustomization.yaml`).map(({ rule }) => rule);
    expect(rules()).toEqual([]);
    service.open(`${ROOT}/base/all.yaml`, deployment().replace('Deployment', 'DaemonSet'));
    expect(rules()).toEqual(['unknown-field']);
  });
});

test('hover and completion work inside a patch', () => {
  const files = (patch, target = '') => overlay(deployment(), `patches:\n${inline(patch, target)}`);
  checkHover(files(podPatch('host$0Users: false\n')), 'user namespace');
  checkHover(
    files('- {op: add, path: /spec/template/spec/host$0Users, value: false}', 'name: serve'),
    'user namespace',
  );
  expect(completionsOf(files(`${HEAD}spec:\n  repl$0\n`)).map(({ label }) => label)).toContain('replicas');
  expect(accept(files(`${HEAD}spec:\n  strat$0\n`), 'strategy')).toContain('\n      strategy:\n        $0');
});
