import { childrenOf, type Binary, type Expr, type Item, type Loop, type Name } from '../ast';
import type { Checked } from '../check/checker';
import type { ByDomain, SelectorDevice } from '../device';
import type { Environment } from '../environment';
import { Failure, spend } from '../failure';
import { NULL_VALUE } from '../library/messages';
import { heldBy, passedOn } from '../library/optionals';
import { CelMap, hashable, isList, isTagged, type CelValue } from '../values';
import { has, read } from './access';
import { dispatch } from './dispatch';
import { asBool, decide, runLoop, type Entry } from './loops';

/** Throws a `Failure`. */
export type Program = (device: SelectorDevice) => CelValue;

/** Where a variable's value is kept. CEL has no recursion, so each declaration needs only one. */
type Slot = { read: Program };

const EMPTY_MAP = new CelMap();

function domainsOf(domains: ByDomain<CelValue>): CelMap {
  return new CelMap(new Map(Array.from(domains, ([domain, names]) => [domain, new CelMap(names)])), EMPTY_MAP);
}

const DEVICE_FIELDS: ReadonlyMap<string, Program> = new Map<string, Program>([
  ['driver', (device) => device.driver],
  ['attributes', (device) => domainsOf(device.attributes)],
  ['capacity', (device) => domainsOf(device.capacity)],
  ['allowMultipleAllocations', (device) => device.allowMultipleAllocations],
]);

/** Turns a well-typed node into closures. `enclosing` are the nodes around it, whose `cel.bind` variables it may read. */
export function compile(node: Expr, enclosing: readonly Expr[], checked: Checked, environment: Environment): Program {
  const compiler = new Compiler(checked, environment);
  const binds = enclosing.filter((outer) => outer.kind === 'bind');
  const inside = (i: number): Program => {
    const bind = binds[i];
    return bind ? compiler.bind(bind.variable, bind.value, () => inside(i + 1)) : compiler.compile(node);
  };
  return inside(0);
}

class Compiler {
  private readonly slots = new Map<Name, Slot>();

  constructor(
    private readonly checked: Checked,
    private readonly environment: Environment,
  ) {}

  compile(node: Expr): Program {
    const run = this.unplaced(node);
    if (node.kind === 'literal') return run;
    return (device) => {
      try {
        spend(1);
        return run(device);
      } catch (error) {
        throw error instanceof Failure ? error.at(node) : error;
      }
    };
  }

  /** The value is computed when it is first read, so an unused one cannot fail. */
  bind(variable: Name, valueNode: Expr, compileBody: () => Program): Program {
    const value = this.compile(valueNode);
    let known: CelValue | undefined;
    this.slots.set(variable, { read: (device) => (known === undefined ? (known = value(device)) : known) });
    const body = compileBody();
    return (device) => {
      known = undefined;
      return body(device);
    };
  }

  private unplaced(node: Expr): Program {
    const typeName = this.checked.typeNames.get(node);
    if (typeName) return constant(typeName === NULL_VALUE ? 0n : { type: 'type', name: typeName });
    switch (node.kind) {
      case 'literal':
        return constant(node.type === 'uint' ? { type: 'uint', value: node.value } : node.value);
      case 'ident':
        return this.variable(node, node.name);
      case 'select': {
        const direct = this.isDevice(node.operand) && !node.optional && DEVICE_FIELDS.get(node.field.text);
        const operand = this.compile(node.operand);
        return direct || ((device) => read(operand(device), node.field.text, node.optional));
      }
      case 'has': {
        const operand = this.compile(node.select.operand);
        return (device) => has(operand(device), node.select.field.text);
      }
      case 'index': {
        const [operand, index] = [this.compile(node.operand), this.compile(node.index)];
        return (device) => {
          const holder = operand(device);
          return isEmptyOptional(holder) ? holder : read(holder, index(device), node.optional);
        };
      }
      case 'call':
        return this.call(node, node.name.text);
      case 'unary':
        return this.call(node, node.operator);
      case 'binary':
        return node.operator === 'in' ? this.membership(node) : this.call(node, node.operator);
      case 'logical': {
        const operands = node.operands.map((operand) => this.compile(operand));
        return (device) => decide(node.operator === '||', operands, (operand) => operand(device));
      }
      case 'conditional': {
        const [test, a, b] = [this.compile(node.condition), this.branch(node.whenTrue), this.branch(node.whenFalse)];
        return (device) => (asBool(test(device)) ? a(device) : b(device));
      }
      case 'list': {
        const items = node.items.map((item) => this.item(item));
        return (device) => items.map((item) => item(device)).filter((item) => item !== undefined);
      }
      case 'map': {
        const entries = this.entries(node.entries.map((entry) => [this.compile(entry.key), entry]));
        return (device) => CelMap.of(entries(device).map(([key, value]) => [hashable(key), value]));
      }
      case 'message': {
        const spec = this.environment.messages.get(node.name.text.replace(/^\./, ''));
        const fields = this.entries(node.fields.map((field) => [constant(field.name.text), field]));
        return (device) => spec?.build(new Map(fields(device) as [string, CelValue][])) ?? null;
      }
      case 'bind':
        return this.bind(node.variable, node.value, () => this.compile(node.body));
      case 'loop':
        return this.loop(node);
    }
  }

