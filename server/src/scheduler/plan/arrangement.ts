import { Budget, withinBudget } from '../../allocator/budget';
import { cached, itemAt, sum } from '../../base/collections';
import { attemptAll } from '../attempt';
import type { NodeInfo } from '../cluster';
import { Mixer } from '../mixing';
import { consumerRoom, type Placement } from '../placement';
import { Simulation, UNTOUCHED } from '../simulation';
import { couplingOf } from '../ties';
import { crowd, roomAmong } from './apply';
import { Demand, type Entry, type PlannedWorkload } from './demand';
import { largestFirst, type Order } from './orders';
import { Progress } from './progress';
import { findShortage, type Shortage } from './shortage';

/** Whether every pod could have a node, if the choice of nodes were ours. Each pod still gets the scheduler's devices. */
export type Arrangement =
  | { readonly exists: true }
  /** Without a shortage, every way was tried. */
  | { readonly exists: false; readonly shortage?: Shortage }
  /** The search ran out of budget. */
  | { readonly exists: undefined };

const MIXING_STEPS = 2_000_000;
const SEARCH_STEPS = 250_000;
const MOST_DOMAIN_CHOICES = 64;
const MOST_SEARCHED_PODS = 400;

/** Gives each workload in turn the nodes, and the topology domain, that have the least room for it, or the most. */
function packs(demand: Demand, order: Order, direction: 1 | -1): boolean {
  const progress = new Progress(demand);
  const roomOn = (entry: Entry, node: NodeInfo): number => {
    const start = progress.bindings.length;
    const room = crowd(progress, entry, [node]);
    progress.keep(start);
    return room;
  };
  const domains = new Map<number, readonly NodeInfo[]>();
  const domainFor = (workload: number): readonly NodeInfo[] => {
    const all = demand.domainsOf(workload);
    const { wanted } = itemAt(demand.workloads, workload);
    const whole = all.length > 1 ? all.filter((nodes) => roomAmong(progress, workload, nodes) === wanted) : all;
    return whole.toSorted((a, b) => direction * (a.length - b.length))[0] ?? [];
  };
  // A pod that needs others near it may have to wait for them.
  for (let before = -1; progress.bindings.length > before && !progress.isComplete;) {
    before = progress.bindings.length;
    for (const entry of order.flatMap((workload) => itemAt(demand.entriesOf, workload))) {
      if (!progress.wants(entry)) continue;
      const known = new Map<string, number>();
      const nodes = cached(domains, entry.workload, () => domainFor(entry.workload))
        .map((node) => ({ node, room: cached(known, progress.describeNode(node), () => roomOn(entry, node)) }))
        .sort((a, b) => direction * (a.room - b.room))
        .map(({ node }) => node);
      crowd(progress, entry, nodes);
    }
  }
  return progress.isComplete;
}

/** Whether some kind has too little room even with the cluster to itself. */
function lacksRoomAlone(demand: Demand): boolean {
  const { simulation } = demand;
  const counts = simulation.kinds.map(({ count }) => count);
  return counts.some(
    (count, kind) =>
      count > 0 &&
      (consumerRoom(simulation, kind, counts) < 0 ||
        sum(demand.nodesOpenTo(kind), (node) => simulation.roomOn(kind, node)) < count),
  );
}

/** The same for a workload under its own rules about other nodes, where only its own pods bear on them. */
function failsAlone(demand: Demand, workload: PlannedWorkload, index: number): boolean {
  const [entry, ...others] = itemAt(demand.entriesOf, index);
  if (!entry || others.length > 0 || entry.count === 0 || !demand.isCoupled(entry.kind)) return false;
  const isOwn = demand
    .readingsOf(entry.kind)
    .every(({ tally }) => tally.perKind.every((amount, kind) => amount === 0 || kind === entry.kind));
  const simulation = new Simulation({ ...workload, settlesAt: undefined }, demand.setting);
  const { isAnchored, isTangled } = couplingOf(simulation);
  return (
    isOwn && !isAnchored && !isTangled && attemptAll(simulation, simulation.newBudget()).verdict === 'does-not-fit'
  );
}

/** Tries every mix of pods on every node, without the checks that look at other nodes. */
function mixes({ simulation, nodes, total }: Demand, budget: Budget): boolean | undefined {
  const plain: Placement = { count: total - 1, fillings: new Map(), state: UNTOUCHED, isUndecided: false };
  const { count, isUndecided } = new Mixer(simulation, budget, total).improve(nodes, plain);
  return count >= total || (isUndecided ? undefined : false);
}

/** Whether a pod's devices are as good as any others that it could have got, so that the order on a node is no matter. */
function areDevicesAlike({ simulation }: Demand): boolean {
  return simulation.grouping.groups.every((group) => {
    const requests = simulation.kinds.flatMap((_, kind) => simulation.problemOf(kind, group));
    const owners = new Map<number, string>();
    return requests.every(([choice, ...others]) => {
      if (!choice || others.length > 0 || choice.rules.length > 0 || choice.option.count === 'all') return false;
      const candidates = choice.candidates.filter(({ isTolerated }) => isTolerated);
      const isPlain = candidates.every(
        ({ unit }) => !unit.device.allowMultipleAllocations && unit.counters.length === 0,
      );
      const set = candidates.map(({ position }) => position).join();
      return (
        (isPlain || candidates.length === 1) &&
        candidates.every((one) => cached(owners, one.position, () => set) === set)
      );
    });
  });
}

