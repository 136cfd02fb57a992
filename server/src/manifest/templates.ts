import type { Span } from './syntax/tree';
import { findActions, isAlone, startsLine, type Action } from './template/actions';
import { findBlocks, inDoubt, isDefinition, leftOut } from './template/branches';

import { hasDirectiveComments } from './placeholders';

export interface MaskedText {
  /** As long as the source, so every offset holds. */
  readonly text: string;
  /** Stretches whose content the template decides. */
  readonly holes: readonly Hole[];
  /** The template decides which fields exist, not only their values. */
  readonly partial: boolean;
}

export interface Hole extends Span {
  /** Whole lines of output, which may continue the block scalar above them. */
  readonly writesLines: boolean;
}

/** More `else` branches than this go unchecked. */
const MAX_BRANCHES = 4;
const FIELD_OR_ITEM = /^ *(-(\s|$)|[^\s#].*:(\s|$))/;

/** A text in which stretches are overwritten. */
class Canvas {
  private readonly units: string[];

  constructor(text: string) {
    this.units = text.split('');
  }

  fill({ start, end }: Span, filler: string): void {
    this.units.fill(filler, start, end);
  }

  /** Keeps the line breaks. */
  blank({ start, end }: Span): void {
    for (let at = start; at < end; at++) if (this.units[at] !== '\n') this.units[at] = ' ';
  }

  get text(): string {
    return this.units.join('');
  }
}

/** The lines of content after the one that holds `offset`. */
function* linesAfter(text: string, offset: number): Generator<{ line: string; indent: number; end: number }> {
  const pattern = /\n( *)[^\s#].*/g;
  pattern.lastIndex = offset;
  for (let match = pattern.exec(text); match; match = pattern.exec(text))
    yield { line: match[0].slice(1), indent: match[1]?.length ?? 0, end: pattern.lastIndex };
}

/** Whether it ends a line that is whole without it, as in `labels: {{- include … }}` with more labels below. */
function trailsLine(action: Action, text: string): boolean {
  const before = action.before.trimEnd();
  if (action.after !== '') return false;
  if (/[:-] +[|>][-+\d]*$/.test(before) || (action.role !== 'output' && /["'\]}]$/.test(before))) return true;
  const isItem = /^[ -]*-$/.test(before);
  if (!isItem && !/^[ -]*[\w./"'-]+:$/.test(before)) return false;
  const [next] = linesAfter(text, action.end);
  if (!next || !FIELD_OR_ITEM.test(next.line)) return false;
  const column = isItem ? before.length - 1 : before.search(/[^ -]/);
  return next.indent > column || (!isItem && next.indent === column && next.line[column] === '-');
}

/** The lines below an action's output that are indented further than it, and so are part of what it writes. */
function continuationOf({ body, before, start, end }: Action, source: string, text: string): Span {
  const [, newLine, stated] = /\b(n?)indent[ (](\d+)/.exec(body) ?? [];
  const margin = before.trim() === '' && source[start + 2] !== '-' && !newLine ? before.length : 0;
  // Output that states no indentation and stands at none brings its own.
  const column = stated === undefined ? margin || Infinity : margin + Number(stated);
  let last = end;
  for (const next of linesAfter(text, end)) {
    if (next.indent <= column) break;
    last = next.end;
  }
  return { start: end, end: last };
}

/** A line such as `{{ if .on }}tty: true{{ end }}`, whose indentation the template decides, with all that is under it. */
function guardedLine({ start, end, before, after }: Action, source: string, text: string): Span {
  const indent = /^ */.exec(source.slice(start - before.length, start))?.[0].length ?? 0;
  const trims = source[start + 2] === '-';
  const gap = source.slice(end).search(/[^ ]/);
  // Text that is joined to the line above has nothing under it.
  const column = trims ? (gap > 1 ? gap : Infinity) : indent + gap;
  const ownsItems = !after.trimStart().startsWith('-');
  let last = end + after.length + source.slice(end + after.length).search(/$/m);
  for (const next of linesAfter(text, end)) {
    if (next.indent < column || (next.indent === column && !(ownsItems && next.line[column] === '-'))) break;
    last = next.end;
  }
  return { start, end: last };
}

/** `{{-` takes out the line break before it, so output with no indentation of its own goes on with the value above. */
function startOfJoined({ start, role, body }: Action, source: string, text: string): number {
  if (role !== 'output' || source[start + 2] !== '-' || /\bn?indent\b/.test(body)) return start;
  const lineStart = text.lastIndexOf('\n', start);
  const above = text.slice(text.lastIndexOf('\n', lineStart - 1) + 1, Math.max(lineStart, 0)).trimEnd();
  return /[:-] +[^\s#'"[{|>][^#]*$(?<!:)/.test(above) ? text.lastIndexOf('\n', lineStart - 1) + above.length : start;
}

/** The source as plain YAML, once for each `else` branch: the first text takes every first branch, and so on. */
export function maskTemplate(source: string): MaskedText[] {
  const actions = findActions(source);
  if (actions.length === 0) return [];
  const canvas = new Canvas(source);
  for (const action of actions) canvas.fill(action, isAlone(action) ? ' ' : 'x');
  const plain = canvas.text;
  const content = plain.replace(/^\s*#.*/gm, (comment) => ' '.repeat(comment.length));
  const [first, last] = [content.search(/\S/), content.trimEnd().length];
  const blocks = findBlocks(actions, source.length);

  const holes: Hole[] = [];
  const hidden: Span[] = [];
  let partial = blocks.some(isDefinition);
  for (const action of actions) {
    const { start, end, role } = action;
    const alone = isAlone(action);
    const trails = !alone && trailsLine(action, plain);
    const guards = !alone && role !== 'output' && startsLine(action) && action.before.trim() === '';
    const writesLines = (alone && role === 'output') || trails || guards;
    if (trails) canvas.fill(action, ' ');
    if (writesLines) hidden.push((guards ? guardedLine : continuationOf)(action, source, plain));
    holes.push({ start: alone ? startOfJoined(action, source, plain) : start, end, writesLines });
    partial ||= writesLines || (role !== 'output' && role !== 'silent' && start > first && start < last);
  }
  for (const span of hidden) canvas.blank(span);
  const masked = canvas.text;

  const count = blocks.reduce((most, { branches }) => Math.max(most, branches.length), 1);
  return Array.from({ length: Math.min(count, MAX_BRANCHES) }, (_, pick) => {
    const reading = new Canvas(masked);
    for (const span of leftOut(source, blocks, pick)) reading.blank(span);
    const doubts = inDoubt(source, blocks, pick).map(({ start, end }) => ({ start, end, writesLines: false }));
    return { text: reading.text, holes: [...holes, ...doubts], partial };
  });
}

/** Whether a template writes all of these places or none. */
export function areWrittenTogether(source: string, offsets: readonly number[]): boolean {
  const branches = findBlocks(findActions(source), source.length).flatMap((block) => block.branches);
  const holds =
    ({ start, end }: Span) =>
    (offset: number) =>
      start <= offset && offset < end;
  return (
    !hasDirectiveComments(source) &&
    branches.every((branch) => offsets.every(holds(branch)) || !offsets.some(holds(branch)))
  );
}
