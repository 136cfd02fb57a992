import { expect, test } from 'vitest';
import { applyChange, editingAt } from '../support/check';
import { deployment, inline, overlay, podPatch } from './support';

function refactored(files, title) {
  const { editing, offset } = editingAt(files, { settings: { stock: true } });
  const change = editing.refactorings(offset).find((each) => each.title.includes(title));
  return change && { title: change.title, texts: applyChange(change) };
}

const limited = (count) => `containers:\n- name: main\n  resources:\n    limits:\n      nvidia.com/gpu: ${count}\n`;
const patched = (base, patch, more = '') =>
  overlay(base, `patches:\n- path: a.yaml\n${more}`, { 'prod/a.yaml': patch });

test("a limit in a patch becomes a template in a file of its own, and the base's limit and claims are dealt with", () => {
  const base = deployment(`resourceClaims:\n- {name: gpu, resourceClaimName: shared}\n${limited(1)}  image: a\n`);
  const { texts } = refactored(patched(base, podPatch(limited('2$0'))), 'into a claim template');
  expect(texts['prod/a.yaml']).toBe(
    podPatch(`containers:
- name: main
  resources:
    limits:
      nvidia.com/gpu: null
    claims:
    - name: gpu-2
resourceClaims:
- name: gpu
  resourceClaimName: shared
- name: gpu-2
  resourceClaimTemplateName: serve-gpu-2
`),
  );
  expect(texts['prod/kustomization.yaml']).toContain('resources: [../base, serve-gpu-2.yaml]');
  expect(texts['prod/serve-gpu-2.yaml']).toMatch(
    /^apiVersion: resource.k8s.io\/v1\nkind: ResourceClaimTemplate\n[^]*count: 2\n$/,
  );
});

test('the same in an inline patch', () => {
  const { texts } = refactored(
    overlay(deployment(), `patches:\n${inline(podPatch(limited('2$0')))}`),
    'into a claim template',
  );
  expect(Object.keys(texts).sort()).toEqual(['prod/kustomization.yaml', 'prod/serve-gpu.yaml']);
  expect(texts['prod/kustomization.yaml']).not.toMatch(/---|nvidia|kind: ResourceClaimTemplate/);
});

test('no object is added where no kustomization could list it', () => {
  expect(refactored({ 'gpu-patch.yaml': podPatch(limited('2$0')) }, 'into a claim template')).toBeUndefined();
});

test("a user namespace in a patch overrides the base's host namespaces", () => {
  const base = (pod) => deployment(`${pod}containers:\n- {name: main, image: a}\n`);
  const patch = podPatch('hostname: a$0\n');
  const { title, texts } = refactored(patched(base('hostPID: true\n'), patch), 'user namespace');
  expect(texts).toEqual({ 'prod/a.yaml': podPatch('hostname: a\nhostUsers: false\nhostPID: false\n') });
  expect(title).toContain('`hostPID`');
  expect(refactored(patched(base('hostUsers: false\n'), patch), 'user namespace')).toBeUndefined();
});

test('a Job that its base has put in a gang is not put in another', () => {
  const job = (spec, pod) =>
    `apiVersion: batch/v1\nkind: Job\nmetadata: {name: a}\nspec:\n  ${spec}\n  template:\n    spec:\n      ${pod}\n`;
  const files = (pod) => patched(job('parallelism: 2', pod), job('parallelism: 4$0', 'hostname: a'));
  expect(refactored(files('hostname: b'), 'Gang').texts['prod/a-2.yaml']).toContain('minCount: 4');
  expect(refactored(files('schedulingGroup: {podGroupName: a}'), 'Gang')).toBeUndefined();
});

test('a refactoring of a base names the overlay that sets the same field', () => {
  const files = patched(deployment(`${limited('1$0')}  image: a\n`), podPatch(limited(2)));
  expect(refactored(files, 'into a claim template').title).toContain(
    'prod/a.yaml also changes `limits.nvidia.com/gpu`',
  );
});
