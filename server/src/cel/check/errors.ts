import { nearest } from '../../base/nearest';
import { capitalised, didYouMean } from '../../base/words';
import { parseQuantity } from '../../kube/quantity';
import { parseSemver } from '../../kube/semver';
import { dottedName, stringLiteral } from '../ast';
import type { Binary, Call, Expr, Index, Loop, Select, Span, Unary } from '../ast';
import { type Environment, LIST_EXTENSIONS, type Overload } from '../library/environment';
import { MACRO_FORMS, isLoopMacro } from '../syntax/macros';
import { formatType, isDynamic, makeType, sameKind, type Type } from '../types';

/** The wording of a type problem. Without a span it covers the whole node. */
export interface TypeIssue {
  readonly message: string;
  readonly span?: Span;
  readonly replacement?: string;
}

/** What other languages call a function, and CEL's name for it. */
const SYNONYMS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    size: 'length len count',
    lowerAscii: 'toLowerCase toLower lower',
    upperAscii: 'toUpperCase toUpper upper',
    matches: 'match test',
    exists: 'any some',
    all: 'every',
    semver: 'version',
    orValue: 'orElse default',
    compareTo: 'compare cmp',
    isGreaterThan: 'greaterThan gt',
    isLessThan: 'lessThan lt',
    asInteger: 'asInt toInt',
  }).flatMap(([ours, theirs]) => theirs.split(' ').map((name) => [name, ours] as const)),
);

const code = (type: Type): string => `\`${formatType(type)}\``;

function suggesting(
  message: string,
  span: Span | undefined,
  replacement: string | undefined,
  otherwise = '',
): TypeIssue {
  return { span, replacement, message: message + (didYouMean(replacement) || otherwise) };
}

/** The declared name that a wrong one most likely stands for. */
function meantName(name: string, declared: readonly string[], { wording }: Environment): string | undefined {
  const synonym = wording.synonyms?.get(name) ?? '';
  return declared.includes(synonym) ? synonym : nearest(name, declared);
}

export function unknownName(name: string, locals: readonly string[], environment: Environment): TypeIssue {
  const message = `There is no variable \`${name}\`.`;
  const owner = [...environment.variables].find(([, { type }]) => type.object?.fields.has(name));
  if (owner) return suggesting(message, undefined, `${owner[0]}.${name}`);
  const globals = [...environment.variables.keys()];
  const hint = ` A ${environment.wording.noun} reads \`${globals.join('` or `')}\`; a string needs quotes.`;
  return suggesting(message, undefined, meantName(name, [...globals, 'true', 'false', ...locals], environment), hint);
}

export function unknownField({ field }: Select, holder: Type, environment: Environment): TypeIssue {
  const name = field.text;
  if (!holder.object) {
    const method = SYNONYMS.get(name) ?? name;
    const meant = methodsOf(holder, environment).includes(method) ? `${method}()` : undefined;
    return suggesting(`A value of type ${code(holder)} has no field \`${name}\`.`, field, meant);
  }
  const gated = environment.wording.gated?.get(`${holder.object.name}.${name}`);
  if (gated) return { span: field, message: gated };
  const fields = [...holder.object.fields.keys()];
  const meant = meantName(name, fields, environment);
  return suggesting(`${code(holder)} has no field \`${name}\`.`, field, meant, ` It has \`${fields.join('`, `')}\`.`);
}

function couldBe(given: Type, wanted: Type): boolean {
  if ([given, wanted].some((type) => isDynamic(type) || type.name === 'variable')) return true;
  return sameKind(given, wanted) && given.params.every((param, i) => couldBe(param, wanted.params[i] ?? param));
}

export function takesTarget(overload: Overload, target: Type): boolean {
  return overload.isMethod && overload.params[0] !== undefined && couldBe(target, overload.params[0]);
}

function methodsOf(target: Type, { functions }: Environment): string[] {
  return [...functions]
    .filter(([, { overloads }]) => overloads.some((o) => takesTarget(o, target)))
    .map(([name]) => name);
}

