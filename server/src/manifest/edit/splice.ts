import type { Path } from '../../kube/value';
import type { ScalarNode } from '../syntax/tree';
import type { Draft } from './draft';
import type { TextEdit } from './edit';
import { indented } from './layout';
import { replace } from './put';
import { Refusal, SHARED, TEMPLATED, UNUSUAL } from './refusal';
import { canBePlain, escapeDouble, escapeSingle } from './strings';

/** Changes only the stretch itself if the scalar's style can hold the result. Returns the new string. */
export function splice(draft: Draft, path: Path, edit: TextEdit): string {
  const member = draft.get(path);
  const { node } = member;
  if (node.kind !== 'scalar') throw new Refusal(node.kind === 'alias' ? SHARED : UNUSUAL);
  const wanted = node.text.slice(0, edit.start) + edit.text + node.text.slice(edit.end);
  // The tree of a template has its actions masked, so the text cannot be written anew from it.
  const masked = /\{[{%]|\$/g;
  const isMasked =
    draft.text.slice(node.start, node.end).match(masked)?.length !== node.text.match(masked)?.length &&
    draft.document.templated;

  if (node.style !== 'plain' || canBePlain(wanted, member.parent.flow)) {
    const spans = [draft.document.spanInString(path, edit)];
    // After a line break, new text belongs behind the indentation.
    const next = draft.document.spanInString(path, { start: edit.end, end: edit.end + 1 }).start;
    if (edit.start === edit.end) spans.push({ start: next, end: next });
    else spans.push({ start: draft.document.spanInString(path, edit).start, end: next });
    for (const span of spans) {
      const inPlace = { ...span, text: spelled(edit.text, node) };
      const result = draft.preview([inPlace]);
      if (result.textOf(path) !== wanted || (result.brokenAt !== undefined && draft.document.brokenAt === undefined))
        continue;
      draft.apply(inPlace);
      return wanted;
    }
  }
  if (isMasked) throw new Refusal(TEMPLATED);
  replace(draft, member, wanted);
  return wanted;
}

function spelled(text: string, { style, indent }: ScalarNode): string {
  if (style === 'double') return escapeDouble(text);
  if (style === 'single') return escapeSingle(text);
  if (style === 'plain') return text;
  return indented(style === 'folded' ? text.replace(/\n+/g, '$&\n') : text, ' '.repeat(indent));
}
