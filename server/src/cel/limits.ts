import { childrenOf, walk, type Expr } from './ast';
import type { SelectorFeatures } from './environment';
import type { Problem } from './problem';
import { formatType, type Type } from './types';

export const MAX_COST = 1_000_000n;
const MAX_BYTES = 10 * 1024;
/** A cost this high comes from a size that Kubernetes does not know, not from real work. */
const UNKNOWN_SIZE_COST = 10n ** 15n;

export function formatCost(cost: bigint): string {
  return cost >= UNKNOWN_SIZE_COST ? 'unbounded' : String(cost).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function tooLong(text: string): Problem | undefined {
  const bytes = text.length * 3 <= MAX_BYTES ? 0 : new TextEncoder().encode(text).length;
  if (bytes <= MAX_BYTES) return undefined;
  const message = `The expression has ${bytes} bytes; the limit is ${MAX_BYTES}. Split it into several selectors.`;
  return { kind: 'too-long', start: 0, end: text.length, message };
}

export function wrongResult(tree: Expr, type: Type, { listAttributes }: SelectorFeatures): Problem | undefined {
  if ((type.name === 'bool' && !type.nullable) || type.name === (listAttributes ? 'dyn' : 'any')) return undefined;
  const hint =
    type.name === 'optional'
      ? 'Add `.orValue(false)` or `.hasValue()`.'
      : tree.kind === 'call' && tree.name.text === 'compareTo'
        ? '`compareTo` gives -1, 0 or 1: add `>= 0` for "at least", or `== 0` for "exactly".'
        : 'Compare it with something, using `==`.';
  const message = `A selector must give true or false, but this gives \`${formatType(type)}\`. ${hint}`;
  return { kind: 'type', start: tree.start, end: tree.end, message, node: tree };
}

/** Points at the smallest part that is over the limit on its own. */
export function tooCostly(tree: Expr, costs: ReadonlyMap<Expr, bigint>): Problem {
  const isOver = (part: Expr): boolean => (costs.get(part) ?? 0n) > MAX_COST;
  let node = tree;
  for (let part: Expr | undefined = tree; part; part = childrenOf(part).find(isOver)) node = part;
  const cost = costs.get(tree) ?? 0n;
  const message =
    (costs.get(node) ?? 0n) >= UNKNOWN_SIZE_COST
      ? `Kubernetes cannot bound the size of a value here, so it prices this over the cost limit. ${remedy(node)}`
      : `The estimated cost is ${formatCost(cost)}; the limit is ${formatCost(MAX_COST)}. Use fewer nested loops, or split the selector.`;
  return { kind: 'too-costly', start: node.start, end: node.end, message, node };
}

function remedy(node: Expr): string {
  const used = new Set<string>();
  walk(node, (part) => {
    if (part.kind === 'call') used.add(part.name.text);
  });
  if (used.has('type')) return 'Comparing types has no bound; test the value itself.';
  if (used.has('orValue') || used.has('value'))
    return 'An optional hides the size: guard with `has(a.b) &&`, then read `a.b` directly.';
  return 'Apply it directly to an attribute, read as `device.attributes["domain"].name`, or to a literal.';
}
