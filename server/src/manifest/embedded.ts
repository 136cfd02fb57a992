import { cached } from '../base/collections';
import type { Field } from '../kube/field';
import type { Path } from '../kube/value';
import { ManifestDocument } from './document';
import type { Edit, TextEdit } from './edit/edit';
import { splitFile } from './split';
import type { Span } from './syntax/tree';

/** A document that is no piece of a file, but is read out of another document. */
export abstract class InnerDocument extends ManifestDocument {
  abstract readonly outer: ManifestDocument;

  abstract spanInOuter(span: Span): Span;

  /** Whether it says this itself, and does not merely take it from elsewhere. */
  abstract spells(path: Path): boolean;
}

/** YAML that stands in a string of another document, as an inline patch does. */
export class EmbeddedDocument extends InnerDocument {
  constructor(
    readonly outer: ManifestDocument,
    /** Of the string. */
    readonly path: Path,
    /** In the string's text. */
    readonly start: number,
    text: string,
  ) {
    super(outer.file, text);
  }

  spanInOuter({ start, end }: Span): Span {
    return this.outer.spanInString(this.path, { start: this.start + start, end: this.start + end });
  }

  spells(): boolean {
    return true;
  }

  editInOuter({ start, end, text }: TextEdit): Edit & TextEdit {
    return { op: 'splice', path: this.path, start: this.start + start, end: this.start + end, text };
  }
}

const embedded = new WeakMap<ManifestDocument, Map<string, EmbeddedDocument[]>>();

/** The documents in the string at `field`. They keep their identity for as long as `outer` does. */
export function documentsInString(outer: ManifestDocument, { path }: Field): readonly EmbeddedDocument[] {
  return cached(
    cached(embedded, outer, () => new Map<string, EmbeddedDocument[]>()),
    JSON.stringify(path),
    () => {
      const text = outer.textOf(path) ?? '';
      const { start, end } = outer.spanOf(path);
      // Where a template's actions are masked, the string is not what is written.
      if (/\{[{%]/.test(outer.text.slice(start, end)) && !/\{[{%]/.test(text)) return [];
      return splitFile(text).map(({ start, end }) => new EmbeddedDocument(outer, path, start, text.slice(start, end)));
    },
  );
}

/** What stands before each of a document's lines in its file. `undefined` in a string that quotes or folds its text. */
export function marginOf(document: ManifestDocument): string | undefined {
  if (!(document instanceof EmbeddedDocument)) return '';
  const { node } = document.outer.placeOf(document.path);
  return node.kind === 'scalar' && node.style === 'literal' ? ' '.repeat(node.indent) : undefined;
}

export function isInner(document: ManifestDocument): boolean {
  return (document.trunk ?? document) instanceof InnerDocument;
}

/** A stretch of any document, as one of a document that is a piece of its file. */
export function outermost(document: ManifestDocument, span: Span): { document: ManifestDocument; span: Span } {
  const trunk = document.trunk ?? document;
  return trunk instanceof InnerDocument ? outermost(trunk.outer, trunk.spanInOuter(span)) : { document, span };
}
