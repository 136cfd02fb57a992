import type { Field } from '../kube/field';
import type { KustomizeRole } from '../workspace/kustomize';

const LABEL_FIELDS = new Set<unknown>(['selector', 'matchLabels', 'labels']);

/** Whether the build of a kustomization may supply what a rule misses in one of its resources. */
export function isFilledInByKustomize(rule: string, { key, value }: Field, role: KustomizeRole): boolean {
  if (value === undefined && (role.patched || (role.namespace !== undefined && key === 'namespace'))) return true;
  // A patch often adds the volume or the claim that a container already names.
  if (role.patched && rule === 'undeclared-name') return true;
  return role.labelled === true && LABEL_FIELDS.has(key);
}
