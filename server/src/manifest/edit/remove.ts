import type { Path } from '../../kube/value';
import type { Span } from '../syntax/tree';
import type { Draft } from './draft';
import type { TextEdit } from './edit';
import {
  blockEnd,
  commaAfter,
  commentsAboveStart,
  commentsWithin,
  endsLine,
  indentOfLine,
  lineStart,
  memberOf,
  ownLinesEnd,
  sizeOf,
  skip,
  startsLine,
  type Member,
} from './layout';

/** `moved` leaves out the comments, which went with the text. */
export function remove(draft: Draft, path: Path, moved = false): void {
  const member = draft.get(path);
  const owner = draft.find(path.slice(0, -1));
  const empties = sizeOf(member.parent) === 1 || !startsLine(draft.text, member.start);
  draft.requirePlainLines({ start: empties ? (owner?.start ?? 0) : member.start, end: member.end });
  const edits = member.parent.flow ? fromFlow(draft.text, member, moved) : fromBlock(draft.text, member, owner, moved);
  draft.apply(...edits);
}

function commentsOf(text: string, member: Member, end: number): string[] {
  return commentsWithin(text, { start: member.start, end }, member.key, member.node).map((comment) => comment.text);
}

function asLines(comments: readonly string[], indent: string): string {
  return comments.map((comment) => `${indent}${comment}\n`).join('');
}

function removeLines(text: string, member: Member, end: number, moved: boolean): TextEdit {
  const start = moved ? commentsAboveStart(text, member) : lineStart(text, member.start);
  const kept = moved ? '' : asLines(commentsOf(text, member, end), indentOfLine(text, member.start));
  // A blank line that set the member apart goes with it, or it would open the block or double another.
  const opensBlock = member.index === 0 && sizeOf(member.parent) > 1 && start > 0;
  const followsBlank = start > 0 && text.slice(lineStart(text, start - 1), start).trim() === '';
  const breaks = !kept && (opensBlock || followsBlank) ? /\r?\n(?:[ \t]*\r?\n)*/y : /\r?\n/y;
  if (end < text.length) return { start, end: skip(text, end, breaks), text: kept };
  // The text goes on ending without a line break.
  if (kept) return { start, end, text: kept.slice(0, -1) };
  return { start: Math.max(start - (text[start - 2] === '\r' ? 2 : 1), 0), end, text: '' };
}

function fromBlock(text: string, member: Member, owner: Member | undefined, moved: boolean): TextEdit[] {
  const end = blockEnd(text, member);
  const empty = member.parent.kind === 'map' ? '{}' : '[]';
  const isLast = sizeOf(member.parent) === 1;
  if (startsLine(text, member.start) && (owner || !isLast)) {
    const lines = removeLines(text, member, end, moved);
    if (!isLast || !owner) return [lines];
    const at = skip(text, owner.opened, /(?:[ \t]+[&!]\S*)*/y);
    return [{ start: at, end: at, text: ` ${empty}` }, lines];
  }
  // It shares its line with a dash, which the next field takes over.
  const next = memberOf(text, member.parent, member.index + 1);
  const between = next ? commentsWithin(text, { start: end, end: next.start }).map((comment) => comment.text) : [];
  const comments = asLines(
    [...(moved ? [] : commentsOf(text, member, end)), ...between],
    indentOfLine(text, member.start),
  );
  const line = lineStart(text, member.start);
  return [
    { start: line, end: next?.start ?? end, text: comments + text.slice(line, member.start) + (next ? '' : empty) },
  ];
}

function fromFlow(text: string, member: Member, moved: boolean): TextEdit[] {
  const { parent } = member;
  const cut = (span: Span): TextEdit => ({ ...span, text: '' });
  if (sizeOf(parent) === 1 && commentsWithin(text, parent, parent).length === 0)
    return [{ start: parent.start, end: parent.end, text: parent.kind === 'map' ? '{}' : '[]' }];

  const previous = memberOf(text, parent, member.index - 1);
  const ownComma = commaAfter(text, member);
  const comma = ownComma ?? (previous && commaAfter(text, previous));
  const linesEnd = ownLinesEnd(text, member);
  const main = linesEnd === undefined ? removeInline(text, member, moved) : removeLines(text, member, linesEnd, moved);
  const takesComma = comma === undefined || (main.start <= comma && comma < main.end);
  return takesComma ? [main] : [main, cut({ start: comma, end: comma + 1 })];
}

function removeInline(text: string, member: Member, moved: boolean): TextEdit {
  const end = skip(text, member.end, /[ \t]*,/y);
  const indent = indentOfLine(text, member.start);
  const kept = (moved ? [] : commentsOf(text, member, member.end)).map((comment) => ` ${comment}\n${indent} `).join('');
  if (end > member.end && !endsLine(text, end))
    return { start: member.start, end: skip(text, end, /[ \t]*/y), text: kept };
  let start = member.start;
  if (!startsLine(text, start)) while (text[start - 1] === ' ') start--;
  return { start, end, text: kept };
}
