import { childrenOf, dottedName, walk } from '../ast';
import type { Binary, Call, Expr, Index, Item, Loop, Message, Name, Select, Span, Unary } from '../ast';
import type { Environment, Overload, Variable } from '../library/environment';
import { ORDERED_TYPES } from '../library/define';
import { NULL_VALUE } from '../library/messages';
import type { Problem } from '../problem';
import { BOOL, DYN, ERROR, INT, formatType, isDynamic, makeType, paramOf, parseTypes, type Type } from '../types';
import * as errors from './errors';
import { Unifier } from './unifier';

/** What checking learnt about a tree. */
export interface Checked<Input = never> {
  readonly types: ReadonlyMap<Expr, Type>;
  /** For a call or an operator, the overloads that its operands may reach. */
  readonly overloads: ReadonlyMap<Expr, readonly Overload[]>;
  /** For a variable of the environment, its declaration. */
  readonly globals: ReadonlyMap<Expr, Variable<Input>>;
  /** For a variable of a macro, the name that declares it. */
  readonly declarations: ReadonlyMap<Expr, Name>;
  /** For a node that names a type or an enum value, that name. */
  readonly typeNames: ReadonlyMap<Expr, string>;
  readonly problems: readonly Problem[];
}

/** A container, its key, and what indexing gives. The first two give a plain value; the others an optional. */
const INDEXING = ['list(V), int, V', 'map(K, V), K, V', 'optional(list(V)), int, V', 'optional(map(K, V)), K, V'];

export function check<Input>(tree: Expr, text: string, environment: Environment<Input>): Checked<Input> {
  return new Checker(text, environment).run(tree);
}

class Checker<Input> {
  private readonly types = new Map<Expr, Type>();
  private readonly overloads = new Map<Expr, Overload[]>();
  private readonly globals = new Map<Expr, Variable<Input>>();
  private readonly declarations = new Map<Expr, Name>();
  private readonly typeNames = new Map<Expr, string>();
  private readonly problems: Problem[] = [];
  private readonly scope: { name: Name; type: Type }[] = [];
  private readonly unifier = new Unifier();

  constructor(
    private readonly text: string,
    private readonly environment: Environment<Input>,
  ) {}

  run(tree: Expr): Checked<Input> {
    this.visit(tree);
    const { types, overloads, globals, declarations, typeNames, problems } = this;
    for (const [node, type] of types) types.set(node, this.unifier.resolve(type, true));
    return { types, overloads, globals, declarations, typeNames, problems };
  }

  private visit(node: Expr): Type {
    const type = this.infer(node);
    this.types.set(node, type);
    return type;
  }

  private known(node: Expr): Type {
    return this.unifier.resolve(this.visit(node));
  }

  private report(node: Expr, issue: errors.TypeIssue): Type {
    const { start, end } = issue.span ?? node;
    this.problems.push({ kind: 'type', start, end, message: issue.message, node, replacement: issue.replacement });
    return ERROR;
  }

  private expect(node: Expr, wanted: Type, role: string): void {
    const type = this.visit(node);
    if (!this.unifier.accepts([type], [wanted]))
      this.report(node, { message: `${role} must be ${this.show(wanted)}, but this is ${this.show(type)}.` });
  }

  private show(type: Type): string {
    return `\`${formatType(this.unifier.resolve(type))}\``;
  }

  private infer(node: Expr): Type {
    switch (node.kind) {
      case 'literal':
        return makeType(node.type);
      case 'ident':
        return this.variable(node, node.name);
      case 'select':
        return this.typeName(node) ?? this.select(node);
      case 'has':
        this.types.set(node.select, this.select(node.select));
        return BOOL;
      case 'index':
        return this.index(node);
      case 'call':
        return this.call(node, node.name.text.replace(/^\./, ''));
      case 'unary':
      case 'binary':
        return this.call(node, node.operator);
      case 'logical':
        for (const operand of node.operands) this.expect(operand, BOOL, `Each side of \`${node.operator}\``);
        return BOOL;
      case 'conditional': {
        this.expect(node.condition, BOOL, 'The condition before `?`');
        const [result, a, b] = [this.unifier.fresh(), this.visit(node.whenTrue), this.visit(node.whenFalse)];
        if (this.unifier.accepts([a, b], [result, result])) return this.unifier.resolve(result);
        const message = `Both results of \`? :\` need one type, but they are ${this.show(a)} and ${this.show(b)}.`;
        return this.report(node.whenFalse, { message });
      }
      case 'list':
        return makeType('list', this.common(node.items.map((item) => this.item(item))));
      case 'map': {
        const pairs = node.entries.map((entry) => [this.visit(entry.key), this.item(entry)] as const);
        return makeType('map', this.common(pairs.map(([key]) => key)), this.common(pairs.map(([, value]) => value)));
      }
      case 'message':
        return this.message(node);
      case 'bind':
        return this.within([node.variable], [this.visit(node.value)], () => this.visit(node.body));
      case 'loop':
        return this.loop(node);
    }
  }

