import { columnOf } from './edit/layout';
import type { Span } from './syntax/tree';

/** The word at a cursor, which may be empty, and what the text before it says about its role. */
export interface TypedToken extends Span {
  /** The span includes the quotes. */
  readonly quote: string;
  readonly hasColon: boolean;
  /** In flow style, `line` means that a comma is missing, and `separator` is a bracket or a comma. */
  readonly after: 'line' | 'dash' | 'colon' | 'separator';
  /** The brackets that are open, outermost first. */
  readonly open: readonly string[];
}

const QUOTED = /"(?:[^"\\]|\\[^])*"|'(?:[^']|'')*'/y;
const UNCLOSED = /.[^\s,\]}]*/y;
const BLOCK_PLAIN = /(?:[^\s:]|:(?=\S)|[ \t]+(?=[^\s#:]))+/y;
const FLOW_PLAIN = /(?:[^\s:,[\]{}]|:(?=[^\s,[\]{}])|[ \t]+(?=[^\s#:,[\]{}]))+/y;
const PROPERTY = /[&!*][^\s,[\]{}]*/y;
const REST_OF_LINE = /.*/y;
const COLON = /[ \t]*:/y;
const NOTHING_MORE = /[ \t]*(?:#.*)?$/my;

function endOf(pattern: RegExp, text: string, start: number): number | undefined {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

/** The line break before the first line that is indented no deeper than the scalar's key or dash. */
function endOfBlockScalar(text: string, start: number, owner: number): number {
  const dedent = new RegExp(`\\n {0,${columnOf(text, owner)}}(?![ \\r\\n]|$)`, 'g');
  dedent.lastIndex = start;
  return dedent.exec(text)?.index ?? text.length;
}

/**
 * Reads only as far as the cursor, so it needs no valid YAML. Gives nothing where no key or short value can be typed:
 * in a comment, an alias or a string of several lines, or beside a value that is already there.
 */
export function typedToken(text: string, offset: number): TypedToken | undefined {
  const open: string[] = [];
  let after: TypedToken['after'] | 'value' = 'line';
  /** The last key or dash in block style. */
  let owner: number | undefined;
  const hasLeftOwner = (at: number): boolean => owner !== undefined && columnOf(text, at) <= columnOf(text, owner);
  for (let at = 0; at <= offset;) {
    const char = text.charAt(at);
    // With no comma before it, a line that is back at the key's column has left a bracket unclosed.
    const startsContent = at === offset || /[^\s#,\]}]/.test(char);
    if (open.length > 0 && after === 'line' && startsContent && hasLeftOwner(at)) open.length = 0;
    const inFlow = open.length > 0;
    const alone = !/\S/.test(text.charAt(at + 1));
    let end = at + 1;
    if (at === offset && (!/[^\s#]/.test(char) || (inFlow && ',]}'.includes(char)))) {
      if (after === 'value' || (!inFlow && endOf(NOTHING_MORE, text, at) === undefined)) return undefined;
      return { start: at, end: at, quote: '', hasColon: false, after, open };
    } else if (/\s/.test(char)) {
      if (char === '\n' && (!inFlow || after === 'value')) after = 'line';
    } else if (char === '#') {
      end = endOf(REST_OF_LINE, text, at) ?? end;
      if (offset <= end) return undefined;
    } else if (char === '[' || char === '{' || (inFlow && char === ',')) {
      if (char !== ',') open.push(char);
      after = 'separator';
    } else if (inFlow && (char === ']' || char === '}')) {
      open.pop();
      after = 'value';
    } else if (char === ':' && (alone || (inFlow && after === 'value'))) {
      after = 'colon';
    } else if (char === '-' && alone && !inFlow && (after === 'line' || after === 'dash')) {
      [after, owner] = ['dash', at];
    } else if ('&!*'.includes(char)) {
      end = endOf(PROPERTY, text, at) ?? end;
      if (offset <= end) return undefined;
      if (char === '*') after = 'value';
    } else if ((char === '|' || char === '>') && !inFlow) {
      end = endOfBlockScalar(text, at, owner ?? at);
      const hasLeft = text.slice(at, offset).includes('\n') && hasLeftOwner(offset);
      // A blank line is no part of the scalar once the cursor is back at its key's column.
      if (offset <= end && (!hasLeft || /\S/.test(text.slice(offset, end)))) return undefined;
      end = Math.min(end, text.lastIndexOf('\n', offset - 1));
    } else {
      const quote = char === '"' || char === "'" ? char : '';
      end = quote ? endOfQuoted(text, at, offset) : (endOf(inFlow ? FLOW_PLAIN : BLOCK_PLAIN, text, at) ?? end);
      const hasColon = endOf(COLON, text, end) !== undefined;
      if (offset <= end) {
        const pastQuote = quote !== '' && offset === end && end - at > 1 && text[end - 1] === quote;
        if (after === 'value' || pastQuote || text.slice(at, end).includes('\n')) return undefined;
        return { start: at, end, quote, hasColon, after, open };
      }
      if (hasColon && !inFlow) owner = at;
      after = 'value';
    }
    at = end;
  }
  return undefined;
}

/** A quote that is opened on the cursor's line and not closed there is taken to be half typed. */
function endOfQuoted(text: string, start: number, offset: number): number {
  const closed = endOf(QUOTED, text, start);
  const lineEnd = endOf(REST_OF_LINE, text, start) ?? start;
  if (closed !== undefined && (closed <= lineEnd || offset > lineEnd)) return closed;
  return offset > lineEnd ? lineEnd : (endOf(UNCLOSED, text, Math.max(start, offset - 1)) ?? offset);
}
