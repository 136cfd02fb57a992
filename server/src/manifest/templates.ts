import type { Span } from './syntax/tree';

/** Go and Jinja actions. An action may hold `}}` inside a string or a comment. */
const ACTION = /\{\{-?\s*\/\*[^]*?\*\/\s*-?\}\}|\{\{(?:"(?:[^"\\\n]|\\.)*"|`[^`]*`|[^"`{]|\{(?!\{))*?\}\}|\{%.*?%\}/g;
/** What envsubst, Flux, kustomize and sed scripts fill in. */
const VARIABLE = /\$\{[^}\n]*\}|\$[A-Z_][A-Z\d_]+|\$\([A-Z_][A-Z\d_]*\)|__[A-Z][A-Z\d_]*__/g;
/** Helm fills in actions anywhere, but these fields hand `$NAME` and `$(NAME)` to the container. */
const PASSED_ON = new Set(['command', 'args', 'value', 'subPathExpr']);

type Role = 'open' | 'else' | 'end' | 'silent' | 'output';

interface Action extends Span {
  readonly role: Role;
  /** Nothing but other actions and a comment shares its line. */
  readonly alone: boolean;
}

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

export function mayBeTemplated(text: string): boolean {
  return /\{[{%]|\$[{(A-Z_]|__[A-Z]/.test(text);
}

export function hasPlaceholder(text: string, key: string | number | undefined): boolean {
  if (!mayBeTemplated(text)) return false;
  if (text.search(ACTION) >= 0) return true;
  return PASSED_ON.has(String(key)) ? /^\$\{[^}]*\}$/.test(text) : text.search(VARIABLE) >= 0;
}

/** ytt writes values in comments, leaving the YAML incomplete. */
export function hasDirectiveComments(text: string): boolean {
  return text.includes('#@') && /(^|\s)#@[ a-z]/.test(text);
}

function roleOf(action: string): Role {
  const body = action.replace(/^\{[{%]-?\s*/, '');
  if (/^(if|range|with|define|block|for)\b/.test(body)) return 'open';
  if (/^(else|elif)\b/.test(body)) return 'else';
  if (/^end(if|for|block)?\b/.test(body)) return 'end';
  return /^(\/\*|\$\w*(\s*,\s*\$\w+)?\s*:?=|set\b|fail\b)/.test(body) ? 'silent' : 'output';
}

function findActions(source: string): Action[] {
  const spans = [...source.matchAll(new RegExp(`${ACTION.source}|${VARIABLE.source}`, 'g'))].map((match) => ({
    start: match.index,
    end: match.index + match[0].length,
    role: match[0].startsWith('{') ? roleOf(match[0]) : 'output',
  }));
  const rest = overwrite(source, spans, () => ' ');
  return spans.map((span) => {
    const lineEnd = rest.indexOf('\n', span.end);
    const before = rest.slice(rest.lastIndexOf('\n', span.start) + 1, span.start);
    const after = rest.slice(span.end, lineEnd < 0 ? undefined : lineEnd);
    return { ...span, alone: before.trim() === '' && /^\s*(#.*)?\s*$/.test(after) };
  });
}

/** `spans` are in order and do not overlap. */
function overwrite<T extends Span>(source: string, spans: readonly T[], filler: (span: T) => string): string {
  let result = '';
  for (const span of spans)
    result += source.slice(result.length, span.start) + filler(span).repeat(span.end - span.start);
  return result + source.slice(result.length);
}

/** Each `if` as its branches. One that began in an earlier document starts at 0. */
function findChoices(actions: readonly Action[], length: number): Span[][] {
  const open: number[][] = [];
  const closed: number[][] = [];
  for (const { role, start, alone } of actions) {
    if (role === 'open') open.push([start]);
    else if (role === 'else' && alone) (open.at(-1) ?? (open[0] = [0])).push(start);
    else if (role === 'end') closed.push([...(open.pop() ?? []), start]);
  }
  return [...closed, ...open.map((marks) => [...marks, length])]
    .filter((marks) => marks.length > 2)
    .map((marks) => marks.slice(1).map((end, i) => ({ start: marks[i] ?? 0, end })));
}

/** The source as plain YAML, once for each `else` branch: the first text takes every first branch, and so on. */
export function maskTemplate(source: string): MaskedText[] {
  const actions = findActions(source);
  if (actions.length === 0) return [];
  const masked = overwrite(source, actions, (action) => (action.alone ? ' ' : 'x'));
  const content = masked.replace(/^\s*#.*/gm, (comment) => ' '.repeat(comment.length));
  const [first, last] = [content.search(/\S/), content.trimEnd().length];
  const partial = actions.some(({ role, alone, start }) =>
    role === 'output' ? alone : role !== 'silent' && start > first && start < last,
  );
  const holes = actions.map(({ start, end, role, alone }) => ({ start, end, writesLines: alone && role === 'output' }));
  const choices = findChoices(actions, source.length);
  const count = Math.min(
    MAX_BRANCHES,
    choices.reduce((most, branches) => Math.max(most, branches.length), 1),
  );
  return Array.from({ length: count }, (_, pick) => {
    const units = masked.split('');
    for (const branches of choices) {
      for (const { start, end } of branches.filter((_, i) => i !== Math.min(pick, branches.length - 1))) {
        for (let at = start; at < end; at++) if (units[at] !== '\n') units[at] = ' ';
      }
    }
    return { text: units.join(''), holes, partial };
  });
}
