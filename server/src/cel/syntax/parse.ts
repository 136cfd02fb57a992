import type * as CelJs from '@marcbachmann/cel-js';
import { dottedName, type BinaryOperator, type Expr, type Item, type Name, type Span } from '../ast';
import { ParseStop, type Problem } from '../problem';
import { MAX_DEPTH, tooDeep, unexpected } from './complaints';
import { constantOf } from './literals';
import { recognise } from './macros';
import { isName, outline, type Cell } from './outline';
import { RESERVED, endsValue } from './tokens';

type Parsed = CelJs.ASTNode;

/** Stand-ins are padded to one width, so that an offset from cel-js divides into a cell's position. */
const CELL_WIDTH = 3;

/** The limits that count are Kubernetes', and ours to apply. */
const NO_LIMIT = 1e9;

let parser: CelJs.Environment | undefined;

function structureOf(text: string, cells: readonly Cell[]): Parsed {
  // Loaded on first use: most manifests have no selector.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { Environment, ParseError } = require('@marcbachmann/cel-js') as typeof CelJs;
  parser ??= new Environment({
    enableOptionalTypes: true,
    limits: { maxDepth: NO_LIMIT, maxListElements: NO_LIMIT, maxMapEntries: NO_LIMIT, maxCallArguments: NO_LIMIT },
  });
  try {
    return parser.parse(cells.map((cell) => cell.standIn.padEnd(CELL_WIDTH)).join('')).ast;
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    const at = Math.floor((error.range?.start ?? 0) / CELL_WIDTH);
    throw unexpected(text, cells, at);
  }
}

/** The tree, or the first syntax problem. */
export function parse(text: string): { tree: Expr; problem?: undefined } | { tree?: undefined; problem: Problem } {
  try {
    const cells = outline(text);
    rejectMixedSigns(cells);
    return { tree: new Adapter(text, cells).expression(structureOf(text, cells), 0) };
  } catch (error) {
    if (error instanceof ParseStop) return { problem: error.problem };
    throw error;
  }
}

/** CEL has `!!x` and `--x`, but not `!-x`. Refusing these first also keeps cel-js from recursing on a long run. */
function rejectMixedSigns(cells: readonly Cell[]): void {
  const isPrefix = (i: number): boolean => /^[!-]$/.test(cells[i]?.standIn ?? '') && !endsValue(cells[i - 1]);
  const mixed = cells.find((_, i) => isPrefix(i) && isPrefix(i - 1));
  if (mixed) throw new ParseStop(mixed, '`!` and `-` cannot follow each other. Put parentheses around the inner one.');
}

/**
 * Turns cel-js's tree into ours. It reads the cells in step with the tree, since that tree has no parentheses
 * and no positions for names and operators.
 */
class Adapter {
  private next = 0;
  /** How many parentheses at `next` open around nodes that have not ended yet. */
  private readonly groups: number[] = [];

  constructor(
    private readonly text: string,
    private readonly cells: readonly Cell[],
  ) {}

  expression(parsed: Parsed, depth: number): Expr {
    while (this.peek().text === '(') this.groups.push(this.next++);
    const first = this.next;
    let node = this.bare(parsed, depth);
    // A group that opened before this node's first leaf, and closes right after it, holds this node alone.
    for (let open = this.groups.at(-1); open !== undefined && open < first; open = this.groups.at(-1)) {
      const [opener, closer] = [this.cells[open], this.cells[this.next]];
      if (opener?.partner !== this.next || !closer || this.cells[open + 1]?.start !== outerOf(node).start) break;
      node = { ...node, outer: { start: opener.start, end: closer.end } };
      this.groups.pop();
      this.next++;
    }
    return node;
  }

  private peek(): Cell {
    const cell = this.cells[this.next];
    if (!cell) throw unexpected(this.text, this.cells, this.next);
    return cell;
  }

  private take(): Cell {
    const cell = this.peek();
    this.next++;
    return cell;
  }

  private name(): Name {
    const { text, start, end } = this.take();
    return { text, start, end };
  }

  private unreserved(): Name {
    const name = this.name();
    if (RESERVED.has(name.text.replace(/^\./, '')))
      throw new ParseStop(name, `\`${name.text}\` is a reserved word in CEL, so it cannot be a name.`);
    return name;
  }

  /** The items between two brackets, and where the closing one ends. */
  private bracketed<P, T>(items: readonly P[], read: (item: P) => T): [T[], number] {
    this.take();
    const results = items.map((item) => {
      const result = read(item);
      if (this.peek().text === ',') this.take();
      return result;
    });
    return [results, this.take().end];
  }

