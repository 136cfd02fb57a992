import { cached } from '../../base/collections';
import type { Field } from '../../kube/field';
import { entriesOf, isMap, type Value } from '../../kube/value';
import type { TextEdit } from '../../manifest/edit/edit';
import { EmbeddedDocument } from '../../manifest/embedded';
import type { ManifestFile } from '../../manifest/file';
import { type Passage, toJson, type Written } from '../passage';
import type { SourceEdits } from '../sources';
import { type Build, objectsIn, type Step } from './build';

// In a marked copy, each resource and each patch leaves an annotation. So Kustomize itself tells which base an object
// came from and which patches reached it, however names and targets change on the way.

const MARK = 'kubefit-origin-';

/** What one object of the output was made from. */
export interface Lineage {
  readonly base: Written | undefined;
  /** The kustomizations that act on it, the last first, each with its patches that do. */
  readonly steps: readonly { readonly step: Step; readonly patches: readonly Written[] }[];
}

export class Marks {
  private readonly marked: Written[] = [];
  readonly edits: SourceEdits;

  constructor(private readonly build: Build) {
    const edits = new Map<string, TextEdit[]>();
    const rewrite = (file: ManifestFile): void =>
      void cached(edits, file.path, () => [
        { start: 0, end: file.text.length, text: this.markedText(byFile.get(file) ?? []) },
      ]);
    const byFile = new Map<ManifestFile, readonly Passage[]>();
    for (const { resources, patches } of build.steps) {
      for (const file of new Set(resources.map((one) => one.file)))
        byFile.set(
          file,
          resources.filter((one) => one.file === file),
        );
      for (const { named, passages } of patches) {
        const [first] = passages;
        if (!first) continue;
        if (!(first.document instanceof EmbeddedDocument)) byFile.set(first.file, passages);
        else {
          // In JSON, the patch holds no character that any style of string would read otherwise, but for its quotes.
          const planned = named.passage.plan([{ op: 'set', path: named.field.path, value: this.markedText(passages) }]);
          cached(edits, named.passage.file.path, () => []).push(...(planned ?? []));
        }
      }
    }
    for (const file of byFile.keys()) rewrite(file);
    this.edits = edits;
  }

  /** `marked` is the same object in the marked output, if that could be built. */
  lineageOf(object: Field, marked: Field | undefined): Lineage {
    const found = (marked?.at('metadata', 'annotations').entries() ?? []).flatMap(([key]) =>
      key.startsWith(MARK) ? (this.marked[Number(key.slice(MARK.length))] ?? []) : [],
    );
    const bases = this.build.steps.flatMap(({ resources }) => resources.flatMap(objectsIn));
    const isFound = ({ passage, field }: Written): boolean =>
      found.some((one) => one.passage.document === passage.document && one.field.value === field.value);
    const proven = bases.find(isFound);
    const base = proven ?? namesake(object, bases);
    const acting = actingOn(this.build.steps, base);
    const isGuess = !proven && base !== undefined;
    return {
      base,
      steps: acting.toReversed().map((step) => ({
        step,
        patches: step.patches
          .flatMap(({ passages }) => passages.flatMap(objectsIn))
          .filter(
            (patch) =>
              isFound(patch) ||
              (isGuess && [undefined, object.get('kind').string].includes(patch.field.get('kind').string)),
          )
          .reverse(),
      })),
    };
  }

  private markedText(passages: readonly Passage[]): string {
    return passages
      .flatMap(objectsIn)
      .map((written) => toJson(this.withMark(written)))
      .join('\n---\n');
  }

  private withMark(written: Written): Value {
    const mark = `${MARK}${this.marked.push(written) - 1}`;
    const value = written.passage.valueOf(written.field);
    if (Array.isArray(value)) return [{ op: 'add', path: `/metadata/annotations/${mark}`, value: 'x' }, ...value];
    if (!isMap(value)) return value;
    const metadata = entriesOf(value['metadata']);
    return { ...value, metadata: { ...metadata, annotations: { ...entriesOf(metadata['annotations']), [mark]: 'x' } } };
  }
}

/** A patch may replace all annotations, and the marks with them. */
function namesake(object: Field, bases: readonly Written[]): Written | undefined {
  const nameOf = (field: Field): string => field.at('metadata', 'name').string ?? '';
  return bases
    .filter(
      ({ field }) => field.get('kind').string === object.get('kind').string && nameOf(object).includes(nameOf(field)),
    )
    .sort((a, b) => nameOf(b.field).length - nameOf(a.field).length)[0];
}

/** The steps above a base, with their components. All of them for a generated object. */
function actingOn(steps: readonly Step[], base: Written | undefined): Step[] {
  const acting = new Set<Step>();
  for (const step of steps) {
    const holdsIt = !base || step.resources.includes(base.passage) || step.included.some((one) => acting.has(one));
    if (holdsIt) acting.add(step);
  }
  for (const step of acting) for (const one of step.included) if (one.kustomization.isComponent) acting.add(one);
  return steps.filter((step) => acting.has(step));
}
