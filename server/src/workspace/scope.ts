import { cached, groupBy } from '../base/collections';
import { baseName, folderOf, isWithin, relativePath } from '../base/paths';
import { finish } from '../base/steps';
import { hasSchemaName } from '../devices/driverSchema';
import type { MiswrittenPart } from '../devices/miswrittenParts';
import type { ApiSchemas } from '../kube/apiSchemas';
import type { ReadBundled } from '../kube/bundled';
import { Target } from '../kube/target';
import type { ManifestFile } from '../manifest/file';
import type { KubeObject } from '../manifest/objects';
import type { Config } from './config';
import type { Kustomizations } from './kustomize';
import { Namesakes, remotenessOf } from './namesakes';
import { type Refusal, refusalOf, type Rigour } from './refusal';
import type { RenderedFile } from './renderedFile';
import type { Workspace } from './workspace';

/** Every cluster in view has its own of these, so none stands in for another's. */
export const HARDWARE = ['ResourceSlice', 'Node'];

/**
 * The workspace as one file sees it. Every lookup is noted, found or not, so whatever is computed through a scope
 * is redone exactly when it must be. Files are loaded when a lookup first needs them. Patches define nothing, and
 * are never returned. An imported object is returned only if the user has no manifest for it.
 */
export class Scope {
  readonly config: Config;
  /** Set if the file is the output of Helm or Kustomize. */
  readonly release: RenderedFile | undefined;
  /** A release, or a file outside the roots, sees itself, which no other file does. */
  private readonly standsApart: boolean;

  constructor(
    private readonly workspace: Workspace,
    readonly file: string,
  ) {
    this.config = workspace.options.configFor(file);
    this.release = workspace.files.renderedAt(file);
    this.standsApart = !this.isInside(file);
  }

  get target(): Target {
    return this.config.target;
  }

  get schemas(): ApiSchemas {
    return this.target.schemas;
  }

  get kustomizations(): Kustomizations {
    return this.workspace.kustomizations;
  }

  get readBundled(): ReadBundled {
    return this.workspace.host.readBundled;
  }

  /** Every visible object of a kind, in any version, in order of path and position. */
  all(group: string, kind: string): readonly KubeObject[] {
    return this.memo(`all ${group}/${kind}`, () => this.visible(group, kind));
  }

  /** Those that were dumped from a cluster, not imported, in no order. An edit of a manifest to apply leaves this as it is. */
  observed(group: string, kind: string): KubeObject[] {
    this.loadRoots();
    return this.definitions(this.workspace.files.index.observed(group, kind));
  }

  /** The parts of inventories that a mistake hides from the lookups above: those in `paths`, or else all in view. */
  miswritten(paths?: ReadonlySet<string>): MiswrittenPart[] {
    if (paths) return this.workspace.files.index.miswritten().filter(({ document }) => paths.has(document.file));
    this.loadRoots();
    return this.definitions(this.workspace.files.index.miswritten());
  }

  /** The visible objects of this name in any namespace, nearest first. */
  named(group: string, kind: string, name: string): Iterable<KubeObject> {
    return this.namesakes(group, kind, name).from(this.file);
  }

  /** The nearest object of this name that could be in `namespace`. An omitted namespace matches any. */
  find(group: string, kind: string, name: string, namespace?: string): KubeObject | undefined {
    return this.namesakes(group, kind, name).find(this.file, namespace);
  }

  /** The same, and all others that are no more remote. */
  findAll(group: string, kind: string, name: string, namespace?: string): readonly KubeObject[] {
    return this.namesakes(group, kind, name).nearest(this.file, namespace);
  }

  /**
   * The CRDs of `GROUP/KIND`, or of every kind: those that `config.crds` names, and those in view, the nearest first.
   * An imported one is among them even if the user has a manifest for it.
   */
  crds(type?: string): { readonly named: readonly KubeObject[]; readonly found: readonly KubeObject[] } {
    this.loadRoots();
    const { files } = this.workspace;
    const named = this.workspace.memo(this.config, 'named CRDs', () => {
      const paths = this.config.crds.flatMap((pattern) => this.pathsMatching(pattern));
      for (const path of paths) finish(files.loadFile(path));
      return new Set(paths);
    });
    const all = [...files.index.definitions(type)].sort((a, b) => this.inOrder(a, b));
    const isInView = ({ document: { file } }: KubeObject): boolean =>
      this.sees(file) || this.inventoryPaths().includes(file);
    const distance = ({ document }: KubeObject): number => remotenessOf(this.file, document.file);
    return {
      named: all.filter(({ document }) => named.has(document.file)),
      found: all.filter(isInView).sort((a, b) => distance(a) - distance(b)),
    };
  }

