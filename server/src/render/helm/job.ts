import { baseName, relativePath } from '../../base/paths';
import { groupOf } from '../../kube/apiSchemas';
import type { Target } from '../../kube/target';
import type { Job } from '../programs';
import type { ChartRelease } from '../release';
import type { Sources } from '../sources';
import { type Chart, filesIn } from './chart';
import { argumentFor } from './values';

const SCHEMA_FILE = 'values.schema.json';
const KNOWN_DRAFT = /^https?:\/\/json-schema\.org\/(draft-0[467]\/|draft\/(2019-09|2020-12)\/)?schema#?$/;

export function valuesCopy(index: number): string {
  return `values-${index}.yaml`;
}

/** What `.Capabilities.APIVersions` holds on the target: each version, and each kind in it. */
function servedBy(target: Target): Set<string> {
  const served = target.schemas.kinds().filter((kind) => target.versionState(kind) === 'on');
  return new Set(served.flatMap(({ apiVersion, kind }) => [apiVersion, `${apiVersion}/${kind}`]));
}

/**
 * Helm claims every API version that it was built with, removed ones too, and no flag takes one away. So a question
 * about a version that the target lacks becomes one that Helm answers with no. Offsets stay as they are.
 */
function withTrueCapabilities(template: string, served: ReadonlySet<string>, target: Target): string {
  return template.replace(/(?<=APIVersions\.Has\s+")([\w.-]+\/v\w+)(?=")/g, (version) =>
    served.has(version) || !target.schemas.isBuiltInGroup(groupOf(version)) ? version : version.replace('/', '_'),
  );
}

/** Helm downloads the schemas that a values schema refers to. */
function mayDownload(path: string, sources: Sources): boolean {
  if (path.endsWith('.tgz')) return true;
  if (baseName(path) !== SCHEMA_FILE) return false;
  let refersOut = false;
  try {
    JSON.parse(sources.fileAt(path)?.text.replace(/^\ufeff/, '') ?? '', (key, value: unknown) => {
      if (typeof value !== 'string') return value;
      if (key === '$schema' ? !KNOWN_DRAFT.test(value) : /^\$\w*ref$/i.test(key) && !value.startsWith('#'))
        refersOut = true;
      return value;
    });
  } catch {
    return true;
  }
  return refersOut;
}

/** A `probe` is only looked at for marks, so it may break the values schema and need not be YAML. */
export function helmJob(
  release: ChartRelease,
  charts: readonly Chart[],
  sources: Sources,
  target: Target,
  purpose: 'render' | 'probe',
): Job {
  const served = servedBy(target);
  const files = new Map<string, string | { copyOf: string }>();
  for (const chart of charts) {
    const templates = new Set(filesIn(chart, 'templates'));
    for (const path of chart.files) {
      if (purpose === 'probe' && baseName(path) === SCHEMA_FILE) continue;
      const template = templates.has(path) ? sources.fileAt(path) : undefined;
      files.set(
        `${chart.copy}/${relativePath(chart.folder, path)}`,
        template && !template.unreadable
          ? withTrueCapabilities(template.text, served, target)
          : sources.contentOf(path),
      );
    }
  }
  const values = release.values.map((source, index) => {
    const argument = argumentFor(source, sources);
    if ('flag' in argument) return argument.flag;
    files.set(valuesCopy(index), argument.text);
    return `--values=${valuesCopy(index)}`;
  });
  const skipsSchemas = charts.some((chart) => chart.files.some((path) => mayDownload(path, sources)));
  const args = [
    '--include-crds',
    `--kube-version=${target.release.name}.0`,
    `--api-versions=${[...served].join()}`,
    `--namespace=${release.namespace ?? 'default'}`,
    ...values,
    ...(skipsSchemas ? ['--skip-schema-validation'] : []),
    ...(purpose === 'probe' ? ['--debug'] : []),
    '--',
    release.releaseName ?? 'release-name',
    './chart',
  ];
  return { program: 'helm', args, files };
}
