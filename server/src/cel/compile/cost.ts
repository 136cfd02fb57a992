import { childrenOf, type Expr, type Index, type Loop, type Name, type Select } from '../ast';
import { ANY_SIZE, either, exactly, most, product, sum, upTo, type Bounds, type SizeLimits } from '../bounds';
import type { Checked } from '../check/checker';
import type { Operand } from '../library/define';
import { priceSorting } from '../library/lists';
import { DYN, paramOf, type Type } from '../types';

/** The sizes of the keys and values of a list or map that the expression builds. */
interface Contents {
  readonly isList: boolean;
  readonly keys: Bounds;
  readonly values: Bounds;
}

interface Estimate {
  readonly cost: bigint;
  readonly size?: Bounds;
  readonly contents?: Contents;
  readonly limits?: SizeLimits;
  /** It is a name, or is reached by a lookup, whether or not that leads to any limits. */
  readonly isNamed?: boolean;
}

const ONE = exactly(1);
const NEW_LIST = 10n;
const NEW_MAP = 30n;
const NEW_MESSAGE = 40n;
const FIXED_SIZE = new Set(['bool', 'int', 'uint', 'double', 'duration', 'timestamp']);

/** The worst-case cost of each node of a well-typed tree, as the API server estimates it. */
export function estimateCosts(tree: Expr, checked: Checked, anyName?: SizeLimits): ReadonlyMap<Expr, bigint> {
  const estimator = new Estimator(checked, anyName);
  estimator.visit(tree);
  return estimator.costs;
}

function sizeOfType(type: Type): Bounds | undefined {
  if (type.name === 'optional') return sizeOfType(paramOf(type, 0));
  return FIXED_SIZE.has(type.name) ? ONE : undefined;
}

function sizeWithin(limits: SizeLimits | undefined): Bounds | undefined {
  return limits && upTo(limits.size);
}

function total(estimates: readonly Estimate[]): bigint {
  return estimates.reduce((cost, estimate) => sum(cost, estimate.cost), 0n);
}

function widest(estimates: readonly Estimate[]): Bounds {
  const sizes = estimates.map(({ size }) => size ?? ANY_SIZE);
  return sizes.length === 0 ? exactly(0) : sizes.reduce(either);
}

function merged(a: Contents | undefined, b: Contents | undefined): Contents | undefined {
  return a && b && { isList: a.isList, keys: either(a.keys, b.keys), values: either(a.values, b.values) };
}

class Estimator {
  readonly costs = new Map<Expr, bigint>();
  private readonly variables = new Map<Name | undefined, Omit<Estimate, 'cost'>>();

  constructor(
    private readonly checked: Checked,
    private readonly anyName: SizeLimits | undefined,
  ) {}

  visit(node: Expr): Estimate {
    const estimate: Estimate = this.checked.typeNames.has(node)
      ? { cost: 1n, limits: this.anyName }
      : this.estimate(node);
    this.costs.set(node, estimate.cost);
    return { ...estimate, size: estimate.size ?? sizeWithin(estimate.limits) ?? sizeOfType(this.typeOf(node)) };
  }

  /** One step into a value. The first step from a computed one counts as a name. */
  private step(from: Estimate, limits: SizeLimits | undefined): Pick<Estimate, 'limits' | 'isNamed'> {
    return { limits: from.isNamed ? limits : (limits ?? this.anyName), isNamed: true };
  }

  private typeOf(node: Expr): Type {
    return this.checked.types.get(node) ?? DYN;
  }

  private estimate(node: Expr): Estimate {
    switch (node.kind) {
      case 'literal': {
        const { value } = node;
        const length = typeof value === 'string' ? [...value].length : value instanceof Uint8Array ? value.length : 1;
        return { cost: 0n, size: exactly(length) };
      }
      case 'ident': {
        const declaration = this.checked.declarations.get(node);
        const variable = this.variables.get(declaration) ?? {
          limits: this.checked.globals.get(node)?.limits,
          isNamed: true,
        };
        return {
          ...variable,
          cost: 1n,
          size: sizeWithin(variable?.limits) ?? sizeOfType(this.typeOf(node)) ?? variable?.size,
        };
      }
      case 'select':
        return this.select(node);
      case 'has':
        return { cost: this.visit(node.select.operand).cost };
      case 'index':
        return this.index(node);
      case 'call':
      case 'unary':
      case 'binary':
        return this.call(node);
      case 'logical':
        return { cost: total(node.operands.map((operand) => this.visit(operand))) };
      case 'conditional': {
        const [test, a, b] = [this.visit(node.condition), this.visit(node.whenTrue), this.visit(node.whenFalse)];
        return {
          cost: sum(test.cost, most(a.cost, b.cost)),
          size: widest([a, b]),
          contents: merged(a.contents, b.contents),
        };
      }
      case 'list': {
        const items = node.items.map((item) => this.visit(item.value));
        const contents = { isList: true, keys: ONE, values: widest(items) };
        return { cost: sum(total(items), NEW_LIST), size: exactly(items.length), contents };
      }
      case 'map': {
        const keys = node.entries.map((entry) => this.visit(entry.key));
        const values = node.entries.map((entry) => this.visit(entry.value));
        const contents = { isList: false, keys: widest(keys), values: widest(values) };
        return { cost: sum(total(keys), total(values), NEW_MAP), size: exactly(keys.length), contents };
      }
      case 'message':
        return { cost: sum(total(node.fields.map((field) => this.visit(field.value))), NEW_MESSAGE) };
      case 'bind': {
        const value = this.visit(node.value);
        this.variables.set(node.variable, value);
        const body = this.visit(node.body);
        // The variable's own size is forgotten outside the binding.
        const isVariable = this.checked.declarations.get(node.body) === node.variable;
        return this.bound(value, isVariable ? { cost: body.cost, size: sizeWithin(body.limits) } : body);
      }
      case 'loop':
        return node.macro === 'optMap' || node.macro === 'optFlatMap' ? this.optionalMap(node) : this.loop(node);
    }
  }

