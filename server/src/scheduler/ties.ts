import { Budget } from '../allocator/budget';
import { cached, groupBy, itemAt, Numbering } from '../base/collections';
import type { NodeInfo } from './cluster';
import { failsToBind } from './filters/dynamicResources';
import type { Group } from './groups';
import { Filler, type Placement } from './placement';
import { Course, Run } from './run';
import { isConfined, Simulation, type State } from './simulation';

// The scheduler takes any of the nodes with the best score. Where one pod's node decides where the next can go, the
// number of pods that start depends on those ties, so each is followed.

/** How many nodes may be scored, over all the pods of all the runs, before the rest are placed without scores. */
const MOST_SCORED = 60_000;
const FEWEST_RUNS = 4;
const MOST_RUNS = 400;
const MOST_ORDERS = 6;
/** With more feasible nodes than this the scheduler scores only some of them, so that any may win. */
export const ALWAYS_SCORED = 100;

/** How the pods of a workload bear on each other across nodes. */
export interface Coupling {
  /** Some check does. */
  readonly hasChecks: boolean;
  /** The first pod keeps the others near it, by affinity or by a claim that they share. */
  readonly isAnchored: boolean;
  /** The place of every pod can change how many fit. */
  readonly isTangled: boolean;
}

/** The most pools of devices that one node shares with others and that the pod could take from. */
function sharedPoolsInUse(simulation: Simulation): number {
  const { cluster } = simulation.setting.snapshot;
  if (cluster.sharedViews.size === 0 || !cluster.hasLabels || !simulation.kinds[0]?.pod) return 0;
  const own = simulation.claimsOf(0).map(({ sharing }) => sharing === 'own');
  return simulation.grouping.groups.reduce((most, group) => {
    if (!group.nodes.some((node) => simulation.admits(0, node))) return most;
    const choices = simulation
      .problemOf(0, group)
      .flat()
      .filter(({ claimIndex }) => own[claimIndex]);
    const units = choices.flatMap(({ candidates }) => candidates.map(({ unit }) => unit));
    return Math.max(most, new Set(units.filter(({ status }) => status.isShared).map(({ device }) => device.pool)).size);
  }, 0);
}

export function couplingOf(simulation: Simulation): Coupling {
  const { kinds, filterings, setting } = simulation;
  const coupled = filterings.flatMap(({ checks }) => checks.filter(({ isCoupled }) => isCoupled));
  const hasChecks = coupled.length > 0;
  if (simulation.mayFailToBind) return { hasChecks: true, isAnchored: false, isTangled: true };
  if (kinds.length > 1)
    return { hasChecks, isAnchored: false, isTangled: hasChecks || setting.snapshot.cluster.hasLabels };
  const limiting = coupled.filter(({ anchor }) => !anchor);
  return {
    hasChecks,
    isAnchored: limiting.length < coupled.length || simulation.claimsOf(0).some(({ sharing }) => sharing !== 'own'),
    // One limit on the pods in each domain is reached in any order. Two can get in each other's way.
    isTangled: limiting.length + sharedPoolsInUse(simulation) > 1,
  };
}

/** Kinds of pod may be made in any order. Each comes first in one, and the others follow forwards and backwards. */
function ordersOf({ kinds }: Simulation): number[][] {
  const all = [...kinds.keys()];
  const rotations = all.map((first) => [...all.slice(first), ...all.slice(0, first)]);
  return [...rotations, ...(all.length > 2 ? rotations.map((order) => order.toReversed()) : [])].slice(0, MOST_ORDERS);
}

function evenlySpaced<T>(items: readonly T[], most: number): readonly T[] {
  if (items.length <= most) return items;
  return Array.from({ length: most }, (_, i) => itemAt(items, Math.round((i * (items.length - 1)) / (most - 1))));
}

/** Takes the nodes of a domain in turn with those of the others, so that a sweep keeps spread constraints even. */
function interleaved({ filterings, setting }: Simulation, nodes: readonly NodeInfo[]): readonly NodeInfo[] {
  const topologies = filterings
    .flatMap(({ checks }) => checks.map(({ requirement }) => requirement))
    .flatMap((requirement) =>
      requirement.kind === 'topology-spread' ? setting.snapshot.neighbours.topology(requirement.key) : [],
    );
  const [coarsest] = topologies.sort((a, b) => a.domains.length - b.domains.length);
  if (!coarsest) return nodes;
  const turns = [...groupBy(nodes, ({ index }) => coarsest.domainOf[index]).values()].flatMap((domain) => [
    ...domain.entries(),
  ]);
  return turns.sort(([a], [b]) => a - b).map(([, node]) => node);
}

/** Follows the scheduler through its ties, among the nodes of one domain. */
export class TieExplorer {
  private readonly course: Course;
  private scored = 0;

  constructor(
    private readonly simulation: Simulation,
    budget: Budget,
    limit: number,
  ) {
    this.course = new Course(simulation, budget, limit);
  }