/** Tries every node for every pod, with all the checks. Pods that bear on each other are tried in every order too. */
function searches(demand: Demand, budget: Budget): boolean | undefined {
  const { simulation, entriesOf } = demand;
  const progress = new Progress(demand);
  const readings = simulation.kinds.flatMap((_, kind) => demand.readingsOf(kind));
  const entries = largestFirst(demand).flatMap((workload) => itemAt(entriesOf, workload));
  const isEntangled = ({ kind }: Entry): boolean =>
    demand.isCoupled(kind) || readings.some(({ tally }) => tally.perKind[kind] !== 0);
  const completes = (isFree: (entry: Entry) => boolean, seen = new Set<string>()): boolean => {
    if (progress.isComplete) return true;
    const waiting = entries.filter((entry) => progress.pending(entry) > 0);
    budget.spend((waiting.length + 1) * demand.nodes.length);
    if (seen.size === seen.add(progress.describe()).size) return false;
    const hasRoom = ({ kind }: Entry): boolean =>
      demand.nodesOpenTo(kind).some((node) => progress.run.outcomeOn(kind, node)?.verdict === 'fits');
    // Pods that share a claim need fewer devices once the first has it.
    if (
      waiting.some((entry) => simulation.claimsOf(entry.kind).every((use) => use.sharing === 'own') && !hasRoom(entry))
    )
      return false;
    const start = progress.bindings.length;
    for (const entry of waiting.some(isFree) ? waiting.filter(isFree) : waiting.slice(0, 1)) {
      const feasible = progress.run.feasibleAmong(entry.kind, demand.nodesOpenTo(entry.kind)).map(({ node }) => node);
      for (const node of progress.distinct(feasible)) {
        if (progress.place(entry, node) && completes(isFree, seen)) return true;
        progress.keep(start);
      }
    }
    return false;
  };
  const found = withinBudget(() => completes(isEntangled) || (!areDevicesAlike(demand) && completes(() => true)));
  return found || (progress.run.placement.isUndecided ? undefined : found);
}

/** The plan once for each way to give its gangs their topology domains. `undefined` if there are too many. */
function inEachDomain(demand: Demand): (() => Demand)[] | undefined {
  const { workloads, nodes, setting } = demand;
  let choices: (readonly PlannedWorkload[])[] = [[]];
  for (const [index, workload] of workloads.entries()) {
    const all = workload.wanted > 0 ? demand.domainsOf(index) : [nodes];
    if (all.length * choices.length > MOST_DOMAIN_CHOICES) return undefined;
    const confined = all.map((domain) => {
      if (domain === nodes) return workload;
      const closedNodes = new Set(nodes.map(({ name }) => name));
      for (const { name } of domain) if (!workload.closedNodes?.has(name)) closedNodes.delete(name);
      return { ...workload, closedNodes };
    });
    choices = choices.flatMap((before) => confined.map((one) => [...before, one]));
  }
  return choices.map(
    (chosen) => () => (chosen.every((one, i) => one === workloads[i]) ? demand : new Demand(chosen, setting)),
  );
}

/** Small pods multiply the mixes, and are seldom the trouble. If those with devices do not fit, the rest is no matter. */
function withDevicesOnly({ simulation, workloads, entriesOf, setting }: Demand): Demand | undefined {
  const needy = simulation.kindsWithDevices();
  if (needy.length === simulation.kinds.length) return undefined;
  const kept = workloads.map((workload, i) => {
    const pods = workload.pods.filter((_, set) => needy.includes(itemAt(itemAt(entriesOf, i), set).kind));
    return { ...workload, pods };
  });
  return new Demand(kept, setting);
}

function decide(demand: Demand, budgets: Record<'mixing' | 'search', Budget>): boolean | undefined {
  const fewer = withDevicesOnly(demand);
  if (fewer && mixes(fewer, budgets.mixing) === false) return false;
  const { simulation } = demand;
  const mixed = mixes(demand, budgets.mixing);
  const isWhole = !simulation.mayFailToBind && simulation.kinds.every((_, kind) => !demand.isCoupled(kind));
  if (mixed === false || (mixed && isWhole)) return mixed;
  return demand.total <= MOST_SEARCHED_PODS ? searches(demand, budgets.search) : undefined;
}

export function findArrangement(demand: Demand): Arrangement {
  if (demand.total === 0) return { exists: true };
  const shortage = findShortage(demand);
  if (shortage || lacksRoomAlone(demand)) return { exists: false, shortage };
  const written = [...demand.workloads.keys()];
  if ([largestFirst(demand), written].some((one) => packs(demand, one, 1) || packs(demand, one, -1)))
    return { exists: true };
  if (demand.workloads.some((workload, index) => failsAlone(demand, workload, index))) return { exists: false };
  const choices = inEachDomain(demand);
  const budgets = { mixing: new Budget(MIXING_STEPS), search: new Budget(SEARCH_STEPS) };
  let isUndecided = !choices;
  for (const make of choices ?? []) {
    const confined = make();
    if (confined !== demand && (lacksRoomAlone(confined) || findShortage(confined))) continue;
    const exists = decide(confined, budgets);
    if (exists) return { exists };
    isUndecided ||= exists === undefined;
  }
  return { exists: isUndecided ? undefined : false };
}
