import type { Field } from '../kube/field';
import { isMap, type Path, type Value } from '../kube/value';
import type { ManifestDocument } from '../manifest/document';
import { documentsInString, EmbeddedDocument, outermost } from '../manifest/embedded';
import { type Edit, shifted, type TextEdit } from '../manifest/edit/edit';
import { planEdits } from '../manifest/edit/plan';
import type { ManifestFile } from '../manifest/file';
import type { Span } from '../manifest/syntax/tree';

/** In offsets of the file's text. */
export interface Location extends Span {
  readonly path: string;
}

/** YAML that the user wrote: a document of a file, or one held in a string, as an inline patch is. */
export class Passage {
  constructor(
    readonly file: ManifestFile,
    readonly document: ManifestDocument,
  ) {}

  /** Those of a file that are not empty. */
  static allIn(file: ManifestFile | undefined): Passage[] {
    return file?.documents.filter(({ root }) => !root.isUnset).map((document) => new Passage(file, document)) ?? [];
  }

  get root(): Field {
    return this.document.root;
  }

  /** A scalar as it is written, even if it looks like a placeholder. */
  textOf(field: Field): string | undefined {
    return field.string ?? (field.isUnset ? undefined : this.document.textOf(field.path));
  }

  /** A field's content, with each placeholder as the text that it is. */
  valueOf(field: Field): Value {
    if (field.isUnknown) return this.textOf(field) ?? null;
    if (Array.isArray(field.value)) return field.items().map((item) => this.valueOf(item));
    if (!isMap(field.value)) return field.value ?? null;
    return Object.fromEntries(field.entries().map(([key, child]) => [key, this.valueOf(child)]));
  }

  /** The YAML in one of its strings. */
  within(field: Field): Passage[] {
    return documentsInString(this.document, field).map((document) => new Passage(this.file, document));
  }

  locate(inner: Span): Location {
    const { document, span } = outermost(this.document, inner);
    const base = this.file.startOf(document) ?? 0;
    return { path: this.file.path, start: base + span.start, end: base + span.end };
  }

  locateField(path: Path, on?: 'key' | 'value'): Location {
    return this.locate(this.document.spanOf(path, on));
  }

  locateInString(path: Path, span: Span): Location {
    return this.locate(this.document.spanInString(path, span));
  }

  /** In the file's offsets. `undefined` if the edits cannot be written safely. */
  plan(edits: readonly Edit[]): readonly TextEdit[] | undefined {
    const { file, document } = this;
    const plan = planEdits(document, edits);
    if ('refused' in plan) return undefined;
    if (!(document instanceof EmbeddedDocument)) return shifted(plan.edits, file.startOf(document) ?? 0);
    const lastFirst = plan.edits.toSorted((a, b) => b.start - a.start);
    return new Passage(file, document.outer).plan(lastFirst.map((edit) => document.editInOuter(edit)));
  }
}

/** A field of a passage. */
export interface Written {
  readonly passage: Passage;
  readonly field: Field;
}

export function select({ passage, field }: Written, ...patterns: string[]): Written[] {
  return patterns.flatMap((pattern) => field.select(...pattern.split('.'))).map((field) => ({ passage, field }));
}

export function rootOf(passage: Passage): Written {
  return { passage, field: passage.root };
}

/** Every field below this one. */
export function fieldsBelow(field: Field): Field[] {
  return field.children().flatMap((child) => [child, ...fieldsBelow(child)]);
}

/** The scalars and empty collections at or below a field. */
export function leavesOf(field: Field): Field[] {
  const children = field.children();
  return children.length === 0 ? [field] : children.flatMap(leavesOf);
}

/** JSON is YAML too, and needs no thought about quoting. */
export function toJson(value: Value): string {
  return JSON.stringify(value, (_, each: unknown) => (typeof each === 'bigint' ? Number(each) : each));
}