  /** How each run ends. */
  outcomes(all: readonly NodeInfo[], { isAnchored, isTangled }: Coupling): Placement[] {
    const nodes = interleaved(this.simulation, all);
    const runs = isTangled ? ordersOf(this.simulation).flatMap((order) => this.follow(order, nodes, MOST_RUNS)) : [];
    const ends = runs.map(({ placement }) => placement);
    // On many nodes only some ties were followed, and the first pod's is the one that matters most.
    if (isAnchored && (!isTangled || nodes.length > FEWEST_RUNS * 2)) ends.push(...this.fromEachStart(nodes));
    return ends.length > 0 ? ends : [new Run(this.course).sweep([0], nodes).placement];
  }

  /** The run that takes the first of the best nodes each time. */
  likeliest(nodes: readonly NodeInfo[]): Placement {
    return itemAt(this.follow([...this.simulation.kinds.keys()], interleaved(this.simulation, nodes), 1), 0).placement;
  }

  private choices(run: Run, kind: number, nodes: readonly NodeInfo[], takesAny: boolean): readonly NodeInfo[] {
    const feasible = run.feasibleAmong(kind, nodes);
    this.scored += nodes.length;
    // A DaemonSet's pods have their nodes already, and come in any order.
    const isOpen = this.simulation.workload.isDaemonSet || (takesAny && feasible.length > ALWAYS_SCORED);
    const best = isOpen ? feasible : this.simulation.scorerOf(kind).bestOf(feasible, run.assumed);
    // A pod that fails to bind is tried again, and gets on only if another node is as good.
    return best.map(({ node }) => node).filter((node) => !failsToBind(itemAt(this.simulation.kinds, kind), node));
  }

  private after(run: Run, kind: number, node: NodeInfo): Run {
    const next = new Run(this.course, run);
    next.place(kind, node);
    return next;
  }

  private follow(order: readonly number[], nodes: readonly NodeInfo[], most: number): Run[] {
    const width = Math.min(most, Math.max(FEWEST_RUNS, Math.floor(MOST_SCORED / nodes.length ** 2 / 4)));
    const ends: Run[] = [];
    let runs: readonly Run[] = [new Run(this.course)];
    for (let depth = 0; runs.length > 0 && (depth === 0 || this.scored < MOST_SCORED); depth++) {
      const reached = new Map<string, Run>();
      for (const run of runs) {
        let best: readonly NodeInfo[] = [];
        const kind = order.find((one) => (best = this.choices(run, one, nodes, width > 1)).length > 0);
        if (kind === undefined) ends.push(run);
        else
          for (const node of width > 1 ? evenlySpaced(best, width) : best.slice(0, 1)) {
            const next = this.after(run, kind, node);
            this.scored += next.placement.fillings.size;
            cached(reached, this.describe(next.placement), () => next);
          }
      }
      runs = evenlySpaced([...reached.values()], width);
    }
    return [...ends, ...runs.map((run) => run.sweep(order, nodes))];
  }

  private describe({ fillings, state }: Placement): string {
    const pods = [...fillings].map(([{ index }, { counts }]) => `${index}:${counts.join()}`).sort();
    return `${pods.join(' ')} ${this.describeTies(state)}`;
  }

  private describeTies({ ties }: State): string {
    return [...ties.values()].map(({ devices }) => devices.map(({ pool, name }) => `${pool}/${name}`)).join(' ');
  }

  /** One run for each domain, or set of shared devices, to which the first pod can tie the others. */
  private fromEachStart(nodes: readonly NodeInfo[]): Placement[] {
    const { simulation } = this;
    const { checks } = itemAt(simulation.filterings, 0);
    const [anchors, isCoupled] = [
      checks.flatMap(({ anchor }) => anchor ?? []),
      checks.some((check) => check.isCoupled),
    ];
    const groups = new Numbering<Group>();
    const byAnchor = groupBy(nodes, ({ index }) => anchors.map(({ domainOf }) => domainOf[index]).join());
    const near = new Map([...byAnchor.values()].flatMap((domain) => domain.map((node) => [node, domain])));
    const start = new Run(this.course);
    const filler = new Filler(simulation, this.course.budget, this.course.limit);
    const ends = new Map<string, Placement>();
    for (const node of this.choices(start, 0, nodes, true)) {
      const run = this.after(start, 0, node);
      const { state } = run.placement;
      const isAlone = [...state.ties.values()].some(({ devices }) => devices.some(isConfined));
      const within = isAlone ? [node] : (near.get(node) ?? []);
      // Pods that must all be on one node fare the same on nodes that are alike.
      const place =
        isAlone && !isCoupled
          ? `${groups.of(simulation.groupOf(node))} ${simulation.likenessOf(node)}`
          : within[0]?.index;
      cached(ends, `${place} ${isAlone || this.describeTies(state)}`, () =>
        isCoupled ? run.sweep([0], within).placement : filler.fill([node, ...within.filter((other) => other !== node)]),
      );
    }
    return [...ends.values()];
  }
}
