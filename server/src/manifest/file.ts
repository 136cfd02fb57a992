import { countLeading, groupBy } from '../base/collections';
import { ManifestDocument } from './document';
import { type ImportHeader, importHeaderOf } from './importHeader';
import { Lines } from './lines';
import type { KubeObject } from './objects';
import { splitFile } from './split';
import { enclosingBlocks } from './template/enclosing';

/** A carriage return on its own ends a line too, for YAML as for editors. */
function withLineFeeds(text: string): string {
  return text.includes('\r') ? text.replace(/\r(?!\n)/g, '\n') : text;
}

/** One version of a file's text, cut into documents. Never changes: an edit makes a new one. */
export class ManifestFile {
  readonly documents: readonly ManifestDocument[];
  /** Set if `kubefit import` wrote it. */
  readonly imported: ImportHeader | undefined;
  private readonly starts = new Map<ManifestDocument, number>();
  private lineIndex?: Lines;

  /** Documents of `previous` whose text is unchanged are kept, with all that is cached for them. */
  constructor(
    readonly path: string,
    readonly text: string,
    previous?: ManifestFile,
    /** Why the file could not be read; its text is then empty. */
    readonly unreadable?: string,
  ) {
    const imported = (this.imported = importHeaderOf(text));
    // A document that is kept holds on to the whole text that it was cut from, and an import may be huge.
    const isSameImport = !imported === !previous?.imported && imported?.time === previous?.imported?.time;
    const kept = isSameImport ? previous?.documents : undefined;
    const reusable = groupBy(kept?.toReversed() ?? [], (document) => document.text);
    const readable = withLineFeeds(text);
    const pieces = splitFile(readable);
    const blocks = imported ? [] : enclosingBlocks(readable, pieces);
    this.documents = pieces.map(({ start, end, listOf }, i) => {
      const enclosing = blocks[i] ?? [];
      const source = readable.slice(start, end);
      const old = kept && reusable.get(source)?.pop();
      const fits =
        old &&
        old.listOf?.kind === listOf?.kind &&
        !old.listOf === !listOf &&
        old.enclosing.join() === enclosing.join();
      const document = fits
        ? old
        : new ManifestDocument(path, source, listOf, imported !== undefined, undefined, undefined, enclosing);
      this.starts.set(document, start);
      return document;
    });
  }

  get objects(): KubeObject[] {
    return this.documents.flatMap((document) => document.objects);
  }

  get lines(): Lines {
    return (this.lineIndex ??= new Lines(withLineFeeds(this.text)));
  }

  /** Where a document, or a branch of it, starts; `undefined` if this version of the file no longer has it. */
  startOf(document: ManifestDocument): number | undefined {
    return this.starts.get(document.trunk ?? document);
  }

  /** That of the object's first key, from 0. */
  lineOf({ document, root }: KubeObject): number {
    const { start } = document.spanOf((root.children()[0] ?? root).path, 'key');
    return this.lines.positionAt((this.startOf(document) ?? 0) + start).line;
  }

  documentAt(offset: number): ManifestDocument | undefined {
    return this.documents[countLeading(this.documents, (document) => (this.starts.get(document) ?? 0) <= offset) - 1];
  }
}