export function unknownFunction(
  { name, target }: Call,
  targetType: Type | undefined,
  environment: Environment,
): TypeIssue {
  const prefix = target && targetType?.name === 'error' ? dottedName(target) : undefined;
  const written = prefix === undefined ? name.text : `${prefix}.${name.text}`;
  const span = { start: prefix === undefined ? name.start : (target?.start ?? 0), end: name.end };
  const forms = MACRO_FORMS.get(written)?.forms;
  if (forms) return { span, message: `\`${written}\` is written \`${forms.join('` or `')}\`.` };
  const { noun, gated } = environment.wording;
  const needsGate = gated?.get(name.text);
  if (needsGate) return { span: name, message: needsGate };
  if (environment.lacksListExtensions && LIST_EXTENSIONS.includes(written))
    return { span, message: `\`${written}\` comes with Kubernetes 1.35.` };
  const message = `${capitalised(noun)}s have no function \`${written}\`.`;
  const [, order] = /^(?:is)?(greater|less)(?:Than)?OrEquals?(?:To)?$/i.exec(written) ?? [];
  if (order) {
    const operator = order.toLowerCase() === 'less' ? '<=' : '>=';
    return { span, message: `${message} Write \`.compareTo(…) ${operator} 0\`.` };
  }
  const candidates =
    targetType && prefix === undefined
      ? [...methodsOf(targetType, environment), ...[...MACRO_FORMS.keys()].filter(isLoopMacro)]
      : [...environment.functions.keys(), 'has', 'cel.bind'];
  const synonym = SYNONYMS.get(written) ?? '';
  const meant = candidates.includes(synonym) ? synonym : nearest(written, candidates);
  return suggesting(message, span, meant);
}

export function badIndex({ index }: Index, container: Type, key: Type): TypeIssue {
  const holder = container.name === 'optional' ? (container.params[0] ?? container) : container;
  const wanted = holder.name === 'list' ? makeType('int') : holder.name === 'map' ? holder.params[0] : undefined;
  if (wanted) return { span: index, message: `This index must be ${code(wanted)}, but it is ${code(key)}.` };
  if (holder.object) {
    const field = stringLiteral(index) ?? [...holder.object.fields.keys()][0] ?? 'field';
    return { message: `${code(holder)} is read with a dot, as in \`${holder.object.name}.${field}\`.` };
  }
  return { message: `A value of type ${code(container)} cannot be indexed.` };
}

export function notIterable({ macro, name }: Loop, target: Type, { wording }: Environment): TypeIssue {
  if (macro.startsWith('opt'))
    return { span: name, message: `\`${macro}\` works on an optional, not on ${code(target)}.` };
  const hint = target.name === 'any' && wording.any ? ` ${wording.any.notIterable}` : '';
  const what = macro === 'sortBy' ? 'a list' : 'a list or a map';
  return { span: name, message: `\`${macro}\` works on ${what}, not on ${code(target)}.${hint}` };
}

/** `string.replace(old: string, new: string)` */
export function formatSignature(name: string, { isMethod, params, labels }: Overload): string {
  return `${isMethod && params[0] ? `${formatType(params[0])}.` : ''}${name}(${labels.join(', ')})`;
}

