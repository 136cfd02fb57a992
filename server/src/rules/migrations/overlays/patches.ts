import { isMap, type Path, sameValue, valueAt } from '../../../kube/value';
import type { Edit } from '../../../manifest/edit/edit';
import { type Operation, operationsIn, segmentOf } from '../../../manifest/jsonPatch';
import { PatchView, type Translation } from '../../../manifest/patchView';
import type { PatchAmendment } from '../../../workspace/kustomize/amendments';
import { relationOf, type Touch, touchesOf } from '../../../workspace/kustomize/touches';
import { successorOf } from '../conversions';
import { convertPatch } from '../migration';
import { type Edited, isSamePath, movedBy } from './edited';
import { reshapedBy } from './fields';
import type { Following } from './following';

const isPlain = (path: Touch['path']): path is Path => path.every((step) => typeof step !== 'object');

/** The edits that give a patch the shape of the next version. `undefined` if there are none to be had. */
function converted(view: PatchView | undefined, following: Following): readonly Edit[] | undefined {
  const [object] = view?.objects ?? [];
  if (!object) return undefined;
  const rewrite = convertPatch(object, successorOf(object.apiVersion, object.kind, following.scope.target).convert);
  if (rewrite.blockedBy !== undefined) return undefined;
  for (const loss of rewrite.losses) following.doubts.add(loss);
  return rewrite.edits;
}

/** Gives a strategic merge patch the new shape. True if that took an edit. */
export function followMerge(amendment: PatchAmendment, base: Edited, following: Following): boolean {
  const { document } = amendment;
  const edits = converted(PatchView.ofMerge(document, base.object), following);
  if (!edits) following.doubt(amendment, 'has a patch that cannot be migrated');
  following.add(document, edits ?? []);
  // Outside lists, a field is merged with the base's, so both must go to the same place.
  for (const touch of touchesOf(amendment)) {
    if (!isPlain(touch.path)) continue;
    const inBase = base.moved(touch.path);
    if (!isSamePath(inBase, touch.path) && !isSamePath(inBase, movedBy(edits ?? [], touch.path)))
      following.cannotFollow(touch);
  }
  return edits !== undefined && edits.length > 0;
}

/** `undefined` unless it is certain to do to the new shape what it did to the old. */
function followOperation(
  operation: Operation,
  base: Edited,
  isRewritten: (path: Path) => boolean,
  following: Following,
): readonly Edit[] | undefined {
  const { op, to, from, field } = operation;
  if (!to) return undefined;
  const { path } = to;
  if (op === 'copy' || op === 'move') {
    const touches = [to, from].map((each): Touch => ({ ...operation, path: each?.path ?? [], effect: 'read' }));
    const changed = base.edits.flatMap((edit) => reshapedBy(edit, base));
    return touches.some((touch) => changed.some((each) => relationOf(touch, each, undefined))) ? undefined : [];
  }
  const view = PatchView.ofOperation(operation, base.object);
  const edits = converted(view, following);
  const translation = edits && view?.translate(edits);
  if (!translation) return undefined;

  const { value: before } = base.before;
  const { value: after } = base.after();
  const isAsInBase = !isRewritten(path);
  const inBase = isAsInBase && valueAt(before, path) !== undefined ? base.moved(path) : null;
  const target = op === 'remove' && inBase ? inBase : translation.target;
  const isMoved = !isSamePath(target, path);
  // Which field a scalar goes to may depend on its value, as a port's does, and only the base can confirm that.
  const isRenamed = target.at(-1) !== path.at(-1) && !isMap(field.get('value').value);
  if (inBase === null ? isRenamed : !isSamePath(inBase, target)) return undefined;
  if (
    isAsInBase &&
    valueAt(before, path.slice(0, -1)) !== undefined &&
    valueAt(after, target.slice(0, -1)) === undefined
  )
    return undefined;
  // Without its class, a request would be left with an empty `exactly`.
  if (op === 'remove' && isMoved && (isRenamed || path.at(-1) === 'deviceClassName')) return undefined;
  // What the rest of the object needs beside the value is there already, unless it must change with it.
  const isMet = (each: Translation['beside'][number]): boolean =>
    each.path.at(-1) === 'pathType' || (isAsInBase && sameValue(valueAt(after, each.path), each.value));
  if (!translation.beside.every(isMet)) return undefined;
  if (op !== 'remove') return translation.edits;
  if (translation.edits.some((edit) => !('path' in edit) || edit.path[1] !== 'path')) return undefined;
  return isMoved ? [{ op: 'set', path: to.field.path, value: `/${target.map(segmentOf).join('/')}` }] : [];
}

/** Gives the paths and values of a JSON 6902 patch the new shape. True if that took an edit. */
export function followOperations(amendment: PatchAmendment, base: Edited, following: Following): boolean {
  const all = following.builds.amendmentsOf(base.object).flatMap((each) => {
    const touches = touchesOf(each).filter(({ effect }) => effect !== 'read');
    if (each.form !== 'merge') return touches;
    // Kustomize has no schema for most kinds, and then replaces a list whole.
    return touches.map((touch) => {
      const list = touch.path.findIndex((step) => typeof step === 'object');
      return list < 0 ? touch : { ...touch, path: touch.path.slice(0, list) };
    });
  });
  let isEdited = false;
  for (const operation of operationsIn(amendment.document)) {
    const isRewritten = (path: Path): boolean =>
      all.some((touch) => touch.path.at(-1) !== -1 && relationOf(touch, path, undefined) === 'above');
    const edits = followOperation(operation, base, isRewritten, following);
    if (!edits) following.cannotFollow({ ...operation, path: operation.to?.path ?? [], effect: 'replace' });
    following.add(amendment.document, edits ?? []);
    isEdited ||= edits !== undefined && edits.length > 0;
  }
  return isEdited;
}
