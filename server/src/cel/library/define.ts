import type { Expr } from '../ast';
import { scaled, type Bounds } from '../bounds';
import type { Type } from '../types';
import type { CelValue } from '../values';

/** What the cost estimator knows of an operand. A method's target is the first. */
export interface Operand {
  readonly node: Expr;
  readonly type: Type;
  readonly size: Bounds;
  /** The size of an item, if a variable's size limits give it. */
  readonly itemSize: Bounds;
}

/** The worst-case cost of the call itself, and the size of its result. Without a price, a call costs 1. */
export type Price = (first: Operand, second: Operand, third?: Operand) => { cost: bigint; size?: Bounds } | undefined;

/** The evaluator matches the arguments against the signature first, so each function may state their types. */
export type Implementation = (...args: never[]) => CelValue;

/** A signature reads `target.(name: type, …): result`, and has no `target.` for a plain function. */
export type OverloadSpec = readonly [signature: string, run: Implementation, price?: Price];

export interface FunctionSpec {
  readonly name: string;
  /** For hover and completion. */
  readonly doc: string;
  readonly overloads: readonly OverloadSpec[];
}

export function define(name: string, doc: string, ...overloads: OverloadSpec[]): FunctionSpec {
  return { name, doc, overloads };
}

/** The cost of reading a string: a tenth for each character. */
export function scan(size: Bounds, passes = 1): bigint {
  return scaled(size.max, passes * 0.1);
}

export const scanFirst: Price = ({ size }) => ({ cost: scan(size) });
export const scanSecond: Price = (_, { size }) => ({ cost: scan(size) });
export const scanAndKeepSize: Price = ({ size }) => ({ cost: scan(size), size });

/** `isIP` for `ip`, and the like. */
export function defineTest(name: string, reader: string, read: (text: string) => unknown): FunctionSpec {
  const run = (text: string): boolean => read(text) !== undefined;
  return define(name, `Whether \`${reader}()\` can read the string.`, ['(string): bool', run, scanFirst]);
}

export function intLiteral(operand: Operand | undefined): bigint | undefined {
  return operand?.node.kind === 'literal' && operand.node.type === 'int' ? operand.node.value : undefined;
}

/** The types that `<`, `sort` and `min` take. */
export const ORDERED_TYPES = ['int', 'uint', 'double', 'bool', 'duration', 'timestamp', 'string', 'bytes'];

export interface Overload {
  readonly isMethod: boolean;
  /** A method's target comes first. */
  readonly params: readonly Type[];
  readonly result: Type;
  /** The arguments as signature help shows them, without the target. */
  readonly labels: readonly string[];
  readonly run: Implementation;
  readonly price?: Price;
}

export interface CelFunction {
  readonly doc: string;
  readonly overloads: readonly Overload[];
}
