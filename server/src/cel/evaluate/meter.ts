import { sum } from '../../base/collections';
import { childrenOf, type Expr, type LoopMacro } from '../ast';
import { exactly } from '../bounds';
import { Failure } from '../failure';
import type { Operand } from '../library/define';
import type { Overload } from '../library/environment';
import { makeType } from '../types';
import { CelMap, type CelValue, isList, isTagged, typeNameOf } from '../values';

/** What a macro spends on each item besides its body, if the body gives true and if it does not. */
const PER_ITEM: Readonly<Partial<Record<LoopMacro, readonly [number, number]>>> = {
  all: [3, 3],
  exists: [4, 4],
  exists_one: [2, 0],
  existsOne: [2, 0],
  filter: [13, 0],
  map: [12, 12],
  transformList: [12, 12],
};

/** A variable, and the lookups that follow it, are read in one go. */
const isLookup = ({ kind }: Expr): boolean => kind === 'ident' || kind === 'select' || kind === 'index';

function isConstant(node: Expr): boolean {
  return (
    node.kind === 'literal' || ((node.kind === 'list' || node.kind === 'map') && childrenOf(node).every(isConstant))
  );
}

/** The part of a node's cost that depends on no value. */
export function fixedCostOf(node: Expr): number {
  switch (node.kind) {
    case 'ident':
    case 'loop':
      return 1;
    case 'select':
      return isLookup(node.operand) ? 1 : 2;
    case 'index':
      return (isLookup(node.operand) ? 1 : 2) - Number(isLookup(node.index));
    case 'conditional':
      return -Number(isLookup(node.whenTrue) || isLookup(node.whenFalse));
    case 'list':
      return isConstant(node) ? 0 : 10;
    case 'map':
      return isConstant(node) ? 0 : 30;
    default:
      return 0;
  }
}

function sizeOf(value: CelValue | undefined): number {
  if (typeof value === 'string') return /[\ud800-\udbff]/.test(value) ? [...value].length : value.length;
  if (isList(value) || value instanceof Uint8Array) return value.length;
  if (isTagged(value, 'optional')) return sizeOf(value.value);
  return value instanceof CelMap ? value.size : 1;
}

/** These cost what it takes to read all of their target, where the estimate has to assume the most. */
const READ_ALL = new Set(['isSorted', 'sum', 'min', 'max', 'indexOf', 'lastIndexOf']);

function costOfReading(value: CelValue): number {
  if (typeof value === 'string' || value instanceof Uint8Array) return Math.floor(value.length / 10);
  if (isList(value)) return sum(value, costOfReading);
  return value instanceof CelMap ? sum(value.entries(), costOfReading) : 1;
}

function operandOf(node: Expr, value: CelValue): Operand {
  return {
    node,
    type: makeType(typeNameOf(value)),
    size: exactly(sizeOf(value)),
    get itemSize() {
      const items = isList(value) ? value : [];
      return exactly(items.reduce<number>((least, item) => Math.min(least, sizeOf(item)), sizeOf(items[0])));
    },
  };
}

/** Adds up what an evaluation costs in Kubernetes' units, and ends it past a limit. In doubt it charges the less. */
export class Meter {
  cost = 0;
  limit = Infinity;

  charge(cost: number): void {
    this.cost += cost;
    if (this.cost > this.limit) throw new Failure('cost', 'the expression costs more than it may');
  }

  /** A call whose overload is chosen only at run time costs 1. */
  chargeCall(node: Expr, overloads: readonly Overload[], values: readonly CelValue[]): void {
    if (node.kind === 'call' && READ_ALL.has(node.name.text)) return this.charge(costOfReading(values[0] ?? null));
    const price = overloads.length === 1 ? overloads[0]?.price : undefined;
    if (!price) return this.charge(1);
    const operands = childrenOf(node).map((child, i) => operandOf(child, values[i] ?? null));
    this.charge(Number(price(...(operands as Parameters<typeof price>))?.cost ?? 1));
  }

  chargeItem(macro: LoopMacro, result: CelValue): void {
    this.charge(PER_ITEM[macro]?.[result === true ? 0 : 1] ?? 1);
  }
}
