import { MAX_DEPTH, tooDeep, unexpected } from './errors';
import { CLOSERS, RESERVED, endsValue, isCloser, isName, tokenize, type Token } from './tokens';

/** A token as Kubernetes reads it: `-1`, `.name` and `!!` are one each, and the `?` of an item is a flag on the next. */
export interface CodeToken extends Token {
  readonly optional?: boolean;
}

interface Bracket {
  readonly token?: Token;
  /** Whether it opens a list, a map or a message, not a call, an index or a group. */
  readonly isLiteral?: boolean;
  readonly isMessage?: boolean;
  /** The `==` and `!=` of the chain of comparisons that is being read. */
  equalities: Token[];
}

/**
 * The text for cel-js, and its tokens. The text is the user's, overwritten only where cel-js's dialect differs from
 * Kubernetes'. No offset moves. What only cel-js would accept is refused here.
 */
export function bridgeDialect(text: string, takesQuotedFields = false): { source: string; tokens: CodeToken[] } {
  const source = text.replaceAll('\f', ' ').split('');
  const overwrite = ({ start, end }: Token, spelling = ''): void =>
    void source.splice(start, end - start, ...spelling.padStart(end - start));
  const code = tokenize(text).filter((token) => token.kind !== 'comment');
  const written = takesQuotedFields ? withQuotedFields(code, text) : code;
  const tokens: CodeToken[] = [];
  const enclosing: Bracket[] = [];
  let bracket: Bracket = { equalities: [] };
  let optional = false;
  for (let i = 0; i < written.length; i++) {
    const [previous, beforePrevious] = [tokens.at(-1), tokens.at(-2)];
    const [token, count] = mergeTokens(written, i, previous);
    i += count - 1;
    const startsItem = (after?: Token): boolean =>
      !!bracket.isLiteral && (after === bracket.token || after?.text === ',');
    // cel-js has no optional items, `[?a]`, and does not take `[,]` for an empty list.
    const isMark: boolean = token.text === '?' && startsItem(previous) && !isCloser(written[i + 1]);
    const isLoneComma =
      token.text === ',' && bracket.isLiteral && previous === bracket.token && isCloser(written[i + 1]);
    if (!optional && (isMark || isLoneComma)) {
      overwrite(token);
      optional = isMark;
      continue;
    }
    if (isMisplaced(token, tokens, bracket)) throw unexpected(text, [...tokens, token], tokens.length);
    const current = { ...token, optional };
    optional = false;
    tokens.push(current);
    const spelling = spellingOf(token, previous, written.slice(i + 1, i + 4));
    if (spelling !== token.text || count > 1) overwrite(token, spelling);

    // cel-js binds `<` more tightly than `==`. Kubernetes reads all comparisons from left to right.
    if (/^[=!]=$/.test(token.text)) bracket.equalities.push(token);
    else if (/^([<>]=?|in)$/.test(token.text)) for (const one of bracket.equalities.splice(0)) overwrite(one, '<=');
    else if (/^(&&|\|\||[:,])$/.test(token.text) || (token.text === '?' && endsValue(previous)))
      bracket.equalities = [];

    // cel-js has no message literals, so it reads `T{a: 1}` as the call `T(a, 1)`.
    const isMessage = token.text === '{' && isName(previous);
    if (isMessage) overwrite(token, '(');
    else if (bracket.isMessage && token.text === '}') overwrite(token, ')');
    else if (bracket.isMessage && token.text === ':' && startsItem(beforePrevious)) overwrite(token, ',');

    if (isCloser(token)) bracket = enclosing.pop() ?? bracket;
    else if (CLOSERS.has(token.text)) {
      if (enclosing.push(bracket) >= MAX_DEPTH) throw tooDeep(token);
      const isLiteral = token.text === '{' || (token.text === '[' && !endsValue(previous));
      bracket = { token: current, isLiteral, isMessage, equalities: [] };
    }
  }
  return { source: source.join(''), tokens };
}

/** Makes one name of the tokens from a backtick to the next, where they follow a dot. */
function withQuotedFields(tokens: readonly Token[], text: string): Token[] {
  const merged: Token[] = [];
  const quoted = /`[\w./ -]+`/y;
  for (const token of tokens) {
    const previous = merged.at(-1);
    if (previous && token.start < previous.end) continue;
    quoted.lastIndex = token.start;
    const isField = previous?.text === '.' || (previous?.text === '?' && merged.at(-2)?.text === '.');
    const [name] = (isField && quoted.exec(text)) || [];
    merged.push(name ? { kind: 'name', text: name, start: token.start, end: token.start + name.length } : token);
  }
  return merged;
}

/** The token at `i`, joined to those that CEL reads with it, and how many they are. */
function mergeTokens(tokens: readonly Token[], i: number, previous: Token | undefined): [Token, number] {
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

/** What cel-js would accept, as `f(a,)`, or would report far from its cause. */
function isMisplaced(token: Token, before: readonly Token[], bracket: Bracket): boolean {
  const previous = before.at(-1);
  if (token.kind === 'stray' || token.kind === 'open-string') return true;
  if (isCloser(token) && CLOSERS.get(bracket.token?.text ?? '') !== token.text) return true;
  if (previous?.text === ',') return token.text === ')';
  if (previous?.text === '.') return token.text !== '?' && !isName(token);
  return previous?.text === '?' && before.at(-2)?.text === '.' && !isName(token);
}

/** One token in a form that cel-js can read. Its name or value is still taken from the user's text. */
function spellingOf(
  { kind, text, start }: Token,
  previous: Token | undefined,
  [opener, argument, comma]: readonly Token[],
): string {
  // cel-js has no `.5`, and the sign must stay a part of the number.
  if (kind === 'number') return /^-?\./.test(text) ? '0' : text.replace(/^-/, '');
  // It has no raw bytes, and lets a backslash escape the quote of a raw string.
  if (kind === 'string') return /^br|^r.*\\/is.test(text) ? '"_"' : text;
  // It would recurse once for each sign of `!!!…`.
  if (kind === 'symbol') return text.replace(/^([!-])\1+$/, '$1');
  if (text.startsWith('`')) return '_'.repeat(text.length);
  // It would read the name in `0X1` or `1e` as a part of the number.
  if (previous?.kind === 'number' && previous.end === start && text !== 'in') return '_';
  // It reserves more words, refuses a macro's wrong variable in its own words, and has no leading dot.
  const name = text.replace('.', '');
  const hasVariable = opener?.text === '(' && isName(argument) && comma?.text === ',';
  const isBadMacro = /^(all|exists|exists_one|map|filter|bind)$/.test(name) && !hasVariable;
  return RESERVED.has(name) || name === 'prototype' || name === '__proto__' || isBadMacro ? '_' : name;
}
