import { childrenOf, type Binary, type Expr, type Item, type Loop, type Name } from '../ast';
import type { Checked } from '../check/checker';
import type { Environment, Overload, Program } from '../library/environment';
import { Failure, spend } from '../failure';
import { NULL_VALUE } from '../library/messages';
import { optionalValue, repacked } from '../library/optionals';
import { CelMap, hashable, isList, isTagged, type CelValue } from '../values';
import { has, read } from './access';
import { dispatch } from './dispatch';
import { asBool, decide, runLoop, type Entry } from './loops';
import { fixedCostOf, type Meter } from './meter';

/** Turns a well-typed node into closures. `enclosing` are the nodes around it, whose `cel.bind` variables it may read. */
export function plan<Input>(
  node: Expr,
  enclosing: readonly Expr[],
  checked: Checked<Input>,
  environment: Environment,
  meter?: Meter,
): Program<Input> {
  const planner = new Planner(checked, environment, meter);
  const binds = enclosing.filter((outer) => outer.kind === 'bind');
  const inside = (i: number): Program<Input> => {
    const bind = binds[i];
    return bind ? planner.bind(bind.variable, bind.value, () => inside(i + 1)) : planner.plan(node);
  };
  return inside(0);
}

class Planner<Input> {
  /** Reads each macro variable. CEL has no recursion, so a variable has one value at a time. */
  private readonly locals = new Map<Name, Program<Input>>();

  constructor(
    private readonly checked: Checked<Input>,
    private readonly environment: Environment,
    private readonly meter: Meter | undefined,
  ) {}

  plan(node: Expr): Program<Input> {
    const run = this.withoutSpan(node);
    if (node.kind === 'literal') return run;
    const { meter } = this;
    const cost = meter && !this.checked.typeNames.has(node) ? fixedCostOf(node) : 0;
    return (input) => {
      try {
        spend(1);
        meter?.charge(cost);
        return run(input);
      } catch (error) {
        throw error instanceof Failure ? error.at(node) : error;
      }
    };
  }

  /** The value is computed when it is first read, so an unused one cannot fail. */
  bind(variable: Name, valueNode: Expr, planBody: () => Program<Input>): Program<Input> {
    const value = this.plan(valueNode);
    let known: CelValue | undefined;
    this.locals.set(variable, (input) => (known === undefined ? (known = value(input)) : known));
    const body = planBody();
    return (input) => {
      known = undefined;
      return body(input);
    };
  }

  private withoutSpan(node: Expr): Program<Input> {
    const typeName = this.checked.typeNames.get(node);
    if (typeName) return constant(typeName === NULL_VALUE ? 0n : { type: 'type', name: typeName });
    switch (node.kind) {
      case 'literal':
        return constant(node.type === 'uint' ? { type: 'uint', value: node.value } : node.value);
      case 'ident':
        return this.variable(node, node.name);
      case 'select': {
        const direct = !node.optional && this.checked.globals.get(node.operand)?.fieldValues?.get(node.field.text);
        const operand = this.plan(node.operand);
        return direct || ((input) => read(operand(input), node.field.text, node.optional));
      }
      case 'has': {
        const operand = this.plan(node.select.operand);
        return (input) => has(operand(input), node.select.field.text);
      }
      case 'index': {
        const [operand, index] = [this.plan(node.operand), this.plan(node.index)];
        return (input) => {
          const holder = operand(input);
          return isEmptyOptional(holder) ? holder : read(holder, index(input), node.optional);
        };
      }
      case 'call':
        return this.call(node, node.name.text);
      case 'unary':
        return this.call(node, node.operator);
      case 'binary':
        return node.operator === 'in' ? this.membership(node) : this.call(node, node.operator);
      case 'logical': {
        const operands = node.operands.map((operand) => this.plan(operand));
        return (input) => decide(node.operator === '||', operands, (operand) => operand(input));
      }
      case 'conditional': {
        const [test, a, b] = [this.plan(node.condition), this.branch(node.whenTrue), this.branch(node.whenFalse)];
        return (input) => (asBool(test(input)) ? a(input) : b(input));
      }
      case 'list': {
        const items = node.items.map((item) => this.item(item));
        return (input) => items.map((item) => item(input)).filter((item) => item !== undefined);
      }
      case 'map': {
        const entries = this.entries(node.entries.map((entry) => [this.plan(entry.key), entry]));
        return (input) => CelMap.of(entries(input).map(([key, value]) => [hashable(key), value]));
      }
      case 'message': {
        const spec = this.environment.messages.get(node.name.text.replace(/^\./, ''));
        const fields = this.entries(node.fields.map((field) => [constant(field.name.text), field]));
        return (input) => spec?.build(new Map(fields(input) as [string, CelValue][])) ?? null;
      }
      case 'bind':
        return this.bind(node.variable, node.value, () => this.plan(node.body));
      case 'loop':
        return this.loop(node);
    }
  }