  /** Every visible manifest file. Any edit invalidates what is computed from this, so it suits requests, not rules. */
  files(): ManifestFile[] {
    this.loadRoots();
    const paths = [...this.workspace.files.loaded()].map(({ path }) => path).filter((path) => this.sees(path));
    return paths.sort().flatMap((path) => this.fileAt(path) ?? []);
  }

  fileAt(path: string): ManifestFile | undefined {
    return this.workspace.files.get(path);
  }

  /** The files that an entry of `config.inventory` or `config.drivers` stands for. */
  filesMatching(pattern: string): ManifestFile[] {
    return this.pathsMatching(pattern).flatMap((path) => this.fileAt(path) ?? []);
  }

  /** Those that `config.drivers` names, then those in view that are named as such. */
  driverSchemaFiles(): ManifestFile[] {
    this.loadRoots();
    const found = this.workspace.files.driverSchemaFiles().filter((path) => this.sees(path));
    const named = this.config.drivers.flatMap((pattern) => this.pathsMatching(pattern));
    return [...new Set([...named, ...found])].flatMap((path) => this.fileAt(path) ?? []);
  }

  /** It loads nothing. */
  isDriverSchema(path: string): boolean {
    return hasSchemaName(path) || this.config.drivers.some((pattern) => this.pathsMatching(pattern).includes(path));
  }

  /** With a kustomization's `namespace` applied. `undefined` if omitted or templated, or if overlays differ. */
  namespaceOf(object: KubeObject): string | undefined {
    const release = this.workspace.files.renderedAt(object.document.file);
    if (release) return object.namespace ?? release.namespace;
    const { namespaces } = this.kustomizations.roleOf(object.document.file);
    const [only] = namespaces;
    return namespaces.size > 1 ? undefined : (only ?? object.namespace);
  }

  isRefused(object: KubeObject): boolean {
    return this.memoFor(object, 'refused', () => this.refusalOf(object, 'all') !== undefined);
  }

  refusalOf(object: KubeObject, rigour: Rigour): Refusal | undefined {
    return refusalOf(object, rigour, this.workspace);
  }

  isPatch(object: KubeObject): boolean {
    return this.workspace.isPatch(object);
  }

  /** False for a patch, and where a template or a syntax error hides which fields exist. */
  isWhole(object: KubeObject): boolean {
    return !object.document.partial && !this.workspace.isPatch(object);
  }

  /** Whether a kustomization may change the object's fields, or a Namespace's labels, when it is built. */
  mayBePatched(object: KubeObject): boolean {
    const { labelled, patchedFromAbove } = this.kustomizations.roleOf(object.document.file);
    return patchedFromAbove || (labelled.has('object') && object.kind === 'Namespace');
  }

  /** The same, also for an overlay that stands beside its base. */
  mayBePatchedByOverlay(object: KubeObject): boolean {
    return this.kustomizations.roleOf(object.document.file).patched;
  }

  /** The scope in which another object's own references resolve. */
  of(object: KubeObject): Scope {
    return object.document.file === this.file ? this : new Scope(this.workspace, object.document.file);
  }

  /** The file's folder, or those that a release is written in. */
  get folders(): ReadonlySet<string | undefined> {
    return this.release?.folders ?? new Set([folderOf(this.file)]);
  }

  /** For what does not depend on the file that asks: releases then share the result with the files around them. */
  get unrendered(): Scope {
    return this.release ? new Scope(this.workspace, `${this.file}.source`) : this;
  }

  /** A path as the user knows it. */
  displayPath(path: string): string {
    const root = this.config.roots.find((candidate) => isWithin(path, candidate));
    return (root === undefined ? path : relativePath(root, path)) || baseName(path);
  }

