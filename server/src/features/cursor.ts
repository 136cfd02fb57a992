import { startsWithPath } from '../kube/value';
import type { ManifestDocument } from '../manifest/document';
import { documentsInString, outermost } from '../manifest/embedded';
import { PatchView } from '../manifest/patchView';
import { inlinePatchesOf, readingsOf } from '../workspace/kustomize/patchViews';
import type { Cursor, FileContext } from './provider';

/** `offset` is in the document's text. */
export function cursorIn(context: FileContext, document: ManifestDocument, offset: number): Cursor {
  const { path, on } = document.hitTest(offset);
  const object = document.objects.find(({ root }) => startsWithPath(path, root.path));
  return { ...context, document, offset, object, field: document.root.at(...path), on };
}

/** `offset` is in the file's text. Inside an inline patch, the cursor is in that patch. */
export function cursorAt(context: FileContext, fileOffset: number): Cursor | undefined {
  const { file } = context;
  const document = file.documentAt(fileOffset);
  if (!document) return undefined;
  const offset = fileOffset - (file.startOf(document) ?? 0);
  return offset > document.text.length ? undefined : intoInlinePatch(cursorIn(context, document, offset));
}

function intoInlinePatch(cursor: Cursor): Cursor {
  const { document, field, on } = cursor;
  const isHere = (path: Cursor['field']['path']): boolean =>
    path.length === field.path.length && startsWithPath(path, field.path);
  const isPatch = inlinePatchesOf(document).some((patch) => patch.document === document && isHere(patch.field.path));
  if (on !== 'value' || !isPatch || cursor.offset < document.spanOf(field.path).start) return cursor;
  const offset = document.offsetMapOf(field.path)?.toText(cursor.offset) ?? 0;
  const patch = documentsInString(document, field).findLast(({ start }) => start <= offset);
  return patch && offset - patch.start <= patch.text.length ? cursorIn(cursor, patch, offset - patch.start) : cursor;
}

/** In a patch that is read as a part of its target, the cursor is in that part. */
export function inPatchedObject(cursor: Cursor): Cursor {
  const { document, scope, field, offset } = cursor;
  const views = readingsOf(outermost(document, { start: 0, end: 0 }).document, scope);
  const view = views.find((each) => each instanceof PatchView && each.outer === document && each.shows(field.path));
  return view ? cursorIn(cursor, view, offset) : cursor;
}
