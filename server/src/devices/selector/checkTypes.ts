import { childrenOf, stringLiteral, type Expr, type Span, withParentheses } from '../../cel/ast';
import type { SelectorDevice } from '../cel/device';
import { Failure } from '../../cel/failure';
import { type CelValue, isList, numberOf, typeNameOf } from '../../cel/values';
import type { NameKind, NameType, QualifiedName } from '../driverSchema';
import { describeType } from '../values';
import type { SelectorAnalysis } from './analysis';
import { deviceWith, valueOfType } from './candidates';
import type { SelectorFinding } from './finding';
import { MOST_COST } from './narrowing';
import type { NameLookup, SelectorReads } from './reads';
import { dropValueField } from './repairs';
import { insert, replace, type Rewrite, Rewriter } from './rewrite';

/** What is wrong with a use of an attribute, as the end of a sentence about its type. */
interface Misuse {
  readonly span: Span;
  readonly complaint: string;
}

/**
 * Runs each operation on an attribute with stand-in values of the declared types. A use is wrong if it fails, or
 * compares unlike types, for every type that the attribute can have.
 */
export function checkTypes(analysis: SelectorAnalysis): SelectorFinding[] {
  const { reads, selector } = analysis;
  const typesOf = new Map<NameLookup, NameType[]>();
  for (const lookup of reads.names) {
    const definitions = analysis.definitionsAt(lookup.node, lookup.kind, lookup);
    const isKnown = definitions.length > 0 && definitions.every(({ types }) => types.length > 0);
    if (isKnown) typesOf.set(lookup, [...new Set(definitions.flatMap(({ types }) => types))]);
  }
  const count = Math.max(1, ...[...typesOf.values()].map((types) => types.length));
  const standIns = Array.from({ length: count }, (_, i) =>
    deviceWith(
      '',
      [...typesOf].map(([lookup, types]): [NameKind, QualifiedName, CelValue] => [
        lookup.kind,
        lookup,
        valueOfType(types[i % types.length] ?? 'string'),
      ]),
    ),
  );
  const reported = new Set<Expr | undefined>();
  return reads.nodes.flatMap((node): SelectorFinding[] => {
    const lookup = reads.nameBehind(node);
    const types = lookup?.kind === 'attributes' ? typesOf.get(lookup) : undefined;
    const parent = reads.parentOf(node);
    if (!lookup || !types || (selector.costOf(parent ?? node) ?? 0n) > MOST_COST) return [];
    const misuses = standIns.map((device) => findMisuse(reads, node, device));
    const [misuse] = misuses;
    if (!misuse || misuses.includes(undefined) || (parent?.kind !== 'logical' && reported.has(parent))) return [];
    reported.add(parent);
    const rewrite = parent && suggest(reads, node, parent, types);
    const advice = rewrite ? ` ${rewrite.title.replace(/^(Write|Remove) (.*)/s, '$1 `$2`')}.` : '';
    const message = `\`${lookup.name}\` is ${types.map(describeType).join(' or ')}, ${misuse.complaint}.${advice}`;
    // `!=` with another type is true, and does not fail, so its repair changes which devices pass.
    const fails = standIns.every((device) => selector.evaluate(parent ?? node, device) instanceof Failure);
    const rewrites = rewrite ? [{ ...rewrite, safe: rewrite.safe && fails }] : [];
    return [{ kind: 'type', span: misuse.span, message, rewrites }];
  });
}

/** Whether the selector would use an attribute rightly in the place of these lookups, if it had one of `types`. */
export function suitsUses(reads: SelectorReads, lookups: readonly NameLookup[], types: readonly NameType[]): boolean {
  const uses = reads.nodes.filter(
    (node) =>
      lookups.some((lookup) => lookup === reads.nameBehind(node)) &&
      (reads.selector.costOf(reads.parentOf(node) ?? node) ?? 0n) <= MOST_COST,
  );
  // A capacity has a type that the compiler knows, so `settle` judges that.
  return types.some((type) => {
    const device = deviceWith(
      '',
      lookups.map((lookup) => [lookup.kind, lookup, valueOfType(type)]),
    );
    return type === 'quantity' || uses.every((node) => !findMisuse(reads, node, device));
  });
}

function isCondition(reads: SelectorReads, node: Expr): boolean {
  const parent = reads.parentOf(node);
  if (!parent || parent.kind === 'logical') return true;
  if (parent.kind === 'conditional') return node === parent.condition || isCondition(reads, parent);
  if (parent.kind === 'bind') return node === parent.body && isCondition(reads, parent);
  return parent.kind === 'unary' && parent.operator === '!';
}

