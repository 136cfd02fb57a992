import { childrenOf, type Expr, type Name, type Span, withParentheses } from '../../cel/ast';
import { isFieldName } from '../../cel/syntax/tokens';
import { parseQuantity, type Quantity } from '../../kube/quantity';
import { parseSemver } from '../../kube/semver';
import type { NameKind, QualifiedName } from '../driverSchema';
import type { KindAndName } from '../names';
import type { NameLookup, SelectorReads } from './reads';
import { likelyUnit } from './units';

export interface Splice extends Span {
  readonly text: string;
}

/** A change to an expression's text. */
export interface Rewrite {
  readonly title: string;
  /** There is only one thing that the author can have meant. */
  readonly safe: boolean;
  /** What it guesses at, as a clause for the end of its title. */
  readonly guess?: string;
  /** It corrects a word in a selector that does not compile, which is right even if that uncovers another mistake. */
  readonly isRespelling?: boolean;
  readonly splices: readonly Splice[];
}

export function replace({ start, end }: Span, text: string): Splice {
  return { start, end, text };
}

export function insert(at: number, text: string): Splice {
  return { start: at, end: at, text };
}

/** The spellings that `quantity()` takes for what was probably meant, the likeliest first. */
function quantitySpellings(text: string): string[] {
  if (parseQuantity(text)) return [text];
  const [, number, unit = '', binary] = /^\s*([+-]?[\d.]+)\s*(?:([kmgtpe])(i)?)?b?\s*$/i.exec(text) ?? [];
  const upper = unit.toUpperCase();
  const suffixes = unit === '' ? [''] : binary ? [`${upper}i`] : [upper === 'K' ? 'k' : upper, `${upper}i`];
  return number === undefined ? [] : suffixes.map((suffix) => number + suffix).filter(parseQuantity);
}

/** Likewise for `semver()`: three numbers, with no `v` and no leading zeros. */
function versionSpellings(text: string): string[] {
  const [, numbers = '', rest = ''] = /^\s*v?(\d+(?:\.\d+){0,2})([+-].*?)?\s*$/i.exec(text) ?? [];
  const spelling = [...numbers.split('.'), '0', '0'].slice(0, 3).map((part) => part.replace(/^0+(?=\d)/, ''));
  return [spelling.join('.') + rest].filter(parseSemver);
}

export const SPELLINGS = { quantity: quantitySpellings, semver: versionSpellings };

/** What is known of the devices. Each is asked only when a repair needs it. */
export interface Hints {
  /** The driver of the request's class, which is the likeliest domain for a name that has none. */
  classDriver?(): string | undefined;
  /** The driver that was meant by a name that none can have. */
  likelyDriver?(written: string): string | undefined;
  largestCapacity?(name: QualifiedName): Quantity | undefined;
}

/** Writes CEL in the style of the selector that it goes into. */
export class Rewriter {
  private readonly quote: string;

