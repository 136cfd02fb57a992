import { describe, expect, test } from 'vitest';
import { fixedTexts } from '../support/check';
import { project, ROOT } from '../support/project';
import { allFindings, deployment, firstFix, indented, inline, overlay, podPatch, template } from './support';

const FLAT = 'deviceClassName: gpu.nvidia.com\ncount: 1';
const EXACT = 'exactly:\n  deviceClassName: gpu.nvidia.com\n  count: 1';
const REQUEST = '/spec/spec/devices/requests/0';

describe('a migration takes the overlays along', () => {
  const old = { version: 'v1beta1', request: FLAT, exactly: '' };
  const current = { version: 'v1', request: EXACT, exactly: '/exactly' };
  const type = (version) => `group: resource.k8s.io, version: ${version}, kind: ResourceClaimTemplate`;
  const count = (exactly) => `- op: replace # more\n  path: ${REQUEST}${exactly}/count\n  value: 4`;

  test.each([
    ['the path of an operation', ({ exactly }) => [`patches:\n${inline(count(exactly), 'name: one-gpu')}`]],
    ['an inline patch', ({ version, request }) => [`patches:\n${inline(template(version, request))}`]],
    [
      'a patch file and its target',
      ({ version, request }) => [
        `patches:\n- {path: a.yaml, target: {${type(version)}}}\n`,
        { 'prod/a.yaml': template(version, request, 'any') },
      ],
    ],
    [
      'a value in JSON, which stays JSON',
      ({ exactly }) => {
        const request = exactly ? '"exactly": {"deviceClassName": "a"}' : '"deviceClassName": "a"';
        const text = `[{"op": "add", "path": "${REQUEST}", "value": {"name": "nic", ${request}}}]`;
        return ['patches: [{path: a.json, target: {name: one-gpu}}]', { 'prod/a.json': text }];
      },
    ],
    [
      'a replacement',
      ({ version, exactly }) => [
        `replacements:\n- source: {kind: ConfigMap}\n  targets:\n  - select: {${type(version)}}\n    fieldPaths:\n    - spec.spec.devices.requests.[name=card]${exactly.replace('/', '.')}.count\n`,
      ],
    ],
    [
      'a component, and a target with a prefix',
      ({ exactly }) => [
        'namePrefix: p-',
        {
          'edge/kustomization.yaml': 'resources: [../prod]\ncomponents: [../big]',
          'big/kustomization.yaml': `kind: Component\npatches:\n${inline(count(exactly), 'name: p-one-gpu')}`,
        },
      ],
    ],
  ])('%s', (_, prod) => {
    const files = (form) => overlay(template(form.version, form.request), ...prod(form));
    expect(firstFix(files(old))).toMatchObject({ safety: 'safe', texts: files(current) });
    expect(fixedTexts(files(old))).toEqual(files(current));
  });

  test('with every object that a patch is for, and no other', () => {
    const files = ({ version, request, exactly }) =>
      overlay(
        [template(version, request), template(version, request, 'two-gpus'), template('v1beta1', FLAT, 'other')],
        `patches:\n${inline(count(exactly), 'name: ".*gpus?"')}`,
      );
    expect(firstFix(files(old)).texts).toEqual(files(current));
  });

  test('also when it starts from the patch', () => {
    const files = ({ version, request }) => {
      const { 'prod/kustomization.yaml': prod, ...base } = overlay(
        template(version, request),
        `patches:\n${inline(template(version, request))}`,
      );
      return { 'prod/kustomization.yaml': prod, ...base };
    };
    expect(firstFix(files(old))).toMatchObject({ safety: 'safe', texts: files(current) });
  });

  test('or not at all, if an overlay may not be written', () => {
    const { service } = project(overlay(template('v1beta1', FLAT), `patches:\n${inline(count(''), 'name: one-gpu')}`));
    expect(service.fixAll([`${ROOT}/base/all.yaml`], { unsafe: false }).files).toEqual([]);
  });
});

