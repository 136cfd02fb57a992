import { baseName, resolvePath } from '../../base/paths';
import { cached, once } from '../../base/collections';
import type { Target } from '../../kube/target';
import { ManifestFile } from '../../manifest/file';
import { leavesOf, type Location } from '../passage';
import type { ChartRelease } from '../release';
import { lineOf, type Renderer, Skipped } from '../renderer';
import type { Sources } from '../sources';
import { type Chart, CHART_FILE, fileNamed, filesIn, readCharts } from './chart';
import { explainFailure } from './failure';
import { helmJob } from './job';
import { LineMarks } from './lineMarks';
import { HelmOutput } from './output';
import { Prober } from './prober';
import { type ChartView, Tracer } from './tracer';
import { type ValuesLayer, valuesLayers } from './values';

function markLines({ templates, layers }: ChartView): LineMarks {
  const marks = new LineMarks();
  for (const file of templates) marks.add(file);
  for (const { passage, field } of snippetsIn(layers)) marks.add(passage.file, passage.locateField(field.path));
  return marks;
}

/** The strings of values that hold lines of YAML, for `tpl` or `nindent`. */
function snippetsIn(layers: readonly ValuesLayer[]): ValuesLayer[] {
  const distinct = new Map(
    layers.filter(({ passage }) => passage.document.text.includes('|')).map((layer) => [layer.passage.document, layer]),
  );
  return [...distinct.values()].flatMap((layer) =>
    leavesOf(layer.field)
      .filter((field) => layer.passage.textOf(field)?.includes('\n'))
      .filter(({ path }) =>
        /\|[-+]?\s*$/.test(
          layer.passage.document.text.slice(
            layer.passage.document.extentOf(path).start,
            layer.passage.document.spanOf(path).start,
          ),
        ),
      )
      .map((field) => ({ ...layer, field })),
  );
}

function viewOf(release: ChartRelease, charts: readonly Chart[], sources: Sources): ChartView {
  const templates = charts
    .flatMap((chart) => filesIn(chart, 'templates').concat(filesIn(chart, 'crds')))
    .flatMap((path) => (baseName(path) === 'NOTES.txt' ? [] : (sources.fileAt(path) ?? [])));
  const startOf = (source: string): Location => {
    const path = fileNamed(source, charts) ?? resolvePath(release.folder, CHART_FILE);
    const file = sources.fileAt(path);
    const start = Math.max(file?.text.search(/^(kind|name):/m) ?? 0, 0);
    return file ? lineOf(file, file.lines.positionAt(start).line) : { path, start: 0, end: 0 };
  };
  return { sources, layers: valuesLayers(release, charts, sources), templates, startOf };
}

export function helmRenderer(release: ChartRelease, sources: Sources, target: Target): Renderer | Skipped {
  const missing = release.values.find(({ file }) => !sources.fileAt(file) || sources.fileAt(file)?.unreadable);
  const charts = readCharts(release.folder, sources);
  if (charts instanceof Skipped) return charts;
  if (release.obstacle) return new Skipped(release.obstacle);
  if (missing) return new Skipped(`its values file \`${baseName(missing.file)}\` cannot be read`);
  const view = once(() => viewOf(release, charts, sources));
  const prober = once(
    () => new Prober(markLines(view()), (edits) => helmJob(release, charts, sources.with(edits), target, 'probe')),
  );
  const tracers = new WeakMap<ManifestFile, Tracer>();
  return {
    job: helmJob(release, charts, sources, target, 'render'),
    manifests: new Set(charts.flatMap((chart) => filesIn(chart, 'templates').concat(filesIn(chart, 'crds')))),
    settings: new Set([
      ...charts.map(({ folder }) => resolvePath(folder, 'values.yaml')),
      ...release.values.map(({ file }) => file),
    ]),
    explain: (stderr) =>
      explainFailure(stderr, {
        ...view(),
        release,
        charts,
        prober: prober(),
        *invalidOutput() {
          const outcome = yield helmJob(release, charts, sources, target, 'probe');
          return new ManifestFile('invalid', 'stdout' in outcome ? outcome.stdout : '');
        },
      }),
    soleKind({ text, root }) {
      const file = sources.fileAt(fileNamed(/^# Source: (.*)/.exec(text)?.[1] ?? '', charts) ?? '');
      const [only, other] = [...(file?.text.matchAll(/^kind: *(\w+)\s*$/gm) ?? [])].filter(
        ([, kind]) => kind === root.get('kind').string,
      );
      return file && only && !other
        ? { path: file.path, start: only.index, end: only.index + 'kind'.length }
        : undefined;
    },
    trace: (output, spots) =>
      cached(tracers, output, () => new Tracer(view(), new HelmOutput(output), prober())).trace(spots),
    *coverage() {
      return prober().marks.seenIn((yield* prober().markedLines()).file.text);
    },
  };
}
