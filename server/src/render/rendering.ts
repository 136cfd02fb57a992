import { folderOf } from '../base/paths';
import type { Target } from '../kube/target';
import type { ManifestDocument } from '../manifest/document';
import { ManifestFile } from '../manifest/file';
import { cached } from '../base/collections';
import type { Workspace } from '../workspace/workspace';
import { helmRenderer } from './helm/renderer';
import { kustomizeRenderer } from './kustomize/renderer';
import type { Location } from './passage';
import type { Runs } from './programs';
import type { RenderRelease } from './release';
import { type Failure, type Origin, type Renderer, Skipped, type Spot } from './renderer';
import { type SourceEdits, Sources } from './sources';

export type Result =
  | { readonly is: 'rendered'; readonly text: string }
  | { readonly is: 'failed'; readonly failures: readonly Failure[] }
  /** `reason` is a clause. */
  | { readonly is: 'skipped' | 'no-program'; readonly reason: string };

const NO_FILES: ReadonlySet<string> = new Set();

function keyOf({ path, on, inString, isMistake }: Spot): string {
  return JSON.stringify([path, on ?? 'value', inString?.start, inString?.end, isMistake]);
}

/** One release, rendered from one version of its files. What has been traced is kept. */
export class Rendering {
  readonly sources: Sources;
  private readonly renderer: Renderer | Skipped;
  private readonly origins = new Map<ManifestDocument, Map<string, Origin>>();

  constructor(
    readonly release: RenderRelease,
    private readonly target: Target,
    workspace: Workspace,
  ) {
    this.sources = new Sources(workspace);
    this.renderer = this.rendererFor(this.sources);
  }

  /** The files whose objects the output stands for. */
  get manifests(): ReadonlySet<string> {
    return this.renderer instanceof Skipped ? NO_FILES : this.renderer.manifests;
  }

  /** Its values files, or its own kustomization. */
  get settings(): ReadonlySet<string> {
    return this.renderer instanceof Skipped ? NO_FILES : this.renderer.settings;
  }

  get folders(): Set<string> {
    return new Set([...this.manifests, ...this.settings].flatMap((path) => folderOf(path) ?? []));
  }

  *render(): Runs<Result> {
    const { renderer } = this;
    if (renderer instanceof Skipped) return { is: 'skipped', reason: renderer.reason };
    if (!('program' in renderer.job)) return { is: 'failed', failures: renderer.job };
    const outcome = yield renderer.job;
    if ('reason' in outcome) return { is: outcome.is === 'stopped' ? 'skipped' : outcome.is, reason: outcome.reason };
    if (outcome.is === 'done') return { is: 'rendered', text: outcome.stdout };
    const failures = yield* renderer.explain(outcome.stderr);
    return failures instanceof Skipped ? { is: 'skipped', reason: failures.reason } : { is: 'failed', failures };
  }

  /** What the output would be after some edits. `undefined` if there would be none. */
  *renderWith(edits: SourceEdits): Runs<ManifestFile | undefined> {
    const renderer = this.rendererFor(this.sources.with(edits));
    if (renderer instanceof Skipped || !('program' in renderer.job)) return undefined;
    const outcome = yield renderer.job;
    return outcome.is === 'done' ? new ManifestFile('edited', outcome.stdout) : undefined;
  }

  /** Makes `originOf` know these spots. They cost far less together than one by one. */
  *trace(output: ManifestFile, spots: readonly Spot[]): Runs {
    const unknown = spots.filter((spot) => !this.originOf(spot));
    if (unknown.length === 0 || this.renderer instanceof Skipped) return;
    for (const [index, origin] of (yield* this.renderer.trace(output, unknown)).entries()) {
      const spot = unknown[index];
      if (spot) cached(this.origins, spot.document, () => new Map<string, Origin>()).set(keyOf(spot), origin);
    }
  }

  originOf(spot: Spot): Origin | undefined {
    const { document, path, on, isMistake } = spot;
    const isKind = on === 'key' && !isMistake && path.join() === 'kind';
    const sole = isKind && !(this.renderer instanceof Skipped) && this.renderer.soleKind(document);
    return sole ? { ...sole, via: [] } : this.origins.get(document)?.get(keyOf(spot));
  }

  /** The stretches of `manifests` that are known to be in the output. */
  *coverage(): Runs<readonly Location[]> {
    return this.renderer instanceof Skipped ? [] : yield* this.renderer.coverage();
  }

  private rendererFor(sources: Sources): Renderer | Skipped {
    const { release, target } = this;
    return release.tool === 'helm' ? helmRenderer(release, sources, target) : kustomizeRenderer(release, sources);
  }
}
