import { analyse } from '../../analysis/analyse';
import { subjectOf } from '../../analysis/subject/subjects';
import { groupBy } from '../../base/collections';
import { counted } from '../../base/words';
import { cursorAt } from '../../features/cursor';
import { isAboutFit } from '../../features/fit/hover';
import { fitLenses } from '../../features/fit/lenses';
import { markdownOf } from '../../features/fit/markdown';
import { type Markdown, markup, paragraphs } from '../../features/markdown';
import type { ManifestFile } from '../../manifest/file';
import type { KubeObject } from '../../manifest/objects';
import type { Span } from '../../manifest/syntax/tree';
import { leavesOf } from '../../render/passage';
import type { Runs } from '../../render/programs';
import type { Spot } from '../../render/renderer';
import { tell } from '../../wording/tell';
import type { Location } from '../findings';
import { kindSpot, type LiveRelease } from './liveRelease';
import { mover } from './placed';

/** A base may have dozens of overlays. */
const MOST_SHOWN = 4;

/** A line of text above a place in a source file, about an object or a release. */
export interface ReleaseLens extends Span {
  readonly title: string;
  readonly tooltip?: string;
  readonly command: string;
  /** What the command is about: a line of a release's output. Unset if it is about the lens's own line. */
  readonly output?: { readonly path: string; readonly line: number };
}

const TOP: Span = { start: 0, end: 0 };

function ofObjects(file: ManifestFile, live: LiveRelease): ReleaseLens[] {
  const { output, rendering } = live.judged ?? {};
  const before = rendering?.sources.fileAt(file.path);
  if (!output || !rendering?.manifests.has(file.path) || !before) return [];
  const move = mover(before.text, file.text);
  return fitLenses({ file: output, scope: live.scope }).flatMap(({ document, title, tooltip, command }) => {
    const [object] = document.objects;
    const origin = object && rendering.originOf(kindSpot(object));
    const span = origin?.path === file.path ? move(origin) : undefined;
    const line = output.lines.positionAt((output.startOf(document) ?? 0) + document.spanOf(['kind']).start).line;
    return span ? { ...span, title: titled(live, title), tooltip, command, output: { path: output.path, line } } : [];
  });
}

/** The release's name goes after the verdict's mark. */
function titled({ release }: LiveRelease, title: string): string {
  return title.replace(/^(\S) /, (_, mark: string) => `${mark} ${release.name}: `);
}

