import type { Path } from '../../kube/value';
import { findPlace } from '../locate';
import { readKey } from '../scalars';
import { isBlockStyle } from '../syntax/decode';
import type { Draft } from './draft';
import type { TextEdit } from './edit';
import {
  blockEnd,
  columnOf,
  commaAfter,
  commentsAboveStart,
  commentsWithin,
  endsLine,
  hangingIndent,
  indentOfLine,
  indented,
  isCollection,
  lineEnd,
  memberOf,
  sizeOf,
  skip,
  startsLine,
  type Collection,
  type Member,
} from './layout';
import { Refusal, SHARED, TEMPLATED, UNUSUAL } from './refusal';
import {
  nested,
  writeBlock,
  writeBlockMember,
  writeBlockValue,
  writeFlow,
  writeFlowMember,
  writeScalar,
  type Content,
  type NewMember,
} from './write';

/** How many steps of `path` are written. */
export function writtenDepth(draft: Draft, path: Path): number {
  let depth = path.length;
  while (!findPlace(draft.tree, path.slice(0, depth)).found) depth--;
  return depth;
}

/** Writes `content` at `path`, in place of what is there or as a new member that follows the field `after`. */
export function put(draft: Draft, path: Path, content: Content, after?: string): void {
  const depth = writtenDepth(draft, path);
  const owner = draft.find(path.slice(0, depth));
  const node = owner?.node ?? draft.tree;
  const [step, ...rest] = path.slice(depth);
  if (step === undefined) return replace(draft, owner, content);
  if (node.kind === 'alias') throw new Refusal(SHARED);
  if (!isCollection(node) || sizeOf(node) === 0) {
    if (node.kind === 'scalar' && draft.valueAt(path.slice(0, depth)) !== null)
      throw new Refusal(draft.document.templated ? TEMPLATED : 'a value stands where fields or items are needed');
    return replace(draft, owner, nested([step, ...rest], content));
  }
  if (node.kind === 'list' ? step !== sizeOf(node) : typeof step !== 'string') throw new Refusal(UNUSUAL);
  draft.requirePlainLines({ start: owner?.start ?? node.start, end: node.end });
  const previous = memberOf(draft.text, node, indexToFollow(node, after));
  if (!previous) throw new Refusal(UNUSUAL);
  const added: NewMember = [typeof step === 'string' ? step : undefined, nested(rest, content)];
  draft.apply(...(node.flow ? addToFlow(draft, previous, added) : addToBlock(draft, previous, added)));
}

/** Writes an item before the first one of a list that has some. */
export function putFirst(draft: Draft, path: Path, content: Content): void {
  const { text, style } = draft;
  const first = draft.get([...path, 0]);
  draft.requirePlainLines(draft.get(path));
  const hasLine = startsLine(text, first.start);
  const item = first.parent.flow
    ? `${writeFlow(content, style, hasLine)},`
    : writeBlockMember([undefined, content], style);
  const indent = hasLine ? indentOfLine(text, first.start) : ' '.repeat(columnOf(text, first.start));
  if (hasLine) draft.apply(insertion(commentsAboveStart(text, first), `${indent}${indented(item, indent)}\n`));
  else draft.apply(insertion(first.start, first.parent.flow ? `${item} ` : indented(`${item}\n`, indent)));
}

function indexToFollow(node: Collection, after: string | undefined): number {
  const entries = node.kind === 'map' ? node.entries : [];
  const index = entries.findIndex(({ key }) => key.kind === 'scalar' && readKey(key) === after);
  return index < 0 ? sizeOf(node) - 1 : index;
}

function insertion(at: number, text: string): TextEdit {
  return { start: at, end: at, text };
}

function addToBlock({ text, style }: Draft, previous: Member, added: NewMember): TextEdit[] {
  const { node } = previous;
  let at = blockEnd(text, previous);
  // Blank lines after `|+` are part of the value.
  if (/[|>]\d?\+/.test(text.slice(node.start, node.end))) at = skip(text, at, /(?:\r?\n *(?=\r?\n))*/y);
  return [insertion(at, indented(`\n${writeBlockMember(added, style)}`, ' '.repeat(columnOf(text, previous.start))))];
}