  private within(names: readonly Name[], types: readonly Type[], infer: () => Type): Type {
    this.scope.push(...names.map((name, i) => ({ name, type: types[i] ?? DYN })));
    const type = infer();
    this.scope.length -= names.length;
    return type;
  }

  private local(name: string | undefined): { name: Name; type: Type } | undefined {
    return this.scope.findLast((variable) => variable.name.text === name);
  }

  private variable(node: Expr, written: string): Type {
    const name = written.replace(/^\./, '');
    const local = name !== written && this.environment.isRevised ? undefined : this.local(name);
    if (local) this.declarations.set(node, local.name);
    if (local) return local.type;
    const global = this.environment.variables.get(name);
    if (global) this.globals.set(node, global);
    if (global) return global.type;
    const names = this.scope.map((variable) => variable.name.text);
    return this.typeName(node) ?? this.report(node, errors.unknownName(name, names, this.environment));
  }

  private typeName(node: Expr): Type | undefined {
    const name = dottedName(node)?.replace(/^\./, '') ?? '';
    const type = this.environment.typeNames.get(name);
    if (!type && name !== NULL_VALUE) return undefined;
    if (this.environment.isRevised && this.local(dottedName(node)?.split('.')[0])) return undefined;
    this.typeNames.set(node, name);
    walk(node, (part) => this.types.set(part, DYN));
    return type ? makeType('type', type) : INT;
  }

  private select(node: Select): Type {
    const operand = this.known(node.operand);
    const holder = operand.name === 'optional' ? paramOf(operand, 0) : operand;
    let field: Type | undefined;
    if (holder.name === 'map') field = paramOf(holder, 1);
    else if (holder.object) field = holder.object.fields.get(node.field.text);
    else if (holder.name === 'error') return ERROR;
    else if (isDynamic(holder) || (holder.name === 'variable' && this.unifier.accepts([DYN], [holder]))) field = DYN;
    if (!field) return this.report(node, errors.unknownField(node, holder, this.environment));
    return node.optional || operand !== holder ? makeType('optional', field) : field;
  }

  private index(node: Index): Type {
    const given = [this.visit(node.operand), this.visit(node.index)];
    const results = INDEXING.flatMap((signature, i) => {
      const [container = DYN, key = DYN, value = DYN] = this.unifier.instantiate(parseTypes(signature));
      if (!this.unifier.accepts(given, [container, key])) return [];
      return this.unifier.resolve(node.optional || i >= 2 ? makeType('optional', value) : value);
    });
    const [container = DYN, key = DYN] = given.map((type) => this.unifier.resolve(type));
    return this.merge(results, given) ?? this.report(node, errors.badIndex(node, container, key));
  }

  private call(node: Call | Unary | Binary, name: string): Type {
    const operands = childrenOf(node);
    const isMethod = node.kind === 'call' && node.target !== undefined;
    const declared = this.environment.functions.get(name);
    if (!declared && node.kind === 'call') {
      // The operands of what may be a misspelt macro hold variables that only the macro would declare.
      const count = this.problems.length;
      const [target] = operands.map((operand) => this.known(operand));
      this.problems.length = count;
      return this.report(node, errors.unknownFunction(node, isMethod ? target : undefined, this.environment));
    }
    const given = operands.map((operand) => this.visit(operand));
    const reached: Overload[] = [];
    const results: Type[] = [];
    for (const overload of declared?.overloads ?? []) {
      if (overload.isMethod !== isMethod || overload.params.length !== given.length) continue;
      const [result = DYN, ...params] = this.unifier.instantiate([overload.result, ...overload.params]);
      if (!this.unifier.accepts(given, params)) continue;
      reached.push(overload);
      results.push(this.unifier.resolve(result));
    }
    this.overloads.set(node, reached);
    const result = this.merge(results, given);
    if (result) return result;
    const types = given.map((type) => this.unifier.resolve(type));
    if (types.some((type) => type.name === 'error')) return ERROR;
    const source = ({ start, end }: Span): string => this.text.slice(start, end);
    return this.report(node, errors.noOverload(node, types, declared?.overloads ?? [], source, this.environment));
  }

