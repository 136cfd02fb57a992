import type { ManifestFile } from '../../manifest/file';
import type { Span } from '../../manifest/syntax/tree';
import type { Location } from '../passage';
import { actionsWithin, withoutActions } from './lineMarks';

/** A field as a template writes it. */
export interface TemplateField {
  readonly file: ManifestFile;
  readonly key: Location;
  /** With the lines that continue it. Empty if nothing follows the key. */
  readonly value: Location;
}

/** Where the lines that are indented beyond `column` end. */
function endOfBlock(file: ManifestFile, line: Span, column: number): number {
  const { lines } = file;
  let end = line.end;
  for (let number = lines.positionAt(line.end).line + 1; lines.startOf(number) < file.text.length; number++) {
    const span = { start: lines.startOf(number), end: lines.startOf(number) + lines.textOf(number).length };
    const text = withoutActions(file, span, '\0');
    const indent = text.search(/\S/);
    if (indent >= 0 && indent <= column && text[indent] !== '\0') break;
    if (indent >= 0 && text[indent] !== '#') end = span.start + text.trimEnd().length;
  }
  return end;
}

/**
 * The field with this key, or the list item, that starts on a line. A line in flow style may hold several.
 * `undefined` if it is inside what an action on that line puts out.
 */
export function fieldOnLine(
  file: ManifestFile,
  line: Location,
  key: string | number | undefined,
): TemplateField | undefined {
  const text = withoutActions(file, line, '\0').replace(/\s#.*/, '').trimEnd();
  const at = (start: number, end: number): Location => ({
    path: line.path,
    start: line.start + start,
    end: line.start + end,
  });
  const keys = [...text.matchAll(/("[^"]*"|'[^']*'|[^\s{[,"']+):(?=\s|$)/g)];
  const match =
    typeof key !== 'string'
      ? undefined
      : (keys.find(({ 1: name }) => name?.replace(/["']/g, '') === key) ??
        keys.find(({ 1: name }) => name?.includes('\0')));
  if (typeof key === 'string' ? !match : !/^-|\[/.test(text)) return undefined;
  const dashes = /^(-\s*)*/.exec(text)?.[0].length ?? 0;
  const keyStart = match?.index ?? (dashes < text.length ? dashes : 0);
  const keyEnd =
    keyStart +
    (match?.[1]?.length ?? (keys[0]?.index === keyStart ? keys[0][1]?.length : undefined) ?? text.length - keyStart);
  const after = match ? keyEnd + 1 : dashes;
  const start = after + Math.max(text.slice(after).search(/\S/), 0);
  if (match && /[{[]/.test(text.slice(0, keyStart))) {
    const [scalar = ''] = /^("(?:[^"\\]|\\.)*"|'[^']*'|[^,}\]]*[^\s,}\]])/.exec(text.slice(start)) ?? [];
    return { file, key: at(keyStart, keyEnd), value: at(start, start + scalar.length) };
  }
  const column = file.lines.positionAt(line.start).column + (match ? keyStart : 0);
  const end = endOfBlock(file, at(0, text.length), column);
  const continues = /^([|>][-+\d]*)?$/.test(text.slice(start)) && end > line.start + text.length;
  const lineEnd = file.text.indexOf('\n', line.start + text.length);
  const first = continues
    ? lineEnd + withoutActions(file, { start: lineEnd, end }, '\0').search(/\S/)
    : line.start + start;
  // An action on a later line is more often the next field than a part of this one.
  const isOneLine =
    !continues && /^\s*(\0|$)/.test(withoutActions(file, { start: line.start + text.length, end }, '\0'));
  return {
    file,
    key: at(keyStart, keyEnd),
    value: { path: line.path, start: first, end: isOneLine ? line.start + text.length : end },
  };
}

export function outputActions({ file, value }: TemplateField): string[] {
  return actionsWithin(file, value).flatMap(({ role, body }) => (role === 'output' ? body : []));
}

/** Where a stretch of the rendered `text` is written in the field's value, if it is. */
export function stretchIn({ file, value }: TemplateField, text: string, { start, end }: Span): Location | undefined {
  const source = withoutActions(file, value, '\0');
  const part = text.slice(start, end);
  // The text before it tells one occurrence from another.
  const agreement = (at: number): number => {
    let length = 0;
    while (length < Math.min(at, start) && source[at - length - 1] === text[start - length - 1]) length++;
    return length;
  };
  const found: number[] = [];
  for (let at = part ? source.indexOf(part) : -1; at >= 0; at = source.indexOf(part, at + 1)) found.push(at);
  const [best] = found.sort((a, b) => agreement(b) - agreement(a));
  return best === undefined
    ? undefined
    : { path: value.path, start: value.start + best, end: value.start + best + part.length };
}

/** The action whose output follows a line, if the next thing written is one. */
export function actionAfter(file: ManifestFile, line: Location): Location | undefined {
  const rest = withoutActions(file, { start: line.end, end: Math.min(file.text.length, line.end + 2000) }, '\0');
  const [own] = actionsWithin(file, line).filter(({ role, body }) => role === 'output' && /indent\b/.test(body));
  const offset = line.end + (/^(\s|#.*)*/.exec(rest)?.[0].length ?? 0);
  const action = own ?? actionsWithin(file, { start: offset, end: offset + 1 })[0];
  return action && { path: line.path, start: action.start, end: action.end };
}
