import { cached, groupBy } from '../../base/collections';
import { nearest } from '../../base/nearest';
import { listed } from '../../base/words';
import type { ManifestFile } from '../../manifest/file';
import type { Span } from '../../manifest/syntax/tree';
import type { Link, Origin, Spot } from '../../render/renderer';
import type { Rendering } from '../../render/rendering';
import type { Report } from '../../rules/report';
import { type Finding, type Location, suppressionsAt } from '../findings';
import { suppressionsOf } from '../suppression';

/** A finding of one release, in the text of a source file as it was rendered. */
export interface Placed extends Span {
  readonly file: ManifestFile;
  readonly release: string;
  /** Where it is in the output, if there is one. */
  readonly finding: Pick<Finding, 'rule' | 'severity' | 'deprecated' | 'report' | 'fixes'>;
  /** A sentence to add to the message, with its leading space. */
  readonly remark?: string;
  readonly links: readonly Link[];
  /** Its fixes, in the source files. */
  readonly checkedFixes?: Finding['checkedFixes'];
}

export function spotOf({ document, path, options: { inSource, inString, on } }: Report): Spot {
  const { parent, key, value } = document.root.at(...path);
  // In a map that takes any key, a misspelled one is reported as the right one missing.
  const slip =
    value === undefined && typeof key === 'string' && nearest(key, parent?.entries().map(([name]) => name) ?? []);
  if (slip) return { document, path: [...path.slice(0, -1), slip], on: 'key', isMistake: true };
  if (!inSource) return { document, path, on, inString, isMistake: true };
  const hit = document.hitTest(inSource.start);
  return { document, path: hit.path, on: hit.on === 'value' ? 'value' : 'key' };
}

/** The places in the same output that a report links to. */
export function relatedSpots({ document, options }: Report): (Spot & { message: string })[] {
  return (options.related ?? [])
    .filter(({ object }) => object.document.file === document.file)
    .map(({ object, field, message }) => ({ document: object.document, path: field.path, message }));
}

function linkTo({ path, start, end }: Location, message: string): Link {
  return { path, start, end, message };
}

/** The origins of the finding's spots must have been traced. */
export function linksOf(finding: Finding, origin: Origin, rendering: Rendering): Link[] {
  const inRelease = relatedSpots(finding.report).flatMap((spot) => {
    const other = rendering.originOf(spot);
    return other ? linkTo(other, spot.message) : [];
  });
  const elsewhere = finding.related.filter(({ path }) => path !== finding.path);
  return [...origin.via, ...inRelease, ...elsewhere].filter(
    ({ path, start }) => path !== origin.path || start !== origin.start,
  );
}

/** Where a span is after an edit. `undefined` if the edit touched it. */
export function mover(before: string, after: string): (span: Span) => Span | undefined {
  if (before === after) return (span) => span;
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (tail < shorter - head && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  const growth = after.length - before.length;
  return ({ start, end }) =>
    end < head
      ? { start, end }
      : start > before.length - tail
        ? { start: start + growth, end: end + growth }
        : undefined;
}

/** Until the next render ends, those that an edit has not touched stay, so that typing does not make them flicker. */
export function carriedTo(file: ManifestFile, all: readonly Placed[]): Placed[] {
  const movers = new Map<ManifestFile, ReturnType<typeof mover>>();
  return all.flatMap((placed) => {
    const span = cached(movers, placed.file, () => mover(placed.file.text, file.text))(placed);
    return span ? { ...placed, start: span.start, end: span.end, file } : [];
  });
}

/** A line of a helper or a base reaches many objects and releases, and is one mistake. */
function identityOf({ start, end, finding: { rule, severity, report } }: Placed): string {
  const { document, path, message } = report;
  if (severity !== 'error' || path.length === 0) return JSON.stringify([start, end, rule, message]);
  // Fields that are missing share the place of their parent.
  return JSON.stringify([start, end, document.root.at(...path).value === undefined && path.at(-1)]);
}

function inReleases(names: readonly string[]): string {
  return ` In ${names.length > 1 ? 'releases' : 'release'} ${listed(names, 'and', 3)}.`;
}

function toFinding(first: Placed, releases: readonly string[]): Finding {
  const { file, start, end, finding, links, remark = '', checkedFixes } = first;
  return {
    path: file.path,
    start,
    end,
    rule: finding.rule,
    severity: finding.severity,
    message: finding.report.message + remark + inReleases(releases),
    deprecated: finding.deprecated,
    report: finding.report,
    related: links,
    releases,
    fixes: finding.fixes,
    checkedFixes,
    // `kubefit fix` does not render.
    automaticFix: () => undefined,
    suppressions: () => suppressionsAt(file, start, finding.rule),
  };
}

/** `placed` are in the present text of `file`. */
export function toFindingsIn(file: ManifestFile, placed: readonly Placed[]): Finding[] {
  const isSuppressed = suppressionsOf(file);
  const kept = placed.filter(({ finding, start }) => !isSuppressed(finding.rule, start));
  return [...groupBy(kept, identityOf).values()].flatMap((twins) =>
    twins[0] ? toFinding(twins[0], [...new Set(twins.map(({ release }) => release))]) : [],
  );
}

function isSameMistake(file: ManifestFile, a: Finding, b: Finding): boolean {
  if (a.severity === 'error' && b.severity === 'error' && a.start < b.end && b.start < a.end) return true;
  return a.rule === b.rule && file.lines.positionAt(a.start).line === file.lines.positionAt(b.start).line;
}

/**
 * A file's own findings with those of its releases. Where both see a mistake, the file's own stays, since its fix needs
 * no program. Where only the text suggests one, and `isCertain` that the output would show it, there is none.
 */
export function merged(
  file: ManifestFile,
  own: readonly Finding[],
  rendered: readonly Finding[],
  isCertain: (finding: Finding) => boolean,
): Finding[] {
  const left = new Set(rendered);
  const kept = own.flatMap((finding): Finding[] => {
    const twins = rendered.filter((other) => isSameMistake(file, finding, other));
    if (twins.length === 0) return isCertain(finding) ? [] : [finding];
    const same = twins.filter((twin) => twin.severity === 'error' || twin.report.message === finding.report.message);
    if (same.length === 0 || same.some((twin) => twin.severity === 'error' && finding.severity !== 'error')) return [];
    for (const twin of same) left.delete(twin);
    const releases = [...new Set(same.flatMap((twin) => twin.releases ?? []))];
    return [{ ...finding, releases, checkedFixes: finding.fixes().length > 0 ? undefined : same[0]?.checkedFixes }];
  });
  return [...kept, ...left].sort((a, b) => a.start - b.start);
}
