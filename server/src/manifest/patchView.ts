import { entriesOf, type Path, startsWithPath, UNKNOWN, type Value } from '../kube/value';
import type { ManifestDocument } from './document';
import { type Edit, pathsOf, withPaths } from './edit/edit';
import { InnerDocument } from './embedded';
import { type Operation, type Pointer, segmentOf } from './jsonPatch';
import type { OffsetMap } from './syntax/offsetMap';
import { emptyScalar, type Entry, followAlias, type Node, type ScalarNode, type Span } from './syntax/tree';

/** What a patch is applied to. With no `apiVersion`, it is read as a templated one is. */
export interface PatchedType {
  readonly apiVersion: string | undefined;
  readonly kind: string;
}

/** Edits of a view, as edits of the text that it is read from. */
export interface Translation {
  readonly edits: readonly Edit[];
  /** Where the operation's value then goes. */
  readonly target: Path;
  /** Values that would be set beside it, which one operation cannot do. Their paths are those of the patched object. */
  readonly beside: readonly { readonly path: Path; readonly value: Value }[];
}

const TYPE_KEYS: readonly unknown[] = ['apiVersion', 'kind'];

/** A list on the way to an operation's value has that one item. */
const firstItems = (path: Path): Path => path.map((step) => (typeof step === 'number' ? 0 : step));

function nested(path: Path, value: Value): Value {
  return path.reduceRight<Value>((inner, step) => (typeof step === 'number' ? [inner] : { [step]: inner }), value);
}

function word(text: string, span: Span): ScalarNode {
  return { ...emptyScalar(0), ...span, style: 'double', text };
}

/**
 * A patch, read as a part of the object that it changes, so that all that knows objects knows patches too. A JSON 6902
 * operation is its value, nested under the steps of its path.
 */
export class PatchView extends InnerDocument {
  private grafted?: Node;

  private constructor(
    readonly outer: ManifestDocument,
    private readonly type: PatchedType,
    /** Where the value is written in `outer`. */
    private readonly written: Path,
    readonly pointer: Pointer | undefined,
  ) {
    const part = nested(pointer?.path ?? [], outer.root.at(...written).value ?? null);
    const value: Value = { ...entriesOf(part), apiVersion: type.apiVersion ?? UNKNOWN, kind: type.kind };
    const { file, text, templated, partial, brokenAt } = outer;
    super(file, text, undefined, false, undefined, { text, value, problems: [], templated, partial, brokenAt });
  }

  /** Under a `target`, Kustomize pays no heed to the `apiVersion` and `kind` of a patch. */
  static ofMerge(document: ManifestDocument, type: PatchedType): PatchView {
    return new PatchView(document, type, [], undefined);
  }

  static ofOperation({ document, field, to }: Operation, type: PatchedType): PatchView | undefined {
    const isField = to && typeof to.path[0] === 'string' && !TYPE_KEYS.includes(to.path[0]) && to.path.length < 100;
    return isField ? new PatchView(document, type, field.get('value').path, to) : undefined;
  }

  override get tree(): Node {
    return (this.grafted ??= this.graft());
  }

  private graft(): Node {
    const { outer, pointer, type } = this;
    let node = outer.placeOf(this.written).node;
    let end = pointer?.field.string?.length ?? 0;
    for (const [i, step] of [...(pointer?.path.entries() ?? [])].reverse()) {
      const start = end - (pointer?.segments[i]?.length ?? 0);
      const segment = outer.spanInString(pointer?.field.path ?? [], { start, end });
      const extent = { start: Math.min(segment.start, node.start), end: Math.max(segment.end, node.end) };
      node =
        typeof step === 'number'
          ? { kind: 'list', ...extent, flow: true, items: [node], dashes: [] }
          : { kind: 'map', ...extent, flow: true, entries: [{ key: word(step, segment), value: node }] };
      end = start - 1;
    }
    const top = followAlias(node);
    if (top.kind !== 'map') return top;
    const nowhere = { start: top.start, end: top.start };
    const typed = Object.entries({ apiVersion: type.apiVersion, kind: type.kind }).map(([key, text]): Entry => ({
      key: word(key, nowhere),
      value: word(text ?? '', nowhere),
    }));
    const isType = ({ key }: Entry): boolean => key.kind === 'scalar' && TYPE_KEYS.includes(key.text);
    return { ...top, entries: [...typed, ...top.entries.filter((entry) => !isType(entry))] };
  }

  /** Whether this place of `outer` is in the view. */
  shows(path: Path): boolean {
    return [this.written, this.pointer?.field.path ?? this.written].some((part) => startsWithPath(path, part));
  }

  spells(path: Path): boolean {
    return path.length > 0 && !TYPE_KEYS.includes(path[0]);
  }

  override offsetMapOf(path: Path): OffsetMap | undefined {
    const isWritten = this.spells(path) && startsWithPath(path, firstItems(this.pointer?.path ?? []));
    return isWritten ? this.outer.offsetMapOf(this.pathInOuter(path)) : undefined;
  }

  /** For a path at or below the value. */
  pathInOuter(path: Path): Path {
    return [...this.written, ...path.slice(this.pointer?.path.length)];
  }

  spanInOuter(span: Span): Span {
    return span;
  }

  /** `undefined` if the operation would have to become several, or none. */
  translate(edits: readonly Edit[]): Translation | undefined {
    const { pointer, written } = this;
    let target = pointer?.path ?? [];
    const inner: Edit[] = [];
    const beside: { path: Path; value: Value }[] = [];
    for (const edit of edits) {
      if (edit.op === 'everywhere') continue;
      if (edit.op === 'add-document') return undefined;
      const at = firstItems(target);
      const inObject = (path: Path): Path =>
        path.map((step, i) => (startsWithPath(at, path.slice(0, i + 1)) ? (target[i] ?? step) : step));
      const isOnValue = edit.op !== 'source' && edit.path.length === at.length;
      if (pathsOf(edit).every((path) => startsWithPath(path, at)) && !(isOnValue && edit.op === 'rename')) {
        if (isOnValue && edit.op === 'remove') return undefined;
        inner.push(withPaths(edit, (path) => [...written, ...path.slice(at.length)]));
      } else if (edit.op === 'move' || edit.op === 'rename') {
        if (!startsWithPath(at, edit.path)) return undefined;
        const to = edit.op === 'move' ? edit.to : [...edit.path.slice(0, -1), edit.key];
        target = [...inObject(to), ...target.slice(edit.path.length)];
      } else if (edit.op === 'set' && !startsWithPath(at, edit.path)) {
        beside.push({ path: inObject(edit.path), value: edit.value });
      } else if (edit.op !== 'remove' || startsWithPath(at, edit.path)) return undefined;
    }
    const text = `/${target.map(segmentOf).join('/')}`;
    if (pointer && target !== pointer.path) inner.push({ op: 'set', path: pointer.field.path, value: text });
    return { edits: inner, target, beside };
  }
}
