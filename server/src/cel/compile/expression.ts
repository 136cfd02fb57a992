import { childrenOf, nodesCovering, type Expr, type Name, type Span } from '../ast';
import { check, type Checked } from '../check/checker';
import { checkLiterals } from '../check/literals';
import { Meter } from '../evaluate/meter';
import { plan } from '../evaluate/plan';
import { Failure, attempt } from '../failure';
import type { Environment, Overload, Program } from '../library/environment';
import type { Problem } from '../problem';
import { parse } from '../syntax/parse';
import { ERROR, type Type } from '../types';
import type { CelValue } from '../values';
import { estimateCosts } from './cost';
import { MAX_COST, tooCostly, tooLong } from './limits';

/** An expression that is parsed, checked and given a cost as by the API server. Bad text gives problems, and never throws. */
export class Expression<Input> {
  /** Absent after a problem of syntax, length or depth, but not after a type problem. */
  readonly tree: Expr | undefined;
  /** Empty if the API server accepts the expression. */
  readonly problems: readonly Problem[];
  /** The estimated worst-case cost, if the expression compiles. */
  readonly cost: bigint | undefined;
  protected readonly checked: Checked<Input> | undefined;
  private readonly costs: ReadonlyMap<Expr, bigint> | undefined;
  private readonly programs = new Map<Expr, Program<Input>>();
  private meter: Meter | undefined;
  private metered: Program<Input> | undefined;

  constructor(
    readonly text: string,
    readonly environment: Environment<Input>,
  ) {
    const length = tooLong(text, environment.wording, environment.limits?.bytes);
    const { tree, problem } = length ? { tree: undefined, problem: length } : parse(text, environment);
    this.problems = problem ? [problem] : [];
    if (!tree) return;
    try {
      const checked = check(tree, text, environment);
      this.problems = checked.problems.length > 0 ? checked.problems : this.validate(tree, checked);
      this.checked = checked;
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      const message = 'The lists and maps here nest into a type too large to check. Simplify the expression.';
      this.problems = [{ kind: 'too-deep', start: tree.start, end: tree.end, message }];
      return;
    }
    this.tree = tree;
    if (this.problems.length > 0) return;
    this.costs = estimateCosts(tree, this.checked, environment.sizeOfAnyName);
    this.cost = this.costs.get(tree) ?? 0n;
    const limit = environment.limits?.cost ?? MAX_COST;
    if (this.cost > limit) this.problems = [tooCostly(tree, this.costs, environment.wording, limit)];
  }

  /** The checks that only a well-typed tree gets. */
  private validate(tree: Expr, checked: Checked): Problem[] {
    // Only constants are evaluated here, and they read no input.
    const evaluate = (node: Expr): CelValue | Failure =>
      attempt(() => plan(node, [], checked, this.environment)(undefined as never));
    const problems = checkLiterals(tree, checked, evaluate);
    const message = problems.length === 0 && this.environment.checkResult(checked.types.get(tree) ?? ERROR, tree);
    return message ? [{ kind: 'type', start: tree.start, end: tree.end, message, node: tree }] : problems;
  }

  /** The type that Kubernetes gives a node of the tree. */
  typeOf(node: Expr): Type {
    return this.checked?.types.get(node) ?? ERROR;
  }

  costOf(node: Expr): bigint | undefined {
    return this.costs?.get(node);
  }

  /** The overloads that a call or an operator may reach. */
  overloadsOf(node: Expr): readonly Overload[] {
    return this.checked?.overloads.get(node) ?? [];
  }

  /** Where a macro's variable is declared. */
  declarationOf(node: Expr): Name | undefined {
    return this.checked?.declarations.get(node);
  }

  /** The conditions that must all hold: the operands of `&&`, also inside `cel.bind`. */
  get clauses(): readonly Expr[] {
    const split = (node: Expr): readonly Expr[] => {
      if (node.kind === 'bind') return split(node.body);
      return node.kind === 'logical' && node.operator === '&&' ? childrenOf(node).flatMap(split) : [node];
    };
    return this.tree ? split(this.tree) : [];
  }

  source({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  /** The value of any node of the tree that has no type problem within it. */
  evaluate(node: Expr, input: Input): CelValue | Failure {
    const program = this.programs.get(node) ?? this.planNode(node);
    return program ? attempt(() => program(input), this.cost) : this.invalid();
  }

  /** The value of the whole expression, and what it cost to get. Past `limit` it is a failure. */
  run(input: Input, limit: number): { result: CelValue | Failure; cost: number } {
    if (!this.tree || !this.checked || this.problems.length > 0) return { result: this.invalid(), cost: 0 };
    const meter = Object.assign((this.meter ??= new Meter()), { cost: 0, limit });
    const program = (this.metered ??= plan(this.tree, [], this.checked, this.environment, meter));
    return { result: attempt(() => program(input)), cost: meter.cost };
  }

  /** Whether it reads this variable of the environment. */
  uses(name: string): boolean {
    const variable = this.environment.variables.get(name);
    return [...(this.checked?.globals.values() ?? [])].some((used) => used === variable);
  }

  private planNode(node: Expr): Program<Input> | undefined {
    if (!this.tree || !this.checked) return undefined;
    const around = nodesCovering(this.tree, node).filter(
      (outer) => outer.kind === 'bind' && outer.body.start <= node.start,
    );
    const needed = [node, ...around.map((outer) => (outer.kind === 'bind' ? outer.value : outer))];
    const isBroken = this.checked.problems.some((at) =>
      needed.some(({ start, end }) => start <= at.start && at.end <= end),
    );
    if (isBroken) return undefined;
    const program = plan(node, around, this.checked, this.environment);
    this.programs.set(node, program);
    return program;
  }

  protected invalid(): Failure {
    return new Failure('invalid', 'the expression does not compile').at(this.problems[0] ?? { start: 0, end: 0 });
  }
}
