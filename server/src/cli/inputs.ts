import { relative, sep } from 'node:path';
import { baseName } from '../base/paths';
import { causeOf } from '../host/errors';
import { nodeHost } from '../host/nodeHost';
import { corePath, gitRootOf } from '../host/paths';
import { readStandardInput } from '../host/read';
import { releaseNamed } from '../kube/releases';
import type { ManifestFile } from '../manifest/file';
import { CONFIG_NAME } from '../service/configFile';
import { type Project } from '../service/configuration';
import { Service } from '../service/service';
import { gateProblem, sourceProblem } from '../service/settingChecks';
import { type Settings, unknownRelease } from '../service/settings';
import type { Host } from '../workspace/host';
import type { Scope } from '../workspace/scope';
import { UsageError, type Options } from './options';
import { printNote } from './terminal';

export const STDIN = '<stdin>';

/** What a command works on. */
export interface Inputs {
  readonly service: Service;
  /** The files to report on, without those that are excluded. */
  readonly paths: readonly string[];
  /** The files and folders of the command line. */
  readonly named: readonly string[];
}

/** Relative to the current folder, with forward slashes. */
export function displayPath(path: string): string {
  return path === STDIN ? path : relative(process.cwd(), path).replaceAll(sep, '/');
}

/** A file that exists only in memory. */
interface Held {
  readonly path: string;
  readonly text: string;
}

function holding({ path, text }: Held, host: Host): Host {
  return {
    ...host,
    kindOf: (other) => (other === path ? 'file' : host.kindOf(other)),
    readFile: (other) => (other === path ? text : host.readFile(other)),
  };
}

/** With `cluster`, the paths are all that is in view, so that no manifest stands in for an object of the cluster. */
export async function openInputs(options: Options, cluster?: { readonly held?: Held }): Promise<Inputs> {
  const currentFolder = corePath('.');
  const mentioned = [...options.paths, ...(options.inventory ?? []), options.config ?? []].flat().map(corePath);
  const disk = nodeHost((message) => printNote(`kubefit: ${message.replace(`${currentFolder}/`, '')}`), mentioned);
  const host = cluster?.held ? holding(cluster.held, disk) : disk;
  const existing = (given: string): string => {
    const path = corePath(given);
    if (!host.kindOf(path)) throw new UsageError(`${given}: no such file or folder.`);
    return path;
  };
  const fromStdin = options.paths.includes('-');
  const named = (options.paths.length === 0 ? ['.'] : options.paths).filter((path) => path !== '-').map(existing);
  const overrides = readOverrides(options);
  const configFile = options.config === undefined ? undefined : existing(options.config);
  if (configFile && host.kindOf(configFile) === 'folder') throw new UsageError('--config takes a file, not a folder.');
  const service = new Service(host, {
    projects: cluster ? [{ roots: named }] : projectsOf(named),
    overrides,
    configFile,
    currentFolder,
  });
  if (fromStdin) service.open(STDIN, readStdin());
  const sources = fromStdin ? [STDIN, ...named] : named;
  const paths = [...new Set(sources.flatMap((source) => filesOf(source, service, host)))];
  checkOverrides(service.scopeOf(paths[0] ?? STDIN), overrides);
  return { service, paths, named };
}

/** The files that one path stands for. A path with nothing to check gets a note, since a passing run would hide it. */
function filesOf(source: string, service: Service, host: Host): string[] {
  const isFolder = source !== STDIN && host.kindOf(source) === 'folder';
  const found = isFolder ? [...host.listFiles(source)] : [source];
  const kept = found.filter((path) => path === STDIN || !service.configFor(path).isExcluded(path));
  const note = (text: string): void =>
    printNote(`kubefit: ${source === STDIN ? 'Standard input' : displayPath(source) || 'This folder'} ${text}.`);
  const isManifest = (path: string): boolean => baseName(path) !== CONFIG_NAME;
  if (isFolder && !found.some(isManifest)) note('holds no YAML or JSON file to check');
  else if (isFolder ? !kept.some(isManifest) : kept.length === 0) note('is left out by `exclude`');
  else if (!isFolder && isManifest(source) && isEmpty(service.fileAt(source)))
    note('is empty, so there is nothing to check');
  return kept;
}

function isEmpty(file: ManifestFile | undefined): boolean {
  return file !== undefined && !file.unreadable && !/^[ \t]*(?!---)[^\s#]|^---[ \t]*[^\s#]/m.test(file.text);
}

/** False if a file or folder could not be read, unless the rule about that is turned off. */
export function isAllRead({ service, paths }: Inputs): boolean {
  return paths.every((path) => !service.fileAt(path)?.unreadable || service.localFindings(path).length === 0);
}

function readStdin(): string {
  try {
    return readStandardInput();
  } catch (error) {
    throw new UsageError(`Standard input: ${causeOf(error)}.`);
  }
}

/** Each git checkout is a project, and the paths outside any are one together. */
function projectsOf(paths: readonly string[]): Project[] {
  const roots = paths.map(gitRootOf);
  const checkouts = new Set(roots.filter((root) => root !== undefined));
  return [...[...checkouts].map((root) => ({ roots: [root] })), { roots: paths.filter((_, i) => !roots[i]) }];
}

function readOverrides(options: Options): Settings {
  const gates = (options['feature-gates'] ?? []).flatMap((list) => list.split(',')).filter((pair) => pair.trim());
  const featureGates = gates.map((pair): [string, boolean] => {
    const [, name, state] = /^\s*((?:[\w.-]+\/)?\w+)\s*=\s*(true|false)\s*$/i.exec(pair) ?? [];
    if (!name) throw new UsageError(`--feature-gates takes NAME=true or NAME=false, not "${pair}".`);
    return [name, state?.toLowerCase() === 'true'];
  });
  const version = options['kubernetes-version'];
  const release = version === undefined ? undefined : releaseNamed(version);
  if (version !== undefined && !release) throw new UsageError(unknownRelease(version || '""'));
  return {
    release,
    featureGates: Object.fromEntries(featureGates),
    stock: options.stock,
    inventory: options.inventory?.map((entry) => (entry.startsWith('sample:') ? entry : corePath(entry))),
  };
}

function checkOverrides(scope: Scope, { featureGates = {}, inventory = [] }: Settings): void {
  const problem = [
    ...Object.entries(featureGates).map(([name, enabled]) => gateProblem(scope, name, enabled)),
    ...inventory.map((entry) => sourceProblem(scope, entry)),
  ].find(Boolean);
  if (problem) throw new UsageError(problem.message);
}
