import type { Path, Value } from '../../kube/value';
import type { Span } from '../syntax/tree';

export interface TextEdit extends Span {
  readonly text: string;
}

/** A change to a document's content. Several apply in order, so a path names the place after the edits before it. */
export type Edit =
  /** Replaces a value, or adds the field with any missing parents; a new field goes after `after` or else last. */
  | { readonly op: 'set'; readonly path: Path; readonly value: Value; readonly after?: string }
  /** Adds an item at the end of a list, which is created if need be. */
  | { readonly op: 'append'; readonly path: Path; readonly value: Value }
  | { readonly op: 'remove'; readonly path: Path }
  | { readonly op: 'rename'; readonly path: Path; readonly key: string }
  /** Moves a field with its comments, creating any missing parents of `to`. */
  | { readonly op: 'move'; readonly path: Path; readonly to: Path }
  /** Replaces a stretch of a string, given in offsets of its text, whatever the quoting style. */
  | ({ readonly op: 'splice'; readonly path: Path } & TextEdit)
  /** Adds a new document after this one. */
  | { readonly op: 'add-document'; readonly value: Value }
  /** Replaces source text as it stands, in offsets of the document. */
  | ({ readonly op: 'source' } & TextEdit);

/** `edits` must not overlap. */
export function applyTextEdits(text: string, edits: readonly TextEdit[]): string {
  let result = '';
  let done = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(done, edit.start) + edit.text;
    done = edit.end;
  }
  return result + text.slice(done);
}
