import { GlobError, globMatcher } from '../base/glob';
import type { Steps } from '../base/steps';
import { hasSchemaName } from '../devices/driverSchema';
import { ManifestFile } from '../manifest/file';
import type { Dependencies } from './dependencies';
import type { Host } from './host';
import { ObjectIndex } from './objectIndex';
import type { RenderedFile } from './renderedFile';
import { baseName, folderOf, foldersAbove, isWithin, relativePath } from '../base/paths';

const FILE_LIST = 'files';
const CHART_LIST = 'charts';
const SCHEMA_LIST = 'driver schemas';

/** The text of every file in use, from the editor where it is open and else from disk. */
export class Files {
  readonly index: ObjectIndex;
  private readonly files = new Map<string, ManifestFile>();
  private readonly rendered = new Map<string, RenderedFile>();
  private readonly charts = new Set<string>();
  private readonly driverSchemas = new Set<string>();
  private readonly opened = new Set<string>();
  private readonly beforePretending = new Map<string, ManifestFile | undefined>();
  private readonly startedRoots = new Set<string>();
  private readonly loadedRoots = new Set<string>();
  /** Missing, unreadable, or holding nothing that others could refer to. */
  private readonly passedOver = new Set<string>();

  constructor(
    private readonly host: Host,
    private readonly dependencies: Dependencies,
  ) {
    this.index = new ObjectIndex(dependencies);
  }

  open(path: string, text: string): void {
    this.dropRendered(path);
    this.opened.add(path);
    if (this.files.get(path)?.text !== text) this.put(path, new ManifestFile(path, text, this.files.get(path)));
  }

  close(path: string): void {
    this.opened.delete(path);
    // A file that git ignores was in view only because it was open.
    if (this.rootsListing(path).length > 0) this.reread(path);
    else this.put(path, undefined);
  }

  /** A release's output stands at a path of its own, where only a scope at that path sees it. */
  putRendered(path: string, text: string, release: RenderedFile): ManifestFile {
    const file = new ManifestFile(path, text, this.files.get(path));
    this.rendered.set(path, release);
    this.put(path, file);
    return file;
  }

  dropRendered(path: string): void {
    if (this.rendered.delete(path)) this.put(path, undefined);
  }

  renderedAt(path: string): RenderedFile | undefined {
    return this.rendered.get(path);
  }

  /** Each loaded `Chart.yaml`. */
  chartFiles(): string[] {
    this.dependencies.read(CHART_LIST);
    return [...this.charts].sort();
  }

  /** Each loaded file that is named as a driver schema. */
  driverSchemaFiles(): string[] {
    this.dependencies.read(SCHEMA_LIST);
    return [...this.driverSchemas].sort();
  }

  /** The texts that stand for open files. */
  openFiles(): ManifestFile[] {
    return [...this.opened].flatMap((path) => this.files.get(path) ?? []);
  }

  /** Tries out a text, to be taken back by `stopPretending`. */
  pretend(path: string, text: string): void {
    const current = this.files.get(path);
    if (!this.beforePretending.has(path)) this.beforePretending.set(path, current);
    this.put(path, new ManifestFile(path, text, current));
  }

  stopPretending(): void {
    for (const [path, file] of this.beforePretending) this.put(path, file);
    this.beforePretending.clear();
  }

  /** A file or folder was created, changed or deleted. True if a whole folder of manifests came or went. */
  changedOnDisk(path: string): boolean {
    const kind = this.host.kindOf(path);
    const isKnown = this.files.has(path) || this.passedOver.delete(path);
    if (kind !== 'folder' && (isKnown || kind === 'file')) {
      if (isKnown || this.rootsListing(path).length > 0) this.reread(path);
      else this.dependencies.changed(FILE_LIST);
      return false;
    }
    const below = [...this.files.keys()].filter((known) => isWithin(known, path));
    const roots = kind === 'folder' ? this.rootsListing(path) : [];
    for (const known of below) this.reread(known);
    for (const root of roots) this.loadedRoots.delete(root);
    for (const missed of this.passedOver) if (isWithin(missed, path)) this.passedOver.delete(missed);
    return below.length > 0 || roots.length > 0;
  }

  private rootsListing(path: string): string[] {
    return [...this.startedRoots].filter((root) => isWithin(path, root) && this.host.isListed(root, path));
  }

  private reread(path: string): void {
    if (this.opened.has(path) || this.rendered.has(path)) return;
    const previous = this.files.get(path);
    const file = this.read(path, previous);
    if (!file) this.passedOver.add(path);
    if (file === previous) return;
    this.put(path, file);
    if (!previous) this.dependencies.changed(FILE_LIST);
  }

