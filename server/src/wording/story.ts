import type { PlanVerdict } from '../analysis/plan/verdict';
import { figure } from '../base/words';
import type { Verdict } from '../scheduler/attempt';

// A verdict as it is told, before it is written as Markdown, terminal text or HTML. Every string is plain text.

export type Run = string | { readonly code: string } | { readonly strong: string };
export type Line = readonly Run[];

export type Block =
  | { readonly kind: 'text'; readonly line: Line }
  /** All columns but the first hold figures. */
  | { readonly kind: 'table'; readonly head: readonly Line[]; readonly rows: readonly (readonly Line[])[] }
  | { readonly kind: 'list'; readonly items: readonly Line[] };

export interface Story<V = Verdict> {
  readonly verdict: V;
  readonly headline: Line;
  readonly evidence: readonly Block[];
  /** What the verdict rests on or leaves out. */
  readonly smallPrint: readonly Line[];
}

/** From a sentence with `code` in backticks. */
export function prose(text: string): Line {
  return text.split(/`([^`]+)`/).flatMap((part, i): Run[] => (i % 2 === 1 ? [{ code: part }] : part ? [part] : []));
}

export function cell(count: number, isCulprit = false): Line {
  return [isCulprit ? { strong: figure(count) } : figure(count)];
}

export function paragraph(text: string): Block {
  return { kind: 'text', line: prose(text) };
}

export function joinLines(lines: readonly Line[], separator: string): Line {
  return lines.flatMap((line, i) => (i === 0 ? line : [separator, ...line]));
}

export function plainText(line: Line): string {
  return line.map((run) => (typeof run === 'string' ? run : 'code' in run ? run.code : run.strong)).join('');
}

export function clipped(text: string, longest: number): string {
  return text.length > longest ? `${text.slice(0, longest - 1)}…` : text;
}

/** The first few names, and how many more there are. */
export function someOf(names: readonly string[], most: number): Line {
  const shown = names.length > most + 1 ? names.slice(0, most) : names;
  const rest = names.length - shown.length;
  return [
    ...joinLines(
      shown.map((code) => [{ code }]),
      ', ',
    ),
    ...(rest > 0 ? [` and ${figure(rest)} more`] : []),
  ];
}

export const VERDICT_MARKS: Readonly<Record<Verdict | PlanVerdict, string>> = {
  fits: '✓',
  'order-dependent': '⚠',
  'does-not-fit': '✗',
  error: '✗',
  unknown: '?',
};