  private branch(node: Expr): Program {
    const run = this.compile(node);
    return node.kind === 'select' || node.kind === 'index' ? run : (device) => passedOn(run(device));
  }

  private isDevice(node: Expr): boolean {
    return (
      node.kind === 'ident' && this.checked.types.get(node)?.name === 'device' && !this.checked.declarations.has(node)
    );
  }

  private variable(node: Expr, name: string): Program {
    const declaration = this.checked.declarations.get(node);
    if (!declaration)
      return (device) => CelMap.of(Array.from(DEVICE_FIELDS, ([field, value]) => [field, value(device)]));
    const unbound = (): never => {
      throw new Failure('unbound', `\`${name}\` takes a different value for each item`);
    };
    const value = this.slots.get(declaration)?.read ?? unbound;
    return (device) => passedOn(value(device));
  }

  private item({ value, optional }: Item): (device: SelectorDevice) => CelValue | undefined {
    const run = this.compile(value);
    return optional ? (device) => heldBy(run(device)) : run;
  }

  private entries(pairs: readonly (readonly [Program, Item])[]): (device: SelectorDevice) => Entry[] {
    const programs = pairs.map(([key, item]) => [key, this.item(item)] as const);
    return (device) =>
      programs.flatMap(([runKey, runValue]): Entry[] => {
        const [key, value] = [runKey(device), runValue(device)];
        return value === undefined ? [] : [[key, value]];
      });
  }

  private call(node: Expr, name: string): Program {
    const operands = childrenOf(node).map((operand) => this.compile(operand));
    const [first, second] = operands;
    if ((name === 'or' || name === 'orValue') && first && second) {
      return (device) => {
        const held = first(device);
        // On an attribute that was read without `?`, these change nothing.
        if (!isTagged(held, 'optional')) return held;
        return held.value === undefined ? second(device) : name === 'or' ? held : (heldBy(held) ?? null);
      };
    }
    const overloads = this.checked.overloads.get(node) ?? [];
    return (device) =>
      dispatch(
        name,
        overloads,
        operands.map((operand) => operand(device)),
      );
  }

  /** Kubernetes hashes what it seeks in a map or among constants, and does not evaluate what it would seek in `[]`. */
  private membership(node: Binary): Program {
    const items = node.right.kind === 'list' ? node.right.items : undefined;
    if (items?.length === 0) return constant(false);
    const isPlain = ({ value }: Item): boolean =>
      value.kind === 'literal' && value.type !== 'bytes' && value.type !== 'null';
    const isHashed = node.right.kind === 'map' || items?.every(isPlain);
    const [left, right] = [this.compile(node.left), this.compile(node.right)];
    const overloads = this.checked.overloads.get(node) ?? [];
    return (device) => dispatch('in', overloads, [isHashed ? hashable(left(device)) : left(device), right(device)]);
  }

  private loop(node: Loop): Program {
    const target = this.compile(node.target);
    let current: Entry = [null, null];
    for (const [i, variable] of node.variables.entries()) this.slots.set(variable, { read: () => current[i] ?? null });
    const [body, filter] = [this.compile(node.body), node.filter && this.compile(node.filter)];
    return (device) => {
      const on = (program: Program) => (entry: Entry) => {
        spend(1);
        current = entry;
        return program(device);
      };
      const collection = target(device);
      spend(isList(collection) ? collection.length / 4 : 0);
      return runLoop(node.macro, collection, node.variables.length, on(body), filter && on(filter));
    };
  }
}

function constant(value: CelValue): Program {
  return () => value;
}

function isEmptyOptional(value: CelValue): boolean {
  return isTagged(value, 'optional') && value.value === undefined;
}
