import { amountOf } from '../allocation';
import type { ConstraintGroups, Shortage, Shortfall } from '../answer';
import { Board } from '../board';
import type { Budget } from '../budget';
import type { Host } from '../cluster';
import { cached, compare, groupBy, itemAt, sum } from '../collections';
import { tokensOf } from '../constraints';
import type { Ledger } from '../ledger';
import type { Candidate, Choice, Pick, Problem, Rule } from '../problem';
import { solve } from '../search';
import type { Draw, Unit } from '../stock';

/** A node on which a pod does not fit. `units` are its own, position by position with those of the problem. */
export interface Scene {
  readonly host: Host;
  readonly units: readonly Unit[];
  readonly problem: Problem;
  readonly ledger: Ledger;
}

export interface Obstacles {
  readonly constraints: readonly ConstraintGroups[];
  readonly shortfall?: Shortfall;
}

interface Lack extends Draw {
  readonly kind: Shortage['kind'];
  readonly owner: string;
}

/** Without the errors, which a search that is not the real one might run into, and with only some of the rules. */
function loosened(problem: Problem, keeps: (rule: Rule) => boolean): Problem {
  return problem.map((choices) =>
    choices.map((choice) => ({
      ...choice,
      candidates: choice.candidates.filter(({ failure }) => !failure),
      rules: choice.rules.filter(keeps),
    })),
  );
}

function picksFor(problem: Problem, ledger: Ledger, budget: Budget): readonly Pick[] | undefined {
  const outcome = solve(problem, ledger, budget);
  return outcome.verdict === 'fits' ? outcome.picks : undefined;
}

function shortagesOf(blocked: readonly Candidate[], board: Board, units: readonly Unit[]): Shortage[] {
  const lacks = blocked.flatMap(({ unit, charges, position }) => {
    const own = itemAt(units, position);
    const short = (kind: Shortage['kind'], draws: readonly Draw[], owners: readonly string[]): Lack[] =>
      draws.flatMap((draw, i) =>
        draw.amount > board.left(draw.gauge) ? [{ kind, ...draw, owner: itemAt(owners, i) }] : [],
      );
    return [
      ...short(
        'counter',
        board.countersDue(unit),
        own.counters.map(({ gauge }) => gauge.owner),
      ),
      ...short(
        'capacity',
        charges,
        own.capacity.map(({ owner }) => owner),
      ),
    ];
  });
  const byName = [...groupBy(lacks, ({ kind, gauge }) => `${kind} ${gauge.name}`).values()];
  return byName
    .sort((a, b) => b.length - a.length)
    .map((same) => {
      const gap = ({ gauge, amount }: Draw): bigint => amount - board.left(gauge);
      const { kind, gauge, amount } = same.reduce((a, b) => (gap(b) < gap(a) ? b : a));
      const [left, needed] = [amountOf(gauge, board.left(gauge)), amountOf(gauge, amount)];
      return {
        kind,
        name: gauge.name,
        owners: [...new Set(same.map(({ owner }) => owner))],
        total: gauge.total,
        left,
        needed,
      };
    });
}