describe('a fix that cannot be sure of an overlay is unsafe, and names it', () => {
  const claim = template('v1beta1', FLAT);
  const operations = (...lines) =>
    `patches:\n${inline(lines.map((line) => `- {${line}}`).join('\n'), 'name: one-gpu')}`;
  const aliased = deployment('serviceAccount: runner\ncontainers:\n- {name: main, image: a}\n');
  const ancient = deployment().replace('apps/v1', 'extensions/v1beta1');

  test.each([
    [
      'a request that loses its class',
      claim,
      operations(`op: remove, path: ${REQUEST}/deviceClassName`),
      'requests.deviceClassName',
    ],
    [
      'a copy of a field that moves',
      claim,
      operations(`op: copy, from: ${REQUEST}/count, path: /metadata/labels/a`),
      'labels.a',
    ],
    ['another name', claim, operations('op: replace, path: /metadata/name, value: b'), 'metadata.name'],
    [
      'a target for the new version',
      claim,
      `patches:\n${inline('- {op: remove, path: /a}', 'version: v1')}`,
      'starts to apply',
    ],
    ['a plugin', claim, 'transformers:\n- |\n  apiVersion: example.com/v1\n  kind: Sed\n', 'cannot be read'],
    [
      'a patch of the field that is renamed',
      aliased,
      `patches:\n${inline(podPatch('serviceAccount: other\n'))}`,
      'spec.serviceAccount',
    ],
    [
      'a reference that a prefix starts to reach',
      [aliased, 'apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: runner}\n'],
      'namePrefix: p-',
      'renames this reference to `runner`',
    ],
    [
      'a default that a patch makes wrong',
      ancient,
      `patches:\n${inline('- {op: add, path: /spec/strategy, value: {type: Recreate}}', 'name: serve')}`,
      'spec.strategy',
    ],
    [
      'lists that were replaced',
      ancient,
      `patches:\n${inline(podPatch('containers:\n- {name: main, image: b}\n').replace('apps/v1', 'extensions/v1beta1'))}`,
      'may merge in one version',
    ],
  ])('%s', (_, objects, prod, cause) => {
    const { safety, title } = firstFix(overlay(objects, prod));
    expect([safety, title]).toEqual(['unsafe', expect.stringContaining(cause)]);
    expect(title).toContain('prod/kustomization.yaml');
    expect(firstFix(overlay(objects, '')).safety).toBe('safe');
  });

  test('a patch of Flux or Argo CD, which may be for another revision', () => {
    const patches = (name) =>
      indented(`patches:\n${inline(`- {op: add, path: ${REQUEST}/count, value: 2}`, `name: ${name}`)}`, 6);
    const application = (name) =>
      `apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: a}\nspec:\n  source:\n    kustomize:\n${patches(name)}`;
    const { safety, title } = firstFix({ 'a.yaml': claim, 'app.yaml': application('one-gpu') });
    expect([safety, title]).toEqual(['unsafe', expect.stringContaining('app.yaml also changes `requests.count`')]);
    expect(firstFix({ 'a.yaml': claim, 'app.yaml': application('other') }).safety).toBe('safe');
  });

  test('an operation that is for two versions, or that the next one builds on', () => {
    const add = `op: add, path: ${REQUEST}/selectors`;
    const titleOf = (objects, ...lines) =>
      allFindings(overlay(objects, operations(...lines).replace('name: one-gpu', 'kind: ResourceClaimTemplate')))
        .find(({ rule }) => rule === 'old-dra-shape')
        .automaticFix().title;
    expect(titleOf(template(), `${add}, value: []`)).toBe('Move under exactly');
    expect(titleOf([template(), template('v1beta1', FLAT, 'old')], `${add}, value: []`)).toContain('v1beta1 too');
    expect(titleOf(template(), `${add}, value: []`, `${add}/-, value: {}`)).toContain('also changes');
  });

  test('a target that would come to select an object that is migrated in the same run', () => {
    const prod = `patches:\n${inline(`- {op: add, path: ${REQUEST}/exactly/count, value: 2}`, 'version: v1beta2')}`;
    const files = overlay([template('v1beta2'), template('v1beta1', FLAT, 'old')], prod);
    expect(firstFix(files).title).toContain('may then also select the ResourceClaimTemplate old');
    expect(fixedTexts(files)['prod/kustomization.yaml']).toBe(files['prod/kustomization.yaml']);
  });

  test('a patch whose base is out of view', () => {
    const files = { 'kustomization.yaml': `resources: [https://example.com/a.yaml]\npatches:\n${inline(claim)}` };
    expect(firstFix(files)).toMatchObject({ safety: 'unsafe', title: expect.stringContaining('not in view') });
  });

  test('a patch of other fields is no obstacle, and the path of a field that only moves follows', () => {
    const files = (key) =>
      overlay(
        aliased.replace('serviceAccount', key),
        `patches:\n${inline(podPatch('hostPID: true\n'))}${inline(`- {op: test, path: /spec/template/spec/${key}, value: runner}`, 'name: serve')}`,
      );
    expect(firstFix(files('serviceAccount'))).toMatchObject({ safety: 'safe', texts: files('serviceAccountName') });
  });
});
