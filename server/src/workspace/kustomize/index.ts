import { cached, closure } from '../../base/collections';
import { folderOf, foldersAbove } from '../../base/paths';
import { finish, type Steps } from '../../base/steps';
import type { ManifestDocument } from '../../manifest/document';
import type { Dependencies } from '../dependencies';
import type { Files } from '../files';
import type { Host } from '../host';
import { Builds } from './builds';
import { KustomizeGraph } from './graph';
import { isKustomization, type Kustomization, readKustomization } from './kustomization';
import { AS_WRITTEN, type KustomizeRole, Roles } from './roles';

export { isKustomization };

/** Overlays are looked for among this many files, so that a huge repository does not stall a check. */
const MAX_SEARCHED = 20_000;
const SEARCH = 'search for kustomizations';

interface Surroundings {
  rootsOf(path: string): readonly string[];
  /** If so, only `search` lists a folder, and until then a file knows only the kustomizations above it. */
  loadsInBackground(): boolean;
}

/** Finds and reads the kustomizations of the workspace. An overlay may stand anywhere, so all are needed. */
export class Kustomizations {
  /** For each root that has been searched, the folders that may hold one. */
  private readonly found = new Map<string, Set<string>>();
  private readonly byFolder = new Map<string, Kustomization | undefined>();
  private readonly inputs = new Set<string>();
  private readonly graphs = new Map<string, KustomizeGraph>();
  private readonly graphsByFolder = new Map<string, KustomizeGraph>();
  private readonly roles = new WeakMap<KustomizeGraph, Roles>();
  private readonly builds = new Map<KustomizeGraph, Builds>();
  private readonly settledRoles = new Map<string, KustomizeRole>();

  constructor(
    private readonly files: Files,
    private readonly host: Host,
    private readonly dependencies: Dependencies,
    private readonly surroundings: Surroundings,
  ) {
    dependencies.watch((key) => {
      if (key.startsWith('file:'))
        for (const builds of this.builds.values()) builds.fileChanged(key.slice('file:'.length));
    });
  }

  forget(): void {
    for (const cache of [this.byFolder, this.inputs, this.graphs, this.graphsByFolder, this.settledRoles, this.builds])
      cache.clear();
  }

  /** For when whole folders have come or gone. */
  searchAgain(): void {
    this.found.clear();
  }

  /** Takes note of a file that has changed. True if a kustomization is read from it, so that `forget` is due. */
  noticeChange(path: string): boolean {
    if (!isKustomization(path)) return this.inputs.has(path);
    for (const [root, folders] of this.found)
      if ([...foldersAbove(path)].includes(root)) folders.add(folderOf(path) ?? root);
    return true;
  }

  /** The one in this folder. */
  in(folder: string): Kustomization | undefined {
    if (!this.byFolder.has(folder)) {
      const kustomization = readKustomization(folder, (path) => this.documentsIn(path));
      this.byFolder.set(folder, kustomization);
      for (const input of kustomization?.inputs ?? []) this.inputs.add(input);
    }
    return this.byFolder.get(folder);
  }

  roleOf(path: string): KustomizeRole {
    if (this.files.renderedAt(path)) return AS_WRITTEN;
    const known = this.settledRoles.get(path);
    if (known) return known;
    const graph = this.graphSoFar(path);
    const role = cached(this.roles, graph, () => new Roles(graph)).of(path);
    if (!this.isSearching(path)) this.settledRoles.set(path, role);
    return role;
  }

  /** Whether the file looks like part of a build, and an overlay that stands elsewhere may still turn up. */
  mayGetOverlay(path: string): boolean {
    if (!this.isSearching(path)) return false;
    return this.graphSoFar(path).all.length > 0 || /\/(base|common|shared|overlay|component)s?\//.test(path);
  }

  private isSearching(path: string): boolean {
    return (
      this.surroundings.loadsInBackground() && !this.surroundings.rootsOf(path).every((root) => this.found.has(root))
    );
  }

  /** Every kustomization below the file's roots or above the file, and those that they include. */
  graphAround(path: string): KustomizeGraph {
    finish(this.search(path));
    return this.graphSoFar(path);
  }

  /** As far as the search has come. */
  buildsAround(path: string): Builds {
    const graph = this.graphSoFar(path);
    return cached(this.builds, graph, () => new Builds(graph, (file) => this.documentsIn(file), this.dependencies));
  }

  *search(path: string): Steps {
    for (const root of this.surroundings.rootsOf(path)) {
      if (this.found.has(root)) continue;
      const folders = new Set<string>();
      let searched = 0;
      for (const file of this.host.kindOf(root) === 'folder' ? this.host.listFiles(root) : []) {
        if (++searched > MAX_SEARCHED) break;
        const folder = isKustomization(file) ? folderOf(file) : undefined;
        if (folder !== undefined && this.in(folder)) folders.add(folder);
        yield;
      }
      this.found.set(root, folders);
      this.dependencies.changed(SEARCH);
    }
  }

  private graphSoFar(path: string): KustomizeGraph {
    const isSearching = this.isSearching(path);
    if (isSearching) this.dependencies.read(SEARCH);
    else finish(this.search(path));
    const roots = isSearching ? [] : this.surroundings.rootsOf(path);
    return cached(this.graphsByFolder, [folderOf(path), ...roots].join('\n'), () => {
      const isFound = (folder: string): boolean => roots.some((root) => this.found.get(root)?.has(folder));
      const others = [...foldersAbove(path)].filter((folder) => !isFound(folder) && this.in(folder));
      return cached(this.graphs, [...roots, '', ...others].join('\n'), () => {
        const folders = [...roots.flatMap((root) => [...(this.found.get(root) ?? [])]), ...others];
        const known = folders.flatMap((folder) => this.in(folder) ?? []);
        return new KustomizeGraph(isSearching ? known : [...closure(known, (each) => this.basesOf(each))]);
      });
    });
  }

  private basesOf({ resources }: Kustomization): Kustomization[] {
    return resources.flatMap(({ path }) =>
      path === undefined || /\.(ya?ml|json)$/.test(path) ? [] : (this.in(path) ?? []),
    );
  }

  private documentsIn(path: string): readonly ManifestDocument[] {
    const isFile = this.files.peek(path) !== undefined || this.host.kindOf(path) === 'file';
    return (isFile && this.files.getUntracked(path)?.documents) || [];
  }
}