  private branch(node: Expr): Program<Input> {
    const run = this.plan(node);
    return node.kind === 'select' || node.kind === 'index' ? run : this.repacking(run);
  }

  private repacking(run: Program<Input>): Program<Input> {
    return this.environment.isRevised ? run : (input) => repacked(run(input));
  }

  private variable(node: Expr, name: string): Program<Input> {
    const global = this.checked.globals.get(node);
    if (global) return global.value;
    const declaration = this.checked.declarations.get(node);
    const unbound = (): never => {
      throw new Failure('unbound', `\`${name}\` takes a different value for each item`);
    };
    const value = (declaration && this.locals.get(declaration)) ?? unbound;
    return this.repacking(value);
  }

  private item({ value, optional }: Item): (input: Input) => CelValue | undefined {
    const run = this.plan(value);
    return optional ? (input) => optionalValue(run(input)) : run;
  }

  private entries(pairs: readonly (readonly [Program<Input>, Item])[]): (input: Input) => Entry[] {
    const programs = pairs.map(([key, item]) => [key, this.item(item)] as const);
    return (input) =>
      programs.flatMap(([runKey, runValue]): Entry[] => {
        const [key, value] = [runKey(input), runValue(input)];
        return value === undefined ? [] : [[key, value]];
      });
  }

  private call(node: Expr, name: string): Program<Input> {
    const operands = childrenOf(node).map((operand) => this.plan(operand));
    const [first, second] = operands;
    if ((name === 'or' || name === 'orValue') && first && second) {
      return (input) => {
        const held = first(input);
        // On a dynamic value that was read without `?`, these change nothing, or fail.
        if (!isTagged(held, 'optional')) return this.environment.isRevised ? (optionalValue(held) ?? null) : held;
        return held.value === undefined ? second(input) : name === 'or' ? held : (optionalValue(held) ?? null);
      };
    }
    const overloads = this.checked.overloads.get(node) ?? [];
    const valuesFor = (input: Input): CelValue[] => operands.map((operand) => operand(input));
    return (input) => this.dispatch(node, name, overloads, valuesFor(input));
  }

  private dispatch(node: Expr, name: string, overloads: readonly Overload[], values: readonly CelValue[]): CelValue {
    const result = dispatch(name, overloads, values);
    this.meter?.chargeCall(node, overloads, values);
    return result;
  }

  /** Kubernetes hashes the left side of `in` for a map or a list of constants, and does not evaluate it for `[]`. */
  private membership(node: Binary): Program<Input> {
    const items = node.right.kind === 'list' ? node.right.items : undefined;
    if (items?.length === 0) return constant(false);
    const isPlain = ({ value }: Item): boolean =>
      value.kind === 'literal' && value.type !== 'bytes' && value.type !== 'null';
    const isHashed = node.right.kind === 'map' || items?.every(isPlain);
    const [left, right] = [this.plan(node.left), this.plan(node.right)];
    const overloads = this.checked.overloads.get(node) ?? [];
    if (isHashed) return (input) => dispatch('in', overloads, [hashable(left(input)), right(input)]);
    return (input) => this.dispatch(node, 'in', overloads, [left(input), right(input)]);
  }

  private loop(node: Loop): Program<Input> {
    const target = this.plan(node.target);
    let current: Entry = [null, null];
    for (const [i, variable] of node.variables.entries()) this.locals.set(variable, () => current[i] ?? null);
    const [body, filter] = [this.plan(node.body), node.filter && this.plan(node.filter)];
    return (input) => {
      const on = (program: Program<Input>) => (entry: Entry) => {
        spend(1);
        current = entry;
        const result = program(input);
        if (program === body) this.meter?.chargeItem(node.macro, result);
        return result;
      };
      const collection = target(input);
      spend(isList(collection) ? collection.length / 4 : 0);
      const result = runLoop(node.macro, collection, node.variables.length, on(body), filter && on(filter));
      return this.environment.isRevised ? result : repacked(result);
    };
  }
}

function constant(value: CelValue): () => CelValue {
  return () => value;
}

function isEmptyOptional(value: CelValue): boolean {
  return isTagged(value, 'optional') && value.value === undefined;
}
