import { cached, groupBy, once } from '../../base/collections';
import type { ManifestDocument } from '../../manifest/document';
import { ManifestFile } from '../../manifest/file';
import type { OverlayRelease } from '../release';
import type { Renderer, Skipped } from '../renderer';
import type { Sources } from '../sources';
import { Build, objectsIn } from './build';
import { explainFailure } from './failure';
import { type Lineage, Marks } from './lineage';
import { originOf } from './origins';

export function kustomizeRenderer({ folder }: OverlayRelease, sources: Sources): Renderer | Skipped {
  const build = new Build(folder, sources);
  if (build.skipped) return build.skipped;
  const { steps, failures } = build;
  const written = steps.flatMap(({ resources, patches }) => [
    ...resources,
    ...patches.flatMap(({ passages }) => passages),
  ]);
  const files = new Set(written.map(({ file }) => file));
  const lineages = new Map<ManifestDocument, Lineage>();
  const basesByKind = once(() =>
    groupBy(
      steps.flatMap(({ resources }) => resources.flatMap(objectsIn)),
      ({ field }) => field.get('kind').string,
    ),
  );
  let probe: { marks: Marks; output: ManifestFile } | undefined;
  return {
    job: failures.length > 0 ? failures : build.job(),
    manifests: new Set([...files].map(({ path }) => path)),
    settings: new Set(steps.slice(-1).map(({ passage }) => passage.file.path)),
    // eslint-disable-next-line require-yield -- Kustomize's words are enough
    *explain(stderr) {
      return explainFailure(stderr, build);
    },
    soleKind({ root }) {
      const [only, other] = basesByKind().get(root.get('kind').string) ?? [];
      return other ? undefined : only?.passage.locateField(only.field.get('kind').path, 'key');
    },
    *trace(output, spots) {
      if (!probe) {
        const marks = new Marks(build);
        const outcome = yield build.job(sources.with(marks.edits));
        probe = { marks, output: new ManifestFile('marked', outcome.is === 'done' ? outcome.stdout : '') };
      }
      const { marks, output: marked } = probe;
      const top = steps.at(-1)?.passage.locateField([]) ?? { path: folder, start: 0, end: 0 };
      return spots.map((spot) => {
        const { document } = spot;
        const twin = (): ManifestDocument | undefined =>
          marked.documents.length === output.documents.length
            ? marked.documents[output.documents.indexOf(document)]
            : undefined;
        const lineage = cached(lineages, document, () => marks.lineageOf(document.root, twin()?.root));
        return originOf(spot, document.root, lineage, steps) ?? { ...top, via: [] };
      });
    },
    // eslint-disable-next-line require-yield -- a build takes in the whole of each file
    *coverage() {
      return [...files].map(({ path, text }) => ({ path, start: 0, end: text.length }));
    },
  };
}
