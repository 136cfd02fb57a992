import type { Span } from '../syntax/tree';
import { findActions } from './actions';

/** The conditions of one block, from the action that opens it up to the branch in question. */
export type Conditions = readonly string[];

const OPENS_BLOCK = /\{[{%]-?\s*(if|define|macro)\s/;
const COMMENT = /\{\{-?\s*\/\*/g;
const TYPE_LINE = /^(apiVersion|kind):/m;

/** A template's comments, in which a `---` ends no document. */
export function findComments(text: string): Span[] {
  const comments: Span[] = [];
  const closing = /\*\/\s*-?\}\}/g;
  for (const { index: start } of text.includes('/*') ? text.matchAll(COMMENT) : []) {
    if (start < closing.lastIndex) continue;
    closing.lastIndex = start;
    if (!closing.test(text)) break;
    comments.push({ start, end: closing.lastIndex });
  }
  return comments;
}

/** For each document of a file, the blocks around it that were opened before its `---`. */
export function enclosingBlocks(text: string, pieces: readonly Span[]): Conditions[][] {
  if (pieces.length < 2 || !OPENS_BLOCK.test(text)) return [];
  const actions = findActions(text).values();
  const open: { start: number; conditions: Conditions }[] = [];
  let { value: action } = actions.next();
  return pieces.map(({ start, end }) => {
    const head = start + Math.max(text.slice(start, end).search(TYPE_LINE), 0);
    for (; action && action.start < head; action = actions.next().value) {
      const inner = action.role === 'else' || action.role === 'end' ? open.pop() : undefined;
      if (action.role === 'open') open.push({ start: action.start, conditions: [action.body] });
      else if (action.role === 'else' && inner) open.push({ ...inner, conditions: [...inner.conditions, action.body] });
    }
    // Blocks that are never closed would make each document carry all of them.
    return open.slice(-20).flatMap((block) => (block.start < start ? [block.conditions] : []));
  });
}
