import { cached, groupBy } from '../../base/collections';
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
  private readonly counterparts = new Map<ManifestDocument, ManifestDocument[]>();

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
    return cached(this.counterparts, document, () => {
      const alike = (output: HelmOutput): ManifestDocument[] =>
        output
          .from(plain.sourceOf(document))
          .filter(({ root }) => unmarked(root.get('kind')) === unmarked(document.root.get('kind')));
      const [before, after] = [alike(plain), alike(this)];
      if (before.length === after.length) return after.slice(before.indexOf(document)).slice(0, 1);
      const name = unmarked(document.root.at('metadata', 'name'));
      return after.filter(({ root }) => unmarked(root.at('metadata', 'name')) === name);
    })[0];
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