function areAlike(a: CelValue, b: CelValue): boolean {
  return b === null || typeNameOf(a) === typeNameOf(b) || (numberOf(a) !== undefined && numberOf(b) !== undefined);
}

function findMisuse(reads: SelectorReads, node: Expr, device: SelectorDevice): Misuse | undefined {
  const { selector } = reads;
  const parent = reads.parentOf(node);
  const value = selector.evaluate(node, device);
  if (value instanceof Failure) return undefined;
  const own = reads.lookupAt(node)?.key ?? node;
  if (isCondition(reads, node))
    return typeof value === 'boolean'
      ? undefined
      : { span: own, complaint: 'not true or false. Compare it with something' };
  if (!parent || parent.kind === 'bind' || parent.kind === 'conditional') return undefined;

  const others = childrenOf(parent).filter((child) => child !== node);
  const [other] = others;
  const otherValue = other && parent.kind !== 'loop' ? selector.evaluate(other, device) : undefined;
  const known = otherValue instanceof Failure ? undefined : otherValue;
  if (parent.kind === 'binary' && other && known !== undefined) {
    const isEquality = parent.operator === '==' || parent.operator === '!=';
    const isMember = parent.operator === 'in' && node === parent.left && isList(known);
    const items = isEquality ? [known] : isMember ? known : [];
    if (items[0] !== undefined && !items.some((item) => areAlike(value, item)))
      return { span: other, complaint: `so it never equals ${describeType(typeNameOf(items[0]))}` };
    if (parent.operator === 'in' && node === parent.right && isList(value) && !areAlike(value[0] ?? known, known))
      return { span: other, complaint: `so it never holds ${describeType(typeNameOf(known))}` };
  }
  const result = selector.evaluate(parent, device);
  if (
    !(result instanceof Failure) ||
    result.cause !== 'type' ||
    result.start !== parent.start ||
    result.end !== parent.end
  )
    return undefined;
  const withOther = known === undefined ? '' : ` with ${describeType(typeNameOf(known))}`;
  if (parent.kind === 'binary')
    return { span: parent.operatorSpan, complaint: `so \`${parent.operator}\` fails on it${withOther}` };
  if (parent.kind === 'call' || parent.kind === 'loop')
    return { span: parent.name, complaint: `so \`${parent.name.text}\` fails on it${withOther}` };
  if (parent.kind === 'select') return { span: parent.field, complaint: 'and has no fields' };
  return { span: own, complaint: 'which cannot be used like this' };
}

/** The same literal, written as a value of `type`. */
function convert(reads: SelectorReads, literal: Expr, type: NameType): Rewrite | undefined {
  if (literal.kind !== 'literal') return undefined;
  const writer = new Rewriter(reads);
  if (type === 'version') return writer.wrap(literal, 'semver');
  const written = stringLiteral(literal) ?? reads.selector.source(literal);
  const fits =
    type === 'int' ? /^-?(0|[1-9]\d{0,17})$/.test(written) : type === 'bool' && /^(true|false)$/i.test(written);
  const text = type === 'string' ? writer.string(written) : fits ? written.toLowerCase() : undefined;
  return text === undefined ? undefined : { title: `Write ${text}`, safe: false, splices: [replace(literal, text)] };
}

function suggest(
  reads: SelectorReads,
  node: Expr,
  parent: Expr,
  [type = 'string']: readonly NameType[],
): Rewrite | undefined {
  if (parent.kind === 'select') return dropValueField(parent);
  if (parent.kind !== 'binary') return undefined;
  if (type === 'version' && /^[<>]/.test(parent.operator)) return new Rewriter(reads).compareTo(parent, 'semver');
  const other = node === parent.left ? parent.right : parent.left;
  if (type.endsWith('s')) {
    if (parent.operator !== '==' || node !== parent.left || !reads.selector.features.listAttributes) return undefined;
    const gap = { start: withParentheses(node).end, end: withParentheses(other).start };
    return {
      title: 'Write .includes(…)',
      safe: false,
      splices: [replace(gap, '.includes('), insert(withParentheses(other).end, ')')],
    };
  }
  const literals = other.kind === 'list' ? childrenOf(other) : [other];
  const rewrites = literals.map((literal) => convert(reads, literal, type));
  if (!rewrites[0] || !rewrites.every((rewrite) => rewrite !== undefined)) return undefined;
  const title =
    other.kind === 'list'
      ? `Write [${rewrites[0].splices[0]?.text}${rewrites.length > 1 ? ', …' : ''}]`
      : rewrites[0].title;
  return { title, safe: rewrites.every(({ safe }) => safe), splices: rewrites.flatMap(({ splices }) => splices) };
}
