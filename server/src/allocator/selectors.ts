import { walk, type Expr, type Span } from '../cel/ast';
import { selectorInput, type SelectorDevice } from '../devices/cel/device';
import { Failure } from '../cel/failure';
import { compileSelector, type Selector } from '../devices/cel/selector';
import type { DeviceClass, Device, GateIsOn } from '../devices/inventoryModel';
import type { Release } from '../kube/releases/release';
import { cached, compare } from '../base/collections';
import type { Option } from './claim';

export interface SelectorFailure {
  readonly isInClass: boolean;
  /** In the class's selectors, or the request's. */
  readonly index: number;
  readonly message: string;
  readonly span: Span;
  /** We gave up on the expression, which says nothing of what the scheduler would do. */
  readonly isUndecided: boolean;
}

/** Attributes and capacities are named `domain/name`. */
export interface Reads {
  readonly driver: boolean;
  readonly attributes: readonly string[];
  readonly capacity: readonly string[];
}

/** One of the conditions that an expression joins with `&&`. */
export interface Clause {
  readonly node: Expr;
  readonly span: Span;
  readonly reads: Reads;
  readonly matches: (device: Device) => boolean | Failure;
}

type Matcher = (device: Device) => boolean | SelectorFailure;
type Tree<T> = Map<unknown, Tree<T> | T>;

/** Costs up to this are too small to count. Above it they add up to a limit, so that no answer takes long. */
const CHEAP = 2000n;
const COST_LIMIT = 50_000_000n;

function namesIn(selector: Selector, section: 'attributes' | 'capacity'): string[] | undefined {
  return selector.reads?.filter((read) => read.section === section).map(({ domain, name }) => `${domain}/${name}`);
}

function readsIn(selector: Selector, root: Expr): Reads {
  const names = { attributes: new Set<string>(), capacity: new Set<string>() };
  let driver = false;
  walk(root, (node) => {
    const [section, domain, name] = selector.pathOf(node) ?? [];
    driver ||= section === 'driver';
    if (name !== undefined && (section === 'attributes' || section === 'capacity'))
      names[section].add(`${domain}/${name}`);
  });
  return { driver, attributes: [...names.attributes], capacity: [...names.capacity] };
}

/** Evaluates selectors, once for all the devices that agree on what an expression reads. */
export class Selectors {
  private readonly compiled = new Map<string, Selector>();
  private readonly classes = new Map<string, DeviceClass | undefined>();
  private readonly expressions = new Map<string, (device: Device) => boolean | Failure>();
  private readonly clauses = new Map<string, readonly Clause[]>();
  private readonly matchers = new Map<object, Matcher>();
  private spent = 0n;

  constructor(
    private readonly lookUpClass: (name: string) => DeviceClass | undefined,
    private readonly gateIsOn: GateIsOn,
    readonly release: Release,
  ) {}

  findClass(name: string): DeviceClass | undefined {
    return cached(this.classes, name, () => this.lookUpClass(name));
  }

  /** Why the API server would refuse the expression, if it would. */
  refusalOf(expression: string): string | undefined {
    return this.compile(expression).problems[0]?.message;
  }

  /** Sorted; `undefined` if the expressions may read any. */
  attributesReadBy(expressions: readonly string[]): string[] | undefined {
    const names = expressions.map((expression) => namesIn(this.compile(expression), 'attributes'));
    return names.includes(undefined) ? undefined : [...new Set(names.flatMap((some) => some ?? []))].sort(compare);
  }

  attributesRead(options: readonly Option[]): string[] | undefined {
    return this.attributesReadBy(
      options.flatMap(({ className, selectors }) => [
        ...this.expressionsOf(className),
        ...selectors.map((one) => one.expression),
      ]),
    );
  }

  readsOfClass(name: string): Reads {
    const reads = this.expressionsOf(name).flatMap((expression) =>
      this.clausesOf(expression).map((clause) => clause.reads),
    );
    const union = (section: 'attributes' | 'capacity'): string[] => [...new Set(reads.flatMap((one) => one[section]))];
    return { driver: reads.some(({ driver }) => driver), attributes: union('attributes'), capacity: union('capacity') };
  }

