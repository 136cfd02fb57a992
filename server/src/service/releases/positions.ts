import { analyse } from '../../analysis/analyse';
import { subjectOf } from '../../analysis/subject/subjects';
import { counted } from '../../base/words';
import { cursorAt } from '../../features/cursor';
import { isAboutFit } from '../../features/fit/hover';
import { markdownOf } from '../../features/fit/markdown';
import { inline, type Markdown, markup, paragraphs } from '../../features/markdown';
import type { ManifestFile } from '../../manifest/file';
import type { KubeObject } from '../../manifest/objects';
import { leavesOf } from '../../render/passage';
import type { Runs } from '../../render/programs';
import type { Spot } from '../../render/renderer';
import { tell } from '../../wording/tell';
import type { Location } from '../findings';
import { MOST_SHOWN, planSummary } from './lenses';
import type { LiveRelease } from './liveRelease';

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
    const isFirstOfRelease = stories.findIndex((other) => other.live === live) === index;
    const plan = isFirstOfRelease ? planSummary(live) : undefined;
    const verdict = markdownOf(index === 0 ? story : { ...story, evidence: [], smallPrint: [] });
    return paragraphs(title, verdict, plan && inline(['The whole release: ', ...plan.line]));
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
