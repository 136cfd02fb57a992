import type { Path, Value } from '../../kube/value';
import type { Span } from '../syntax/tree';

export interface TextEdit extends Span {
  readonly text: string;
}

/** A change to a document's content. Several apply in order, so a path names the place after the edits before it. */
export type Edit =
  /** Replaces a value, or adds the field with any missing parents; a new field goes after `after` or else last. */
  | { readonly op: 'set'; readonly path: Path; readonly value: Value; readonly after?: string }
  /** Adds an item at the end or the start of a list, which is created if need be. */
  | { readonly op: 'append' | 'prepend'; readonly path: Path; readonly value: Value }
  /** Its comments stay. The last field or item leaves `{}` or `[]`. */
  | { readonly op: 'remove'; readonly path: Path }
  | { readonly op: 'rename'; readonly path: Path; readonly key: string }
  /** Moves a field or item with its comments to the field `to`, which may lie above or below it. Creates any parents. */
  | { readonly op: 'move'; readonly path: Path; readonly to: Path }
  /** Replaces a stretch of a string, given in offsets of its text, whatever the quoting style. */
  | ({ readonly op: 'splice'; readonly path: Path } & TextEdit)
  /** Adds a new document after this one. `take` moves fields of this one into it, with their comments. */
  | { readonly op: 'add-document'; readonly value: Value; readonly take?: readonly { path: Path; to: Path }[] }
  /**
   * The same fix wherever the document needs it, this place included. All are made in place of the other edits, if
   * those alone would change what an alias stands for.
   */
  | { readonly op: 'everywhere'; readonly edits: readonly Edit[] }
  /** Replaces source text as it stands, in offsets of the document. These apply together, before all others. */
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
