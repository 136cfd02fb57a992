import { describe, expect, test } from 'vitest';
import { slice } from '../support/manifests';
import { findingsIn, lacksPrograms, rendered } from './support';

const APP = `apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: { name: cards }
spec:
  spec:
    devices:
      requests:
        - name: cards
          exactly: { deviceClassName: cards, count: 1 }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: llm }
spec:
  replicas: 1
  strategy: { type: Recreate }
  selector: { matchLabels: { app: llm } }
  template:
    metadata: { labels: { app: llm } }
    spec:
      resourceClaims: [{ name: cards, resourceClaimTemplateName: cards }]
      containers: [{ name: main, image: llm, resources: { claims: [{ name: cards }] } }]
`;
const overlay = (rest, others = {}, app = APP) => ({
  'base/kustomization.yaml': 'resources: [app.yaml]\n',
  'base/app.yaml': app,
  'prod/kustomization.yaml': `resources: [../base]\n${rest}\n`,
  ...others,
});
const patch = (spec) => `apiVersion: apps/v1\nkind: Deployment\nmetadata: { name: llm }\nspec:\n${spec}\n`;
const operations = (text) =>
  `patches:\n  - target: { kind: Deployment }\n    patch: |\n${text.replace(/^/gm, '      ')}`;
const placesIn = async (files) => (await findingsIn(files)).map((one) => one.replace(/ \[.*/, ''));

describe.skipIf(lacksPrograms)('a finding in an overlay', () => {
  test.each([
    ['`replicas`', overlay('replicas: [{ name: llm, count: -1 }]'), 'prod/kustomization.yaml:2 -1'],
    ['`namespace`', overlay('namespace: ML'), 'prod/kustomization.yaml:2 ML'],
    ['a label', overlay('labels:\n  - pairs: { tier: "a b" }'), 'prod/kustomization.yaml:3 "a b"'],
    [
      'a generated key',
      overlay('configMapGenerator:\n  - name: c\n    literals:\n      - a b=1'),
      'prod/kustomization.yaml:5 a b=1',
    ],
    [
      'the last of two patches',
      overlay('patches: [{ path: a.yaml }, { path: b.yaml }]', {
        'prod/a.yaml': patch('  minReadySeconds: -1'),
        'prod/b.yaml': patch('  minReadySeconds: -1'),
      }),
      'prod/b.yaml:5 -1',
    ],
    [
      'the operation that removes a field',
      overlay(operations('- op: remove\n  path: /spec/template/spec/containers/0/image')),
      'prod/kustomization.yaml:6 /spec/template/spec/containers/0/image',
    ],
    [
      'the container that a patch adds by mistake',
      overlay('patches: [{ path: a.yaml }]', {
        'prod/a.yaml': patch('  template:\n    spec:\n      containers:\n        - name: mian\n          tty: true'),
      }),
      'prod/a.yaml:8 name',
    ],
    [
      'the value that a replacement copies',
      overlay(
        'configMapGenerator: [{ name: c, literals: [POLICY=always] }]\nreplacements:\n  - source: { kind: ConfigMap, fieldPath: data.POLICY }\n    targets: [{ select: { kind: Deployment }, fieldPaths: [spec.template.spec.containers.0.imagePullPolicy], options: { create: true } }]',
      ),
      'prod/kustomization.yaml:2 POLICY=always',
    ],
    [
      'a stand-in that no patch replaces',
      overlay(
        operations('- { op: add, path: /spec/paused, value: true }'),
        {},
        APP.replace('image: llm', 'image: llm, imagePullPolicy: PATCH_ME'),
      ),
      'base/app.yaml:22 PATCH_ME',
    ],
    ['a resource that is missing', overlay('components: [../nope]'), 'prod/kustomization.yaml:2 ../nope'],
    [
      'a patch that matches nothing',
      overlay('patches: [{ path: a.yaml }]', { 'prod/a.yaml': patch('  paused: true').replace('llm', 'lmm') }),
      'prod/a.yaml:3 lmm',
    ],
    [
      'a path that leads nowhere',
      overlay(operations('- { op: replace, path: /spec/nope/x, value: 1 }')),
      'prod/kustomization.yaml:5 nope',
    ],
    ['an unknown field of the kustomization', overlay('namspace: ml'), 'prod/kustomization.yaml:2 namspace'],
  ])('is on %s', async (_, files, expected) => expect(await placesIn(files)).toEqual([expected]));

  test('is on a prefix that spoils the names, once', async () => {
    const files = overlay(
      'namePrefix: Prod_',
      {},
      'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\n---\napiVersion: v1\nkind: Secret\nmetadata: { name: b }\n',
    );
    expect(await placesIn(files)).toEqual(['prod/kustomization.yaml:2 Prod_']);
  });

  test('is not on a value of the base that every overlay replaces', async () => {
    const files = overlay('replicas: [{ name: llm, count: 2 }]', {}, APP.replace('replicas: 1', 'replicas: -1'));
    expect(await placesIn(files)).toEqual([]);
    const both = { ...files, 'dev/kustomization.yaml': 'resources: [../base]\n' };
    expect(await placesIn(both)).toEqual(['base/app.yaml:15 -1']);
    expect(await placesIn({ ...both, '.kubefit.yaml': 'render: [{ kustomize: prod }]' })).toEqual([
      'base/app.yaml:15 -1',
    ]);
  });

  test('that is being typed does not wait for the next render', () =>
    rendered(overlay(''), ({ service, folder, describe }) => {
      service.open(`${folder}/base/app.yaml`, APP.replace('replicas: 1', 'replicas: -1'));
      expect(service.findings(`${folder}/base/app.yaml`).map(describe)).toEqual(['base/app.yaml:15 -1']);
    }));

  test('has its fix in an inline patch', () => {
    const kustomization =
      'patches:\n  - target: { kind: ResourceClaimTemplate }\n    patch: |\n      - op: replace\n        path: /spec/spec/devices/requests/0/exactly/count\n        value: 4 # big';
    return rendered(overlay(kustomization, { 'base/rack.yaml': slice(2) }), async ({ findings, describe, fixed }) => {
      expect(findings.map(describe)).toEqual(['prod/kustomization.yaml:7 4']);
      expect(await fixed(findings[0])).toEqual([
        { 'prod/kustomization.yaml': `resources: [../base]\n${kustomization.replace('4 #', '2 #')}\n` },
      ]);
    });
  });
});

describe.skipIf(lacksPrograms)('overlays of one base', () => {
  const claimPatch = APP.split('---')[0].replace('count: 1', 'count: 16');
  const files = overlay('replicas: [{ name: llm, count: 50 }]\npatches: [{ path: claim.yaml }]', {
    '.kubefit.yaml': 'inventory: [rack.yaml]\n',
    'rack.yaml': slice(8),
    'prod/claim.yaml': claimPatch,
    'plain/kustomization.yaml': 'resources: [../base]\n',
    'prefix/kustomization.yaml': 'namePrefix: prod-\nresources: [../base]\n',
    'inline/kustomization.yaml': `resources: [../base]\npatches:\n  - target: { kind: ResourceClaimTemplate }\n    patch: |\n      - op: add\n        path: /spec/spec/devices/requests/0/exactly/selectors\n        value: [{ cel: { expression: 'device.capacity["cards.example.org"].memory >= 80' } }]\n`,
  });

  test('are each judged', () =>
    rendered(files, ({ findings, describe, service, folder }) => {
      expect(findings.map((finding) => `${describe(finding)} [${finding.rule}]`).sort()).toEqual([
        'inline/kustomization.yaml:7 >= [selector-type]',
        'prefix/kustomization.yaml:1 prod- [missing-name-reference]',
        'prod/claim.yaml:9 16 [does-not-fit]',
      ]);
      const titles = (name) => service.lenses(`${folder}/${name}`).map(({ title }) => title);
      expect(titles('prod/kustomization.yaml')).toEqual([expect.stringMatching(/^✗ prod: 0 of 50 pods/)]);
      expect(titles('plain/kustomization.yaml')).toEqual([expect.stringMatching(/^✓ plain: 1 of 1 pod /)]);
      expect(titles('prefix/kustomization.yaml')).toEqual([expect.stringMatching(/^✗ prefix: 0 of 1 pod /)]);
      expect(titles('base/app.yaml')).toContain('✗ prefix: Never starts: its claim has another name');
    }));

  test("do not lend each other their claims, but see another release's", async () => {
    const [claim, deployment] = APP.split('---\n');
    const verdictWith = (claims) =>
      rendered(
        overlay(
          '',
          { 'base/rack.yaml': slice(2), 'other/claim.yaml': claim, 'other/kustomization.yaml': claims },
          deployment,
        ),
        ({ service, folder }) =>
          service.lenses(`${folder}/prod/kustomization.yaml`).map(({ title }) => title.charAt(0)),
      );
    expect(await verdictWith('resources: [claim.yaml]\n')).toEqual(['✓']);
    expect(await verdictWith('resources: [claim.yaml, ../base]\n')).toEqual(['?']);
  });
});
