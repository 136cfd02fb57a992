import type * as CelJs from '@marcbachmann/cel-js';
import { dottedName, withParentheses, type BinaryOperator, type Expr, type Item, type Name, type Span } from '../ast';
import type { Declarations } from '../library/environment';
import { SyntaxIssue, type Problem } from '../problem';
import { parseWithCelJs } from './celJs';
import { bridgeDialect, type CodeToken } from './dialect';
import { MAX_DEPTH, tooDeep, unexpected } from './errors';
import { badEscape, constantOf, numberConstant } from './literals';
import { recogniseMacro } from './macros';
import { RESERVED, endsValue, isName } from './tokens';

/** The tree, or the first syntax problem. The declarations serve only its message. */
export function parse(
  text: string,
  { variables, wording, isRevised }: Declarations<never>,
): { tree?: Expr; problem?: Problem } {
  try {
    const { source, tokens } = bridgeDialect(text, isRevised);
    if (tokens.length === 0) {
      const message = `The expression is empty. Write a condition on \`${[...variables.keys()].join('` or `')}\`.`;
      throw new SyntaxIssue({ start: 0, end: text.length }, message);
    }
    rejectMixedSigns(tokens);
    return { tree: new Adapter(text, tokens).read(source) };
  } catch (error) {
    if (!(error instanceof SyntaxIssue)) throw error;
    const { problem } = error;
    const hint = problem.kind === 'too-deep' ? ` Split it into several ${wording.noun}s.` : '';
    return { problem: { ...problem, message: problem.message + hint } };
  }
}

/** CEL has `!!x` and `--x`, but not `!-x`. Refusing these first also keeps cel-js from recursing on a long run. */
function rejectMixedSigns(tokens: readonly CodeToken[]): void {
  const isPrefix = (i: number): boolean => /^[!-]+$/.test(tokens[i]?.text ?? '') && !endsValue(tokens[i - 1]);
  const mixed = tokens.find((_, i) => isPrefix(i) && isPrefix(i - 1));
  if (mixed)
    throw new SyntaxIssue(mixed, '`!` and `-` cannot follow each other. Put parentheses around the inner one.');
}

function between(first: Expr, last: Expr): Span {
  return { start: withParentheses(first).start, end: withParentheses(last).end };
}

/** Turns cel-js's tree into ours. That tree omits parentheses and the positions of operators, so those are looked up. */
class Adapter {
  /** For each offset, the index of the token there, or else of the next one. */
  private readonly indexes: Uint32Array;

  constructor(
    private readonly text: string,
    private readonly tokens: readonly CodeToken[],
  ) {
    this.indexes = new Uint32Array(text.length + 1).fill(tokens.length);
    for (const [i, { end }] of tokens.entries()) this.indexes.fill(i, tokens[i - 1]?.end ?? 0, end);
  }

  read(source: string): Expr {
    const parsed = parseWithCelJs(source);
    if (!(parsed instanceof Error)) return this.expression(parsed, 0);
    const offset = parsed.range?.start ?? 0;
    if (/escape|surrogate/.test(parsed.code)) throw badEscape(this.text, offset, parsed.code);
    // For a number that is out of range, this throws a better message.
    if (/^invalid_.*(number|integer)$/.test(parsed.code)) numberConstant(this.tokenAt(offset));
    throw this.unexpectedAt(offset);
  }

  /** The token at an offset, or one that is some steps from it. */
  private tokenAt(offset: number, steps = 0): CodeToken {
    return this.tokens[(this.indexes[offset] ?? 0) + steps] ?? { kind: 'symbol', text: '', start: offset, end: offset };
  }

  private unexpectedAt(offset: number): SyntaxIssue {
    return unexpected(this.text, this.tokens, this.indexes[offset] ?? this.tokens.length);
  }

  private expression(parsed: CelJs.ASTNode, depth: number): Expr {
    return this.noteParentheses(this.node(parsed, depth));
  }

  private noteParentheses(node: Expr): Expr {
    const { start, end } = withParentheses(node);
    const [opener, closer] = [this.tokenAt(start, -1), this.tokenAt(end)];
    if (opener.text !== '(' || closer.text !== ')' || isName(this.tokenAt(start, -2))) return node;
    return this.noteParentheses({ ...node, outer: { start: opener.start, end: closer.end } });
  }

  private item(value: Expr, first = withParentheses(value)): Item {
    return { value, optional: this.tokenAt(first.start).optional ?? false };
  }

