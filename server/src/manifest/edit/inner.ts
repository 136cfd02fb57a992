import { groupBy } from '../../base/collections';
import type { ManifestDocument } from '../document';
import { EmbeddedDocument, isInner } from '../embedded';
import { PatchView } from '../patchView';
import type { Edit } from './edit';
import { planEdits } from './plan';

export interface DocumentEdits {
  readonly document: ManifestDocument;
  readonly edits: readonly Edit[];
}

const SEVERAL_OPERATIONS = 'one operation of a JSON 6902 patch cannot say it';

/** Edits of patches inside other documents, as edits of the documents that are pieces of their files. */
export function inOuterDocuments(
  all: readonly DocumentEdits[],
): readonly DocumentEdits[] | { readonly refused: string } {
  if (!all.some(({ document }) => isInner(document))) return all;
  const outer: DocumentEdits[] = [];
  const inStrings: DocumentEdits[] = [];
  for (const { document, edits } of all.filter(({ edits }) => edits.length > 0)) {
    if (!(document instanceof PatchView)) (isInner(document) ? inStrings : outer).push({ document, edits });
    else {
      const translation = document.translate(edits);
      if (!translation || translation.beside.length > 0) return { refused: SEVERAL_OPERATIONS };
      (isInner(document.outer) ? inStrings : outer).push({ document: document.outer, edits: translation.edits });
    }
  }
  const splices = [];
  for (const [document, parts] of groupBy(inStrings, (part) => part.document)) {
    const plan = planEdits(
      document,
      parts.flatMap(({ edits }) => edits),
    );
    if ('refused' in plan) return plan;
    const patch = document.trunk ?? document;
    if (patch instanceof EmbeddedDocument)
      splices.push(...plan.edits.map((edit) => ({ document: patch.outer, edit: patch.editInOuter(edit) })));
  }
  // From the end, so that each splice leaves the offsets of the next as they are.
  splices.reverse().sort((a, b) => b.edit.start - a.edit.start);
  return inOuterDocuments([...outer, ...splices.map(({ document, edit }) => ({ document, edits: [edit] }))]);
}
