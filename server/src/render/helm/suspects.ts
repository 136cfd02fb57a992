import type { Field } from '../../kube/field';
import type { Path } from '../../kube/value';
import type { TextEdit } from '../../manifest/edit/edit';
import type { ManifestFile } from '../../manifest/file';
import type { Span } from '../../manifest/syntax/tree';
import { fieldsBelow, leavesOf, type Location, type Written } from '../passage';
import { actionsOf, withoutActions, withoutLineMarks } from './lineMarks';
import type { ValuesLayer } from './values';

/** Numbers are changed to this and the next ones. A template may count up to one, so they are small. */
const FIRST_NUMBER = 211;

/** Something written that a rendered value may come from. Changing it, and seeing the change arrive, proves it. */
export interface Suspect {
  readonly text: string;
  readonly location: Location;
  /** Unset in a template. */
  readonly written?: Written;
  readonly is: 'string' | 'number' | 'other' | 'key' | 'template';
}

export function withoutValueMarks(text: string): string {
  return withoutLineMarks(text).replace(/zq\d+qz/gi, '');
}

/** What stands in the output if the suspect with this index has reached it. */
function markOf({ is }: Suspect, index: number): string {
  return is === 'number' ? `${FIRST_NUMBER + index}` : `zq${index}qz`;
}

/** The marks in a text that was `plain` without them, in order. */
export function marksIn(marked: string, plain: string, suspects: readonly Suspect[]): (Span & { suspect: Suspect })[] {
  return [...marked.matchAll(/zq(l?)(\d+)qz|\d+/gi)].flatMap(({ 0: mark, 1: ofLine, 2: id, index: start }) => {
    const suspect = ofLine ? undefined : suspects[id === undefined ? Number(mark) - FIRST_NUMBER : Number(id)];
    const isMark = suspect && (id !== undefined || (suspect.is === 'number' && !hasWord(plain, mark)));
    return isMark ? { start, end: start + mark.length, suspect } : [];
  });
}

export function editsFor(suspect: Suspect, index: number): readonly TextEdit[] {
  const { is, location, written, text } = suspect;
  const mark = markOf(suspect, index);
  const insertAt = (offset: number): TextEdit[] => [{ start: offset, end: offset, text: mark }];
  if (!written) return insertAt(location.start);
  const { passage, field } = written;
  // At its end, a key keeps its place in the order of a `range`.
  if (is === 'key') return insertAt(location.end - (/["']/.test(passage.file.text.charAt(location.end - 1)) ? 1 : 0));
  // At its start, a mark outlives `trunc`.
  if (is === 'string') return insertAt(passage.locateInString(field.path, { start: 0, end: text ? 1 : 0 }).start);
  if (is === 'number') return [{ ...passage.locateInString(field.path, { start: 0, end: Infinity }), text: mark }];
  return passage.plan([{ op: 'set', path: field.path, value: mark }]) ?? [];
}

/** How a leaf prints. A null and an empty collection print as nothing. */
export function printed(field: Field, textOf: (path: Path) => string | undefined): string {
  if (field.isUnknown) return textOf(field.path) ?? '';
  return typeof field.value === 'object' ? '' : String(field.value ?? '');
}

export function valueSuspects(layers: readonly ValuesLayer[]): Suspect[] {
  const seen = new Set<string>();
  return layers.flatMap(({ passage, field: root }) =>
    leavesOf(root).flatMap((field): Suspect[] => {
      const text = printed(field, (path) => passage.document.textOf(path));
      const is =
        field.number !== undefined ? 'number' : field.string !== undefined || field.isUnknown ? 'string' : 'other';
      // An alias leads to its anchor.
      const isAlias = passage.document.text[passage.document.spanOf(field.path).start] === '*';
      const location = isAlias
        ? passage.locateInString(field.path, { start: 0, end: Infinity })
        : passage.locateField(field.path);
      const key = `${location.path} ${location.start}`;
      return !field.parent || seen.size === seen.add(key).size
        ? []
        : [{ text, location, written: { passage, field }, is }];
    }),
  );
}

/** Keys become values in `range $name, $value`. */
export function keySuspects(layers: readonly ValuesLayer[], text: string): Suspect[] {
  return layers.flatMap(({ passage, field: root }) =>
    fieldsBelow(root)
      .filter(({ key }) => typeof key === 'string' && key.length > 1 && hasWord(text, key))
      .map((field): Suspect => {
        const location = passage.locateField(field.path, 'key');
        return { text: `${field.key}`, location, written: { passage, field }, is: 'key' };
      }),
  );
}

/** Whether `part` is in `text`, and not as a piece of a longer word or number. */
export function hasWord(text: string, part: string): boolean {
  const joins = (a: string, b: string): boolean => /^(\d\d|[a-z]{2})$/i.test(a + b);
  for (let at = part ? text.indexOf(part) : -1; at >= 0; at = text.indexOf(part, at + 1))
    if (!joins(text.charAt(at - 1), part.charAt(0)) && !joins(part.slice(-1), text.charAt(at + part.length)))
      return true;
  return false;
}

/** A string that names something to the template, and is never output. */
const AFTER_NAMING_WORD = /\b(include|template|define|block|required|fail|Has|Get|Glob|hasKey \S+|(eq|ne)( \S+)?)\s+$/;

/** The strings in a template's actions, and the literal words of its helpers, that are found in `text`. */
export function templateSuspects(file: ManifestFile, text: string): Suspect[] {
  const pieces = actionsOf(file).flatMap(({ start, end, body }) => {
    const action = body.startsWith('/*') ? '' : file.text.slice(start, end);
    return [...action.matchAll(/"((?:[^"\\\n]|\\.)*)"/g)]
      .filter(({ index }) => !AFTER_NAMING_WORD.test(action.slice(0, index)))
      .flatMap(({ 1: content = '', index }) =>
        [...content.matchAll(/%[-+#.\d]*[a-z]|\\.|([^%\\]+)/g)].flatMap(({ 1: piece, index: at }) =>
          piece ? { piece, start: start + index + 1 + at } : [],
        ),
      );
  });
  if (actionsOf(file).some(({ body }) => body.startsWith('define'))) {
    const literal = withoutActions(file, { start: 0, end: file.text.length }, '\0');
    for (const { 1: piece, 0: all, index } of literal.matchAll(
      /(?:[^\s\0]+: +|- +)*"?([^\s\0"](?:[^\r\n\0]*[^\s\0"])?)/g,
    ))
      if (piece) pieces.push({ piece, start: index + all.length - piece.length });
  }
  return pieces
    .filter(({ piece }) => (piece === text || /\w.|.\w|[^\w./: -]/.test(piece)) && hasWord(text, piece))
    .map(({ piece, start }) => ({
      text: piece,
      location: { path: file.path, start, end: start + piece.length },
      is: 'template',
    }));
}
