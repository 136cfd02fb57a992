import { folderOf, foldersAbove, resolvePath } from '../base/paths';
import { code } from '../base/words';
import type { Field } from '../kube/field';
import type { KubeObject } from '../manifest/objects';
import type { Scope } from '../workspace/scope';
import { CHART_FILE } from './helm/chart';
import type { ChartRelease, ValuesSource } from './release';

export const GITOPS_TYPES = [
  { group: 'helm.toolkit.fluxcd.io', kind: 'HelmRelease' },
  { group: 'argoproj.io', kind: 'Application' },
] as const;

/** The top of the repository that a manifest gives paths from: the nearest folder from which one leads to a chart. */
function topFor(object: KubeObject, chart: string | undefined, scope: Scope): string | undefined {
  if (!chart) return undefined;
  return [...foldersAbove(object.document.file)].find((top) => scope.fileAt(`${below(top, chart)}/${CHART_FILE}`));
}

function below(top: string, path: string): string {
  return resolvePath(top, path.replace(/^\/+/, ''));
}

function inManifest({ document }: KubeObject, field: Field, scope: Scope): ValuesSource[] {
  const index = scope.fileAt(document.file)?.documents.indexOf(document) ?? -1;
  return field.isUnset || index < 0 ? [] : [{ file: document.file, at: { document: index, path: field.path } }];
}

function ofHelmRelease(object: KubeObject, scope: Scope): ChartRelease[] {
  const spec = object.root.get('spec');
  const chart = spec.at('chart', 'spec');
  const path = chart.at('sourceRef', 'kind').string === 'HelmRepository' ? undefined : chart.get('chart').string;
  const top = topFor(object, path, scope);
  if (top === undefined || path === undefined) return [];
  let obstacle = spec.get('postRenderers').items().length > 0 ? 'it has `postRenderers`' : undefined;
  const referenced = spec.select('valuesFrom', '*').flatMap((entry) => {
    const [kind = '', name = '', key = 'values.yaml'] = ['kind', 'name', 'valuesKey'].map(
      (one) => entry.get(one).string,
    );
    const holder = scope.of(object).find('', kind, name, scope.namespaceOf(object));
    const field = holder?.root.at(kind === 'Secret' ? 'stringData' : 'data', key);
    const target = entry.get('targetPath').string;
    if (holder && field && !field.isUnset)
      return inManifest(holder, field, scope).map((one) =>
        target ? { ...one, parameter: { name: target, isString: false } } : one,
      );
    if (entry.get('optional').boolean !== true)
      obstacle ??= `some of its values are in ${kind} ${code(name)}, which is not in view`;
    return [];
  });
  const files = chart.select('valuesFiles', '*').flatMap(({ string }) => (string ? { file: below(top, string) } : []));
  const targetNamespace = spec.get('targetNamespace').string;
  const ignoresMissing = chart.get('ignoreMissingValuesFiles').boolean === true;
  return [
    {
      tool: 'helm',
      name: object.name ?? path,
      folder: below(top, path),
      declaredIn: object.document.file,
      values: [
        ...files.filter(({ file }) => !ignoresMissing || scope.fileAt(file)),
        ...referenced,
        ...inManifest(object, spec.get('values'), scope),
      ],
      releaseName:
        spec.get('releaseName').string ?? (object.name && [targetNamespace ?? [], object.name].flat().join('-')),
      namespace: targetNamespace ?? scope.namespaceOf(object),
      obstacle,
    },
  ];
}

function ofApplication(object: KubeObject, scope: Scope): ChartRelease[] {
  const spec = object.root.get('spec');
  return [...spec.select('source'), ...spec.select('sources', '*')].flatMap((source): ChartRelease[] => {
    const [path, helm] = [source.get('path').string, source.get('helm')];
    const top = topFor(object, path, scope);
    if (top === undefined || path === undefined || source.has('plugin')) return [];
    const folder = below(top, path);
    const names = helm.select('valueFiles', '*').map(({ path: at }) => object.document.textOf(at) ?? '');
    const files = names
      .map((name) => ({
        file: /^(\$[\w-]+)?\//.test(name) ? below(top, name.replace(/^\$[\w-]+/, '')) : resolvePath(folder, name),
      }))
      .filter(({ file }) => helm.get('ignoreMissingValueFiles').boolean !== true || scope.fileAt(file));
    const parameters = helm.select('parameters', '*').flatMap((entry) =>
      inManifest(object, entry.get('value'), scope).map((one) => ({
        ...one,
        parameter: { name: entry.get('name').string ?? '', isString: entry.get('forceString').boolean === true },
      })),
    );
    const remote = names.find((name) => name.includes('://'));
    return [
      {
        tool: 'helm',
        name: object.name ?? path,
        folder,
        declaredIn: object.document.file,
        values: [
          ...files,
          ...inManifest(object, helm.get(helm.has('valuesObject') ? 'valuesObject' : 'values'), scope),
          ...parameters,
        ],
        releaseName: helm.get('releaseName').string ?? object.name,
        namespace: helm.get('namespace').string ?? spec.at('destination', 'namespace').string,
        obstacle: remote
          ? `it would download ${code(remote)}`
          : helm.has('fileParameters')
            ? 'it has `fileParameters`'
            : undefined,
      },
    ];
  });
}

/** Those of a Flux HelmRelease or an Argo CD Application whose chart is in the workspace. */
export function releasesDeclaredBy(object: KubeObject, scope: Scope): ChartRelease[] {
  const isDeclaration = GITOPS_TYPES.some(({ group, kind }) => group === object.group && kind === object.kind);
  if (!isDeclaration || !scope.isWhole(object) || folderOf(object.document.file) === undefined) return [];
  return object.kind === 'HelmRelease' ? ofHelmRelease(object, scope) : ofApplication(object, scope);
}