  constructor(
    private readonly reads: SelectorReads,
    private readonly hints: Hints = {},
  ) {
    this.quote = /["']/.exec(reads.selector.text)?.[0] ?? '"';
  }

  string(text: string): string {
    const escaped = JSON.stringify(text).slice(1, -1);
    return this.quote === '"'
      ? `"${escaped}"`
      : `'${escaped.replace(/\\"|'/g, (found) => (found === "'" ? "\\'" : '"'))}'`;
  }

  domain(kind: NameKind, domain: string): string {
    return `device.${kind}[${this.string(domain)}]`;
  }

  member(name: string): string {
    return isFieldName(name) ? `.${name}` : `[${this.string(name)}]`;
  }

  /** Changes the key of a lookup, written after a dot or as a string. */
  key({ operand, key, node }: { operand: Expr; key: Name | Expr; node: Expr }, text: string): Splice {
    if ('kind' in key) return replace(key, this.string(text));
    if (isFieldName(text)) return replace(key, text);
    const mark = node.kind === 'select' && node.optional ? '?' : '';
    return replace({ start: withParentheses(operand).end, end: key.end }, `[${mark}${this.string(text)}]`);
  }

  /** Points a lookup at another name. */
  retarget(lookup: NameLookup, { kind, domain, name }: KindAndName): Splice[] {
    const splices = name === lookup.name ? [] : [this.key(lookup, name)];
    if (kind === lookup.kind && domain === lookup.domain) return splices;
    const holder = this.reads.lookupAt(lookup.operand);
    if (!holder || holder.operand.kind !== 'select')
      return [replace(lookup.operand, this.domain(kind, domain)), ...splices];
    if (domain !== lookup.domain) splices.unshift(this.key(holder, domain));
    return kind === lookup.kind ? splices : [replace(holder.operand.field, kind), ...splices];
  }

  /** Turns a string or a number into a call of `quantity()` or `semver()`. */
  wrap(literal: Expr, reader: keyof typeof SPELLINGS): Rewrite | undefined {
    if (literal.kind !== 'literal' || !['string', 'int', 'uint', 'double'].includes(literal.type)) return undefined;
    const isString = literal.type === 'string';
    const written = isString || literal.type !== 'double' ? String(literal.value) : this.reads.selector.source(literal);
    const [spelling] = SPELLINGS[reader](written);
    if (spelling === undefined) return undefined;
    const isBare = reader === 'quantity' && /^[\d.]+$/.test(spelling);
    const { unit = '', reason } = (isBare && this.unitFor(literal, Number(spelling))) || {};
    const call = `${reader}(${this.string(spelling + unit)})`;
    return {
      title: `Write ${call}`,
      // A bare number may have been meant in some unit, and `m` as `M`.
      safe: isString && spelling === written && !(reader === 'quantity' && /[\d.m]$/.test(spelling)),
      guess: reason && `${spelling} has no unit, and ${reason}, so \`${unit}\` is assumed`,
      splices: [replace(literal, call)],
    };
  }

  /** For a number that is compared with a capacity. */
  private unitFor(literal: Expr, number: number): ReturnType<typeof likelyUnit> {
    const comparison = this.reads.parentOf(literal);
    const lookup = comparison && childrenOf(comparison).flatMap((side) => this.reads.nameBehind(side) ?? [])[0];
    return lookup?.kind === 'capacity'
      ? likelyUnit(number, lookup.name, this.hints.largestCapacity?.(lookup))
      : undefined;
  }

  /** `a >= b` as `a.compareTo(b) >= 0`, where both are or become quantities, or versions. */
  compareTo(node: Expr, reader: keyof typeof SPELLINGS): Rewrite | undefined {
    if (node.kind !== 'binary' || !/^[<>!]/.test(node.operator)) return undefined;
    const wraps = [node.left, node.right].flatMap((side) => (side.kind === 'literal' ? [this.wrap(side, reader)] : []));
    if (!wraps.every((wrap) => wrap !== undefined)) return undefined;
    const [left, right] = [withParentheses(node.left), withParentheses(node.right)];
    const gap = { start: left.end, end: right.start };
    const hasComment = this.reads.selector.source(gap).includes('//');
    const needsParentheses = !node.left.outer && (node.left.kind === 'binary' || node.left.kind === 'unary');
    const splices = [
      ...(needsParentheses ? [insert(left.start, '(')] : []),
      ...wraps.flatMap((wrap) => wrap.splices),
      replace(hasComment ? node.operatorSpan : gap, `${needsParentheses ? ')' : ''}.compareTo(`),
      insert(right.end, `) ${node.operator} 0`),
    ];
    const argument = wraps[0]?.splices[0]?.text ?? '…';
    return {
      title: `Write .compareTo(${argument}) ${node.operator} 0`,
      safe: wraps.every(({ safe }) => safe),
      guess: wraps[0]?.guess,
      splices,
    };
  }
}
