import { Plan, planOfFile } from '../../analysis/plan/plan';
import { groupBy } from '../../base/collections';
import { folderOf } from '../../base/paths';
import { counted, figure } from '../../base/words';
import { fitLenses } from '../../features/fit/lenses';
import { planLenses } from '../../features/fit/plan';
import type { ManifestFile } from '../../manifest/file';
import type { Span } from '../../manifest/syntax/tree';
import { headCountOf, planHeadline } from '../../wording/plan/story';
import { type Line, plainText, VERDICT_MARKS } from '../../wording/story';
import { isKustomization } from '../../workspace/kustomize';
import { kindSpot, type LiveRelease } from './liveRelease';
import { mover } from './placed';

/** A base may have dozens of overlays. */
export const MOST_SHOWN = 4;

/** A line of text above a place in a file, about an object or a release. */
export interface FileLens extends Span {
  readonly title: string;
  readonly tooltip?: string;
  readonly command: string;
  /** The line of a release's output that the command is about. Unset if it is about the lens's own line. */
  readonly output?: { readonly release: string; readonly path: string; readonly line: number };
}

const SHOW_RENDERED = { tooltip: 'Show rendered', command: 'kubefit.showRendered' };

/** The release's name goes after the verdict's mark. */
function lensOf({ release, path }: LiveRelease, label: Omit<FileLens, keyof Span>, line = 0): FileLens {
  const title = label.title.replace(/^(\S) /, (_, mark: string) => `${mark} ${release.name}: `).replace(/\s+/g, ' ');
  return {
    start: 0,
    end: 0,
    title,
    tooltip: label.tooltip,
    command: label.command,
    output: { release: release.name, path, line },
  };
}

/** A release's plan, with the count first. `undefined` where a plan would say nothing of devices or of the user's cluster. */
export function planSummary(live: LiveRelease): { mark: string; line: Line } | undefined {
  const { scope, judged } = live;
  const plan = judged?.output && planOfFile(scope);
  if (!judged?.output || !(plan instanceof Plan) || (!plan.inUse.isBinding && live.fitted(judged.output).length === 0))
    return undefined;
  const { verdict } = plan.judgement;
  const [headline, mark] = [planHeadline(plan), VERDICT_MARKS[verdict]];
  if (verdict === 'unknown') return { mark, line: headline };
  const { placed, wanted } = headCountOf(plan);
  const withoutCount = headline.filter((run) => typeof run !== 'string' || !run.startsWith(': '));
  return { mark, line: [`${figure(placed)} of ${counted(wanted, 'pod')} · `, ...withoutCount] };
}

function ofPlan(live: LiveRelease): FileLens[] {
  const summary = planSummary(live);
  const title = summary && `${summary.mark} ${plainText(summary.line)}`;
  return title ? [lensOf(live, { title, tooltip: 'Show plan', command: 'kubefit.showPlan' })] : [];
}

/** Each object's verdict, with the place where the object is written. */
function ofObjects(live: LiveRelease): { lens: FileLens; path?: string }[] {
  const { output, rendering } = live.judged ?? {};
  if (!output) return [];
  return fitLenses({ file: output, scope: live.scope }).flatMap(({ document, start, ...label }) => {
    const [object] = document.objects;
    const origin = object && rendering?.originOf(kindSpot(object));
    const lens = lensOf(live, label, output.lines.positionAt((output.startOf(document) ?? 0) + start).line);
    return { lens: { ...lens, start: origin?.start ?? 0, end: origin?.end ?? 0 }, path: origin?.path };
  });
}

/** What keeps a release from being deployed may lie in a file that is not open. */
function ofTroubles(path: string, live: LiveRelease): FileLens[] {
  const { result, findings = [] } = live.judged ?? {};
  const say = (title: string): FileLens[] => [lensOf(live, { title, ...SHOW_RENDERED })];
  if (result?.is === 'skipped') return say(`? Not rendered: ${result.reason.replaceAll('`', '')}`);
  const elsewhere = findings.filter(
    ({ file, finding }) => file.path !== path && (result?.is === 'failed' || finding.severity === 'error'),
  );
  const [first] = elsewhere;
  if (!first) return [];
  const place = `${live.scope.displayPath(first.file.path)}:${first.file.lines.positionAt(first.start).line + 1}`;
  const mark = first.finding.severity === 'error' ? VERDICT_MARKS.error : VERDICT_MARKS.unknown;
  return say(`${mark} ${result?.is === 'failed' ? 'Not rendered' : 'Has an error'}: see ${place}`);
}

/** Whether the file is where a user chooses what the release deploys. */
function isSettingOf(path: string, { release, scope, judged }: LiveRelease): boolean {
  if (judged?.rendering.settings.has(path)) return true;
  if (release.tool === 'helm')
    return path === `${release.folder}/values.yaml` || release.values.some(({ file }) => file === path);
  return isKustomization(path)
    ? judged?.output !== undefined || folderOf(path) === release.folder
    : scope.kustomizations.roleOf(path).patch;
}

function lensesIn(file: ManifestFile, live: LiveRelease): FileLens[] {
  const { output, rendering } = live.judged ?? {};
  const objects = ofObjects(live);
  if (isSettingOf(file.path, live)) {
    const plan = ofPlan(live);
    // A release of claims alone has no plan.
    const worst =
      plan.length > 0 ? [] : worstFirst(objects.map(({ lens }) => ({ ...lens, start: 0, end: 0 }))).slice(0, 1);
    return [...ofTroubles(file.path, live), ...plan, ...worst];
  }
  const move = mover(rendering?.sources.fileAt(file.path)?.text ?? '', file.text);
  const own = objects.flatMap(({ lens, path }) => {
    const span = path === file.path ? move(lens) : undefined;
    return span ? { ...lens, start: span.start, end: span.end } : [];
  });
  const hasSeveral = output && own.length > 0 && planLenses({ file: output, scope: live.scope }).length > 0;
  return [...(hasSeveral ? ofPlan(live) : []), ...own];
}

function worstFirst(lenses: readonly FileLens[]): FileLens[] {
  const rank = ({ title }: FileLens): number => ['✗', '⚠', '?', '✓'].indexOf(title.charAt(0));
  return lenses.toSorted((a, b) => rank(a) - rank(b));
}

export function releaseLenses(file: ManifestFile, releases: readonly LiveRelease[]): FileLens[] {
  const lenses = releases.flatMap((live) => lensesIn(file, live));
  return [...groupBy(lenses, ({ start }) => start).values()].flatMap((all) => {
    const distinct = worstFirst([...new Map(all.map((lens) => [lens.title, lens])).values()]);
    const hidden = distinct.slice(MOST_SHOWN);
    const more = hidden
      .slice(0, 1)
      .map(({ start, end }) => ({ start, end, title: `and ${hidden.length} more`, ...SHOW_RENDERED }));
    return [...distinct.slice(0, MOST_SHOWN), ...more];
  });
}
