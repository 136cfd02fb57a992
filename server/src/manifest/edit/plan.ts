import type { ManifestDocument } from '../document';
import type { Edit, TextEdit } from './edit';

/** Text edits in the document's offsets, or the reason why the change cannot be written safely. */
export type Plan = { readonly edits: readonly TextEdit[] } | { readonly refused: string };

export function planEdits(_document: ManifestDocument, edits: readonly Edit[]): Plan {
  const inSource = edits.filter((edit) => edit.op === 'source');
  return inSource.length === edits.length ? { edits: inSource } : { refused: 'only source edits can be planned' };
}
