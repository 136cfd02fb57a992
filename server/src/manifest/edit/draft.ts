import type { Path, Value } from '../../kube/value';
import { ManifestDocument } from '../document';
import { findPlace } from '../locate';
import { parseQuickly } from '../syntax/quickParser';
import type { Node, Span } from '../syntax/tree';
import { applyTextEdits, type TextEdit } from './edit';
import { isCollection, memberOf, nextContent, type Member } from './layout';
import { Refusal, SHARED, TEMPLATED } from './refusal';
import { styleOf, type Style } from './style';

/** A document's text while edits are made to it one after another. */
export class Draft {
  text: string;
  readonly style: Style;
  /** Against the original text, in order. */
  private made: TextEdit[] = [];
  private reading: ManifestDocument | undefined;
  private syntax: Node | undefined;

  constructor(
    private readonly original: ManifestDocument,
    style?: Style,
  ) {
    this.text = original.text;
    this.reading = original;
    this.style = style ?? styleOf(original.text, original.tree);
  }

  get document(): ManifestDocument {
    return (this.reading ??= this.read(this.text));
  }

  /** Plain YAML is only parsed between steps, which is most of the cost saved. */
  get tree(): Node {
    if (this.reading || this.original.templated) return this.document.tree;
    return (this.syntax ??= parseQuickly(this.text) ?? this.document.tree);
  }

  get isTemplate(): boolean {
    return this.original.templated;
  }

  get edits(): TextEdit[] {
    return this.made.filter(({ start, end, text }) => this.original.text.slice(start, end) !== text);
  }

  valueAt(path: Path): Value | undefined {
    return this.document.root.at(...path).value;
  }

  /** `undefined` if the path is not written, or is the root. Refuses text that belongs to another place. */
  find(path: Path): Member | undefined {
    const { node, found, borrowed } = findPlace(this.tree, path);
    if (borrowed) throw new Refusal(SHARED);
    const parent = findPlace(this.tree, path.slice(0, -1)).node;
    if (!found || path.length === 0 || !isCollection(parent)) return undefined;
    const index =
      parent.kind === 'list' ? parent.items.indexOf(node) : parent.entries.findIndex(({ value }) => value === node);
    return memberOf(this.text, parent, index);
  }

  get(path: Path): Member {
    const member = this.find(path);
    if (member) return member;
    throw new Refusal(this.original.templated ? TEMPLATED : 'the field to change is not there');
  }

  /** Lines may come and go only where no template action stands on a line of its own, in `span` or right after it. */
  requirePlainLines({ start, end }: Span): void {
    if (!this.original.templated) {
      if (this.original.brokenAt !== undefined) throw new Refusal('the document has a syntax error');
    } else if (this.original.partial) {
      const lines = this.text.slice(start, nextContent(this.text, end) + 2);
      if (this.original.brokenAt !== undefined || /^\s*(\{[{%]|\$[{(A-Z_])|#@/m.test(lines))
        throw new Refusal(TEMPLATED);
    }
  }

  /** The document as it would read after `edits`. */
  preview(edits: readonly TextEdit[]): ManifestDocument {
    return this.read(applyTextEdits(this.text, this.withLineBreaks(edits)));
  }

  /** `edits` are in offsets of the present text, and do not overlap. */
  apply(...edits: TextEdit[]): void {
    const ordered = this.withLineBreaks(edits).sort((a, b) => a.start - b.start || a.end - b.end);
    for (const edit of ordered.reverse()) {
      this.record(edit);
      this.text = this.text.slice(0, edit.start) + edit.text + this.text.slice(edit.end);
    }
    this.reading = this.syntax = undefined;
  }

  private withLineBreaks(edits: readonly TextEdit[]): TextEdit[] {
    return edits.map(({ start, end, text }) => ({ start, end, text: text.replace(/\r?\n/g, this.style.lineBreak) }));
  }

  /** Merges an edit with the earlier ones that it touches. */
  private record(edit: TextEdit): void {
    const [before, after]: [TextEdit[], TextEdit[]] = [[], []];
    let { start, end } = edit;
    let [growthBefore, growth] = [0, 0];
    for (const earlier of this.made) {
      const from = earlier.start + growth;
      if (from > edit.end) {
        after.push(earlier);
        continue;
      }
      const to = from + earlier.text.length;
      growth += earlier.text.length - (earlier.end - earlier.start);
      if (to < edit.start) {
        before.push(earlier);
        growthBefore = growth;
      } else [start, end] = [Math.min(start, from), Math.max(end, to)];
    }
    const text = this.text.slice(start, edit.start) + edit.text + this.text.slice(edit.end, end);
    this.made = [...before, { start: start - growthBefore, end: end - growth, text }, ...after];
  }

  private read(text: string): ManifestDocument {
    const { file, listOf, trunk } = this.original;
    const document = new ManifestDocument(file, text, listOf);
    return (trunk && document.branches[trunk.branches.indexOf(this.original)]) ?? document;
  }
}
