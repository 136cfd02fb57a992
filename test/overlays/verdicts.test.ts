import { describe, expect, test } from 'vitest';
import { project, ROOT } from '../support/project';
import {
  allFindings,
  CLAIMING,
  deployment,
  firstFix,
  inline,
  overlay,
  podPatch,
  shownFindings,
  template,
} from './support';

const BASE = [template(), deployment(CLAIMING)];
const lensesIn = (service) =>
  service
    .editing(`${ROOT}/base/all.yaml`)
    .lenses()
    .map(({ title }) => title);
const asWritten = (files) =>
  lensesIn(project(files).service).map((title) => /[fF]its? as written.*overlays not checked/.test(title));

describe('a base that an overlay changes fits only as written', () => {
  const more = template('v1', 'exactly: {deviceClassName: gpu.nvidia.com, count: 16}');

  test.each([
    ['nothing', '', [false, false]],
    [
      'the image and the environment',
      `patches:\n${inline(podPatch('containers:\n- {name: main, image: b, env: [{name: A}]}\n'))}`,
      [false, false],
    ],
    ['the replicas', 'replicas: [{name: serve, count: 50}]', [false, true]],
    ['the template', `patches:\n${inline(more)}`, [true, true]],
    [
      'the nodes',
      `patches:\n${inline('- {op: add, path: /spec/template/spec/nodeSelector, value: {a: b}}', 'kind: Deployment')}`,
      [false, true],
    ],
    ['the name of the template', 'namePrefix: p-', [false, true]],
  ])('%s', (_, prod, expected) => expect(asWritten(overlay(BASE, prod))).toEqual(expected));

  test('the hover names the overlay, and follows an edit of its patch', () => {
    const { service, files } = project(overlay(BASE, 'patches: [{path: a.yaml}]', { 'prod/a.yaml': more }));
    const base = `${ROOT}/base/all.yaml`;
    expect(service.editing(base).hover(files.get(base).indexOf('one-gpu')).markdown).toContain(
      'prod/kustomization.yaml',
    );
    service.open(`${ROOT}/prod/a.yaml`, more.replace('one-gpu', 'other'));
    expect(lensesIn(service).join()).not.toContain('as written');
  });
});

describe('a prefix that leaves a reference behind', () => {
  const PREFIX = 'prod/kustomization.yaml missing-name-reference p-';
  const CONFIGURATION = `nameReference:
  - group: resource.k8s.io
    kind: ResourceClaimTemplate
    fieldSpecs:
      - kind: Deployment
        path: spec/template/spec/resourceClaims/resourceClaimTemplateName
`;

  test('is reported once, and its fix configures Kustomize', () => {
    const files = overlay(BASE, 'namePrefix: p-\n', {
      'edge/kustomization.yaml': 'resources: [../prod]\nnameSuffix: -e',
    });
    expect(shownFindings(files)).toEqual([PREFIX]);
    expect(allFindings(files)[0].message).toContain('`one-gpu` to `p-one-gpu-e`');
    const { texts } = firstFix(files);
    expect(texts['prod/name-references.yaml']).toBe(CONFIGURATION);
    expect(shownFindings(texts)).toEqual([]);
    expect(asWritten(texts)).toEqual([false, false]);
  });

  test('the fix overwrites no file', () => {
    const { texts } = firstFix(overlay(BASE, 'namePrefix: p-\n', { 'prod/name-references.yaml': 'mine: true' }));
    expect(texts).toMatchObject({
      'prod/name-references.yaml': 'mine: true',
      'prod/name-references-2.yaml': CONFIGURATION,
    });
  });

  test('also in a patch, and for a class or a PodGroup', () => {
    expect(
      shownFindings(overlay([template(), deployment()], `namePrefix: p-\npatches:\n${inline(podPatch(CLAIMING))}`)),
    ).toEqual([PREFIX]);
    const deviceClass =
      'apiVersion: resource.k8s.io/v1\nkind: DeviceClass\nmetadata: {name: gpu.nvidia.com}\nspec: {}\n';
    expect(shownFindings(overlay([template(), deviceClass], 'namePrefix: p-'))).toEqual([PREFIX]);
    const group =
      'apiVersion: scheduling.k8s.io/v1alpha2\nkind: PodGroup\nmetadata: {name: all}\nspec: {schedulingPolicy: {basic: {}}}\n';
    const member = deployment('schedulingGroup: {podGroupName: all}\ncontainers:\n- {name: main, image: a}\n');
    expect(shownFindings(overlay([group, member], 'namePrefix: p-'))).toContain(PREFIX);
  });

  test.each([
    ['the template is installed elsewhere', [deployment(CLAIMING)], ''],
    ['the reference has the prefix', [template(), deployment(CLAIMING.replace('one-gpu', 'p-one-gpu'))], ''],
    ['a patch writes the reference', BASE, `patches:\n${inline(podPatch(CLAIMING.replace('one-gpu', 'p-one-gpu')))}`],
    [
      'a replacement writes it',
      BASE,
      'replacements:\n- source: {kind: ResourceClaimTemplate}\n  targets: [{select: {kind: Deployment}, fieldPaths: [spec.template.spec.resourceClaims.0.resourceClaimTemplateName]}]',
    ],
  ])('is not reported if %s', (_, objects, prod) =>
    expect(shownFindings(overlay(objects, `namePrefix: p-\n${prod}`))).toEqual([]),
  );
});
