import type { Field } from '../../kube/field';
import { type Path, startsWithPath, valueAt } from '../../kube/value';
import type { Edit } from '../../manifest/edit/edit';
import type { Fix } from '../../manifest/edit/fix';
import type { KubeObject } from '../../manifest/objects';
import { PatchView } from '../../manifest/patchView';
import { withDoubts } from '../../rules/migrations/overlays';
import { withNewFile } from '../../workspace/kustomize/newFile';
import { usesOf } from '../../workspace/kustomize/patchViews';
import { partsWith, patchedBy } from '../../workspace/kustomize/together';
import { fieldsAt, type Step } from '../../workspace/kustomize/touches';
import type { Scope } from '../../workspace/scope';
import { isPatch } from '../authoring/names/directory';

/** What the base of a patch, and the other patches in its builds, have at a place of the patch. None for a whole object. */
export function inOtherParts(object: KubeObject, field: Field, scope: Scope): Field[] {
  if (!isPatch(object, scope)) return [];
  const own = field.path.slice(object.root.path.length);
  const path = own.map((step, i): Step => {
    const name = object.root.at(...own.slice(0, i + 1), 'name').string;
    return typeof step === 'string' ? step : name === undefined ? {} : { key: 'name', value: name };
  });
  return partsWith(object, scope).flatMap((part) => (part === object ? [] : fieldsAt(part.root, { path })));
}

/** The object that gives a patch its name and namespace. */
export function wholeOf(object: KubeObject, scope: Scope): KubeObject {
  return (isPatch(object, scope) && patchedBy(object, scope)[0]) || object;
}

/** `undefined` if the patch cannot say it. */
function asMerged(edits: readonly Edit[], patch: KubeObject, scope: Scope): Edit[] | undefined {
  const { root } = patch.document;
  const merged: Edit[] = [];
  const kept: Path[] = [];
  for (const edit of edits) {
    if (edit.op !== 'remove' && edit.op !== 'append') {
      merged.push(edit);
      continue;
    }
    const { path } = edit;
    const field = root.at(...path);
    const [inBase, another] = inOtherParts(patch, field, scope).filter(({ isSet }) => isSet);
    if (edit.op === 'append' && inBase && field.isUnset && !kept.some((each) => startsWithPath(each, path))) {
      // Kustomize replaces these lists whole, so the patch must repeat what the base has.
      if (another) return undefined;
      merged.push({ op: 'set', path, value: inBase.value ?? null }, edit);
      kept.push(path);
    } else if (edit.op === 'append' || !inBase) merged.push(edit);
    else if (!kept.some((each) => startsWithPath(each, path))) {
      // Taken out of the patch, the field would come back from the base. A map that is left empty goes all the same.
      const isTidying = merged.some((each) => each.op === 'remove' && startsWithPath(each.path, path));
      merged.push(isTidying ? edit : { op: 'set', path, value: null });
      if (!isTidying) kept.push(path);
    }
  }
  return merged;
}

/** A refactoring of a pod, as a strategic merge patch must write it. A new object goes into a file of its own. */
export function forPatch(fix: Fix, patch: KubeObject, scope: Scope): Fix[] {
  const { document } = patch;
  const [base, another] = patchedBy(patch, scope);
  if (another || (document instanceof PatchView && document.pointer)) return [];
  const edits = asMerged(
    fix.edits.filter(({ op }) => op !== 'add-document'),
    patch,
    scope,
  );
  if (!edits) return [];
  let result = withDoubts({ ...fix, edits }, base ? [] : ['its base is not in view, and is not taken into account']);
  for (const edit of fix.edits) {
    if (edit.op !== 'add-document') continue;
    const [use, other] = usesOf(document, scope);
    const name = valueAt(edit.value, ['metadata', 'name']);
    if (!use || other || !base || typeof name !== 'string') return [];
    result = withNewFile(result, { owner: use.owner, list: 'resources', name, value: edit.value }, scope);
    const [affix] = scope.kustomizations.buildsAround(document.file).reachOf(use.owner).affixes;
    const where = affix && scope.displayPath(affix.document.file);
    if (where) result = withDoubts(result, [`${where} renames the new object, and needs a nameReference for it`]);
  }
  return [result];
}
