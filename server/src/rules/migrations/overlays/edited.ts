import { once } from '../../../base/collections';
import { Field } from '../../../kube/field';
import { type Path, startsWithPath, valueAt } from '../../../kube/value';
import { ManifestDocument } from '../../../manifest/document';
import { applyTextEdits, type Edit, pathsOf, withPaths } from '../../../manifest/edit/edit';
import { planEdits } from '../../../manifest/edit/plan';
import type { KubeObject } from '../../../manifest/objects';

/** An object, and what a fix does to it. All paths start at the object. */
export class Edited {
  readonly edits: readonly Edit[];
  readonly before: Field;
  /** Unset if the edits cannot be written. */
  readonly after: () => Field;

  constructor(
    readonly object: KubeObject,
    inDocument: readonly Edit[],
  ) {
    const { document, root } = object;
    const own = inDocument.filter((edit) => pathsOf(edit).every((path) => startsWithPath(path, root.path)));
    this.edits = own.map((edit) => withPaths(edit, (path) => path.slice(root.path.length)));
    this.before = new Field(root.value);
    this.after = once(() => {
      const plan = planEdits(document, own);
      const text = 'refused' in plan ? '' : applyTextEdits(document.text, plan.edits);
      return new Field(valueAt(new ManifestDocument(document.file, text, document.listOf).root.value, root.path));
    });
  }

  /** Where a field ends up. `undefined` if it is removed. */
  moved(path: Path): Path | undefined {
    return movedBy(this.edits, path);
  }
}

export function movedBy(edits: readonly Edit[], first: Path): Path | undefined {
  let path = first;
  for (const edit of edits) {
    if (!('path' in edit) || !startsWithPath(path, edit.path)) continue;
    if (edit.op === 'remove') return undefined;
    const to = edit.op === 'move' ? edit.to : edit.op === 'rename' ? [...edit.path.slice(0, -1), edit.key] : edit.path;
    path = [...to, ...path.slice(edit.path.length)];
  }
  return path;
}

export function isSamePath(a: Path | undefined, b: Path | undefined): boolean {
  return a && b ? a.length === b.length && startsWithPath(a, b) : a === b;
}
