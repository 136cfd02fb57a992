import { countLeading } from '../base/collections';
import { Field } from '../kube/field';
import { listOf, type ListOf } from './identify';
import { readDocument } from './read';
import type { Span } from './syntax/tree';
import { findComments } from './template/enclosing';

export interface Piece extends Span {
  /** Set for one item of a list that was too large to read whole. */
  readonly listOf?: ListOf;
}

/** A `List` above this size is read item by item, so that loading can pause and an edit re-reads one item. */
const LARGE_LIST = 100_000;

/** Cuts a file as kubectl does: at every line that starts with `---`, or between JSON objects. */
export function splitFile(text: string): Piece[] {
  const pieces: Span[] = [];
  let start = text.startsWith('\ufeff') ? 1 : 0;
  const comments = findComments(text);
  for (const separator of text.matchAll(/^\ufeff?---[ \t]*(?:#.*)?(?:\r?\n|$(?![^]))/gm)) {
    const comment = comments[countLeading(comments, (each) => each.start < separator.index) - 1];
    if (comment && separator.index < comment.end) continue;
    if (separator.index > start) pieces.push({ start, end: separator.index });
    start = separator.index + separator[0].length;
  }
  pieces.push({ start, end: text.length });
  return pieces.flatMap((piece) => splitJsonStream(text, piece)).flatMap((piece) => splitLargeList(text, piece));
}

/** The objects from `start` on, for as long as only white space and commas stand between them. */
function jsonObjects(text: string, start: number, end: number): Span[] {
  const objects: Span[] = [];
  const token = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}]/g;
  const opening = /[\s,]*\{/y;
  for (opening.lastIndex = start; opening.test(text) && opening.lastIndex <= end; opening.lastIndex = token.lastIndex) {
    token.lastIndex = opening.lastIndex;
    for (let depth = 1; depth > 0;) {
      if (!token.test(text) || token.lastIndex > end) return [];
      const last = text[token.lastIndex - 1];
      depth += last === '{' ? 1 : last === '}' ? -1 : 0;
    }
    objects.push({ start: opening.lastIndex - 1, end: token.lastIndex });
  }
  return objects;
}

function splitJsonStream(text: string, piece: Span): Span[] {
  const source = text.slice(piece.start, piece.end);
  if (!/^\s*\{\s*"/.test(source) || !/\}\s*\{/.test(source)) return [piece];
  const objects = jsonObjects(text, piece.start, piece.end);
  if (objects.length < 2) return [piece];
  return objects.map(({ start }, i) => ({ start, end: objects[i + 1]?.start ?? piece.end }));
}

function blockItems(source: string): Span[] {
  const head = /^items:[ \t]*\r?\n(?=( *)- )/m.exec(source);
  // An alias may refer to an earlier item.
  if (!head || /[:-] \*[\w-]+\s*$/m.test(source)) return [];
  const indent = head[1] ?? '';
  const boundary = new RegExp(`\\n(?:${indent}- |[^\\s#])`, 'g');
  boundary.lastIndex = head.index + head[0].length;
  const items: Span[] = [];
  for (let start = boundary.lastIndex; ;) {
    const next = boundary.exec(source);
    const end = next ? next.index + 1 : source.length;
    items.push({ start, end });
    if (!next?.[0].endsWith('- ')) return items;
    start = end;
  }
}

function jsonItems(source: string): Span[] {
  const head = /^\s*\{[^[]{0,2000}?"items"\s*:\s*\[/.exec(source);
  return head ? jsonObjects(source, head[0].length, source.length) : [];
}

function splitLargeList(text: string, piece: Span): Piece[] {
  if (piece.end - piece.start < LARGE_LIST) return [piece];
  const source = text.slice(piece.start, piece.end);
  const items = /^\s*\{/.test(source) ? jsonItems(source) : blockItems(source);
  const [first, last] = [items[0], items.at(-1)];
  if (!first || !last) return [piece];
  const [envelope] = readDocument(source.slice(0, first.start) + source.slice(last.end));
  const list = envelope.partial ? undefined : listOf(new Field(envelope.value));
  if (!list) return [piece];
  return items.map(({ start, end }) => ({ start: piece.start + start, end: piece.start + end, listOf: list }));
}
