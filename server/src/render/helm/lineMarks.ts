import { countLeading } from '../../base/collections';
import type { TextEdit } from '../../manifest/edit/edit';
import type { ManifestFile } from '../../manifest/file';
import type { Span } from '../../manifest/syntax/tree';
import { type Action, findActions } from '../../manifest/template/actions';
import type { Location } from '../passage';

// In a marked copy, a comment stands above each line that starts a field or an item. It goes wherever the line goes,
// through helpers and `nindent`, and leaves the structure of the output as it is.

const STARTS_FIELD = /^(-(\s|$)|[^\s#:]\S*:(\s|$))/;
const MARK = /#zql(\d+)qz/g;

export function withoutLineMarks(text: string): string {
  return text.replace(/#zql\d+qz\r?\n */g, '');
}

const actionsByFile = new WeakMap<ManifestFile, readonly Action[]>();

/** Go's actions alone. */
export function actionsOf(file: ManifestFile): readonly Action[] {
  let actions = actionsByFile.get(file);
  actions ??= findActions(file.text).filter(({ start }) => /^\$?\{\{/.test(file.text.slice(start, start + 3)));
  actionsByFile.set(file, actions);
  return actions;
}

export function actionsWithin(file: ManifestFile, { start, end }: Span): readonly Action[] {
  const actions = actionsOf(file);
  const [first, last] = [(one: Action) => one.end <= start, (one: Action) => one.start < end];
  return actions.slice(countLeading(actions, first), countLeading(actions, last));
}

/** The same text at the same offsets, with `filler` in place of what each action outputs, and blanks for the others. */
export function withoutActions(file: ManifestFile, span: Span, filler: string): string {
  let text = '';
  for (const { start, end, role } of actionsWithin(file, span)) {
    text += file.text.slice(span.start + text.length, Math.max(start, span.start));
    text += (role === 'output' ? filler : ' ').repeat(Math.min(end, span.end) - span.start - text.length);
  }
  return text + file.text.slice(span.start + text.length, span.end);
}

/** The indentation that the text at `offset` has in the output. After `-}}` it is that of an earlier line. */
function outputIndent(file: ManifestFile, offset: number): string {
  const { text } = file;
  const actions = actionsOf(file);
  let at = offset;
  for (let index = countLeading(actions, ({ end }) => end <= offset) - 1; index >= 0; index--) {
    const { start = 0, end = 0, body = '' } = actions[index] ?? {};
    if (text[end - 3] !== '-' || text.slice(end, at).trim() !== '') break;
    if (/^define\b/.test(body)) return '';
    at = start;
  }
  if (at !== offset && text.startsWith('{{-', at)) return '';
  return ' '.repeat(at - text.lastIndexOf('\n', at - 1) - 1);
}

/** The marked lines of one chart's templates. */
export class LineMarks {
  /** Each from its first character that is not white space. */
  readonly lines: Location[] = [];
  readonly edits = new Map<string, TextEdit[]>();

  /** Marks a template, or the stretch of a values file that holds a piece of one. */
  add(file: ManifestFile, span: Span = { start: file.text.startsWith('\ufeff') ? 1 : 0, end: file.text.length }): void {
    const edits = this.edits.get(file.path) ?? [];
    for (const { 0: line, index } of withoutActions(file, span, '\0').matchAll(/\S.*/g)) {
      const start = span.start + index;
      const [lead] = actionsWithin(file, { start, end: start + 1 });
      const isLineStart = /^[ \ufeff]*$/.test(file.text.slice(file.text.lastIndexOf('\n', start) + 1, start));
      if (!STARTS_FIELD.test(line) || !isLineStart || (lead && file.text.startsWith('{{-', start))) continue;
      edits.push({ start, end: start, text: `#zql${this.lines.length}qz\n${outputIndent(file, start)}` });
      this.lines.push({ path: file.path, start, end: start + line.trimEnd().length });
    }
    if (edits.length > 0) this.edits.set(file.path, edits);
  }

  /** The line that wrote the output at `offset`, or else the last marked line before it. */
  before(output: string, offset: number): { line: Location; isExact: boolean } | undefined {
    const at = output.lastIndexOf('#zql', offset);
    const [mark = '', id] = /^#zql(\d+)qz\r?\n/.exec(output.slice(at, at + 20)) ?? [];
    const line = at < 0 ? undefined : this.lines[Number(id)];
    return line && { line, isExact: !output.slice(at + mark.length, offset).includes('\n') };
  }

  /** Those that have reached the output. */
  seenIn(output: string): Location[] {
    return [...new Set([...output.matchAll(MARK)].flatMap(([, id]) => this.lines[Number(id)] ?? []))];
  }
}
