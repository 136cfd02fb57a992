import { subjectOf } from '../../analysis/subject/subjects';
import { cached } from '../../base/collections';
import { isWithin } from '../../base/paths';
import { didYouMean } from '../../base/words';
import type { Target } from '../../kube/target';
import type { ManifestFile } from '../../manifest/file';
import type { KubeObject } from '../../manifest/objects';
import type { Runs } from '../../render/programs';
import type { RenderRelease } from '../../render/release';
import type { Origin, Spot } from '../../render/renderer';
import { Rendering, type Result } from '../../render/rendering';
import type { Report } from '../../rules/report';
import { Scope } from '../../workspace/scope';
import type { Workspace } from '../../workspace/workspace';
import type { Change } from '../changes';
import type { Finding, Location } from '../findings';
import { placeFailure } from './failures';
import { checkedFixes } from './fixes';
import { linksOf, type Placed, relatedSpots, spotOf } from './placed';

/** What a release needs of the service around it. */
export interface Surroundings {
  readonly workspace: Workspace;
  /** What the rules find in a file's text. */
  ownFindings(path: string, depth: 'local' | 'all'): Finding[];
  /** The releases of the same configuration. */
  siblings(): readonly RenderRelease[];
  isAlternative(path: string): boolean;
}

interface Rendered {
  readonly rendering: Rendering;
  readonly result: Result;
  readonly output: ManifestFile | undefined;
}

/** A render, with all that is shown of it in the source files. */
export interface Judged extends Rendered {
  readonly findings: readonly Placed[];
  /** The stretches of the source that the output is known to show. */
  readonly coverage: readonly Location[];
}

export function kindSpot({ document, root }: KubeObject): Spot {
  return { document, path: root.get('kind').path, on: 'key' };
}

/** One release, kept up with its files. */
export class LiveRelease {
  /** The last that was finished. It stays while the next is under way. */
  judged: Judged | undefined;
  private rendering: Rendering | undefined;
  private rendered: Rendered | undefined;
  private readonly fixes = new WeakMap<Report, Map<Rendering, readonly Change[]>>();

  constructor(
    readonly release: RenderRelease,
    /** Where its output stands in the workspace. No file is there. */
    readonly path: string,
    private readonly target: Target,
    private readonly surroundings: Surroundings,
  ) {}

  get scope(): Scope {
    return new Scope(this.surroundings.workspace, this.path);
  }

  /** A file has changed since the last render began, or none has begun. */
  get isStale(): boolean {
    return this.rendering === undefined;
  }

  reads(path: string): boolean {
    return (this.rendering ?? this.judged?.rendering)?.sources.covers(path) ?? false;
  }

  /** Whether a file's objects are this release's, rendered or not. */
  isMadeFrom(path: string): boolean {
    const { tool, folder } = this.release;
    return tool === 'helm'
      ? isWithin(path, `${folder}/templates`) || this.judged?.rendering.manifests.has(path) === true
      : this.reads(path);
  }

  noticeChange(path: string): void {
    if (this.rendering?.sources.isChangedAt(path)) this.rendering = undefined;
  }

  dispose(): void {
    this.rendering = undefined;
    this.surroundings.workspace.files.dropRendered(this.path);
  }

  /** Renders if a file has changed, judges the output, and traces what is found. It must be dropped once `isStale`. */
  *update(): Runs {
    const rendering = (this.rendering ??= new Rendering(this.release, this.target, this.surroundings.workspace));
    if (this.rendered?.rendering !== rendering) this.rendered = this.install(rendering, yield* rendering.render());
    const { result, output } = this.rendered;
    const { siblings, ownFindings } = this.surroundings;
    if (!output) {
      const failures = result.is === 'failed' ? result.failures : [];
      const findings = failures.flatMap((failure) => placeFailure(failure, rendering, siblings, this.scope));
      return void (this.judged = { rendering, result, output, findings, coverage: [] });
    }
    const found = ownFindings(this.path, 'all');
    const spots = found.flatMap(({ report }) => [spotOf(report), ...relatedSpots(report)]);
    yield* rendering.trace(output, [...spots, ...this.fitted(output).map(kindSpot)]);
    const findings = found.flatMap((finding) => this.place(finding, rendering, output));
    const isUnconfirmed = ({ severity, path, start, end }: Finding): boolean =>
      severity === 'error' &&
      !findings.some((other) => other.file.path === path && other.start < end && start < other.end);
    const isWorthKnowing =
      this.release.tool === 'kustomize' ||
      [...rendering.manifests].some((path) => ownFindings(path, 'local').some(isUnconfirmed));
    this.judged = { rendering, result, output, findings, coverage: isWorthKnowing ? yield* rendering.coverage() : [] };
  }

  /** The objects of an output that get a verdict. */
  fitted(output: ManifestFile): KubeObject[] {
    const { scope } = this;
    return output.objects.filter((object) => subjectOf(object, scope));
  }

  /** For spots of the last output. */
  *originsOf(spots: readonly Spot[]): Runs<(Origin | undefined)[]> {
    const { rendering, output } = this.judged ?? {};
    if (rendering && output) yield* rendering.trace(output, spots);
    return spots.map((spot) => rendering?.originOf(spot));
  }

  private install(rendering: Rendering, result: Result): Rendered {
    const { release, path } = this;
    const { workspace, isAlternative } = this.surroundings;
    if (result.is !== 'rendered') workspace.files.dropRendered(path);
    const namespace = release.tool === 'helm' ? release.namespace : undefined;
    const { manifests, folders } = rendering;
    const file = { name: release.name, namespace, manifests, folders, isAlternative };
    return {
      rendering,
      result,
      output: result.is === 'rendered' ? workspace.files.putRendered(path, result.text, file) : undefined,
    };
  }

  private place(finding: Finding, rendering: Rendering, output: ManifestFile): Placed[] {
    const origin = rendering.originOf(spotOf(finding.report));
    const file = origin && rendering.sources.fileAt(origin.path);
    if (!origin || !file) return [];
    const { rule, severity, deprecated, report } = finding;
    const { start, end, meantKey } = origin;
    const known = cached(this.fixes, report, () => new Map<Rendering, readonly Change[]>());
    const isCurrent = (): boolean => this.rendering === rendering;
    const fixes = (): Change[] =>
      finding.fixes().filter(({ files }) => files.every(({ path }) => path !== output.path));
    return [
      {
        file,
        start,
        end,
        release: this.release.name,
        finding: { rule, severity, deprecated, report, fixes },
        remark: meantKey && ` No template reads this key.${didYouMean(meantKey)}`,
        links: linksOf(finding, origin, rendering),
        *checkedFixes() {
          // Its origin was found by rendering this very change.
          if (meantKey) {
            const files = [{ path: file.path, before: file.text, edits: [{ start, end, text: meantKey }] }];
            return [{ title: `Change to ${meantKey}`, safety: 'unsafe', files }];
          }
          if (isCurrent() && !known.has(rendering)) {
            const changes = yield* checkedFixes(finding, rendering, output);
            known.clear();
            known.set(rendering, changes);
          }
          return (isCurrent() && known.get(rendering)) || [];
        },
      },
    ];
  }
}
