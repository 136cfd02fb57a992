import { Budget } from '../allocator/budget';
import type { Outcome } from '../allocator/search';
import { cached, itemAt, sum } from '../base/collections';
import type { NodeInfo } from './cluster';
import { failsToBind } from './filters/dynamicResources';
import type { Group } from './groups';
import { assumedOf, type Filling, type Placement, roomFor, stateOn, withPods } from './placement';
import type { Feasible } from './scores';
import { carriedOver, sharesState, Simulation, type State, UNTOUCHED } from './simulation';
import { Assumed, NO_PODS } from './tally';

/** The next pod on a node: what the allocator says, and the node's pods with it. */
interface Step {
  readonly outcome: Outcome;
  next?: Filling;
}

/** What the runs of one simulation have in common, so that nodes that are alike are tried once. */
export class Course {
  /** By the shared state, what is on the node (its group, if nothing is), and kind. */
  readonly steps = new Map<State, Map<Filling | Group, Step[]>>();
  /** In some run, the allocator failed with an error, or ran out of budget. */
  trouble?: 'error' | 'unknown';

  constructor(
    readonly simulation: Simulation,
    readonly budget: Budget,
    readonly limit: number,
  ) {}
}

/** One way in which pods are placed, one after the other, with every check applied. */
export class Run {
  readonly assumed: Assumed;
  private readonly fillings: Map<NodeInfo, Filling>;
  private placed: readonly number[];
  private state: State;
  /** What each pod of this run replaced. */
  private readonly trail: { kind: number; node: NodeInfo; filling?: Filling; state: State }[] = [];
  private abort: Placement['abort'];
  private isUndecided: boolean;

  constructor(
    private readonly course: Course,
    from?: Run,
  ) {
    this.fillings = new Map(from?.fillings);
    this.assumed = assumedOf(this.fillings);
    this.placed = from?.placed ?? course.simulation.kinds.map(() => 0);
    [this.state, this.abort, this.isUndecided] = [from?.state ?? UNTOUCHED, from?.abort, from?.isUndecided ?? false];
  }

  get placement(): Placement {
    const { fillings, state, abort, isUndecided } = this;
    return { count: sum(this.placed, Number), fillings, state, abort, isUndecided };
  }

  /** What the nodes share. It keeps its identity for as long as no pod takes from it. */
  get shared(): State {
    return this.state;
  }

  fillingOn(node: NodeInfo): Filling | undefined {
    return this.fillings.get(node);
  }

  wants(kind: number): boolean {
    return roomFor(this.course.simulation, kind, this.placed, this.course.limit) > 0;
  }

  feasibleAmong(kind: number, nodes: readonly NodeInfo[]): Feasible[] {
    const feasible: Feasible[] = [];
    for (const node of this.wants(kind) ? nodes : []) {
      const outcome = this.course.simulation.allows(kind, node, this.assumed) ? this.outcomeOn(kind, node) : undefined;
      if (outcome?.verdict === 'fits') feasible.push({ node, picks: outcome.picks });
    }
    return feasible;
  }

  /** What the allocator says, unless the node has no room. The checks that look at other nodes are left out. */
  outcomeOn(kind: number, node: NodeInfo): Outcome | undefined {
    return this.hasRoom(kind, node) ? this.stepOn(kind, node)?.outcome : undefined;
  }

  /** False if the node lacks the devices, or the pod cannot be bound to it. The checks must have passed. */
  place(kind: number, node: NodeInfo): boolean {
    if (failsToBind(itemAt(this.course.simulation.kinds, kind), node)) return false;
    const step = this.stepOn(kind, node);
    if (step?.outcome.verdict !== 'fits') return false;
    const { picks } = step.outcome;
    const next = step.next ?? withPods(this.course.simulation, this.fillingOf(node), { kind, node, picks, room: 1 });
    this.trail.push({ kind, node, filling: this.fillings.get(node), state: this.state });
    // A tie names its node, so only a step that leaves the shared state alone holds for other nodes.
    if (sharesState(this.state, next.state)) step.next = next;
    else this.state = carriedOver(next.state);
    this.fillings.set(node, next);
    this.assumed.add(kind, node, next.counts);
    this.placed = this.placed.with(kind, itemAt(this.placed, kind) + 1);
    return true;
  }

  /** Takes back the last pod. */
  undo(): void {
    const last = this.trail.pop();
    if (!last) return;
    const { kind, node, filling } = last;
    if (filling) this.fillings.set(node, filling);
    else this.fillings.delete(node);
    this.state = last.state;
    this.assumed.add(kind, node, filling?.counts ?? NO_PODS, -1);
    this.placed = this.placed.with(kind, itemAt(this.placed, kind) - 1);
  }

  /** Places the rest without scores: round and round the nodes, one pod on each that takes it. */
  sweep(order: readonly number[], nodes: readonly NodeInfo[]): this {
    const { simulation, budget } = this.course;
    const open = order.map(() => nodes);
    const round = (kind: number, i: number): boolean => {
      const before = this.placed;
      const still: NodeInfo[] = [];
      for (const node of itemAt(open, i)) {
        if (!this.wants(kind)) break;
        if (this.hasRoom(kind, node) && (!simulation.allows(kind, node, this.assumed) || this.place(kind, node)))
          still.push(node);
      }
      budget.note(still.length / 8);
      open[i] = still;
      return this.placed !== before;
    };
    while (order.some(round)) if ((this.isUndecided ||= budget.isSpent)) break;
    return this;
  }

  private hasRoom(kind: number, node: NodeInfo): boolean {
    const { simulation } = this.course;
    return (
      simulation.roomOn(kind, node, this.assumed.on(node)) > 0 && simulation.reachesTies(kind, node, this.state.ties)
    );
  }

  private fillingOf(node: NodeInfo): Filling {
    const filling = this.fillings.get(node) ?? { batches: [], counts: this.placed.map(() => 0), state: this.state };
    return { ...filling, state: stateOn(filling, this.state) };
  }

  private stepOn(kind: number, node: NodeInfo): Step | undefined {
    const { simulation, budget, steps } = this.course;
    const group = simulation.groupOf(node);
    const known = cached(
      cached(steps, this.state, () => new Map()),
      this.fillings.get(node) ?? group,
      (): Step[] => [],
    );
    if (!known[kind] && !budget.isSpent) {
      const { batches, state } = this.fillingOf(node);
      budget.note(4 + (group.units.length + batches.length) / 4);
      known[kind] = { outcome: simulation.attempt(kind, node, state, budget) };
    }
    const outcome: Outcome | undefined = known[kind]?.outcome;
    if (outcome?.verdict === 'error') this.abort ??= { abort: outcome.abort, node, after: sum(this.placed, Number) };
    this.isUndecided ||= !outcome || outcome.verdict === 'unknown';
    if (!outcome || outcome.verdict === 'error' || outcome.verdict === 'unknown')
      this.course.trouble ??= outcome?.verdict === 'error' ? 'error' : 'unknown';
    return known[kind];
  }
}
