import { groupBy, itemAt, sum } from '../../base/collections';
import type { NodeInfo } from '../../scheduler/cluster';
import { snapshotOf } from '../../scheduler/snapshot';
import { Unknown } from '../unknown';
import type { Layout } from './layout';
import { isLarge, type Lever, leastPassing, pull } from './lever';
import { type Dial, dialOf, type Member, scaledTo } from './members';
import type { PlanRemedy } from './remedy';
import type { Row } from './staging';
import type { Judgement } from './verdict';
import { MOST_NEW_NODES } from './whatIf';

// The least that must be taken from the workloads, or added to the cluster.

const MOST_SCALED = 3;
const MOST_TRIED_ALONE = 8;
const MOST_MODELS = 3;
const MOST_OFFERED_MODELS = 2;

interface Scalable {
  readonly member: Member;
  readonly dial: Dial;
  /** How far it may be lowered. */
  readonly slack: number;
}

/** A workload keeps one replica, what its autoscaler insists on, and the pods that its gang needs. */
function scalableOf({ member, wanted }: Row): Scalable[] {
  const dial = dialOf(member);
  if (!dial || member.subject.workload instanceof Unknown) return [];
  const each = sum(dial.podsEach.values(), Number);
  const forGang = dial.count - Math.floor((wanted - Math.min(member.subject.gangSize, wanted)) / each);
  const slack = dial.count - Math.max(1, dial.least, forGang);
  return slack > 0 ? [{ member, dial, slack }] : [];
}

/** Takes from whichever has the most replicas left, so that all are lowered to about the same number. */
function countsAfter(scalables: readonly Scalable[], steps: number): Map<Member, number> {
  const at = (level: number): number[] =>
    scalables.map(({ dial, slack }) => Math.max(dial.count - slack, Math.min(dial.count, level)));
  const all = sum(scalables, ({ dial }) => dial.count);
  const highest = Math.max(...scalables.map(({ dial }) => dial.count));
  const level = leastPassing(highest, highest, (one) => all - sum(at(one), Number) < steps) ?? highest;
  const [counts, lower] = [at(level), at(level - 1)];
  let more = steps - (all - sum(counts, Number));
  for (let i = counts.length - 1; i >= 0 && more > 0; i--)
    if (itemAt(lower, i) < itemAt(counts, i)) [counts[i], more] = [itemAt(lower, i), more - 1];
  return new Map(
    scalables.flatMap(({ member, dial }, i) => (counts[i] === dial.count ? [] : [[member, itemAt(counts, i)]])),
  );
}

function scaling({ staging }: Judgement, scalables: readonly Scalable[], guess: number): Lever {
  return {
    most: sum(scalables, ({ slack }) => slack),
    guess,
    size: staging.demand.nodes.length + staging.demand.total - guess,
    change: (steps) => ({
      kind: 'scale',
      counts: [...countsAfter(scalables, steps)].map(([member, count]) => ({ member, count })),
    }),
    situation(steps) {
      const counts = countsAfter(scalables, steps);
      const scaled = (member: Member): Member =>
        counts.has(member) ? scaledTo(member, counts.get(member) ?? 0) : member;
      return { members: staging.situation.members.map(scaled) };
    },
  };
}

/** Of one workload, starting with those that are left with pods. Failing that, of all. */
export function fewerReplicas(judgement: Judgement, layout: Layout): PlanRemedy[] {
  const { rows } = judgement.staging;
  const pendingOf = (row: Row): number => row.wanted - layout.placed(row);
  const pending = sum(rows, pendingOf);
  const inTurn = rows.toReversed().sort((a, b) => Math.sign(pendingOf(b)) - Math.sign(pendingOf(a)));
  const found: PlanRemedy[][] = [];
  for (const scalable of inTurn.flatMap(scalableOf).slice(0, MOST_TRIED_ALONE)) {
    const lever = scaling(judgement, [scalable], pending);
    const remedies = found.length < (isLarge(lever) ? 1 : MOST_SCALED) ? pull(judgement, lever) : [];
    if (remedies.length > 0) found.push(remedies);
  }
  const all = rows.flatMap(scalableOf);
  return found.length > 0 || all.length < 2 ? found.flat() : pull(judgement, scaling(judgement, all, pending));
}

/** One node of each sort that has what the pods which are left need, the largest first. */
function modelsFor({ staging }: Judgement, layout: Layout): { node: NodeInfo; size: number }[] {
  const { demand, situation } = staging;
  const meters = [...new Set(layout.pendingEntries().flatMap(({ kind }) => layout.meters().of(kind)))];
  const open = new Set(layout.pendingEntries().flatMap(({ kind }) => demand.nodesOpenTo(kind).map(({ name }) => name)));
  const sized = snapshotOf(situation.inUse.inventory).cluster.nodes.map((node) => ({
    node,
    sizes: meters.map((meter) => sum(meter.on(node), ({ total }) => total)),
  }));
  const bySort = groupBy(sized, ({ node, sizes }) => {
    // Nodes of one instance type differ a little in their memory.
    const rough = sizes.map((size) => Number(size.toPrecision(2)));
    return `${rough.join()} ${open.has(node.name)} ${demand.simulation.kinds.map((_, kind) => Math.sign(demand.simulation.roomOn(kind, itemAt(demand.nodes, node.index)))).join()}`;
  });
  const models = [...bySort.values()].map((alike) => itemAt(alike, 0));
  models.sort(
    (a, b) =>
      a.sizes.reduce((order, size, i) => order || itemAt(b.sizes, i) - size, 0) ||
      Number(open.has(b.node.name)) - Number(open.has(a.node.name)),
  );
  return models.map(({ node, sizes }) => ({ node, size: sizes[0] ?? 1 }));
}

function moreNodes(judgement: Judgement, layout: Layout): PlanRemedy[] {
  const { demand, situation } = judgement.staging;
  const room = judgement.room();
  const shortage = room.is === 'short' ? room.shortage : undefined;
  const most = Math.min(demand.total, MOST_NEW_NODES - sum(situation.additions, ({ count }) => count));
  const offered = new Set<number>();
  const remedies: PlanRemedy[] = [];
  for (const { node: like, size } of modelsFor(judgement, layout).slice(0, MOST_MODELS * 2)) {
    const lever: Lever = {
      most,
      size: demand.nodes.length + demand.total,
      guess: shortage && size > 0 ? Math.ceil((shortage.wanted - shortage.free) / size) : 1,
      change: (count) => ({ kind: 'add-nodes', like: like.name, count }),
      situation: (count) => ({ additions: [...situation.additions, { model: like.name, like, count }] }),
    };
    if (offered.has(size) || offered.size >= (isLarge(lever) ? 1 : MOST_OFFERED_MODELS)) continue;
    const found = pull(judgement, lever);
    if (found.length > 0) offered.add(size);
    remedies.push(...found);
  }
  return remedies;
}

export function cures(judgement: Judgement, layout: Layout): PlanRemedy[] {
  return [...fewerReplicas(judgement, layout), ...moreNodes(judgement, layout)];
}
