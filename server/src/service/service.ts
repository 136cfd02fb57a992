import { prepareOwnInventory } from '../analysis/inventory/ownInventory';
import { finish, type Steps } from '../base/steps';
import { selectorListsOf } from '../devices/selector/written';
import type { FileContext } from '../features/provider';
import { isKnownOwner, podsOf } from '../kube/podSpecs';
import type { Release } from '../kube/releases/release';
import type { ManifestFile } from '../manifest/file';
import { contentsOf, isLoose } from '../manifest/objects';
import type { Report } from '../rules/report';
import { RuleRunner } from '../rules/runner';
import type { Config } from '../workspace/config';
import { definitionsOf } from '../workspace/definitions';
import type { Host } from '../workspace/host';
import { isKustomization } from '../workspace/kustomize';
import { hasPatchWithoutType, readingsOf } from '../workspace/kustomize/patchViews';
import { Scope } from '../workspace/scope';
import { Workspace } from '../workspace/workspace';
import { ALL_RULES } from './catalogue';
import { Configuration, type Environment } from './configuration';
import { Editing } from './editing';
import { type Finding, toFindings } from './findings';
import { fixAll, type FixOutcome } from './fixAll';
import { Releases } from './releases/releases';
import { type FileLens, releaseLenses } from './releases/lenses';

/** The one facade that the language server, the command line and the tests call. */
export class Service {
  /** Nothing is rendered until a front end drives a release's `update`. */
  readonly releases: Releases;
  private readonly workspace: Workspace;
  private readonly runner: RuleRunner;
  private configuration: Configuration;
  private readonly prepared = new WeakSet<Config>();

  constructor(
    private readonly host: Host,
    environment: Environment,
  ) {
    this.workspace = new Workspace(host, {
      configFor: (path) => this.configFor(path),
      loadsInBackground: () => this.configuration.environment.loadsInBackground ?? false,
    });
    this.runner = new RuleRunner(ALL_RULES, this.workspace);
    this.releases = new Releases(this.workspace, (path, depth) => finish(this.ownFindings(path, depth)));
    this.configuration = new Configuration(this.workspace, environment);
  }

  configure(environment: Environment): void {
    this.configuration = new Configuration(this.workspace, environment);
    this.workspace.kustomizations.searchAgain();
    this.workspace.forgetResults();
  }

  get environment(): Environment {
    return this.configuration.environment;
  }

  configFor(path: string): Config {
    return this.configuration.for(path);
  }

  /** This text stands for the file until it is closed. */
  open(path: string, text: string): void {
    this.workspace.files.open(path, text);
    this.noticeChange(path);
  }

  close(path: string): void {
    this.workspace.files.close(path);
    this.noticeChange(path);
  }

  changedOnDisk(path: string): void {
    const before = this.workspace.files.peek(path);
    // A folder may hold configuration and kustomizations too.
    if (this.workspace.files.changedOnDisk(path)) this.configure(this.environment);
    else if (
      before !== this.workspace.files.peek(path) ||
      isKustomization(path) ||
      this.configuration.importedReleases.hasChanged(path)
    )
      this.noticeChange(path);
    this.releases.noticeChange(path);
  }

  fileAt(path: string): ManifestFile | undefined {
    return this.workspace.files.get(path);
  }

  scopeOf(path: string): Scope {
    return new Scope(this.workspace, path);
  }

  /** The `.kubefit.yaml` files and driver schemas that apply to these files. */
  configFilesOf(paths: readonly string[]): string[] {
    const examples = new Map(paths.map((path) => [this.configFor(path), path]));
    return [...examples].flatMap(([{ file, drivers }, path]) => [
      ...(file === undefined ? [] : [file]),
      ...drivers.flatMap((entry) =>
        this.scopeOf(path)
          .filesMatching(entry)
          .map((match) => match.path),
      ),
    ]);
  }

  /** How many of a file's objects Kubefit knows the kind of, and how many it leaves alone. */
  countObjects(path: string): { checked: number; skipped: number } {
    const objects = this.workspace.files.peek(path)?.objects ?? [];
    const scope = this.scopeOf(path);
    const known = objects.filter(
      (object) =>
        scope.schemas.isBuiltInGroup(object.group) ||
        isKnownOwner(object) ||
        podsOf(object).length > 0 ||
        definitionsOf(object, scope) !== undefined,
    );
    return { checked: known.length, skipped: objects.length - known.length };
  }

  /** Whether a file has anything about which other files could tell: an object, a patch or a device request. */
  needsWorkspace(path: string): boolean {
    const { target, file, inventory } = this.configFor(path);
    // A sample with a driver's name is in a schema that has yet to be found.
    if (path === file && inventory.some((entry) => /^sample:.*\./.test(entry))) return true;
    const contents = this.workspace.files.peek(path)?.documents.flatMap(contentsOf) ?? [];
    return contents.some(
      (object) =>
        !isLoose(object) ||
        isKustomization(path) ||
        hasPatchWithoutType(object.document) ||
        selectorListsOf(object, target).length > 0,
    );
  }

  /** Whether it is worth loading the workspace to look for a file's releases. */
  mayBeRendered(path: string): boolean {
    return !this.configFor(path).isExcluded(path) && (this.needsWorkspace(path) || this.releases.mayInvolve(path));
  }