  clausesOf(expression: string): readonly Clause[] {
    const selector = this.compile(expression);
    return cached(this.clauses, expression, () =>
      selector.clauses.map((node) => {
        const { start, end } = node.outer ?? node;
        const matches = this.remembering(selector, (input) => {
          const value = selector.evaluate(node, input);
          return value instanceof Failure ? value : value === true;
        });
        return { node, span: { start, end }, reads: readsIn(selector, node), matches };
      }),
    );
  }

  matcherOf(expression: string): (device: Device) => boolean | Failure {
    const selector = this.compile(expression);
    return cached(this.expressions, expression, () => this.remembering(selector, (input) => selector.matches(input)));
  }

  /** The class's selectors and then the request's, up to the first that is not true. */
  matcherOfAll(ofClass: readonly string[], ofRequest: readonly string[]): Matcher {
    const matchers = [...ofClass, ...ofRequest].map((expression) => this.matcherOf(expression));
    return (device) => {
      for (let i = 0; i < matchers.length; i++) {
        const outcome = matchers[i]?.(device) ?? true;
        if (outcome === true) continue;
        if (outcome === false) return false;
        const { message, start, end, cause } = outcome;
        const isInClass = i < ofClass.length;
        const index = isInClass ? i : i - ofClass.length;
        return { isInClass, index, message, span: { start, end }, isUndecided: cause === 'budget' };
      }
      return true;
    };
  }

  matcherFor(option: Pick<Option, 'className' | 'selectors'>): Matcher {
    const own = (): string[] => option.selectors.map(({ expression }) => expression);
    return cached(this.matchers, option, () => this.matcherOfAll(this.expressionsOf(option.className), own()));
  }

  private expressionsOf(className: string): readonly string[] {
    return this.findClass(className)?.selectors ?? [];
  }

  private compile(expression: string): Selector {
    return cached(this.compiled, expression, () =>
      compileSelector(expression, {
        consumableCapacity: this.gateIsOn('DRAConsumableCapacity'),
        listAttributes: this.gateIsOn('DRAListTypeAttributes'),
        isRevised: this.release.behaviour.hasRevisedCel,
        lacksListExtensions: this.release.behaviour.lacksListExtensions,
      }),
    );
  }

  /** Equal values in an inventory are one object, so a tree of maps finds an earlier result with no key to build. */
  private remembering(
    selector: Selector,
    evaluate: (input: SelectorDevice) => boolean | Failure,
  ): (device: Device) => boolean | Failure {
    const [attributes, capacity] = [namesIn(selector, 'attributes'), namesIn(selector, 'capacity')];
    const only = attributes && capacity && { attributes, capacity };
    const run = (device: Device): boolean | Failure => {
      const cost = selector.cost ?? 0n;
      if (cost > CHEAP && (this.spent += cost) > COST_LIMIT)
        return new Failure('budget', 'it takes too long to evaluate');
      return evaluate(selectorInput(device, only));
    };
    const root: Tree<boolean | Failure> = new Map();
    const below = (tree: Tree<boolean | Failure>, key: unknown): Tree<boolean | Failure> => {
      let next = tree.get(key) as Tree<boolean | Failure> | undefined;
      if (!next) tree.set(key, (next = new Map()));
      return next;
    };
    return (device) => {
      let tree = root;
      if (only) {
        tree = below(tree, device.driver);
        for (const name of only.attributes) tree = below(tree, device.attributes.get(name));
        for (const name of only.capacity) tree = below(tree, device.capacity.get(name));
      }
      const key = only ? device.allowMultipleAllocations : device;
      let outcome = tree.get(key) as boolean | Failure | undefined;
      if (outcome === undefined) tree.set(key, (outcome = run(device)));
      return outcome;
    };
  }
}
