import type { Budget } from '../allocator/budget';
import { Ledger } from '../allocator/ledger';
import { type Abort, isOrderSensitive, type Pick, type Problem } from '../allocator/problem';
import type { Consumable } from '../allocator/stock';
import { cached, itemAt, sum } from '../base/collections';
import type { NodeInfo } from './cluster';
import type { Group } from './groups';
import { carriedOver, sharesState, type Simulation, type State, UNTOUCHED } from './simulation';
import { Assumed } from './tally';

export const MAX_CONSUMERS = 256;

/** Pods in a row that get the same devices. Picks are in terms of the node's group. */
export interface Batch {
  readonly kind: number;
  readonly picks: readonly Pick[];
  readonly pods: number;
}

/** The pods on one node. */
export interface Filling {
  readonly batches: readonly Batch[];
  /** By kind. */
  readonly counts: readonly number[];
  readonly state: State;
}

export interface Placement {
  /** `Infinity` if nothing runs out. */
  readonly count: number;
  /** For the nodes that get a pod. */
  readonly fillings: ReadonlyMap<NodeInfo, Filling>;
  /** What several nodes share, after the last pod. */
  readonly state: State;
  /** The first error met, and the number of pods placed before it. Placing goes on with the next node. */
  readonly abort?: { readonly abort: Abort; readonly node: NodeInfo; readonly after: number };
  readonly isUndecided: boolean;
}

/** How many pods of a kind may exist at once, whatever the devices allow. */
export function consumerRoom(simulation: Simulation, kind: number, placed: readonly number[]): number {
  let room = Infinity;
  for (const { claim, sharing } of itemAt(simulation.kinds, kind).claims) {
    const limit = sharing === 'shared' ? MAX_CONSUMERS : sharing === 'own' && claim.allocated ? 1 : Infinity;
    if (limit === Infinity) continue;
    const users = simulation.kinds.map((other, i) => (other.claims.some((use) => use.claim === claim) ? placed[i] : 0));
    room = Math.min(room, limit - sum(users, Number));
  }
  return room;
}

/** How many more pods of a kind there are to place. A kind on its own can be copied without end. */
export function roomFor(simulation: Simulation, kind: number, placed: readonly number[], limit: number): number {
  const { kinds } = simulation;
  const unplaced = kinds.length === 1 ? Infinity : itemAt(kinds, kind).count - itemAt(placed, kind);
  const allowed = limit === Infinity ? limit : limit - sum(placed, Number);
  return Math.min(unplaced, allowed, consumerRoom(simulation, kind, placed));
}

/** How many pods in a row get exactly these picks. Sparing a search for each matters for small shares of a device. */
function runLength(picks: readonly Pick[], problem: Problem, ledger: Ledger): number {
  const draws = new Map<Consumable, { needed: bigint; kept: bigint }>();
  for (const { choice, candidate } of picks) {
    const { adminAccess } = choice.option;
    if (!adminAccess && !ledger.hasShares(candidate.unit)) return 1;
    for (const { consumable, amount } of candidate.unit.device.allowMultipleAllocations ? candidate.charges : []) {
      const draw = cached(draws, consumable, () => ({ needed: 0n, kept: 0n }));
      draw.needed += amount;
      if (!adminAccess) draw.kept += amount;
    }
  }
  const lengths = [...draws].map(([consumable, { needed, kept }]) =>
    kept > 0n ? Number((ledger.left(consumable) - needed) / kept) + 1 : Infinity,
  );
  const length = Math.min(...lengths);
  // With these, having less capacity can make an earlier branch succeed.
  const isErratic = problem.some((choices) =>
    choices.some((choice) => isOrderSensitive(choice) || (choice.option.count === 'all' && problem.flat().length > 1)),
  );
  return isErratic && length < Infinity ? 1 : length;
}

/** The filling with one more pod, or as many as `room` if they all get the same. */
export function withPods(
  simulation: Simulation,
  { batches, counts, state }: Filling,
  { kind, node, picks, room }: { kind: number; node: NodeInfo; picks: readonly Pick[]; room: number },
): Filling {
  const tied = simulation.claimsOf(kind, state.ties).flatMap(({ claim, sharing }, claimIndex) => {
    if (sharing === 'own') return [];
    const units = simulation.grouper.unitsOf(node);
    const own = picks.filter(({ choice }) => choice.claimIndex === claimIndex);
    return [[claim, { node, devices: own.map(({ candidate }) => itemAt(units, candidate.position).device) }] as const];
  });
  const problem = simulation.problemOf(kind, simulation.groupOf(node), state.ties);
  const pods = tied.length > 0 ? 1 : Math.min(room, runLength(picks, problem, state.ledger));
  // Pods without devices are many, and need no batch each.
  const last = picks.length === 0 ? batches.at(-1) : undefined;
  const grown = last?.kind === kind && last.picks.length === 0 && batches.with(-1, { ...last, pods: last.pods + pods });
  return {
    batches: grown || [...batches, { kind, picks, pods }],
    counts: counts.with(kind, itemAt(counts, kind) + pods),
    state: {
      ledger: state.ledger.plus(picks, pods === Infinity ? 1 : pods),
      ties: tied.length > 0 ? new Map([...state.ties, ...tied]) : state.ties,
    },
  };
}