  get(path: string): ManifestFile | undefined {
    this.dependencies.read(`file:${path}`);
    return this.getUntracked(path);
  }

  /** For configuration and kustomizations, a change to which discards every result anyway. */
  getUntracked(path: string): ManifestFile | undefined {
    const known = this.files.get(path);
    if (known) return known;
    const file = this.read(path);
    if (file) this.put(path, file);
    else this.passedOver.add(path);
    return file;
  }

  /** Without loading it, or coming to depend on it. */
  peek(path: string): ManifestFile | undefined {
    return this.files.get(path);
  }

  /** The same, but from disk if it is not loaded. */
  glance(path: string): ManifestFile | undefined {
    return this.files.get(path) ?? this.read(path);
  }

  loaded(): Iterable<ManifestFile> {
    return [...this.files.values()].filter(({ path }) => !this.rendered.has(path));
  }

  isLoaded(root: string): boolean {
    return this.loadedRoots.has(root);
  }

  /** Brings every manifest at or below `root` into the index. */
  *load(root: string, isExcluded: (path: string) => boolean): Steps {
    if (this.loadedRoots.has(root)) return;
    this.startedRoots.add(root);
    for (const path of this.host.kindOf(root) === 'folder' ? this.host.listFiles(root) : [root]) {
      if (!this.passedOver.has(path) && !isExcluded(path)) yield* this.loadFile(path);
      yield;
    }
    this.loadedRoots.add(root);
  }

  *loadFile(path: string): Steps {
    if (this.files.has(path)) return;
    const file = this.read(path);
    if (!file || !(/apiVersion|resourceSliceCount|allocatable/i.test(file.text) || hasSchemaName(path)))
      return void this.passedOver.add(path);
    for (const document of file.documents) {
      if (document.objects.length > 0) yield;
      // It was opened, or asked for, while this was paused.
      if (this.files.has(path)) return;
    }
    this.put(path, file);
  }

  /** The files that a path, a folder or a glob stands for. Naming a file overrides `.gitignore`. */
  matching(pattern: string): string[] {
    this.dependencies.read(FILE_LIST);
    const kind = this.opened.has(pattern) ? 'file' : this.host.kindOf(pattern);
    if (kind === 'file') return [pattern];
    try {
      return this.search(pattern);
    } catch (error) {
      this.host.warn(`${pattern}: not used: ${error instanceof Error ? error.message : String(error)}.`);
      return [];
    }
  }

  private search(pattern: string): string[] {
    // The folders that exist are taken by name, whatever characters they hold.
    const base = [pattern, ...foldersAbove(pattern)].find((folder) => this.host.kindOf(folder) === 'folder');
    if (base === undefined) return [];
    const glob = relativePath(base, pattern) || '**';
    // A first step with no wildcard names something that is not there.
    if (!/^[^/]*[*?[{(]/.test(glob)) return [];
    const depth = /\*\*|[*+]\(/.test(glob) ? Infinity : glob.split('/').length;
    if (depth === Infinity && folderOf(base) === undefined) throw new Error('it would search the whole disk');
    const matches = globMatcher(glob);
    if (matches instanceof GlobError) throw matches;
    return [...this.host.listFiles(base, { depth })].filter((path) => matches(relativePath(base, path)));
  }

  private read(path: string, previous?: ManifestFile): ManifestFile | undefined {
    try {
      const text = path.includes('/') ? this.host.readFile(path) : undefined;
      if (text === undefined) return undefined;
      return text === previous?.text && !previous.unreadable ? previous : new ManifestFile(path, text, previous);
    } catch (error) {
      const cause = error instanceof Error ? error.message : String(error);
      this.host.warn(`${path}: not read: ${cause}.`);
      return new ManifestFile(path, '', undefined, cause);
    }
  }

  private put(path: string, file: ManifestFile | undefined): void {
    this.index.replace(this.files.get(path), file);
    if (file) this.files.set(path, file);
    else {
      this.files.delete(path);
      this.dependencies.changed(FILE_LIST);
    }
    this.dependencies.changed(`file:${path}`);
    if (hasSchemaName(path)) {
      this.driverSchemas[file ? 'add' : 'delete'](path);
      this.dependencies.changed(SCHEMA_LIST);
    }
    if (baseName(path) !== 'Chart.yaml') return;
    this.charts[file ? 'add' : 'delete'](path);
    this.dependencies.changed(CHART_LIST);
  }
}
