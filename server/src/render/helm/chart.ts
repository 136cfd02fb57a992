import { baseName, folderOf, relativePath, resolvePath } from '../../base/paths';
import { figure, listed } from '../../base/words';
import type { Field } from '../../kube/field';
import type { Path } from '../../kube/value';
import { Passage } from '../passage';
import { Skipped } from '../renderer';
import type { Sources } from '../sources';

export const CHART_FILE = 'Chart.yaml';
const MOST_FILES = 5000;
const DEEPEST = 10;

/** A chart, or one of its unpacked subcharts. */
export interface Chart {
  readonly folder: string;
  /** Its folder in the temporary copy. */
  readonly copy: string;
  /** Each use of it: what Helm calls its folder, and where its values are among the release's. */
  readonly uses: readonly { readonly name: string; readonly valuesAt: Path }[];
  /** Without those of its unpacked subcharts. */
  readonly files: readonly string[];
}

export function metadataOf(folder: string, sources: Pick<Sources, 'fileAt'>): Passage | undefined {
  return Passage.allIn(sources.fileAt(resolvePath(folder, CHART_FILE)))[0];
}

export function filesIn(chart: Chart, subfolder: 'templates' | 'crds'): string[] {
  return chart.files.filter((path) => relativePath(chart.folder, path).startsWith(`${subfolder}/`));
}

function dependenciesOf(folder: string, sources: Sources): Field[] {
  return [CHART_FILE, 'requirements.yaml']
    .flatMap((name) => Passage.allIn(sources.fileAt(resolvePath(folder, name))))
    .flatMap(({ root }) => root.get('dependencies').items());
}

function chartNameOf(folder: string, sources: Sources): string {
  return metadataOf(folder, sources)?.root.get('name').string ?? baseName(folder);
}

/** The chart first, then its subcharts. A `file://` dependency that has not been built is taken from its folder. */
export function readCharts(folder: string, sources: Sources): Chart[] | Skipped {
  const charts: Chart[] = [];
  const visit = (chart: Omit<Chart, 'files'>, depth: number): Skipped | undefined => {
    const all = sources.filesBelow(chart.folder, MOST_FILES);
    if (all.length > MOST_FILES) return new Skipped(`its folder holds more than ${figure(MOST_FILES)} files`);
    if (depth > DEEPEST || charts.length > MOST_FILES) return new Skipped('its dependencies form a loop');
    const inside = (pattern: RegExp): string[] => all.filter((path) => pattern.test(relativePath(chart.folder, path)));
    const unpacked = inside(/^charts\/[^/_.][^/]*\/Chart\.yaml$/).flatMap((path) => folderOf(path) ?? []);
    charts.push({ ...chart, files: all.filter((path) => !unpacked.some((sub) => path.startsWith(`${sub}/`))) });

    const dependencies = dependenciesOf(chart.folder, sources);
    const present = unpacked.map((sub) => chartNameOf(sub, sources));
    const archives = inside(/^charts\/[^/]+\.tgz$/).map(baseName);
    const missing = new Set<string>();
    for (const dependency of dependencies) {
      const name = dependency.get('name').string ?? '';
      if (present.includes(name) || archives.some((archive) => archive.startsWith(name))) continue;
      const local = /^file:\/\/(.+)/.exec(dependency.get('repository').string ?? '')?.[1];
      const beside = local === undefined ? undefined : resolvePath(chart.folder, local);
      if (beside === undefined || !metadataOf(beside, sources)) missing.add(name);
      else if (!unpacked.includes(beside)) unpacked.push(beside);
    }
    if (missing.size > 0)
      return new Skipped(`it lacks ${listed([...missing], 'and', 4)}, which \`helm dependency build\` would download`);

    for (const [index, sub] of unpacked.entries()) {
      const name = chartNameOf(sub, sources);
      const aliases = dependencies
        .filter((one) => one.get('name').string === name)
        .map((one) => one.get('alias').string);
      const uses = (aliases.length > 0 ? aliases : [name]).flatMap((alias = name) =>
        chart.uses.map((use) => ({ name: `${use.name}/charts/${alias}`, valuesAt: [...use.valuesAt, alias] })),
      );
      const subfolder = index < present.length ? baseName(sub) : `local-${index}`;
      const skipped = visit({ folder: sub, copy: `${chart.copy}/charts/${subfolder}`, uses }, depth + 1);
      if (skipped) return skipped;
    }
    return undefined;
  };
  return visit({ folder, copy: 'chart', uses: [{ name: chartNameOf(folder, sources), valuesAt: [] }] }, 0) ?? charts;
}

/** The file that Helm means by a name such as `app/charts/db/templates/a.yaml`. None inside an archive. */
export function fileNamed(name: string, charts: readonly Chart[]): string | undefined {
  return charts
    .flatMap(({ folder, uses, files }) =>
      uses
        .filter((use) => name.startsWith(`${use.name}/`))
        .map((use) => resolvePath(folder, name.slice(use.name.length + 1)))
        .filter((path) => files.includes(path)),
    )
    .at(-1);
}