  /** A binding is priced as a loop over an empty list. */
  private bound(value: Estimate, body: Estimate): Estimate {
    return { cost: sum(NEW_LIST, value.cost, body.cost), size: body.size, contents: body.contents };
  }

  private select(node: Select): Estimate {
    const operand = this.visit(node.operand);
    if (node.optional) return { cost: sum(operand.cost, 1n) };
    const { name } = this.typeOf(node.operand);
    const cost = sum(operand.cost, name === 'map' || name === 'object' ? 1n : 0n);
    return { cost, ...this.step(operand, operand.limits?.field?.(node.field.text)) };
  }

  private index(node: Index): Estimate {
    const operand = this.visit(node.operand);
    const cost = sum(operand.cost, this.visit(node.index).cost, 1n);
    if (node.optional || this.typeOf(node.operand).name === 'optional') return { cost };
    return { cost, size: operand.contents?.values, ...this.step(operand, operand.limits?.values) };
  }

  private call(node: Expr): Estimate {
    const nodes = childrenOf(node);
    const estimates = nodes.map((child) => this.visit(child));
    const [first, second] = estimates;
    if (node.kind === 'call' && node.name.text === 'dyn' && first)
      return { cost: sum(first.cost, 1n), size: first.size, contents: first.contents };
    const operands = nodes.map((child, i): Operand => {
      const { size = ANY_SIZE, limits } = estimates[i] ?? {};
      return { node: child, type: this.typeOf(child), size, itemSize: sizeWithin(limits?.values) ?? ANY_SIZE };
    });
    let cost = 0n;
    let size: Bounds | undefined;
    for (const { price } of this.checked.overloads.get(node) ?? []) {
      const own = price?.(...(operands as Parameters<typeof price>));
      cost = most(cost, own?.cost ?? 1n);
      if (own?.size) size = size ? either(size, own.size) : own.size;
    }
    const joins = node.kind === 'binary' && node.operator === '+';
    return {
      cost: sum(total(estimates), cost),
      size,
      contents: joins ? merged(first?.contents, second?.contents) : undefined,
    };
  }

  /** The target is priced twice: once to test it and once to take its value. */
  private optionalMap(node: Loop): Estimate {
    const target = sum(this.visit(node.target).cost, 1n);
    for (const variable of node.variables) this.variables.set(variable, {});
    const body = this.visit(node.body);
    const result = sum(this.bound({ cost: target }, body).cost, node.macro === 'optMap' ? 1n : 0n);
    const size =
      node.macro === 'optMap' ? undefined : either(body.size ?? ANY_SIZE, sizeOfType(this.typeOf(node)) ?? ANY_SIZE);
    return { cost: sum(target, result), size };
  }

  private declare({ variables: [first, second], target }: Loop, collection: Estimate): void {
    const { contents, limits } = collection;
    const isList = contents?.isList ?? this.typeOf(target).name === 'list';
    const keyLimits = (second && limits?.keysWithValues) ?? limits?.keys;
    const key = { size: contents?.keys, ...this.step(collection, isList ? undefined : keyLimits) };
    const value = { size: contents?.values, ...this.step(collection, limits?.values) };
    if (first) this.variables.set(first, isList && !second ? value : key);
    if (second) this.variables.set(second, value);
  }

  /** Each macro has a fixed overhead to start and to finish, and another for each item. */
  private loop(node: Loop): Estimate {
    const target = this.visit(node.target);
    this.declare(node, target);
    const filter = node.filter ? this.visit(node.filter).cost : 0n;
    const body = this.visit(node.body);
    const size = target.size ?? ANY_SIZE;
    const run = (overhead: bigint, perItem: bigint): bigint =>
      sum(target.cost, overhead, product(size.max, sum(filter, body.cost, perItem)));
    const listOf = (values = ANY_SIZE): Contents => ({ isList: true, keys: ONE, values: either(exactly(0), values) });
    switch (node.macro) {
      case 'all':
        return { cost: run(1n, 3n) };
      case 'exists':
        return { cost: run(1n, 4n) };
      case 'map':
      case 'transformList':
        return { cost: run(NEW_LIST + 1n, NEW_LIST + 2n), size, contents: listOf(body.size) };
      case 'filter': {
        const item = this.variables.get(node.variables[0]);
        const itemSize = sizeWithin(item?.limits) ?? sizeOfType(paramOf(this.typeOf(node), 0)) ?? item?.size;
        return { cost: run(NEW_LIST + 1n, NEW_LIST + 3n), size, contents: listOf(itemSize) };
      }
      case 'transformMap':
        return { cost: run(NEW_MAP + 1n, 3n), size };
      case 'transformMapEntry':
        return { cost: run(NEW_MAP + 1n, 2n), size };
      case 'sortBy': {
        const key = this.typeOf(node.body).name;
        const sorting = priceSorting(size, key === 'dyn' || key === 'any' ? 'string' : key);
        return { cost: sum(run(2n * NEW_LIST + 3n, NEW_LIST + 2n), sorting.cost), size: sorting.size };
      }
      default:
        return { cost: run(2n, 2n) };
    }
  }
}