export function noOverload(
  node: Call | Unary | Binary,
  types: readonly Type[],
  overloads: readonly Overload[],
  source: (span: Span) => string,
  { wording }: Environment,
): TypeIssue {
  const [first = makeType('dyn'), second = first] = types;
  if (node.kind === 'unary') {
    const hint = node.operator === '!' ? ' To negate a comparison, put it in parentheses.' : '';
    return { message: `\`${node.operator}\` does not work on ${code(first)}.${hint}` };
  }
  if (node.kind === 'binary') {
    const sides = [first, second].map((type) => (type.name === 'any' && wording.any?.noun) || code(type));
    const message = `\`${node.operator}\` does not work on ${sides.join(' and ')}.`;
    return { span: node.operatorSpan, message: `${message} ${operatorHint(node, first, second, source)}`.trim() };
  }
  const name = node.name.text;
  const isMethod = node.target !== undefined;
  const fitting = overloads.filter((overload) => (isMethod ? takesTarget(overload, first) : !overload.isMethod));
  const args = types.slice(Number(isMethod));
  const [argument, extra] = node.args;
  if (!isMethod && argument && !extra && first.name === name && (name === 'quantity' || name === 'semver'))
    return {
      replacement: source(argument),
      message: `This is a ${name} already. Remove the \`${name}(…)\` around it.`,
    };
  const wrapped = wrappedArgument(node.args, args, fitting, source);
  if (wrapped) return wrapped;
  const forms = [
    ...new Set((fitting.length > 0 ? fitting : overloads).map((overload) => formatSignature(name, overload))),
  ];
  const usage = `It is written \`${forms.slice(0, 4).join('` or `')}\`${forms.length > 4 ? ', among others' : ''}.`;
  if (isMethod && fitting.length === 0)
    return {
      span: node.name,
      message: `A value of type ${code(first)} has no method \`${name}\`. ${unwrapHint(first) || usage}`,
    };
  const given = args.length === 0 ? 'no arguments' : args.map(code).join(', ');
  return { span: node.name, message: `\`${name}\` cannot be called with ${given}. ${usage}` };
}

function unwrapHint(...types: Type[]): string {
  return types.some((type) => type.name === 'optional') ? 'Take the value out of the optional with `.orValue(…)`.' : '';
}

/** `compareTo("40Gi")`, where `compareTo(quantity("40Gi"))` is meant. */
function wrappedArgument(
  [arg, extra]: readonly Expr[],
  [type]: readonly Type[],
  fitting: readonly Overload[],
  source: (span: Span) => string,
): TypeIssue | undefined {
  const wanted = fitting
    .map((overload) => overload.params[1]?.name)
    .filter((name) => name === 'quantity' || name === 'semver');
  if (!arg || extra || !type || wanted.length === 0 || arg.kind !== 'literal') return undefined;
  if (type.name !== 'string' && type.name !== 'int' && type.name !== 'double') return undefined;
  const text = type.name === 'string' ? source(arg) : `"${source(arg)}"`;
  const reader = wanted.length === 1 ? wanted[0] : /^.\d+\.\d+\.\d/.test(text) ? 'semver' : 'quantity';
  const replacement = `${reader}(${text})`;
  return { span: arg, replacement, message: `This must be a ${reader}, not ${code(type)}. Write \`${replacement}\`.` };
}

/** The right side as an argument of type `reader`, in the user's own figures if they are valid, else as an example. */
function asArgument(right: Expr, type: Type, reader: string, source: (span: Span) => string): string {
  if (type.name === reader) return source(right).length <= 30 ? source(right) : '…';
  const text = stringLiteral(right) ?? source(right);
  if (reader === 'quantity') return `quantity("${parseQuantity(text) ? text : '40Gi'}")`;
  return `semver("${parseSemver(text) ? text : '1.2.3'}")`;
}

function operatorHint(node: Binary, left: Type, right: Type, source: (span: Span) => string): string {
  const { operator } = node;
  const special = [left, right].find((type) => type.name === 'quantity' || type.name === 'semver')?.name;
  const example = special && asArgument(node.right, right, special, source);
  if (special && /^[<>]/.test(operator)) return `Write \`.compareTo(${example}) ${operator} 0\`.`;
  if (special && /^[=!]/.test(operator) && !unwrapHint(left, right))
    return `Compare it with a ${special}${right.name === special ? '' : `: \`${example}\``}.`;
  if (special === 'quantity' && /^[+-]/.test(operator)) return `Use \`.${operator === '+' ? 'add' : 'sub'}(…)\`.`;
  if (operator === 'in' && right.name === 'string') return `For part of a string, use \`.contains(…)\`.`;
  const convertible = [left, right].every((type) => ['int', 'uint', 'double', 'string'].includes(type.name));
  const conversion = convertible && left.name !== right.name ? `Convert one side, as with \`${left.name}(…)\`.` : '';
  return unwrapHint(left, right) || conversion;
}
