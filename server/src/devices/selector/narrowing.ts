import { childrenOf, type Expr, type Logical, type Name } from '../../cel/ast';
import { Failure } from '../../cel/failure';
import { CelMap, isList, isTagged, type CelValue } from '../../cel/values';
import { DeviceGroup, TypeCandidate, type Candidate } from './candidates';
import type { DomainLookup, NameLookup, SelectorReads } from './reads';

/** `unclear`: a condition that we cannot follow may keep the candidate out. */
export type Reach = 'no' | 'unclear' | 'yes';

/** What a condition can give. With neither, it fails. */
interface Outcomes {
  readonly canBeTrue: boolean;
  readonly canBeFalse: boolean;
  readonly canFail: boolean;
  readonly unclear: boolean;
}

/** What a node's value rests on. */
interface Inputs {
  readonly lookups: ReadonlySet<DomainLookup | NameLookup>;
  /** `compared`: only with literals, so a driver that is not named gives one result. */
  readonly driver: ReadonlySet<'compared' | 'examined' | 'shareable'>;
  /** A whole map, a computed key, or a loop's variable. */
  readonly unclear: boolean;
}

const EITHER: Outcomes = { canBeTrue: true, canBeFalse: true, canFail: false, unclear: false };
/** Costlier conditions are not worth running on every keystroke. */
const MOST_COST = 20_000n;

function weakest(a: Reach, b: Reach): Reach {
  return a === 'no' || b === 'yes' ? a : b;
}

/**
 * Follows a selector as a reader would, to tell which candidates get to each node. Conditions are run by the real
 * evaluator where the candidate settles them. `&&` and `||` overlook an error when another operand decides, so a
 * guard counts on either side of a read.
 */
export class Narrowing {
  private readonly inputs = new Map<Expr, Inputs>();
  private readonly runs = new Map<Candidate, Run>();

  constructor(readonly reads: SelectorReads) {}

  passes(candidate: Candidate): Reach {
    const { tree, problems } = this.reads.selector;
    if (!tree || problems.length > 0) return 'unclear';
    return possible(this.runOf(candidate).outcomesOf(tree), true);
  }

  /** Whether the value of `node` can bear on the result for this candidate. */
  reaches(candidate: Candidate, node: Expr): Reach {
    return this.runOf(candidate).reachOf(node);
  }

  private runOf(candidate: Candidate): Run {
    const run = this.runs.get(candidate) ?? new Run(this.reads, candidate, (node) => this.inputsOf(node));
    this.runs.set(candidate, run);
    return run;
  }

  private inputsOf(node: Expr): Inputs {
    const inputs = this.inputs.get(node) ?? this.findInputs(node);
    this.inputs.set(node, inputs);
    return inputs;
  }

  private findInputs(root: Expr): Inputs {
    const { reads } = this;
    const { selector } = reads;
    const inputs = {
      lookups: new Set<DomainLookup | NameLookup>(),
      driver: new Set<'compared' | 'examined' | 'shareable'>(),
      unclear: (selector.costOf(root) ?? 0n) > MOST_COST,
    };
    const seen = new Set<Expr>();
    const visit = (node: Expr): void => {
      if (seen.has(node)) return;
      seen.add(node);
      const lookup = reads.lookupAt(node);
      const [part, , name] = selector.pathOf(node) ?? ['none', '', ''];
      const variable = selector.declarationOf(node);
      if (lookup && (lookup.name !== undefined || lookup.mode === 'test')) inputs.lookups.add(lookup);
      else if (part === 'driver')
        inputs.driver.add(reads.literalsComparedWith(node).length > 0 ? 'compared' : 'examined');
      else if (part === 'allowMultipleAllocations') inputs.driver.add('shareable');
      else if (name === undefined) inputs.unclear = true;
      else if (reads.valueOf(node) !== node) visit(reads.valueOf(node));
      else if (variable) inputs.unclear ||= !declares(seen, variable);
      else for (const child of node.kind === 'bind' ? [node.body] : childrenOf(node)) visit(child);
    };
    visit(root);
    return inputs;
  }
}

/** Whether one of `nodes` is the loop that declares `variable`. */
function declares(nodes: ReadonlySet<Expr>, variable: Name): boolean {
  return [...nodes].some((node) => node.kind === 'loop' && node.variables.includes(variable));
}

function possible({ canBeTrue, canBeFalse, unclear }: Outcomes, wanted: boolean): Reach {
  return !(wanted ? canBeTrue : canBeFalse) ? 'no' : unclear ? 'unclear' : 'yes';
}

function isSurely({ canBeTrue, canBeFalse, canFail }: Outcomes, value: boolean): boolean {
  return !canFail && canBeTrue === value && canBeFalse !== value;
}

function isEmpty(value: CelValue): boolean {
  if (isTagged(value, 'optional')) return value.value === undefined;
  return isList(value) ? value.length === 0 : value instanceof CelMap && value.size === 0;
}

function exactly(value: CelValue | Failure): Outcomes {
  return {
    canBeTrue: value === true,
    canBeFalse: value === false,
    canFail: typeof value !== 'boolean',
    unclear: false,
  };
}

/** One candidate's way through a selector. */
class Run {
  private readonly outcomes = new Map<Expr, Outcomes>();
  private readonly reach = new Map<Expr, Reach>();

  constructor(
    private readonly reads: SelectorReads,
    private readonly candidate: Candidate,
    private readonly inputsOf: (node: Expr) => Inputs,
  ) {}

