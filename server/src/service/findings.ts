import { cached } from '../base/collections';
import type { FileContext } from '../features/provider';
import type { ManifestDocument } from '../manifest/document';
import type { Fix } from '../manifest/edit/fix';
import { outermost } from '../manifest/embedded';
import type { ManifestFile } from '../manifest/file';
import { spanOfMark } from '../manifest/mark';
import type { Span } from '../manifest/syntax/tree';
import type { Location } from '../render/passage';
import type { Runs } from '../render/programs';
import type { Report } from '../rules/report';
import type { Severity } from '../workspace/config';
import type { Scope } from '../workspace/scope';
import { type Change, planFix, planWithOverlays, type Refusal } from './changes';
import { type Reach, suppressionEdit, suppressionsOf } from './suppression';

export type { Location };

export interface Finding extends Location {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly deprecated: boolean;
  /** What the rule reported, by field and not by offset. */
  readonly report: Report;
  readonly related: readonly (Location & { readonly message: string })[];
  /** For a finding in rendered output, the names of the releases that have it. */
  readonly releases?: readonly string[];
  /** Its further fixes, which are offered only once a render has shown that they work. */
  readonly checkedFixes?: () => Runs<readonly Change[]>;
  /** The fixes that can be written, the preferred one first. */
  fixes(): readonly Change[];
  /** The fix that `kubefit fix` would take, given leave to be unsafe. */
  automaticFix(): Change | undefined;
  suppressions(): readonly Change[];
}

const REACHES: Readonly<Record<Reach, string>> = {
  line: 'on this line',
  document: 'in this document',
  file: 'in this file',
};

export function locate(scope: Scope, inner: ManifestDocument, innerSpan: Span): Location[] {
  const { document, span } = outermost(inner, innerSpan);
  const base = scope.fileAt(document.file)?.startOf(document);
  return base === undefined ? [] : [{ path: document.file, start: base + span.start, end: base + span.end }];
}

/** Places reports in their file, in order, without those that are suppressed or that repeat through an alias. */
export function toFindings(context: FileContext, reports: readonly Report[]): Finding[] {
  if (reports.length === 0) return [];
  const isSuppressed = suppressionsOf(context.file);
  const findings = new Map<string, Finding>();
  for (const report of reports) {
    const span = spanOfMark(report.document, report.path, report.options);
    const [location] = locate(context.scope, report.document, span);
    if (!location || isSuppressed(report.rule.name, location.start)) continue;
    const key = `${location.start} ${location.end} ${report.rule.name} ${report.message}`;
    if (!findings.has(key)) findings.set(key, toFinding(context, report, location));
  }
  return [...findings.values()].sort((a, b) => a.start - b.start);
}

/** Whether a report's fixes can be written does not change while the report holds, and planning is costly. */
const explanations = new WeakMap<Report, string>();

function whyNoFix(report: Report, plan: (fix: Fix) => Change | Refusal): string {
  const { fixes } = report.options;
  const first = typeof fixes === 'function' ? undefined : fixes?.[0];
  if (!first || first.safety === 'on-request') return '';
  return cached(explanations, report, () => {
    const planned = plan(first);
    return 'refused' in planned ? ` No fix is offered, because ${planned.refused}.` : '';
  });
}

function toFinding({ file, scope }: FileContext, report: Report, location: Location): Finding {
  const { rule, options, document } = report;
  const configured = scope.config.rules[rule.name];
  const offered = (): readonly Fix[] => (typeof options.fixes === 'function' ? options.fixes() : (options.fixes ?? []));
  const plan = (fix: Fix): Change | Refusal => planFix(fix, document, scope);
  const planned = (fixes: readonly Fix[]): Change[] =>
    fixes.map((fix) => planWithOverlays(fix, document, scope)).filter((each): each is Change => !('refused' in each));
  return {
    path: location.path,
    start: location.start,
    end: location.end,
    rule: rule.name,
    severity: configured === undefined || configured === 'off' ? report.severity : configured,
    get message() {
      return report.message + whyNoFix(report, plan);
    },
    deprecated: options.deprecated ?? false,
    report,
    related: (options.related ?? []).flatMap(({ object, field, message }) =>
      locate(scope, object.document, object.document.spanOf(field.path)).map((place) => ({ ...place, message })),
    ),
    fixes: () => planned(offered()),
    automaticFix: () =>
      planned(
        offered()
          .filter(({ safety }) => safety !== 'on-request')
          .slice(0, 1),
      )[0],
    suppressions: () => suppressionsAt(file, location.start, rule.name),
  };
}

/** The comments that would silence a rule at an offset of a file. */
export function suppressionsAt(file: ManifestFile, offset: number, rule: string): Change[] {
  const document = file.documentAt(offset);
  return (['line', 'document', 'file'] as const).flatMap((reach): Change[] => {
    const edit = document && suppressionEdit(file, document, offset - (file.startOf(document) ?? 0), rule, reach);
    const title = `Ignore ${rule} ${REACHES[reach]}`;
    return edit
      ? [{ title, safety: 'on-request', files: [{ path: file.path, before: file.text, edits: [edit] }] }]
      : [];
  });
}
