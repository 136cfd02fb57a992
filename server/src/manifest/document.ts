import { cached } from '../base/collections';
import { isDefinition } from '../kube/definitions';
import { Field } from '../kube/field';
import type { Path } from '../kube/value';
import { findObjects, type IdentifiedObject, type ListOf } from './identify';
import { findPlace, hitTest, tokenOf, type Hit, type Place } from './locate';
import { withoutSchemas } from './outline';
import type { ReadProblem } from './problem';
import { parse, readDocument, readJsonLine, type Reading } from './read';
import { OffsetMap } from './syntax/offsetMap';
import { followAlias, type Node, type ScalarNode, type Span } from './syntax/tree';
import { isDefining } from './template/branches';
import type { Conditions } from './template/enclosing';

/** One API object. It keeps its identity for as long as its document's text is unchanged. */
export interface KubeObject extends IdentifiedObject {
  readonly document: ManifestDocument;
  /** Of a CRD: all but its schemas, which are read only once `root` is asked for. */
  readonly outline?: Field;
}

/**
 * One YAML document, or one item of a very large `List`. It is the unit of caching: all offsets are relative to
 * its own text, so it stays valid while the rest of the file is edited. It is read on first use, and keeps a
 * syntax tree only once something has asked for a range.
 */
export class ManifestDocument {
  private loaded?: { reading: Reading; root: Field; objects: KubeObject[]; branches: ManifestDocument[] };
  private outlined?: { definition: [KubeObject] | undefined };
  private syntax?: Node;
  private offsetMaps?: Map<ScalarNode, OffsetMap>;

  constructor(
    readonly file: string,
    readonly text: string,
    readonly listOf?: ListOf,
    /** It is in a file that `kubefit import` wrote. */
    readonly isImported = false,
    /** For a branch, the document that it is another reading of. */
    readonly trunk?: ManifestDocument,
    private readonly branchReading?: Reading,
    /** The blocks of a template around it that start in an earlier document. */
    readonly enclosing: readonly Conditions[] = trunk?.enclosing ?? [],
  ) {}

  private load(): NonNullable<ManifestDocument['loaded']> {
    if (this.loaded) return this.loaded;
    const known = this.branchReading ?? (this.isImported ? readJsonLine(this.text) : undefined);
    const [reading, ...others] = known ? [known] : readDocument(this.text);
    const root = new Field(reading.value);
    const branches = others.map(
      (other) => new ManifestDocument(this.file, this.text, this.listOf, this.isImported, this, other),
    );
    const objects =
      this.definition ?? findObjects(this.text, root, this.listOf).map((found) => ({ document: this, ...found }));
    return (this.loaded = { reading, root, branches, objects });
  }

  get root(): Field {
    return this.load().root;
  }

  /** Everything in it that has an `apiVersion` and a `kind`, foreign kinds included. */
  get objects(): readonly KubeObject[] {
    return this.definition ?? this.load().objects;
  }

  /** The one CRD that it holds. Those run to megabytes, and few of a workspace's are ever needed. */
  private get definition(): [KubeObject] | undefined {
    return (this.outlined ??= { definition: this.listOf || this.trunk ? undefined : this.readOutline() }).definition;
  }

  private readOutline(): [KubeObject] | undefined {
    const text = withoutSchemas(this.text);
    const [reading] = text === undefined ? [] : readDocument(text);
    if (!reading || reading.brokenAt !== undefined) return undefined;
    const outline = new Field(reading.value);
    const [found] = findObjects(reading.text, outline);
    if (found?.root !== outline || !isDefinition(found)) return undefined;
    const whole = (): Field => this.root;
    return [
      {
        ...found,
        document: this,
        outline,
        get root() {
          return whole();
        },
      },
    ];
  }

  /** The same text, read with a template's `else` branches in place of its first ones. */
  get branches(): readonly ManifestDocument[] {
    return this.load().branches;
  }

  get problems(): readonly ReadProblem[] {
    return this.load().reading.problems;
  }

  /** Has template actions or placeholders; the values they touch are `UNKNOWN`. */
  get templated(): boolean {
    return this.load().reading.templated;
  }

  /** Which fields exist is uncertain, because of a template or a syntax error. */
  get partial(): boolean {
    return this.load().reading.partial || this.enclosing.some(isDefining);
  }

  /** The start of the line where the text stops making sense, if it does. */
  get brokenAt(): number | undefined {
    return this.load().reading.brokenAt;
  }

  /** For use inside manifest/ only. */
  get tree(): Node {
    return (this.syntax ??= parse(this.load().reading.text).root);
  }

  /** For use inside manifest/ only. */
  placeOf(path: Path): Place {
    return findPlace(this.tree, path);
  }

  /** The token to underline for a path. For a field that is not written, that of the nearest one that is. */
  spanOf(path: Path, on: 'key' | 'value' = 'value'): Span {
    const { start, end } = tokenOf(this.text, this.placeOf(path), on);
    return { start, end };
  }

  /** From a field's key to the end of its value. */
  extentOf(path: Path): Span {
    const { key, node } = this.placeOf(path);
    return { start: (key ?? node).start, end: node.end };
  }

  /** A scalar's text before it is typed: `0755` or `on` as written, and a string even if it has placeholders. */
  textOf(path: Path): string | undefined {
    return this.scalarAt(path)?.text;
  }

  /** The same for the key of the field at `path`. */
  keyTextOf(path: Path): string | undefined {
    const { key, found } = this.placeOf(path);
    return found && key?.kind === 'scalar' ? key.text : undefined;
  }

  /** The source of a stretch of the string at `path`. */
  spanInString(path: Path, span: Span): Span {
    return this.offsetMapOf(path)?.toSource(span) ?? this.spanOf(path);
  }

  offsetMapOf(path: Path): OffsetMap | undefined {
    const scalar = this.scalarAt(path);
    const maps = (this.offsetMaps ??= new Map<ScalarNode, OffsetMap>());
    return scalar && cached(maps, scalar, () => new OffsetMap(this.load().reading.text, scalar));
  }

  hitTest(offset: number): Pick<Hit, 'path' | 'on'> {
    return hitTest(this.text, this.tree, offset);
  }

  private scalarAt(path: Path): ScalarNode | undefined {
    const { node, found } = this.placeOf(path);
    const target = followAlias(node);
    return found && target.kind === 'scalar' ? target : undefined;
  }
}