function ofRelease(live: LiveRelease): ReleaseLens[] {
  const { result, output } = live.judged ?? {};
  const lens = {
    ...TOP,
    tooltip: 'Show rendered',
    command: 'kubefit.showRendered',
    output: { path: live.path, line: 0 },
  };
  if (result?.is === 'skipped')
    return [{ ...lens, title: titled(live, `? not rendered: ${result.reason.replaceAll('`', '')}`) }];
  return output
    ? fitLenses({ file: output, scope: live.scope })
        .slice(-1)
        .map(({ title }) => ({ ...lens, title: titled(live, title) }))
    : [];
}

/** Whether the file is where a user chooses what the release deploys. */
function isSettingOf(path: string, { release, judged }: LiveRelease): boolean {
  if (release.tool === 'helm' && path === `${release.folder}/values.yaml`) return true;
  const isOwn =
    release.tool === 'helm'
      ? release.values.some(({ file }) => file === path)
      : path.startsWith(`${release.folder}/`) && /^kustomization[^/]*$/i.test(path.slice(release.folder.length + 1));
  return isOwn || judged?.rendering.settings.has(path) === true;
}

export function releaseLenses(file: ManifestFile, releases: readonly LiveRelease[]): ReleaseLens[] {
  const lenses = releases.flatMap((live) => {
    const own = ofObjects(file, live);
    const isPatch =
      live.release.tool === 'kustomize' && own.length === 0 && live.scope.kustomizations.roleOf(file.path).patch;
    return [...(isPatch || isSettingOf(file.path, live) ? ofRelease(live) : []), ...own];
  });
  return [...groupBy(lenses, ({ start }) => start).values()].flatMap((all) => {
    const distinct = [...new Map(all.map((lens) => [lens.title, lens])).values()];
    const worstFirst = distinct.sort((a, b) => Number(a.title.startsWith('✓')) - Number(b.title.startsWith('✓')));
    const [next, ...rest] = worstFirst.slice(MOST_SHOWN);
    const more = next && {
      ...next,
      title: `and ${rest.length + 1} more`,
      tooltip: 'Show rendered',
      command: 'kubefit.showRendered',
      output: undefined,
    };
    return [...worstFirst.slice(0, MOST_SHOWN), ...(more ? [more] : [])];
  });
}

/** The fields that an object's verdict is about. */
function spotsAboutFit(object: KubeObject, live: LiveRelease): Spot[] {
  const subject = subjectOf(object, live.scope);
  const fields = subject ? leavesOf(object.root).filter(({ path }) => isAboutFit(subject, path)) : [];
  return fields.map(({ path }) => ({ document: object.document, path }));
}

/** The objects of a release whose verdict rests on what is written on a line. */
export function* fittedAt(file: ManifestFile, offset: number, live: LiveRelease): Runs<KubeObject[]> {
  const { output, rendering } = live.judged ?? {};
  if (!output || rendering?.sources.fileAt(file.path)?.text !== file.text) return [];
  const asked = live.fitted(output).flatMap((object) => spotsAboutFit(object, live).map((spot) => ({ object, spot })));
  const origins = yield* live.originsOf(asked.map(({ spot }) => spot));
  const lineOf = (at: number): number => file.lines.positionAt(at).line;
  const found = asked.flatMap(({ object }, index) => {
    const origin = origins[index];
    const places = origin ? [origin, ...origin.via] : [];
    const isHere = places.some(
      ({ path, start, end }) => path === file.path && lineOf(start) <= lineOf(offset) && lineOf(offset) <= lineOf(end),
    );
    return isHere ? object : [];
  });
  return [...new Set(found)];
}

/** For a place that `fittedAt` has found in each of some releases. */
export function releaseHover(found: readonly { live: LiveRelease; object: KubeObject }[]): string {
  const stories = found.flatMap(({ live, object }) => {
    const analysis = analyse(object, live.scope);
    return analysis ? { live, object, story: tell(analysis, live.scope) } : [];
  });
  stories.sort((a, b) => Number(a.story.verdict === 'fits') - Number(b.story.verdict === 'fits'));
  const told = stories.slice(0, MOST_SHOWN).map(({ live, object, story }, index): Markdown => {
    const title = markup`${{ strong: live.release.name }} · ${object.kind} ${{ code: object.name ?? '' }}`;
    return paragraphs(title, markdownOf(index === 0 ? story : { ...story, evidence: [], smallPrint: [] }));
  });
  const rest = stories.length - told.length;
  return [...told, ...(rest > 0 ? [paragraphs(`And ${counted(rest, 'other')}.`)] : [])]
    .map(({ source }) => source)
    .join('\n\n---\n\n');
}

/** Where the text at an offset of a release's output comes from. */
export function* sourcesOf(live: LiveRelease, offset: number): Runs<Location[]> {
  const output = live.judged?.output;
  const cursor = output && cursorAt({ file: output, scope: live.scope }, offset);
  if (!cursor || cursor.document.root.isUnset) return [];
  const { document, field, on } = cursor;
  const at = on === 'value' && field.string ? document.offsetMapOf(field.path)?.toText(cursor.offset) : undefined;
  // A value may be put together from several places.
  const start = Math.min(at ?? 0, (field.string?.length ?? 1) - 1);
  const inString = at === undefined ? undefined : { start, end: start + 1 };
  const [origin] = yield* live.originsOf([{ document, path: field.path, on: on === 'value' ? on : 'key', inString }]);
  return origin ? [origin] : [];
}