/** Goes as far as it can, constraints aside. `undefined` if that is all the way. */
function shortfallIn(scene: Scene, budget: Budget): { shortfall: Shortfall; progress: number } | undefined {
  const { ledger, units, host } = scene;
  const problem = loosened(scene.problem, () => false);
  if (picksFor(problem, ledger, budget)) return undefined;
  const stuck = problem.findIndex((_, i) => !picksFor(problem.slice(0, i + 1), ledger, budget));
  const earlier = problem.slice(0, stuck);
  const attempts = itemAt(problem, stuck).map((choice) => {
    let [got, picks] = [0, picksFor(earlier, ledger, budget) ?? []];
    for (let count = 1; count < choice.count; count++) {
      const more = picksFor([...earlier, [{ ...choice, count, option: { ...choice.option, count } }]], ledger, budget);
      if (!more) break;
      [got, picks] = [count, more];
    }
    const lack = choice.candidates.length === 0 ? Infinity : choice.count - got;
    return { choice, got, picks, lack };
  });
  const { choice, got, picks, lack } = attempts.reduce((a, b) => (b.lack < a.lack ? b : a));

  const board = new Board(ledger);
  for (const pick of picks) board.take(pick.choice, pick.candidate);
  const own = new Set(picks.slice(picks.length - got).map(({ candidate }) => candidate));
  const others = choice.candidates.filter((candidate) => !own.has(candidate));
  const idle = others.filter(({ unit }) => !board.isBusy(choice, unit));
  const tolerated = idle.filter(({ isTolerated }) => isTolerated);
  const shortfall = {
    node: host.name,
    claim: choice.claim,
    option: choice.option,
    needed: choice.count,
    got,
    taken: others.length - idle.length,
    tainted: idle.length - tolerated.length,
    shortages: shortagesOf(tolerated, board, units),
  };
  return { shortfall, progress: picks.length + (lack === Infinity ? 0 : 0.5) };
}

function groupsOf(rule: Rule, { problem, ledger, units, host }: Scene): ConstraintGroups {
  const { constraint } = rule;
  const board = new Board(ledger);
  const covered = problem.flat().filter(({ rules }) => rules.includes(rule));
  const counts = new Map<string | undefined, number[]>();
  covered.forEach((choice, i) => {
    const unruled: Choice = { ...choice, rules: [] };
    for (const { position } of choice.candidates.filter((candidate) => board.isUsable(unruled, candidate))) {
      for (const token of new Set(tokensOf(itemAt(units, position), constraint.attribute) ?? [undefined])) {
        const devices = cached(counts, token, () => covered.map(() => 0));
        devices[i] = itemAt(devices, i) + 1;
      }
    }
  });
  const groups = [...counts].map(([token, devices]) => ({ value: token?.slice(token.indexOf(':') + 1), devices }));
  return {
    claim: itemAt(covered, 0).claim,
    constraint,
    node: host.name,
    needs: covered.map(({ option }) => ({ request: option.name, count: option.count })),
    groups: groups.sort((a, b) => compare(a.value ?? '\uffff', b.value ?? '\uffff')),
  };
}

function closeness({ constraint, needs, groups }: ConstraintGroups): number {
  const valued = groups.filter(({ value }) => value !== undefined);
  if (constraint.kind === 'distinct') return valued.length;
  const met = (devices: readonly number[]): number =>
    sum(needs.entries(), ([i, { count }]) => Math.min(itemAt(devices, i), count === 'all' ? 1 : count));
  return valued.reduce((most, { devices }) => Math.max(most, met(devices)), 0);
}

/** The constraints that are each too much on their own, or else all of them. */
function blame(scene: Scene, budget: Budget): ConstraintGroups[] {
  const rules = [...new Set(scene.problem.flat().flatMap((choice) => choice.rules))];
  const guilty = rules.filter(
    (rule) =>
      !picksFor(
        loosened(scene.problem, (other) => other === rule),
        scene.ledger,
        budget,
      ),
  );
  return (guilty.length > 0 ? guilty : rules).map((rule) => groupsOf(rule, scene));
}

/** What stops the pod on the node where it comes closest. A node that only a constraint rules out is the closest. */
export function obstaclesIn(scenes: readonly Scene[], budget: Budget): Obstacles {
  const stops = scenes.map((scene) => shortfallIn(scene, budget));
  const blamed = scenes.filter((_, i) => !stops[i]).map((scene) => blame(scene, budget));
  const score = (constraints: readonly ConstraintGroups[]): number =>
    sum(constraints, closeness) / constraints.length ** 2;
  if (blamed.length > 0) return { constraints: blamed.reduce((a, b) => (score(b) > score(a) ? b : a)) };
  const furthest = stops.reduce((a, b) => ((b?.progress ?? 0) > (a?.progress ?? 0) ? b : a), stops[0]);
  return { constraints: [], shortfall: furthest?.shortfall };
}
