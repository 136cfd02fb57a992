import { code } from '../../../base/words';
import { type Path, startsWithPath, valueAt } from '../../../kube/value';
import type { Edit } from '../../../manifest/edit/edit';
import { segmentOf } from '../../../manifest/jsonPatch';
import { PatchView } from '../../../manifest/patchView';
import type { Amendment } from '../../../workspace/kustomize/amendments';
import { basesOf, patchTextOf } from '../../../workspace/kustomize/patchViews';
import type { Reach } from '../../../workspace/kustomize/reach';
import {
  commonTouchesOf,
  dottedSegments,
  fieldsAt,
  leavesOf,
  relationOf,
  type Touch,
  touchesOf,
} from '../../../workspace/kustomize/touches';
import { type Edited, isSamePath } from './edited';
import type { Following } from './following';

/** The fields by which a patch finds an item of a list. */
const MERGE_KEYS: readonly unknown[] = ['name', 'containerPort', 'port', 'protocol', 'mountPath', 'devicePath', 'ip'];

/** Whether it leaves every field where it is, and adds none. */
function changesValueOnly(edit: Edit, { before }: Edited): boolean {
  if (edit.op !== 'set') return edit.op === 'splice';
  const old = valueAt(before.value, edit.path);
  return old !== undefined && typeof old !== 'object' && typeof edit.value !== 'object';
}

/** The fields that come, go or move. For an item, its list, since the others move up or down. */
export function reshapedBy(edit: Edit, edited: Edited): Path[] {
  if (!('path' in edit)) return [];
  const { path } = edit;
  const inList = (field: Path): Path => (typeof field.at(-1) === 'number' ? field.slice(0, -1) : field);
  if (changesValueOnly(edit, edited))
    return MERGE_KEYS.includes(path.at(-1)) && typeof path.at(-2) === 'number' ? [path.slice(0, -1)] : [];
  if (edit.op === 'rename') return [path, [...path.slice(0, -1), edit.key]];
  return (edit.op === 'move' ? [path, edit.to] : [path]).map(inList);
}

/** Whether the build may come out differently after the edit. What it overwrites whole stays as it was. */
export function isDisturbed(touch: Touch, edit: Edit, edited: Edited): boolean {
  const relation = (path: Path): ReturnType<typeof relationOf> => relationOf(touch, path, edited.before.value);
  if (touch.effect === 'read' && 'path' in edit && relation(edit.path)) return true;
  const relations = reshapedBy(edit, edited).map(relation);
  const overwrites = touch.effect !== 'read' && relations.every((each) => each === 'above');
  return relations.some(Boolean) && !overwrites;
}

/** The path of an operation or a replacement, for a field that is written and only moves. */
function respelled(touch: Touch, amendment: Amendment, edited: Edited): string | undefined {
  const { form } = amendment;
  const text = touch.field.string;
  // The syntax of a variable's path differs, and its key is spelt two ways.
  const isDotted = (form === 'copy' || form === 'replace') && touch.field.parent?.key !== 'fieldref';
  if (text === undefined || (form !== 'operations' && !isDotted) || touch.effect === 'delete') return undefined;
  const segments = isDotted ? dottedSegments(text) : text.slice(1).split('/');
  const spellings = fieldsAt(edited.before, touch).map(({ path, value }) => {
    const to = edited.moved(path);
    const holdsMoves = edited.edits.some(
      (edit) => 'path' in edit && edit.path.length > path.length && startsWithPath(edit.path, path),
    );
    if (!to || holdsMoves || (touch.effect === 'read' && edited.after().at(...to).value !== value)) return undefined;
    if (isSamePath(to, path)) return undefined;
    const items = segments.filter((_, i) => typeof path[i] === 'number');
    const spelt = to.map((step) =>
      typeof step === 'number' ? items.shift() : isDotted ? step.replaceAll('.', '\\.') : segmentOf(step),
    );
    return isDotted ? spelt.join('.') : `/${spelt.join('/')}`;
  });
  return new Set(spellings).size === 1 ? spellings[0] : undefined;
}

