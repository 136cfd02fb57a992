import { folderOf, foldersAbove, isWithin, resolvePath } from '../../base/paths';
import type { ManifestFile } from '../../manifest/file';
import { releasesIn } from '../../render/discovery';
import { CHART_FILE } from '../../render/helm/chart';
import type { RenderRelease } from '../../render/release';
import type { Config } from '../../workspace/config';
import { isKustomization } from '../../workspace/kustomize';
import type { Kustomization } from '../../workspace/kustomize/kustomization';
import { Scope } from '../../workspace/scope';
import type { Workspace } from '../../workspace/workspace';
import type { Finding } from '../findings';
import { LiveRelease, type Surroundings } from './liveRelease';
import { carriedTo, merged, mover, toFindingsIn } from './placed';

/** The releases of the workspace, and what their output adds to the files that they are written in. */
export class Releases {
  /** By the path of the output. `identity` is all that a render depends on, but for files. */
  private readonly live = new Map<
    string,
    { readonly release: LiveRelease; readonly identity: string; readonly owner: string }
  >();
  private readonly byList = new WeakMap<readonly RenderRelease[], LiveRelease[]>();

  constructor(
    private readonly workspace: Workspace,
    private readonly ownFindings: Surroundings['ownFindings'],
  ) {}

  /** Whether a file may be part of a release. It is quick to tell, and the workspace need not be loaded. */
  mayInvolve(path: string): boolean {
    const { files, host, options } = this.workspace;
    const config = options.configFor(path);
    if (config.roots.length === 0) return false;
    if (config.render || isKustomization(path) || /values/i.test(path.split('/').slice(-2).join())) return true;
    const isChart = (folder: string): boolean => host.kindOf(resolvePath(folder, CHART_FILE)) === 'file';
    const isPatch = files.peek(path)?.documents.some(({ root }) => root.at(0).has('op'));
    return isPatch === true || [...foldersAbove(path)].some(isChart);
  }

  /** The releases of a file's configuration. */
  around(path: string): LiveRelease[] {
    const scope = new Scope(this.workspace, path).unrendered;
    const { config } = scope;
    const owner = config.file ?? config.roots.join('\n');
    const listed = releasesIn(scope, this.workspace);
    const known = this.byList.get(listed);
    if (known?.every((release) => this.at(release.path) === release)) return known;
    const releases = listed.map((release) => this.keep(release, scope, owner));
    for (const [key, entry] of this.live)
      if (entry.owner === owner && !releases.includes(entry.release)) this.drop(key);
    this.byList.set(listed, releases);
    return releases;
  }

  /** Those whose output a file has a part in, or that it declares. */
  involving(path: string): LiveRelease[] {
    const [all, own] = [this.around(path), this.at(path)];
    if (own) return [own];
    const tops = this.overlaysAbove(path);
    const isInvolved = ({ release }: LiveRelease): boolean =>
      release.declaredIn === path ||
      (release.tool === 'helm'
        ? isWithin(path, release.folder) || release.values.some(({ file }) => file === path)
        : tops.some(({ folder }) => folder === release.folder));
    const others = [...this.live.values()].map(({ release }) => release).filter((release) => release.reads(path));
    return [...new Set([...all.filter(isInvolved), ...others])];
  }

  /** The one whose output has this path. */
  at(path: string): LiveRelease | undefined {
    return this.live.get(path)?.release;
  }

  /** Those that have been rendered, and that read a file. */
  judgedWith(path: string): LiveRelease[] {
    return [...this.live.values()]
      .map(({ release }) => release)
      .filter((release) => release.judged && release.reads(path));
  }

  noticeChange(path: string): void {
    // An output has been saved under its own name.
    this.drop(path);
    for (const { release } of this.live.values()) release.noticeChange(path);
  }

  /** As if nothing had ever been rendered, but for those that are kept. True if that changes anything. */
  forget(isKept: (release: LiveRelease) => boolean): boolean {
    const dropped = [...this.live].filter(([, { release }]) => release.judged && !isKept(release));
    for (const [key] of dropped) this.drop(key);
    return dropped.length > 0;
  }

