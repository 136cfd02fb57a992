import type { Span } from '../../cel/ast';
import type { Field } from '../../kube/field';
import type { ManifestDocument } from '../../manifest/document';
import type { Edit } from '../../manifest/edit/edit';
import type { Fix } from '../../manifest/edit/fix';
import { actionsInString } from '../../manifest/template/strings';

/** A value of no known type, about which no check concludes anything. */
const ANY_VALUE = 'dyn("")';
const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g;

/** The text of a selector. What a template fills in is replaced, at the same offsets, by what may be anything. */
export class SelectorText {
  constructor(
    readonly text: string,
    private readonly holes: readonly Span[] = [],
    /** The template may add whole conditions, or leave some out. */
    readonly mayHideGuards = false,
  ) {}

  get isTemplated(): boolean {
    return this.holes.length > 0;
  }

  isWritten({ start, end }: Span): boolean {
    return !this.holes.some((hole) => hole.start < end && start < hole.end);
  }

  /** Those that leave the template's actions as they are. */
  keeping(fixes: readonly Fix[]): Fix[] {
    const keepsActions = (edit: Edit): boolean =>
      edit.op !== 'splice' || (this.isWritten(edit) && !edit.text.includes(ANY_VALUE));
    return fixes.filter(({ edits }) => !this.isTemplated || edits.every(keepsActions));
  }

  /** A message may quote the selector. */
  reworded(message: string): string {
    return this.isTemplated ? message.replace(/dyn\(""\) */g, '…').replace('`dyn`', 'a templated value') : message;
  }
}

/** `undefined` if there is no text, or if too little of it is written. */
export function selectorTextOf(document: ManifestDocument, field: Field): SelectorText | undefined {
  if (!field.isUnknown) return field.string ? new SelectorText(field.string) : undefined;
  const written = document.textOf(field.path);
  const actions = written === undefined ? [] : actionsInString(document, field.path);
  if (written === undefined || actions.length === 0 || actions.some(({ role }) => role === 'else')) return undefined;
  const units = written.split('');
  for (const { start, end } of actions) units.fill(' ', start, end);
  const strings = [...units.join('').matchAll(STRING)].map(({ 0: text, index }) => ({
    start: index,
    end: index + text.length,
  }));
  const holes: Span[] = [];
  let mayHideGuards = false;
  for (const action of actions) {
    const string = strings.find(({ start, end }) => start < action.start && action.end < end);
    const { start, end } = string ?? action;
    holes.push({ start, end });
    mayHideGuards ||= !string;
    if (!string && action.role !== 'output') continue;
    if (end - start < ANY_VALUE.length) return undefined;
    units.splice(start, end - start, ...ANY_VALUE.padEnd(end - start).split(''));
  }
  return new SelectorText(units.join(''), holes, mayHideGuards);
}
