import type { Lines } from '../../manifest/lines';
import type { Finding, Location } from '../../service/findings';
import type { Service } from '../../service/service';
import { displayPath } from '../inputs';

/** Lines and columns start at 1, and the end is exclusive. */
export interface Position {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

/** A finding as the output formats need it. */
export interface Placed extends Position {
  readonly severity: Finding['severity'];
  readonly rule: string;
  readonly message: string;
  /** For a finding in rendered output: the first release that has it, and all of them. */
  readonly release?: string;
  readonly releases?: readonly string[];
  readonly fix: { readonly safe: boolean; readonly title: string } | undefined;
  readonly related: readonly (Position & { readonly message: string })[];
  readonly lines: Lines | undefined;
}

export interface Summary {
  readonly files: number;
  readonly checked: number;
  /** Objects of kinds that are not Kubernetes' own. */
  readonly skipped: number;
  /** With `--render`: how many were rendered. */
  readonly releases?: number;
  /** With a baseline: the findings that it hides, and its entries for these files that match none. */
  readonly baselined?: number;
  readonly stale?: number;
}

function positionOf(service: Service, { path, start, end }: Location, nameOf: (path: string) => string): Position {
  const lines = service.fileAt(path)?.lines;
  const [from, to] = [start, end].map((offset) => lines?.positionAt(offset));
  return {
    file: nameOf(path),
    line: (from?.line ?? 0) + 1,
    column: (from?.column ?? 0) + 1,
    endLine: (to?.line ?? 0) + 1,
    endColumn: (to?.column ?? 0) + 1,
  };
}

export function place(service: Service, finding: Finding, nameOf = displayPath): Placed {
  const fix = finding.automaticFix();
  return {
    ...positionOf(service, finding, nameOf),
    severity: finding.severity,
    rule: finding.rule,
    message: finding.message,
    release: finding.releases?.[0],
    releases: finding.releases,
    fix: fix && { safe: fix.safety === 'safe', title: fix.title },
    related: finding.related.map((other) => ({ ...positionOf(service, other, nameOf), message: other.message })),
    lines: service.fileAt(finding.path)?.lines,
  };
}
