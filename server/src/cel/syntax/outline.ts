import { ParseStop } from '../problem';
import { MAX_DEPTH, tooDeep, unexpected } from './complaints';
import { CLOSERS, KEYWORDS, endsValue, isCloser, tokenize, type Token } from './tokens';

/**
 * One token as cel-js is shown it. That parser decides the structure; where its dialect is not Kubernetes',
 * it sees a stand-in. Every name and literal is `x`, so it expands no macro and reads no escape. Every
 * comparison is `<`, since CEL gives them one precedence. A message `T{a: 1}` is the call `x(x, x)`.
 */
export interface Cell extends Token {
  readonly standIn: string;
  /** The `?` of an optional item came just before. */
  readonly optional?: boolean;
  /** For a bracket, the position of the other half. */
  partner?: number;
}

const COMPARISONS = new Set(['==', '!=', '<', '<=', '>', '>=', 'in']);

export function outline(text: string): Cell[] {
  const tokens = tokenize(text).filter((token) => token.kind !== 'comment');
  const cells: Cell[] = [];
  const open: number[] = [];
  let optional = false;
  for (let i = 0; i < tokens.length; i++) {
    const [token, count] = joined(tokens, i, cells.at(-1));
    i += count - 1;
    const previous = cells.at(-1);
    const bracket = cells[open.at(-1) ?? -1];
    const inLiteral = bracket?.text === '{' || (bracket?.text === '[' && !endsValue(cells[(open.at(-1) ?? 0) - 1]));
    const startsItem = previous === bracket || previous?.text === ',';
    if (token.text === '?' && inLiteral && startsItem && !optional && !isCloser(tokens[i + 1])) {
      optional = true;
      continue;
    }
    // CEL takes `[,]` and `{,}` as empty.
    if (token.text === ',' && inLiteral && previous === bracket && !optional && isCloser(tokens[i + 1])) continue;
    const misplaced =
      token.kind === 'stray' ||
      token.kind === 'open-string' ||
      (token.text === ')' && previous?.text === ',') ||
      (isCloser(token) && CLOSERS.get(bracket?.text ?? '') !== token.text) ||
      (previous?.text === '.' && token.text !== '?' && !isName(token)) ||
      (previous?.text === '?' && cells.at(-2)?.text === '.' && !isName(token));
    if (misplaced) throw unexpected(text, [...cells, token], cells.length);
    const cell: Cell = { ...token, standIn: standInFor(token, previous, bracket, cells.at(-2)), optional };
    optional = false;
    if (isCloser(token) && bracket) [bracket.partner, cell.partner] = [cells.length, open.pop()];
    if (CLOSERS.has(token.text) && open.push(cells.length) >= MAX_DEPTH) throw tooDeep(token);
    cells.push(cell);
  }
  if (cells.length === 0)
    throw new ParseStop({ start: 0, end: text.length }, 'The expression is empty. Write a condition on `device`.');
  return cells;
}

export function isName(token: Token | undefined): boolean {
  return token?.kind === 'name' && !KEYWORDS.has(token.text);
}

/** The token at `i`, joined to those that CEL reads with it, and how many they are. */
function joined(tokens: readonly Token[], i: number, previous: Token | undefined): [Token, number] {
  const [token, next] = [tokens[i] as Token, tokens[i + 1]];
  if (endsValue(previous) || !next) return [token, 1];
  const isSign = token.text === '-' && next.kind === 'number' && !/u$/i.test(next.text);
  const isRoot = token.text === '.' && previous?.text !== '.' && isName(next);
  if (isSign || isRoot) return [{ ...next, start: token.start, text: token.text + next.text }, 2];
  if (token.text !== '!' && token.text !== '-') return [token, 1];
  let count = 1;
  while (tokens[i + count]?.text === token.text) count++;
  return [{ ...token, text: token.text.repeat(count), end: tokens[i + count - 1]?.end ?? token.end }, count];
}

function standInFor(token: Token, previous?: Cell, bracket?: Cell, beforePrevious?: Cell): string {
  if (COMPARISONS.has(token.text)) return '<';
  if (token.kind !== 'symbol') return token.kind === 'name' && isName(token) ? 'x' : '1';
  if (token.text === '{' && isName(previous)) return '(';
  const inMessage = bracket?.text === '{' && bracket.standIn === '(';
  if (inMessage && token.text === '}') return ')';
  if (inMessage && token.text === ':' && (beforePrevious === bracket || beforePrevious?.text === ',')) return ',';
  return /^[!-]/.test(token.text) ? token.text.charAt(0) : token.text;
}
