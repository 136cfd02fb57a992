import type { Field } from '../kube/field';
import type { Additions } from '../workspace/kustomize';

const LABEL_FIELDS = new Set<unknown>(['selector', 'matchLabels', 'labels']);
/** Text that is written to be replaced, such as `PATCH_ME` or `SERVICE_NAME.svc`. */
const STAND_IN = /[A-Z]{2,}_[A-Z]{2,}|^[A-Z]{5,}$|^<.*>$/;
const STAND_IN_WORD = /placeholder|replace|(?<!dis)patch|change.?me|overlay|overrid|kustomiz/i;

function isStandIn(text: string | undefined): boolean {
  return text !== undefined && !/[\s(]/.test(text) && (text === '' || STAND_IN.test(text) || STAND_IN_WORD.test(text));
}

/** Whether the build of a kustomization may supply what a rule misses in one of its resources. */
export function isFilledInByKustomize(rule: string, field: Field, additions: () => Additions): boolean {
  const { key, value } = field;
  // A patch often adds the volume or the claim that a container already names.
  const patchable =
    rule !== 'unknown-field' &&
    (value === undefined ||
      value === null ||
      rule === 'undeclared-name' ||
      (rule !== 'invalid-enum' && isStandIn(field.string)));
  const isLabel = LABEL_FIELDS.has(key) && rule !== 'unknown-field' && rule !== 'wrong-type';
  const isNamespace = key === 'namespace' && (value === undefined || (field.parent?.key === 'metadata' && patchable));
  if (!patchable && !isLabel) return false;
  const { patched, labelled, namespace } = additions();
  return (patchable && patched === true) || (isLabel && labelled === true) || (isNamespace && namespace !== undefined);
}
