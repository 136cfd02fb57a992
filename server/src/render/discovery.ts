import { groupBy } from '../base/collections';
import { baseName, folderOf, isWithin, resolvePath } from '../base/paths';
import type { RenderEntry } from '../workspace/config';
import type { Scope } from '../workspace/scope';
import type { Workspace } from '../workspace/workspace';
import { GITOPS_TYPES, releasesDeclaredBy } from './gitOps';
import { CHART_FILE, metadataOf } from './helm/chart';
import type { RenderRelease } from './release';

function listed(entry: RenderEntry, configFile: string, scope: Scope): RenderRelease[] {
  const resolve = (path: string): string => resolvePath(folderOf(configFile) ?? '/', path);
  if ('manifest' in entry)
    return scope.fileAt(resolve(entry.manifest))?.objects.flatMap((object) => releasesDeclaredBy(object, scope)) ?? [];
  const folder = resolve('chart' in entry ? entry.chart : entry.kustomize);
  const common = { name: entry.release ?? baseName(folder), folder, declaredIn: configFile };
  if ('kustomize' in entry) return scope.kustomizations.in(folder) ? [{ tool: 'kustomize', ...common }] : [];
  const document = scope.fileAt(configFile)?.documents.findIndex(({ root }) => !root.isUnset) ?? 0;
  const values = entry.values.map((source) =>
    typeof source === 'string' ? { file: resolve(source) } : { file: configFile, at: { document, path: source } },
  );
  const { release: releaseName, namespace } = entry;
  return scope.fileAt(`${folder}/${CHART_FILE}`)
    ? [{ tool: 'helm', ...common, values, releaseName, namespace, entry: entry.index }]
    : [];
}

function found(scope: Scope, workspace: Workspace): RenderRelease[] {
  const { config } = scope;
  const isOwn = (path: string): boolean =>
    config.roots.some((root) => isWithin(path, root)) &&
    workspace.options.configFor(path) === config &&
    !config.isExcluded(path);
  // This lookup loads the workspace, so it comes first.
  const declarations = GITOPS_TYPES.flatMap(({ group, kind }) => scope.all(group, kind));
  const chartFolders = new Set(
    workspace.files
      .chartFiles()
      .filter(isOwn)
      .flatMap((path) => folderOf(path) ?? []),
  );
  const isSubchart = (folder: string): boolean => chartFolders.has(/^(.*)\/charts\/[^/]+$/.exec(folder)?.[1] ?? '');
  const charts = [...chartFolders].filter((folder) => {
    const metadata = metadataOf(folder, scope)?.root;
    return metadata?.has('name') && metadata.get('type').string !== 'library' && !isSubchart(folder);
  });
  const graph = scope.kustomizations.graphAround(scope.file);
  const overlays = graph.all.filter((each) => graph.isTop(each) && isOwn(each.document.file));
  return [
    ...charts.map((folder): RenderRelease => ({
      tool: 'helm',
      name: metadataOf(folder, scope)?.root.get('name').string ?? baseName(folder),
      folder,
      values: [],
    })),
    ...overlays.map(({ folder }): RenderRelease => ({ tool: 'kustomize', name: baseName(folder), folder })),
    ...declarations
      .filter(({ document }) => isOwn(document.file))
      .flatMap((object) => releasesDeclaredBy(object, scope)),
  ];
}

/** Those that share a name are told apart by where they come from, and failing that by a number. */
function withDistinctNames(releases: readonly RenderRelease[], scope: Scope): RenderRelease[] {
  const distinct = (
    all: readonly RenderRelease[],
    rename: (release: RenderRelease, index: number) => string,
  ): RenderRelease[] => {
    const byName = groupBy(all, ({ name }) => name);
    return all.map((release) => {
      const namesakes = byName.get(release.name) ?? [];
      return namesakes.length > 1 ? { ...release, name: rename(release, namesakes.indexOf(release)) } : release;
    });
  };
  const placed = distinct(releases, (release) => {
    const file =
      release.tool === 'helm' ? release.values.findLast(({ file }) => file !== scope.config.file)?.file : undefined;
    return file === undefined ? scope.displayPath(release.folder) : `${release.name} (${scope.displayPath(file)})`;
  });
  return distinct(placed, ({ name }, index) => `${name} ${index + 1}`);
}

/** The releases of the scope's configuration: those that it lists, or else those that are found. */
export function releasesIn(scope: Scope, workspace: Workspace): readonly RenderRelease[] {
  const { file, render, roots } = scope.config;
  if (roots.length === 0) return [];
  return workspace.memo(scope.config, 'releases', () =>
    withDistinctNames(
      file !== undefined && render ? render.flatMap((entry) => listed(entry, file, scope)) : found(scope, workspace),
      scope,
    ),
  );
}