  /**
   * Keeps a result, for all files with this configuration, until something that `compute` read through a scope
   * changes. So `key` must name all else that it depends on, `this.file` included if nearness plays a part.
   */
  memo<T>(key: string, compute: () => T): T {
    return this.workspace.memo(this.config, this.standsApart ? `${key} from ${this.file}` : key, compute);
  }

  /** The same for a result about one object, or about an analysis of it, dropped when that is replaced. */
  memoFor<T>(object: object, key: string, compute: () => T): T {
    return this.workspace.memo(object, key, compute);
  }

  private namesakes(group: string, kind: string, name: string): Namesakes {
    this.loadRoots();
    const gather = (): Namesakes =>
      new Namesakes(this.visible(group, kind, name), (object) => this.namespaceOf(object));
    // Keeping a result for every name would also keep one for each half-typed name.
    const isShared = this.workspace.files.index.lookUp(group, kind, name).size > 1;
    return isShared ? this.memo(`namesakes ${group}/${kind}/${name}`, gather) : gather();
  }

  private visible(group: string, kind: string, name?: string): KubeObject[] {
    this.loadRoots();
    const found = this.workspace.files.index.lookUp(group, kind, name);
    const byOrigin = groupBy(found, ({ document }) => document.isImported && !HARDWARE.includes(kind));
    const own = this.definitions(byOrigin.get(false) ?? []);
    return own.concat(this.unwritten(byOrigin.get(true) ?? [], own)).sort((a, b) => this.inOrder(a, b));
  }

  /** The imported objects of the cluster in use that no manifest of the user's would replace. */
  private unwritten(imported: readonly KubeObject[], own: readonly KubeObject[]): KubeObject[] {
    if (imported.length === 0) return [];
    const named = this.inventoryPaths();
    const written = new Set(own.map((object) => `${this.namespaceOf(object) ?? ''}/${object.name}`));
    return (
      named.length > 0 ? imported.filter(({ document }) => named.includes(document.file)) : this.definitions(imported)
    ).filter(({ namespace = '', name }) => !written.has(`/${name}`) && !written.has(`${namespace}/${name}`));
  }

  private inventoryPaths(): readonly string[] {
    return this.config.inventory.flatMap((pattern) => this.pathsMatching(pattern));
  }

  private pathsMatching(pattern: string): readonly string[] {
    return this.workspace.memo(this.workspace, `match ${pattern}`, () => this.workspace.files.matching(pattern));
  }

  private definitions<T extends Pick<KubeObject, 'document'>>(objects: Iterable<T>): T[] {
    const seen = new Map<string, boolean>();
    const isSeen = ({ document: { file } }: T): boolean => cached(seen, file, () => this.sees(file));
    return [...objects].filter(
      (object) => isSeen(object) && !this.workspace.isPatch(object) && !this.isOfAlternative(object),
    );
  }

  /** A class or a node serves the whole cluster, whichever release brings it. */
  private isOfAlternative({ document }: Pick<KubeObject, 'document'>): boolean {
    if (!this.release?.isAlternative(document.file)) return false;
    return document.objects.some(({ apiVersion, kind }) => this.schemas.info(apiVersion, kind)?.namespaced);
  }

  private loadRoots(): void {
    const { files, options } = this.workspace;
    if (options.loadsInBackground()) return;
    for (const root of this.config.roots) if (!files.isLoaded(root)) finish(files.load(root, this.config.isExcluded));
    // An import that is named may lie outside the roots, or be ignored by git.
    this.workspace.memo(this.config, 'named inventory', () => {
      for (const path of this.inventoryPaths()) finish(files.loadFile(path));
    });
  }

  private sees(path: string): boolean {
    return path === this.file || (this.isInside(path) && !this.release?.manifests.has(path));
  }

  private isInside(path: string): boolean {
    if (this.workspace.files.renderedAt(path)) return false;
    return this.config.roots.some((root) => isWithin(path, root)) && !this.config.isExcluded(path);
  }

  private inOrder(a: KubeObject, b: KubeObject): number {
    const [first, second] = [a.document, b.document];
    if (first.file !== second.file) return first.file < second.file ? -1 : 1;
    const file = this.workspace.files.peek(first.file);
    return (file?.startOf(first) ?? 0) - (file?.startOf(second) ?? 0);
  }
}