/** A node's own state, with what the nodes share as it is now. */
export function stateOn(filling: Filling | undefined, shared: State): State {
  if (!filling) return shared;
  const { state } = filling;
  return sharesState(state, shared)
    ? state
    : { ledger: new Ledger(shared.ledger.shared, state.ledger.local), ties: shared.ties };
}

export function assumedOf(fillings: Placement['fillings']): Assumed {
  return new Assumed([...fillings].map(([node, { counts }]) => [node, counts]));
}

export function plus(a: readonly number[], b: readonly number[]): number[] {
  return a.map((count, kind) => count + itemAt(b, kind));
}

interface NodeFill {
  readonly filling: Filling;
  readonly count: number;
  readonly abort?: { readonly abort: Abort; readonly after: number };
  readonly isUndecided: boolean;
}

/** The node ran out before the pods did. */
function isUncut({ count }: NodeFill, room: number): boolean {
  return count < room || room === Infinity;
}

/** Fills nodes in name order, each with as many pods as it takes, kind after kind. It skips the coupled checks. */
export class Filler {
  /** By group, the kinds on offer and the room for them. They hold for as long as the shared state stays that of `knownFor`. */
  private known = new Map<Group, Map<string, NodeFill>>();
  private knownFor = UNTOUCHED;

  constructor(
    private readonly simulation: Simulation,
    private readonly budget: Budget,
    private readonly limit: number,
  ) {}

  fill(nodes: readonly NodeInfo[]): Placement {
    const { simulation, limit } = this;
    const fillings = new Map<NodeInfo, Filling>();
    let placed = simulation.kinds.map(() => 0);
    let rooms = placed.map((_, kind) => roomFor(simulation, kind, placed, limit));
    const isLimited = rooms.some(Number.isFinite);
    let [state, count, isUndecided] = [UNTOUCHED, 0, false];
    let abort: Placement['abort'];
    for (const node of nodes) {
      const attempt = this.recall(node, state, placed, rooms);
      if (!attempt) continue;
      abort ??= attempt.abort && { abort: attempt.abort.abort, node, after: count + attempt.abort.after };
      isUndecided ||= attempt.isUndecided;
      if (attempt.count === 0) continue;
      fillings.set(node, attempt.filling);
      count += attempt.count;
      if (isLimited) {
        placed = plus(placed, attempt.filling.counts);
        rooms = placed.map((_, kind) => roomFor(simulation, kind, placed, limit));
        if (rooms.every((room) => room <= 0)) break;
      }
      if (!sharesState(state, attempt.filling.state)) state = carriedOver(attempt.filling.state);
    }
    return { count, fillings, state, abort, isUndecided };
  }

  private recall(
    node: NodeInfo,
    state: State,
    placed: readonly number[],
    rooms: readonly number[],
  ): NodeFill | undefined {
    let offered = '';
    let room = Infinity;
    for (let kind = 0; kind < rooms.length; kind++) {
      if (itemAt(rooms, kind) <= 0 || !this.simulation.admits(kind, node, state.ties)) continue;
      offered = offered === '' ? String(kind) : `${offered} ${kind}`;
      room = Math.min(room, itemAt(rooms, kind));
    }
    if (offered === '') return undefined;
    offered += ` ${this.simulation.likenessOf(node)}`;
    if (!sharesState(state, this.knownFor)) [this.known, this.knownFor] = [new Map(), state];
    const group = this.simulation.groupOf(node);
    const earlier = this.known.get(group)?.get(offered);
    if (earlier && isUncut(earlier, room)) return earlier;
    const attempt = this.fillNode(node, state, placed);
    if (isUncut(attempt, room) && sharesState(state, attempt.filling.state))
      cached(this.known, group, () => new Map()).set(offered, attempt);
    return attempt;
  }

  private fillNode(node: NodeInfo, state: State, placed: readonly number[]): NodeFill {
    const { simulation, budget } = this;
    let filling: Filling = { batches: [], counts: placed.map(() => 0), state };
    let abort: NodeFill['abort'];
    let isUndecided = false;
    for (const kind of placed.keys()) {
      while (filling.counts[kind] !== Infinity && simulation.admits(kind, node, filling.state.ties)) {
        const unplaced = roomFor(simulation, kind, plus(placed, filling.counts), this.limit);
        const room = Math.min(unplaced, simulation.roomOn(kind, node, filling.counts));
        if (room <= 0) break;
        budget.note(4 + (simulation.groupOf(node).units.length + filling.batches.length) / 4);
        const outcome = budget.isSpent ? undefined : simulation.attempt(kind, node, filling.state, budget);
        if (outcome?.verdict === 'error') abort ??= { abort: outcome.abort, after: sum(filling.counts, Number) };
        isUndecided ||= !outcome || outcome.verdict === 'unknown';
        if (outcome?.verdict !== 'fits') break;
        filling = withPods(simulation, filling, { kind, node, picks: outcome.picks, room });
      }
    }
    return { filling, count: sum(filling.counts, Number), abort, isUndecided };
  }
}
