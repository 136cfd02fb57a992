import { Field } from '../kube/field';
import { DEFAULT_RELEASE } from '../kube/releases';
import { Target } from '../kube/target';
import { DEFAULT_IMPORT_FILE } from '../manifest/importHeader';
import type { Config } from '../workspace/config';
import { Workspace } from '../workspace/workspace';
import { ALL_RULES } from './catalogue';
import { baseName, folderOf, foldersAbove, isWithin, resolvePath } from '../base/paths';
import { CONFIG_NAME, configDocument } from './configFile';
import { exclusion } from './exclusion';
import { ImportedReleases } from './importedRelease';
import { readSettings, type Settings } from './settings';

/** A folder open in the editor, or what the command line was pointed at. */
export interface Project {
  /** Where references are looked up when there is no `.kubefit.yaml`. */
  readonly roots: readonly string[];
  /** These fill in what `.kubefit.yaml` leaves out. Their paths are relative to the first root. */
  readonly settings?: Settings;
}

export interface Environment {
  readonly projects: readonly Project[];
  /** For files outside every project. */
  readonly settings?: Settings;
  /** Flags. They win over `.kubefit.yaml`, and their paths are absolute. */
  readonly overrides?: Settings;
  /** Used in place of the nearest `.kubefit.yaml`. */
  readonly configFile?: string;
  /** Its configuration applies to text that has no file. */
  readonly currentFolder?: string;
  /** The host drives `Service.loadAround` itself, so no lookup may block on loading. */
  readonly loadsInBackground?: boolean;
  /** Whether Red Hat's YAML extension applies the Kubernetes schema to a file. */
  readonly isCoveredByYamlExtension?: (path: string) => boolean;
}

/** Finds the configuration of each file. Files that share one get the same `Config` object. */
export class Configuration {
  private readonly byFolder = new Map<string, string | undefined>();
  private readonly byFile = new Map<string, Config>();
  private readonly bySources = new Map<string, Config>();

  readonly importedReleases: ImportedReleases;

  constructor(
    private readonly workspace: Workspace,
    readonly environment: Environment,
  ) {
    this.importedReleases = new ImportedReleases(workspace);
  }

  isConfigFile(path: string): boolean {
    return baseName(path) === CONFIG_NAME || path === this.environment.configFile;
  }

  for(path: string): Config {
    let config = this.byFile.get(path);
    if (!config) this.byFile.set(path, (config = this.find(path)));
    return config;
  }

  private find(path: string): Config {
    const { projects, currentFolder, configFile } = this.environment;
    const alone = folderOf(path) === undefined;
    const anchor = alone && currentFolder !== undefined ? resolvePath(currentFolder, path) : path;
    const depth = ({ roots }: Project): number => roots.find((root) => isWithin(anchor, root))?.length ?? -1;
    const [project] = projects.filter((candidate) => depth(candidate) >= 0).sort((a, b) => depth(b) - depth(a));
    const file = configFile ?? this.nearestFile(anchor);
    const key = `${file} ${project ? projects.indexOf(project) : -1} ${alone}`;
    let config = this.bySources.get(key);
    if (!config) this.bySources.set(key, (config = this.combine(file, project, alone)));
    return config;
  }

  private nearestFile(path: string): string | undefined {
    for (const folder of foldersAbove(path)) {
      if (!this.byFolder.has(folder))
        this.byFolder.set(folder, this.workspace.files.getUntracked(resolvePath(folder, CONFIG_NAME))?.path);
      const found = this.byFolder.get(folder);
      if (found) return found;
    }
    return undefined;
  }

  private combine(file: string | undefined, project: Project | undefined, alone: boolean): Config {
    const folder = file === undefined ? undefined : folderOf(file);
    const manifest = file === undefined ? undefined : this.workspace.files.getUntracked(file);
    const fromFile = readSettings(
      (manifest && configDocument(manifest))?.root ?? new Field(undefined),
      ALL_RULES,
    ).settings;
    // In order of precedence.
    const sources = [
      { settings: this.environment.overrides ?? {}, base: '/' },
      { settings: fromFile, base: folder ?? '/' },
      { settings: project?.settings ?? this.environment.settings ?? {}, base: project?.roots[0] ?? '/' },
    ];
    const merged = <K extends 'featureGates' | 'runtimeConfig' | 'rules'>(key: K): NonNullable<Settings[K]> =>
      Object.assign({}, ...sources.toReversed().map(({ settings }) => settings[key]));
    const paths = (key: 'inventory' | 'drivers' | 'crds' | 'baseline'): string[] => {
      const { settings, base = '/' } = sources.find((source) => source.settings[key]) ?? {};
      return (settings?.[key] ?? []).map((entry) => (entry.startsWith('sample:') ? entry : resolvePath(base, entry)));
    };
    const first = <K extends 'release' | 'stock'>(key: K): Settings[K] =>
      sources.find(({ settings }) => settings[key] !== undefined)?.settings[key];
    const profile = {
      stock: first('stock') ?? false,
      featureGates: merged('featureGates'),
      runtimeConfig: merged('runtimeConfig'),
    };
    const rules = merged('rules');
    const excluding = sources.find(({ settings }) => settings.exclude);
    // A file named by a flag may lie anywhere, so its folder says nothing about where the manifests are.
    const ownsFolder = folder !== undefined && file !== this.environment.configFile;
    const roots = alone ? [] : ownsFolder ? [folder] : (project?.roots ?? []);
    const inventory = paths('inventory');
    const imports =
      inventory.length > 0
        ? inventory.filter((entry) => !entry.startsWith('sample:'))
        : roots.map((root) => resolvePath(root, DEFAULT_IMPORT_FILE));
    const named = first('release');
    const imported = named ? undefined : this.importedReleases.among(imports);
    return {
      file,
      roots,
      target: new Target(named ?? imported ?? DEFAULT_RELEASE, profile, this.workspace.host.readBundled),
      releaseFrom: named ? 'setting' : imported ? 'inventory' : 'default',
      inventory,
      drivers: paths('drivers'),
      crds: paths('crds'),
      baseline: paths('baseline')[0],
      render: fromFile.render,
      rules,
      rulesOff: new Set(Object.keys(rules).filter((name) => rules[name] === 'off')),
      isExcluded: exclusion(excluding?.base ?? '/', excluding?.settings.exclude ?? []),
    };
  }
}
