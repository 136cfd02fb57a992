import { figure } from '../../base/words';
import { byteLength } from '../../kube/names';
import { childrenOf, walk, type Expr } from '../ast';
import type { Wording } from '../library/environment';
import type { Problem } from '../problem';

export const MAX_COST = 1_000_000n;
const MAX_BYTES = 10 * 1024;
/** A cost this high comes from a size that Kubernetes does not know, not from real work. */
const UNKNOWN_SIZE_COST = 10n ** 15n;

export function formatCost(cost: bigint): string {
  return cost >= UNKNOWN_SIZE_COST ? 'unbounded' : figure(Number(cost));
}

export function tooLong(text: string, { noun }: Wording, limit = MAX_BYTES): Problem | undefined {
  const bytes = byteLength(text);
  if (bytes <= limit) return undefined;
  const message = `The expression has ${bytes} bytes; the limit is ${limit}. Split it into several ${noun}s.`;
  return { kind: 'too-long', start: 0, end: text.length, message };
}

/** The smallest part that is over the limit on its own. */
export function costliestPart(tree: Expr, isOver: (part: Expr) => boolean): Expr {
  const part = childrenOf(tree).find(isOver);
  return part ? costliestPart(part, isOver) : tree;
}

export function tooCostly(tree: Expr, costs: ReadonlyMap<Expr, bigint>, wording: Wording, limit: bigint): Problem {
  const node = costliestPart(tree, (part) => (costs.get(part) ?? 0n) > limit);
  const cost = costs.get(tree) ?? 0n;
  const message =
    (costs.get(node) ?? 0n) >= UNKNOWN_SIZE_COST
      ? `Kubernetes cannot bound the size of a value here, so it prices this over the cost limit. ${remedy(node, wording)}`
      : `The estimated cost is ${formatCost(cost)}; the limit is ${formatCost(limit)}. Use fewer nested loops, or split the ${wording.noun}.`;
  return { kind: 'too-costly', start: node.start, end: node.end, message, node };
}

function remedy(node: Expr, { boundedValue = 'a field' }: Wording): string {
  const used = new Set<string>();
  walk(node, (part) => {
    if (part.kind === 'call') used.add(part.name.text);
  });
  if (used.has('type')) return 'Comparing types has no bound; test the value itself.';
  if (used.has('orValue') || used.has('value'))
    return 'An optional hides the size: guard with `has(a.b) &&`, then read `a.b` directly.';
  return `Apply it directly to ${boundedValue}, or to a literal.`;
}