  private bare(parsed: Parsed, depth: number): Expr {
    switch (parsed.op) {
      case 'value':
      case 'id': {
        const { start, end } = this.peek();
        const constant = constantOf(this.peek());
        if (!constant) return { kind: 'ident', name: this.unreserved().text, start, end };
        this.take();
        return { kind: 'literal', ...constant, start, end };
      }
      case '!_':
      case '-_': {
        const { text, start } = this.take();
        const operand = this.expression(parsed.args, depth);
        const { end } = outerOf(operand);
        if (text.length % 2 === 0) return { ...operand, outer: { start, end } };
        return { kind: 'unary', operator: parsed.op === '!_' ? '!' : '-', operand, start, end };
      }
      case '&&':
      case '||':
        return this.logical(parsed, parsed.op, depth);
      case 'list': {
        const { start } = this.peek();
        const [items, end] = this.bracketed(parsed.args, (item): Item => {
          const optional = this.peek().optional ?? false;
          return { optional, value: this.expression(item, depth) };
        });
        return { kind: 'list', items, start, end };
      }
      case 'map': {
        const { start } = this.peek();
        const [entries, end] = this.bracketed(parsed.args, (entry) => {
          const optional = this.peek().optional ?? false;
          const key = this.expression(entry[0], depth);
          this.take();
          return { optional, key, value: this.expression(entry[1], depth) };
        });
        return { kind: 'map', entries, start, end };
      }
      case 'call':
        return this.call(undefined, this.unreserved(), parsed.args[1], depth);
      default:
        if (depth >= MAX_DEPTH) throw tooDeep(this.peek());
        return this.operation(parsed, depth + 1);
    }
  }

  /** The forms that count towards Kubernetes' limit on depth. */
  private operation(parsed: Parsed, depth: number): Expr {
    if (parsed.op === 'rcall') {
      const target = this.expression(parsed.args[1], depth);
      this.take();
      return this.call(target, this.name(), parsed.args[2], depth);
    }
    const [first, second, third] = parsed.args as [Parsed, Parsed, Parsed];
    const operand = this.expression(first, depth);
    const { start } = outerOf(operand);
    const symbol = this.take();
    const optional = parsed.op === '.?' || parsed.op === '[?]';
    if (optional) this.take();
    if (symbol.text === '.') {
      const field = this.name();
      return { kind: 'select', operand, field, optional, start, end: field.end };
    }
    const right = this.expression(second, depth);
    if (symbol.text === '[') return { kind: 'index', operand, index: right, optional, start, end: this.take().end };
    if (symbol.text !== '?') {
      const [operator, operatorSpan] = [symbol.text as BinaryOperator, { start: symbol.start, end: symbol.end }];
      return { kind: 'binary', operator, operatorSpan, left: operand, right, start, end: outerOf(right).end };
    }
    if (right.kind === 'conditional' && !right.outer)
      throw new ParseStop(right, 'A choice between `?` and `:` needs parentheses around it.', {
        replacement: `(${this.text.slice(right.start, right.end)})`,
      });
    const colon = this.take();
    if (depth >= MAX_DEPTH) throw tooDeep(colon);
    const whenFalse = this.expression(third, depth);
    return { kind: 'conditional', condition: operand, whenTrue: right, whenFalse, start, end: outerOf(whenFalse).end };
  }

  private logical(parsed: Parsed, operator: '&&' | '||', depth: number): Expr {
    const later: Parsed[] = [];
    let first = parsed;
    for (; first.op === operator; first = first.args[0]) later.push(first.args[1]);
    let operands = [this.expression(first, depth)];
    const chain = (): Expr => ({ kind: 'logical', operator, operands, ...spanOf(operands) });
    for (const operand of later.reverse()) {
      // In `(a && b) && c` the first two form a group.
      while (this.peek().text === ')') {
        const start = this.cells[this.groups.pop() ?? 0]?.start ?? 0;
        const [only] = operands;
        operands = [{ ...(only && operands.length === 1 ? only : chain()), outer: { start, end: this.take().end } }];
      }
      this.take();
      operands.push(this.expression(operand, depth));
    }
    return chain();
  }

  private call(target: Expr | undefined, name: Name, parsedArgs: readonly Parsed[], depth: number): Expr {
    const start = target ? outerOf(target).start : name.start;
    if (this.peek().text === '(') {
      const [args, end] = this.bracketed(parsedArgs, (arg) => this.expression(arg, depth));
      return recognise({ kind: 'call', name, target, args, start, end });
    }
    const prefix = target && !target.outer ? dottedName(target) : undefined;
    if (target && prefix === undefined) throw unexpected(this.text, this.cells, this.next);
    const values = parsedArgs.filter((_, i) => i % 2 === 1);
    const [fields, end] = this.bracketed(values, (value) => {
      const { optional = false } = this.peek();
      if (!isName(this.peek())) throw unexpected(this.text, this.cells, this.next);
      const field = this.name();
      if (this.take().text !== ':') throw unexpected(this.text, this.cells, this.next - 1);
      return { name: field, optional, value: this.expression(value, depth) };
    });
    if (parsedArgs.length % 2 === 1) throw unexpected(this.text, this.cells, this.next - 1);
    const text = prefix === undefined ? name.text : `${prefix}.${name.text}`;
    return { kind: 'message', name: { text, start, end: name.end }, fields, start, end };
  }
}

function outerOf(node: Expr): Span {
  return node.outer ?? node;
}

function spanOf(nodes: readonly Expr[]): Span {
  const [first, last] = [nodes[0], nodes.at(-1)];
  return { start: first ? outerOf(first).start : 0, end: last ? outerOf(last).end : 0 };
}