function addToFlow({ text, style }: Draft, previous: Member, added: NewMember): TextEdit[] {
  const { parent } = previous;
  if (parent.start === memberOf(text, parent, 0)?.start) throw new Refusal(UNUSUAL);
  const spread = startsLine(text, previous.start);
  const written = writeFlowMember(added, style, spread);
  const indent = spread ? indentOfLine(text, previous.start) : hangingIndent(text, previous.start, style.step);
  const comma = commaAfter(text, previous);
  const rest = comma === undefined ? previous.end : comma + 1;
  if (spread && endsLine(text, rest)) {
    const line = indented(`\n${written.text}${comma === undefined ? '' : ','}${written.comment}`, indent);
    return [insertion(previous.end, comma === undefined ? ',' : ''), insertion(lineEnd(text, rest), line)];
  }
  const lines = `,${spread || written.commented ? '\n' : ' '}${written.text}${written.comment && `${written.comment}\n`}`;
  return [insertion(previous.end, indented(lines, indent))];
}

/** Comments in the old value stay. */
export function replace(draft: Draft, member: Member | undefined, content: Content): void {
  if (!member) return replaceRoot(draft, content);
  const { node, parent } = member;
  const isToken = node.kind === 'alias' || (node.kind === 'scalar' && !isBlockStyle(node.style));
  const staysToken = (typeof content !== 'object' || content === null) && !String(content).includes('\n');
  if (isToken && staysToken && node.end > node.start) {
    const like = node.kind === 'scalar' ? node.style : undefined;
    return draft.apply({
      start: node.start,
      end: node.end,
      text: writeScalar(content, draft.style, parent.flow, like),
    });
  }
  draft.requirePlainLines(member);
  const keepsFlow = isCollection(node) && node.flow && sizeOf(node) > 0;
  draft.apply(
    parent.flow || keepsFlow ? replaceInFlow(draft, member, content) : replaceInBlock(draft, member, content),
  );
}

function replaceRoot(draft: Draft, content: Content): void {
  const { text, style, tree } = draft;
  draft.requirePlainLines({ start: 0, end: text.length });
  if (tree.end === tree.start) {
    const gap = text === '' || text.endsWith('\n') ? '' : '\n';
    return draft.apply(insertion(text.length, `${gap}${writeBlock(content, style)}\n`));
  }
  const spread = tree.end > lineEnd(text, tree.start);
  const written = isCollection(tree) && tree.flow ? writeFlow(content, style, spread) : writeBlock(content, style);
  const comments = commentsWithin(text, tree, tree).map((comment) => `${comment.text}\n`);
  draft.apply({
    start: tree.start,
    end: tree.end,
    text: indented(comments.join('') + written, indentOfLine(text, tree.start)),
  });
}

function replaceInFlow({ text, style }: Draft, member: Member, content: Content): TextEdit {
  const { node, key } = member;
  const spread = member.parent.flow && startsLine(text, member.start);
  const comments = commentsWithin(text, node, node).map((comment) => `${comment.text}\n${style.step}`);
  const lead = node.end > node.start ? '' : member.opened === key?.end ? ': ' : ' ';
  const value = writeFlowMember([undefined, content], style, spread);
  const written = lead + comments.join('') + value.text + (value.comment && `${value.comment}\n`);
  const indent = spread ? indentOfLine(text, member.start) : hangingIndent(text, member.start, style.step);
  return { start: node.start, end: node.end, text: indented(written, indent) };
}

function replaceInBlock({ text, style }: Draft, member: Member, content: Content): TextEdit {
  const start = member.key ? skip(text, member.opened, /[ \t]+&\S+/y) : member.opened;
  const end = blockEnd(text, member);
  const comments = commentsWithin(text, { start, end }, member.node);
  const onFirstLine = comments[0] && comments[0].start < lineEnd(text, start) ? comments.shift() : undefined;
  const [first = '', ...others] = writeBlockValue(content, style, member.key ? 'key' : 'dash').split('\n');
  const kept = comments.map((comment) => comment.text);
  const below = first === '' ? [...kept.map((comment) => style.step + comment), ...others] : [...others, ...kept];
  const lines = [onFirstLine ? `${first} ${onFirstLine.text}` : first, ...below];
  return { start, end, text: indented(lines.join('\n'), ' '.repeat(columnOf(text, member.start))) };
}