  /** A file's own findings, with those of the releases that have been rendered. */
  mergeInto(file: ManifestFile, own: Finding[]): Finding[] {
    const releases = this.live.size > 0 ? this.judgedWith(file.path) : [];
    if (releases.length === 0) return own;
    const placed = releases.flatMap(
      ({ judged }) => judged?.findings.filter((one) => one.file.path === file.path) ?? [],
    );
    const rendered = toFindingsIn(file, carriedTo(file, placed));
    return merged(file, own, rendered, (finding) => this.wouldShow(finding, file, releases));
  }

  /** Whether every way in which a finding's line is deployed has been rendered, so that a true one would show there. */
  private wouldShow(finding: Finding, file: ManifestFile, releases: readonly LiveRelease[]): boolean {
    const { path, severity, report } = finding;
    if (severity === 'information' || report.options.inSource || report.document.objects.length === 0) return false;
    const covering = releases.filter(({ judged }) => {
      // What has been typed since has not been rendered.
      const { start = -1 } = mover(file.text, judged?.rendering.sources.fileAt(path)?.text ?? '')(finding) ?? {};
      return judged?.coverage.some((span) => span.path === path && span.start <= start && start < span.end);
    });
    // Other values may make a warning true.
    if (covering.some(({ release }) => release.tool === 'helm')) return severity === 'error';
    const graph = this.workspace.kustomizations.graphAround(path);
    const tops = this.overlaysAbove(path).filter((each) => graph.isTop(each));
    return covering.length > 0 && tops.every(({ folder }) => covering.some(({ release }) => release.folder === folder));
  }

  /** The kustomizations that read a file, at any remove. */
  private overlaysAbove(path: string): Kustomization[] {
    const graph = this.workspace.kustomizations.graphAround(path);
    const own = isKustomization(path) ? graph.in(folderOf(path)) : undefined;
    const patching = graph.patchesFrom(path).map(({ owner }) => owner);
    return [...graph.above([...(own ? [own] : []), ...graph.listing(path), ...patching, ...graph.configuredBy(path)])];
  }

  private keep(release: RenderRelease, scope: Scope, owner: string): LiveRelease {
    const { config } = scope;
    const path = this.outputPath(release, config);
    const identity = JSON.stringify([release, config.target.release.name, config.target.profile]);
    const known = this.live.get(path);
    if (known?.identity === identity) return known.release;
    this.drop(path);
    const siblings = (): readonly RenderRelease[] => releasesIn(new Scope(this.workspace, scope.file), this.workspace);
    const live = new LiveRelease(release, path, config.target, {
      workspace: this.workspace,
      ownFindings: this.ownFindings,
      siblings,
      isAlternative: (other) => this.isAlternative(other, release),
    });
    this.live.set(path, { release: live, identity, owner });
    return live;
  }

  /** Beside the chart or the kustomization, unless another configuration holds there. */
  private outputPath({ name, folder, declaredIn }: RenderRelease, config: Config): string {
    const { files, host, options } = this.workspace;
    const pathIn = (home: string, number = 1): string => {
      const path = resolvePath(home, `${name.replace(/[\\/]/g, '-')} (rendered${number > 1 ? ` ${number}` : ''}).yaml`);
      const isTaken = !files.renderedAt(path) && (files.peek(path) || host.kindOf(path));
      return isTaken ? pathIn(home, number + 1) : path;
    };
    const beside = pathIn(folder);
    const isSame = options.configFor(beside) === config && !config.isExcluded(beside);
    return isSame || declaredIn === undefined ? beside : pathIn(folderOf(declaredIn) ?? folder);
  }

  /** Whether a file is built only into overlays that have a base in common with the release. */
  private isAlternative(path: string, { tool, folder }: RenderRelease): boolean {
    const { kustomizations } = this.workspace;
    const graph = kustomizations.graphAround(path);
    const [own, listing] = [tool === 'kustomize' ? graph.in(folder) : undefined, graph.listing(path)];
    if (!own || listing.length === 0) return false;
    const relatives = this.workspace.memo(own, 'relatives', () =>
      graph.below(graph.above([...graph.below([own])].filter(({ isComponent }) => !isComponent))),
    );
    return listing.every((each) => relatives.has(each));
  }

  private drop(path: string): void {
    this.live.get(path)?.release.dispose();
    this.live.delete(path);
  }
}