  outcomesOf(node: Expr): Outcomes {
    const outcomes = this.outcomes.get(node) ?? this.findOutcomes(this.reads.valueOf(node));
    this.outcomes.set(node, outcomes);
    return outcomes;
  }

  reachOf(node: Expr): Reach {
    const reach = this.reach.get(node) ?? this.findReach(node);
    this.reach.set(node, reach);
    return reach;
  }

  private findOutcomes(node: Expr): Outcomes {
    if (node.kind === 'bind') return this.outcomesOf(node.body);
    if (node.kind === 'logical') return this.chainOutcomes(node);
    if (node.kind === 'unary' && node.operator === '!') {
      const inner = this.outcomesOf(node.operand);
      return { ...inner, canBeTrue: inner.canBeFalse, canBeFalse: inner.canBeTrue };
    }
    if (node.kind === 'conditional') {
      const test = this.outcomesOf(node.condition);
      const taken = [...(test.canBeTrue ? [node.whenTrue] : []), ...(test.canBeFalse ? [node.whenFalse] : [])];
      const any = (key: keyof Outcomes): boolean => taken.some((branch) => this.outcomesOf(branch)[key]);
      const [canFail, unclear] = [test.canFail || any('canFail'), test.unclear || any('unclear')];
      return { canBeTrue: any('canBeTrue'), canBeFalse: any('canBeFalse'), canFail, unclear };
    }
    const value = this.settledValue(node);
    return value === undefined ? { ...EITHER, unclear: this.isUnclear(node) } : exactly(value);
  }

  private chainOutcomes({ operator, operands }: Logical): Outcomes {
    const deciding = operator === '||';
    const all = operands.map((operand) => this.outcomesOf(operand));
    if (all.some((outcomes) => isSurely(outcomes, deciding))) return exactly(deciding);
    const can = (key: 'canBeTrue' | 'canBeFalse'): boolean =>
      (key === 'canBeTrue') === deciding ? all.some((one) => one[key]) : all.every((one) => one[key]);
    const [canFail, unclear] = [all.some((one) => one.canFail), all.some((one) => one.unclear)];
    return { canBeTrue: can('canBeTrue'), canBeFalse: can('canBeFalse'), canFail, unclear };
  }

  /** A condition that mixes what tells the candidate apart with what varies may well be a guard. */
  private isUnclear(node: Expr): boolean {
    const { unclear, lookups } = this.inputsOf(node);
    return unclear || [...lookups].some((lookup) => lookup.mode !== 'value' && this.candidate.knows(lookup));
  }

  /** The one value that the node has for this candidate, if there is one. */
  private settledValue(node: Expr): CelValue | Failure | undefined {
    const { candidate } = this;
    const { lookups, driver, unclear } = this.inputsOf(node);
    if (unclear || ![...lookups].every((lookup) => candidate.knows(lookup))) return undefined;
    if (driver.has('shareable') && !(candidate instanceof DeviceGroup)) return undefined;
    if (driver.has('examined') && candidate instanceof TypeCandidate && candidate.driver === undefined)
      return undefined;
    const value = this.reads.selector.evaluate(node, candidate.input);
    return value instanceof Failure && !['missing', 'type', 'value'].includes(value.cause) ? undefined : value;
  }

  private findReach(node: Expr): Reach {
    const parent = this.reads.parentOf(node);
    if (!parent) return 'yes';
    if (parent.kind === 'bind' && node === parent.value) {
      // A variable is computed only when it is read.
      const uses = this.reads.usesOf(parent.variable).map((use) => this.reachOf(use));
      return uses.includes('yes') ? 'yes' : uses.includes('unclear') ? 'unclear' : 'no';
    }
    const outer = this.reachOf(parent);
    return outer === 'no' ? outer : weakest(outer, this.entry(node, parent));
  }

  /** Whether `parent`, once it is reached, leads to its child. */
  private entry(child: Expr, parent: Expr): Reach {
    if (parent.kind === 'logical') {
      const others = parent.operands.filter((operand) => operand !== child).map((other) => this.outcomesOf(other));
      if (others.some((other) => isSurely(other, parent.operator === '||'))) return 'no';
      return others.some((other) => other.unclear) ? 'unclear' : 'yes';
    }
    if (parent.kind === 'conditional' && child !== parent.condition)
      return possible(this.outcomesOf(parent.condition), child === parent.whenTrue);
    if (parent.kind === 'loop' && child !== parent.target) {
      const filter = parent.filter && child === parent.body ? possible(this.outcomesOf(parent.filter), true) : 'yes';
      return weakest(this.holds(parent.target, true), filter);
    }
    if (parent.kind === 'binary' && parent.operator === 'in' && parent.right.kind === 'list')
      return parent.right.items.length === 0 ? 'no' : 'yes';
    const isFallback = parent.kind === 'call' && ['or', 'orValue'].includes(parent.name.text);
    return isFallback && parent.target && child !== parent.target ? this.holds(parent.target, false) : 'yes';
  }

  /** Whether an optional or a collection can have something in it, or can be empty. */
  private holds(node: Expr, wanted: boolean): Reach {
    const lookup = this.reads.lookupAt(this.reads.valueOf(node));
    if (lookup?.name !== undefined && lookup.mode === 'optional')
      return this.candidate.presenceOf(lookup.kind, lookup) === (wanted ? 'never' : 'always') ? 'no' : 'yes';
    const value = this.settledValue(node);
    if (value === undefined || value instanceof Failure) return 'unclear';
    return isEmpty(value) === wanted ? 'no' : 'yes';
  }
}
