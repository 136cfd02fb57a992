import { describe, expect, test } from 'vitest';
import { checkRename, definitionsOf, refusalOf } from '../authoring/support';
import { CLAIMING, deployment, inline, overlay, podPatch, template } from './support';

const COUNT = '- {op: add, path: /spec/spec/devices/requests/0/exactly/count, value: 4}';
const marking = (files, name, nth = 0) => {
  let seen = 0;
  const mark = () => `«${name.slice(0, 1)}${seen++ === nth ? '$0' : ''}${name.slice(1)}»`;
  const pattern = new RegExp(`(?<!\\w|one-|two-)${name}(?![\\w.])`, 'g');
  return {
    files: Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replace(pattern, mark)])),
    count: seen,
  };
};

/** From each place where the name stands, all of them change. */
function checkFromEach(files, name) {
  for (let nth = 0; nth < marking(files, name).count; nth++) checkRename(marking(files, name, nth).files, 'other');
}

const withCursor = (files, name) =>
  Object.fromEntries(
    Object.entries(marking(files, name).files).map(([path, text]) => [path, text.replace(/[«»]/g, '')]),
  );

describe('a rename reaches', () => {
  const files = overlay(
    [template(), deployment()],
    `patches:\n${inline(podPatch(CLAIMING))}${inline(COUNT, 'kind: ResourceClaimTemplate, name: one-gpu')}- {path: ops.yaml, target: {name: one-gpu}}
replacements:
- source: {kind: ResourceClaimTemplate, name: one-gpu, fieldPath: "spec.spec.devices.requests.[name=card].exactly.deviceClassName"}
  targets: [{select: {kind: Deployment}, fieldPaths: [metadata.labels.class]}]
`,
    { 'prod/ops.yaml': '- op: add\n  path: /spec/spec/devices/constraints\n  value:\n  - requests: [card]\n' },
  );

  test.each(['one-gpu', 'card', 'gpu'])('inline patches, operations, targets and replacements: %s', (name) =>
    checkFromEach(files, name),
  );

  test('names that carry the prefix of a build', () => {
    const use =
      '- {op: replace, path: /spec/template/spec/resourceClaims/0/resourceClaimTemplateName, value: p-one-gpu}';
    const edge = `resources: [../prod]\npatches:\n${inline(COUNT, 'name: p-one-gpu')}${inline(use, 'kind: Deployment')}`;
    checkFromEach(
      overlay([template(), deployment(CLAIMING)], 'namePrefix: p-', { 'edge/kustomization.yaml': edge }),
      'one-gpu',
    );
  });

  test('the declaration of each overlay, where the base uses the name', () => {
    const own = (folder) => ({
      [`${folder}/kustomization.yaml`]: 'resources: [../base, a.yaml]',
      [`${folder}/a.yaml`]: template(),
    });
    for (const name of ['one-gpu', 'card'])
      checkFromEach({ ...overlay(deployment(CLAIMING), ''), ...own('prod'), ...own('edge') }, name);
  });

  test('the patches of Flux', () => {
    const flux = `apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\nspec:\n  patches:\n  - target: {kind: ResourceClaimTemplate, name: one-gpu}\n    patch: "[{op: add, path: /spec/spec/devices/constraints, value: [{requests: [card]}]}]"\n`;
    for (const name of ['one-gpu', 'card']) checkFromEach({ 'a.yaml': template(), 'flux.yaml': flux }, name);
  });
});

test('a name means the object of its own build, and not the nearest', () => {
  const files = overlay(template(), `patches:\n${inline(COUNT, 'name: one-$0gpu')}`, {
    'prod/example.yaml': template(),
  });
  expect(definitionsOf(files)).toEqual(['base/all.yaml name: <one-gpu>']);
});

test.each([
  ['a pattern that stops matching', `patches:\n${inline(COUNT, 'name: "one-.*"')}`, 'would select only one'],
  ['a pattern that starts to match', `patches:\n${inline(COUNT, 'name: "oth.*"')}`, 'would select only one'],
  [
    'an object that a patch renames',
    `patches:\n${inline('- {op: add, path: /metadata/name, value: b}', 'kind: ResourceClaimTemplate')}`,
    'another name',
  ],
  [
    'a name that a replacement fills in',
    'replacements:\n- source: {kind: ConfigMap, fieldPath: data.a}\n  targets: [{select: {kind: Deployment}, fieldPaths: [spec.template.spec.resourceClaims.0.resourceClaimTemplateName]}]\n',
    'a replacement fills in',
  ],
])('a rename is refused for %s', (_, prod, cause) => {
  const refusal = refusalOf(withCursor(overlay([template(), deployment(CLAIMING)], prod), 'one-gpu'), 'other');
  expect(refusal).toContain(cause);
  expect(refusal).toContain('prod/kustomization.yaml');
});

test('a rename is refused where one target selects two kinds', () => {
  const files = overlay(
    [template(), deployment().replace('name: serve', 'name: one-gpu')],
    `patches:\n${inline(COUNT, 'name: one-gpu')}`,
  );
  expect(refusalOf(withCursor(files, 'one-gpu'), 'other')).toContain('Deployment "one-gpu"');
});