  /** The one result of all overloads that fit; `dyn` if they disagree. */
  private merge(results: readonly Type[], given: readonly Type[]): Type | undefined {
    const [first] = results;
    if (!first || results.every((result) => this.unifier.same(result, first))) return first;
    if (given.some((type) => type.name === 'error')) return ERROR;
    return first.name === 'any' ? first : DYN;
  }

  private item({ value, optional }: Item): Type {
    const type = this.visit(value);
    if (!optional || isDynamic(type)) return type;
    if (type.name === 'optional') return paramOf(type, 0);
    return this.report(value, { message: `An item marked \`?\` must be an optional, but this is ${this.show(type)}.` });
  }

  /** The item type of a literal. Mixed items are reported later, once their types are final. */
  private common(types: readonly Type[]): Type {
    if (types.length === 0) return this.unifier.fresh();
    return types.reduce((a, b) => (this.unifier.accepts([a], [b]) ? this.unifier.wider(a, b) : DYN));
  }

  private message(node: Message): Type {
    const spec = this.environment.messages.get(node.name.text.replace(/^\./, ''));
    const types = node.fields.map((field) => this.item(field));
    if (!spec)
      return this.report(node, { span: node.name, message: `There is no message type \`${node.name.text}\`.` });
    for (const [i, { name, value }] of node.fields.entries()) {
      const [wanted] = Object.hasOwn(spec.fields, name.text) ? parseTypes(spec.fields[name.text] ?? '') : [];
      if (!wanted) this.report(node, { span: name, message: `\`${node.name.text}\` has no field \`${name.text}\`.` });
      else if (!this.unifier.accepts([wanted], [types[i] ?? DYN]))
        this.report(value, { message: `\`${name.text}\` must be ${this.show(wanted)}.` });
    }
    return { ...(parseTypes(spec.type)[0] ?? DYN), nullable: spec.nullable };
  }

  private loop(node: Loop): Type {
    const target = this.known(node.target);
    const variables = this.loopVariables(node, target);
    if (!variables) this.report(node, errors.notIterable(node, target, this.environment));
    return this.within(node.variables, variables ?? [ERROR, ERROR], () => {
      if (node.filter) this.expect(node.filter, BOOL, `The filter of \`${node.macro}\``);
      const result = this.loopResult(node, target, variables?.[0] ?? ERROR);
      return variables || result === BOOL ? result : ERROR;
    });
  }

  private loopVariables({ macro, variables }: Loop, target: Type): readonly Type[] | undefined {
    if (target.name === 'error') return [ERROR, ERROR];
    if (macro === 'optMap' || macro === 'optFlatMap') {
      const value = this.unifier.fresh();
      return this.unifier.accepts([target], [makeType('optional', value)]) ? [this.unifier.resolve(value)] : undefined;
    }
    if (target.name === 'list') return variables.length === 2 ? [INT, paramOf(target, 0)] : target.params;
    if (target.name === 'map') return macro === 'sortBy' ? undefined : target.params;
    const isOpen = target.name === 'dyn' || (target.name === 'variable' && this.unifier.accepts([DYN], [target]));
    return isOpen ? [DYN, DYN] : undefined;
  }

  private loopResult({ macro, body }: Loop, target: Type, first: Type): Type {
    const role = `The last argument of \`${macro}\``;
    const [key, value] = [this.unifier.fresh(), this.unifier.fresh()];
    const shaped = (shape: Type): Type => {
      this.expect(body, shape, role);
      return this.unifier.resolve(shape);
    };
    switch (macro) {
      case 'map':
      case 'transformList':
        return makeType('list', this.known(body));
      case 'transformMap':
        return makeType('map', first, this.known(body));
      case 'transformMapEntry':
        return shaped(makeType('map', key, value));
      case 'optMap':
        return makeType('optional', this.known(body));
      case 'optFlatMap': {
        const type = this.known(body);
        if (isDynamic(type) || type.name === 'null') return type.name === 'null' ? makeType('optional', value) : type;
        if (this.unifier.accepts([type], [makeType('optional', value)])) return this.unifier.resolve(type);
        return this.report(body, { message: `${role} must be an optional. For a plain value, use \`optMap\`.` });
      }
      case 'sortBy': {
        const type = this.visit(body);
        if (this.environment.lacksListExtensions)
          this.report(body, { message: '`sortBy` comes with Kubernetes 1.35.' });
        else if (!parseTypes(ORDERED_TYPES.join()).some((ordered) => this.unifier.accepts([type], [ordered])))
          this.report(body, { message: `\`sortBy\` cannot order by ${this.show(type)}.` });
        return target.name === 'list' ? target : isDynamic(type) ? DYN : makeType('list', DYN);
      }
      default:
        this.expect(body, BOOL, role);
        return macro === 'filter' ? makeType('list', first) : BOOL;
    }
  }
}
