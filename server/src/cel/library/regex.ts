import QuickLRU from 'quick-lru';
import type * as Re2 from 're2js';
import { cached } from '../../base/collections';
import { product, scaled, sum, upTo } from '../bounds';
import { fail, spend } from '../failure';
import { define, type FunctionSpec, type Price } from './define';

const patterns = new QuickLRU<string, Re2.RE2JS>({ maxSize: 200 });

export function compilePattern(pattern: string): Re2.RE2JS {
  return cached(patterns, pattern, () => compile(pattern));
}

function compile(pattern: string): Re2.RE2JS {
  spend(8 * pattern.length);
  // Loaded on first use: it is large, and few selectors match patterns.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { RE2JS, RE2JSException } = require('re2js') as typeof Re2;
  try {
    return RE2JS.compile(pattern);
  } catch (error) {
    if (!(error instanceof RE2JSException) && !(error instanceof RangeError)) throw error;
    const reason = error.message.replace(/^error parsing regexp: /, '');
    return fail(`the pattern is not a valid RE2 expression (${reason})`);
  }
}

function matcher(text: string, pattern: string): Re2.Matcher {
  const compiled = compilePattern(pattern);
  spend(((text.length + 1) * compiled.programSize()) / 8);
  return compiled.matcher(text);
}

export const matches = (text: string, pattern: string): boolean => matcher(text, pattern).find();

/** An empty match that touches the match before it does not count. */
function findAll(text: string, pattern: string, limit = -1n): string[] {
  const search = matcher(text, pattern);
  const found: string[] = [];
  for (let lastEnd = -1; (limit < 0n || found.length < limit) && search.find(); lastEnd = search.end()) {
    spend(1 + text.length / 64);
    const splitsCharacter = /[\udc00-\udfff]/.test(text.charAt(search.start()));
    if (search.end() > lastEnd && !splitsCharacter) found.push(text.slice(search.start(), search.end()));
  }
  return found;
}

export const priceMatching: Price = (text, pattern) => ({
  cost: product(scaled(sum(text.size.max, 1n), 0.1), scaled(pattern.size.max, 0.25)),
});

const priceFinding: Price = (text, pattern) => ({
  cost: priceMatching(text, pattern)?.cost ?? 1n,
  size: upTo(text.size.max),
});

export function regexFunctions(): FunctionSpec[] {
  return [
    define(
      'matches',
      'Whether the RE2 pattern matches anywhere in the string. Anchor it with `^` and `$` to match all of it.',
      ['string.(pattern: string): bool', matches, priceMatching],
      ['(text: string, pattern: string): bool', matches],
    ),
    define('find', 'The first match of the RE2 pattern, or `""`.', [
      'string.(pattern: string): string',
      (text: string, pattern: string) => findAll(text, pattern, 1n)[0] ?? '',
      priceFinding,
    ]),
    define(
      'findAll',
      'The matches of the RE2 pattern.',
      ['string.(pattern: string): list(string)', findAll, priceFinding],
      ['string.(pattern: string, limit: int): list(string)', findAll, priceFinding],
    ),
  ];
}
