import { groupBy, once } from '../../base/collections';
import type { Field } from '../../kube/field';
import type { Path } from '../../kube/value';
import type { ManifestDocument } from '../../manifest/document';
import type { ManifestFile } from '../../manifest/file';
import { withoutValueMarks } from './suspects';

const unmarked = (field: Field): string => withoutValueMarks(field.string ?? '');

/** What `helm template` printed, marked or not. */
export class HelmOutput {
  private readonly sources = new Map<ManifestDocument, string>();
  private readonly groups: ReadonlyMap<string, ManifestDocument[]>;
  private readonly alike = once(() => groupBy(this.file.documents, (document) => this.groupKeyOf(document)));

  constructor(readonly file: ManifestFile) {
    let source = '';
    for (const document of file.documents)
      this.sources.set(document, (source = /^# Source: (.*)/.exec(document.text)?.[1] ?? source));
    this.groups = groupBy(file.documents, (document) => this.sourceOf(document));
  }

  /** What Helm calls the template that a document came from. */
  sourceOf(document: ManifestDocument): string {
    return this.sources.get(document) ?? '';
  }

  from(source: string): readonly ManifestDocument[] {
    return this.groups.get(source) ?? [];
  }

  /** The document of this marked output that stands for one of the `plain` output. */
  counterpartOf(document: ManifestDocument, plain: HelmOutput): ManifestDocument | undefined {
    const key = plain.groupKeyOf(document);
    const [before, after] = [plain.alike().get(key) ?? [], this.alike().get(key) ?? []];
    if (before.length === after.length) return after[before.indexOf(document)];
    const name = unmarked(document.root.at('metadata', 'name'));
    return after.find(({ root }) => unmarked(root.at('metadata', 'name')) === name);
  }

  private groupKeyOf(document: ManifestDocument): string {
    return `${this.sourceOf(document)} ${unmarked(document.root.get('kind'))}`;
  }
}

/** The field at `path`, where keys may have been marked. */
export function markedField(root: Field, path: Path): Field | undefined {
  return path.reduce<Field | undefined>(
    (field, step) =>
      field?.has(step) ? field.get(step) : field?.entries().find(([key]) => withoutValueMarks(key) === step)?.[1],
    root,
  );
}