/** A field spec that names the new place too, as one for several versions does. */
function hasTwin(touch: Touch, all: readonly Touch[], edited: Edited): boolean {
  const isAt = (other: Touch, path: Path | undefined): boolean =>
    other.skipsItems === true && path !== undefined && relationOf(other, path, undefined) === 'at';
  const from = fieldsAt(edited.before, touch).map(({ path }) => path);
  const to = fieldsAt(edited.after(), touch).map(({ path }) => path);
  const sources = edited.edits.flatMap((edit) => (edit.op === 'move' ? [edit.path] : []));
  return (
    from.every((path) => all.some((other) => isAt(other, edited.moved(path)))) &&
    to.every((path) =>
      all.some((other) => isAt(other, sources.find((each) => isSamePath(edited.moved(each), path)) ?? path)),
    )
  );
}

/** Makes the paths of one amendment follow the fields that move, and doubts whatever else meets the edits. */
export function followFields(
  amendment: Amendment,
  edited: Edited,
  following: Following,
  isShared: () => boolean,
): void {
  const specs = (): Touch[] => following.builds.amendmentsOf(edited.object).flatMap(touchesOf);
  for (const touch of touchesOf(amendment)) {
    if (!edited.edits.some((edit) => isDisturbed(touch, edit, edited))) continue;
    if (touch.skipsItems && hasTwin(touch, specs(), edited)) continue;
    const value = isShared() ? undefined : respelled(touch, amendment, edited);
    if (value === undefined) following.cannotFollow(touch);
    else following.add(touch.document, [{ op: 'set', path: touch.field.path, value }]);
  }
}

/** Kustomize renames a reference in `serviceAccountName`, say, and none in the field that it replaces. */
function doubtNewReferences(reach: Reach, edited: Edited, following: Following): void {
  const [affix] = reach.affixes;
  if (!affix) return;
  const { builds } = following;
  for (const edit of edited.edits) {
    if (edit.op === 'add-document') following.doubt(affix, 'renames the new object, and not the references to it');
    const path = changesValueOnly(edit, edited) ? undefined : reshapedBy(edit, edited).at(-1);
    const name =
      path && /^(?!resourceClaim|deviceClass).*Name$/.test(String(path.at(-1))) && edited.after().at(...path).string;
    const isRenamed =
      name &&
      reach.acting.flatMap((each) => builds.listersFor(each)).some((each) => builds.resourcesOf(each).has(name));
    if (isRenamed) following.doubt(affix, `then renames this reference to ${code(name)}`);
  }
}

/** For any fix of a resource other than a change of version. */
export function followEdits(edited: Edited, following: Following): void {
  const { builds } = following;
  const { object, edits } = edited;
  for (const amendment of builds.amendmentsOf(object)) {
    const isShared = (): boolean =>
      builds.objectsOf(amendment).length > 1 || ('patch' in amendment && builds.usesOf(amendment.document).length > 1);
    followFields(amendment, edited, following, isShared);
  }
  for (const reach of builds.reachesOf(object.document.file)) {
    for (const touch of commonTouchesOf(reach))
      if (edits.some((edit) => isDisturbed(touch, edit, edited))) following.cannotFollow(touch);
    doubtNewReferences(reach, edited, following);
  }
}

/** A field that moves in a patch no longer meets the same field of its base, or of the other patches. */
export function followEditsOfPatch(edited: Edited, following: Following, knowsBase: boolean): void {
  const { document } = edited.object;
  const { builds, scope } = following;
  const reshaped = edited.edits.map((edit) => reshapedBy(edit, edited));
  // In a list that a patch replaces whole, what the base has in the new place plays no part.
  const paths = reshaped.flatMap((each) =>
    each.filter((path, i) => i === 0 || !path.some((step) => typeof step === 'number')),
  );
  // Each operation of a JSON 6902 patch is fixed on its own, though it may build on the one before it.
  const operation = document instanceof PatchView ? document.pointer?.field.path[0] : undefined;
  const isAnother = (touch: Touch): boolean =>
    touch.document !== patchTextOf(document) || (operation !== undefined && touch.field.path[0] !== operation);
  for (const base of paths.length > 0 ? basesOf(document, scope) : []) {
    if (base.apiVersion !== edited.object.apiVersion)
      following.doubt({ document }, `applies this patch to ${base.apiVersion} too`);
    const inBase = knowsBase ? [] : leavesOf({ document: base.document, field: base.root });
    for (const touch of [...inBase, ...builds.amendmentsOf(base).flatMap(touchesOf).filter(isAnother)]) {
      const relations = paths.map((path) => relationOf(touch, path, edited.before.value));
      if (relations.includes('at') || relations.includes('below')) following.cannotFollow(touch);
    }
    for (const reach of builds.reachesOf(base.document.file)) doubtNewReferences(reach, edited, following);
  }
}
