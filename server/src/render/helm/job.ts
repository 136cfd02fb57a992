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

/** Helm downloads the schemas that a values schema refers to. An archive is searched whole, which errs on the safe side. */
function mayDownload(path: string, sources: Sources): boolean {
  const isArchive = path.endsWith('.tgz');
  if (!isArchive && baseName(path) !== SCHEMA_FILE) return false;
  const text = isArchive ? sources.unpacked(path) : sources.fileAt(path)?.text;
  if (text === undefined || (isArchive && text.includes('.tgz\0'))) return true;
  if (isArchive && !text.includes(SCHEMA_FILE)) return false;
  const unescaped = text.replace(/\\u00([2-7][\da-f])/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
  return [...unescaped.matchAll(/"\$(schema|\w*ref)"\s*:\s*"([^"]*)/gi)].some(([, key, value = '']) =>
    key === 'schema' ? !KNOWN_DRAFT.test(value) : !value.startsWith('#'),
  );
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
  const skipsSchemas =
    purpose === 'probe' || charts.some((chart) => chart.files.some((path) => mayDownload(path, sources)));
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