  /** What features need to answer about a file; `undefined` if it is missing, unreadable or excluded. */
  contextOf(path: string): FileContext | undefined {
    const scope = this.scopeOf(path);
    const file = scope.config.isExcluded(path) && path !== scope.config.file ? undefined : this.fileAt(path);
    return (
      file && { file, scope, besideYamlExtension: this.configuration.environment.isCoveredByYamlExtension?.(path) }
    );
  }

  /** What can be told from the file alone. */
  localFindings(path: string): Finding[] {
    return finish(this.check(path, 'local'));
  }

  findings(path: string): Finding[] {
    return finish(this.check(path, 'all'));
  }

  /** The same as `findings`, in steps. They must be dropped if any file changes between two of them. */
  findingSteps(path: string): Steps<Finding[]> {
    return this.check(path, 'all');
  }

  /** Loads, in steps, all that a file's references could lead to. Without it, the first lookup does so at once. */
  *loadAround(path: string): Steps {
    const { files } = this.workspace;
    const config = this.configFor(path);
    const { roots, inventory, crds, isExcluded } = config;
    for (const pattern of [...inventory, ...crds])
      for (const match of files.matching(pattern)) yield* files.loadFile(match);
    yield* this.workspace.kustomizations.search(path);
    for (const root of roots) yield* files.load(root, isExcluded);
    yield* prepareOwnInventory(this.scopeOf(path));
    this.prepared.add(config);
  }

  isLoadedAround(path: string): boolean {
    const config = this.configFor(path);
    return this.prepared.has(config) && config.roots.every((root) => this.workspace.files.isLoaded(root));
  }

  editing(path: string): Editing | undefined {
    const context = this.contextOf(path);
    return context && new Editing(context, (message) => this.host.warn(message));
  }

  /** Where a rendered release stands for a file's objects, its verdicts take the place of theirs. */
  lenses(path: string): FileLens[] {
    const [file, releases] = [this.contextOf(path)?.file, this.releases.judgedWith(path)];
    const isReplaced = releases.some(({ judged }) => judged?.output && judged.rendering.manifests.has(path));
    return [...(file ? releaseLenses(file, releases) : []), ...((!isReplaced && this.editing(path)?.lenses()) || [])];
  }

  /** Every YAML and JSON file below a folder that is neither ignored by git nor excluded. */
  filesBelow(folder: string): string[] {
    return [...this.host.listFiles(folder)].filter((path) => !this.configFor(path).isExcluded(path));
  }

  loadedPaths(): string[] {
    return [...this.workspace.files.loaded()].map(({ path }) => path).sort();
  }

  /** What the files would be after every fix. They are left as they are. */
  fixAll(paths: readonly string[], options: { readonly unsafe: boolean }): FixOutcome {
    return finish(this.fix(paths, options.unsafe));
  }

  /** The same in steps. They work on a copy of the workspace, so that editing can go on between them. */
  *fixAllSteps(
    paths: readonly string[],
    options: { readonly unsafe: boolean; readonly release?: Release },
  ): Steps<FixOutcome> {
    const overrides = { ...this.environment.overrides, ...(options.release && { release: options.release }) };
    const copy = new Service(this.host, { ...this.environment, overrides, loadsInBackground: false });
    for (const { path, text } of this.workspace.files.openFiles()) copy.open(path, text);
    for (const path of paths) if (!copy.isLoadedAround(path)) yield* copy.loadAround(path);
    return yield* copy.fix(paths, options.unsafe);
  }

  private *fix(paths: readonly string[], unsafe: boolean): Steps<FixOutcome> {
    const { files } = this.workspace;
    let changedKustomization = false;
    const target = {
      fileAt: (path: string) => this.fileAt(path),
      findings: (path: string) => this.ownFindings(path, 'all'),
      setText: (path: string, text: string) => {
        files.pretend(path, text);
        if (!this.workspace.kustomizations.noticeChange(path)) return;
        changedKustomization = true;
        this.workspace.forgetResults();
      },
    };
    try {
      return yield* fixAll(target, paths, unsafe);
    } finally {
      files.stopPretending();
      if (changedKustomization) this.workspace.forgetResults();
    }
  }

  private *check(path: string, depth: 'local' | 'all'): Steps<Finding[]> {
    const [own, file] = [yield* this.ownFindings(path, depth), this.contextOf(path)?.file];
    return file ? this.releases.mergeInto(file, own) : own;
  }

  private *ownFindings(path: string, depth: 'local' | 'all'): Steps<Finding[]> {
    const context = this.contextOf(path);
    if (!context) return [];
    const reports: Report[] = [];
    for (const trunk of context.file.documents) {
      // What a cluster has accepted is not the user's to mend, unless the file itself is damaged.
      if (trunk.isImported && trunk.problems.length === 0) continue;
      for (const document of readingsOf(trunk, context.scope)) {
        for (const report of this.runner[depth](document, context.scope)) reports.push(report);
      }
      yield;
    }
    return toFindings(context, reports);
  }

  private noticeChange(path: string): void {
    this.releases.noticeChange(path);
    const { configuration } = this;
    if (configuration.isConfigFile(path) || configuration.importedReleases.hasChanged(path))
      this.configure(this.environment);
    else if (this.workspace.kustomizations.noticeChange(path)) this.workspace.forgetResults();
  }
}