  private node(parsed: CelJs.ASTNode, depth: number): Expr {
    const token = this.tokenAt(parsed.start);
    const span = { start: token.start, end: parsed.end };
    switch (parsed.op) {
      case 'value':
        return { kind: 'literal', ...constantOf(token, parsed.args), ...span };
      case 'id':
        return { kind: 'ident', name: unreserved(token).text, ...span };
      case '!_':
      case '-_': {
        const operand = this.expression(parsed.args, depth);
        const outer = { start: token.start, end: withParentheses(operand).end };
        if (token.text.length % 2 === 0) return { ...operand, outer };
        return { kind: 'unary', operator: parsed.op === '!_' ? '!' : '-', operand, ...outer };
      }
      case '&&':
      case '||':
        return this.logical(parsed, parsed.op, depth);
      case 'list':
        return { kind: 'list', items: parsed.args.map((item) => this.item(this.expression(item, depth))), ...span };
      case 'map': {
        const entries = parsed.args.map((entry) => {
          const key = this.expression(entry[0], depth);
          return { key, ...this.item(this.expression(entry[1], depth), withParentheses(key)) };
        });
        return { kind: 'map', entries, ...span };
      }
      case 'call':
        return this.call(undefined, unreserved(token), parsed.args[1], parsed.end, depth);
      default:
        if (depth >= MAX_DEPTH) throw tooDeep(token);
        return this.operation(parsed, depth + 1);
    }
  }

  /** The forms that count towards Kubernetes' limit on depth. Each starts with an operand. */
  private operation(parsed: CelJs.ASTNode, depth: number): Expr {
    const [first, second, third] = parsed.args as [CelJs.ASTNode, CelJs.ASTNode, CelJs.ASTNode];
    const operand = this.expression(parsed.op === 'rcall' ? second : first, depth);
    const symbol = this.tokenAt(withParentheses(operand).end);
    if (parsed.op === 'rcall')
      return this.call(operand, nameOf(this.tokenAt(symbol.end)), parsed.args[2], parsed.end, depth);
    const optional = parsed.op === '.?' || parsed.op === '[?]';
    const access = { operand, optional, start: withParentheses(operand).start, end: parsed.end };
    if (symbol.text === '.') {
      const field = nameOf(this.tokenAt(parsed.end - 1));
      return { kind: 'select', field: { ...field, text: field.text.replaceAll('`', '') }, ...access };
    }
    const right = this.expression(second, depth);
    if (symbol.text === '[') return { kind: 'index', index: right, ...access };
    if (symbol.text !== '?') {
      const [operator, operatorSpan] = [symbol.text as BinaryOperator, { start: symbol.start, end: symbol.end }];
      return { kind: 'binary', operator, operatorSpan, left: operand, right, ...between(operand, right) };
    }
    if (right.kind === 'conditional' && !right.outer)
      throw new SyntaxIssue(right, 'A choice between `?` and `:` needs parentheses around it.', {
        replacement: `(${this.text.slice(right.start, right.end)})`,
      });
    if (depth >= MAX_DEPTH) throw tooDeep(this.tokenAt(withParentheses(right).end));
    const whenFalse = this.expression(third, depth);
    return { kind: 'conditional', condition: operand, whenTrue: right, whenFalse, ...between(operand, whenFalse) };
  }

  /** cel-js nests a chain to the left. It is read in a loop, since it can be longer than the stack is deep. */
  private logical(parsed: CelJs.ASTNode, operator: '&&' | '||', depth: number): Expr {
    const later: CelJs.ASTNode[] = [];
    for (; parsed.op === operator; parsed = parsed.args[0]) later.push(parsed.args[1]);
    let chain = this.expression(parsed, depth);
    let operands = [chain];
    for (const next of later.reverse()) {
      // In `(a && b) && c` the first two are one operand.
      if (chain.outer) operands = [chain];
      const operand = this.expression(next, depth);
      operands.push(operand);
      chain = this.noteParentheses({ kind: 'logical', operator, operands, ...between(chain, operand) });
    }
    return chain;
  }

  private call(target: Expr | undefined, name: Name, args: CelJs.ASTNode[], end: number, depth: number): Expr {
    const start = target ? withParentheses(target).start : name.start;
    let separator = this.tokenAt(name.end);
    if (separator.text === '(')
      return recogniseMacro({
        kind: 'call',
        name,
        target,
        args: args.map((arg) => this.expression(arg, depth)),
        start,
        end,
      });
    // A message literal, whose field names and values cel-js has read as arguments.
    const prefix = target && !target.outer ? dottedName(target) : undefined;
    if (target && prefix === undefined) throw this.unexpectedAt(separator.start);
    const fields = args
      .filter((_, i) => i % 2 === 1)
      .map((arg) => {
        const [field, colon] = [this.tokenAt(separator.end), this.tokenAt(separator.end, 1)];
        if (!isName(field) || colon.text !== ':') throw this.unexpectedAt(isName(field) ? colon.start : field.start);
        const value = this.expression(arg, depth);
        separator = this.tokenAt(withParentheses(value).end);
        return { name: nameOf(field), ...this.item(value, field) };
      });
    if (args.length % 2 === 1) throw this.unexpectedAt(separator.end);
    const text = prefix === undefined ? name.text : `${prefix}.${name.text}`;
    return { kind: 'message', name: { text, start, end: name.end }, fields, start, end };
  }
}

function nameOf({ text, start, end }: Name): Name {
  return { text, start, end };
}

function unreserved(token: CodeToken): Name {
  if (!RESERVED.has(token.text.replace(/^\./, ''))) return nameOf(token);
  throw new SyntaxIssue(token, `\`${token.text}\` is a reserved word in CEL, so it cannot be a name.`);
}
