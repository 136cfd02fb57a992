import { cached, itemAt, Numbering, once, sum } from '../../base/collections';
import type { NodeInfo } from '../cluster';
import { Course } from '../run';
import { type Setting, Simulation } from '../simulation';
import type { Reading } from '../tally';
import type { Workload } from '../workload';

/** What is applied in one go. The `count` of each set of pods is how many still need a node. */
export interface PlannedWorkload extends Workload {
  /** With room for fewer of them than this, none starts. 0 outside a gang. */
  readonly gangSize: number;
}

/** The pods of one template. */
export interface Entry {
  readonly index: number;
  /** Its workload's place in the plan, and its own among that workload's sets of pods. */
  readonly workload: number;
  readonly set: number;
  readonly kind: number;
  readonly count: number;
}

/** Several workloads on one cluster, as one simulation. */
export class Demand {
  readonly simulation: Simulation;
  readonly entries: readonly Entry[];
  /** By workload. */
  readonly entriesOf: readonly (readonly Entry[])[];
  readonly total: number;
  readonly course: Course;
  /** By node index, a number that it shares with the nodes on which all these pods fare alike. */
  readonly sorts = once(() => this.sortNodes());
  private readonly open = new Map<number, readonly NodeInfo[]>();

  constructor(
    readonly workloads: readonly PlannedWorkload[],
    readonly setting: Setting,
  ) {
    const pods = workloads.flatMap((partOf) => partOf.pods.map((podSet) => ({ ...podSet, partOf })));
    this.total = sum(pods, ({ count }) => count);
    this.simulation = new Simulation({ pods, wanted: this.total }, setting);
    let index = 0;
    this.entriesOf = workloads.map((one, workload) =>
      one.pods.map(({ count }, set) => {
        const kind = itemAt(this.simulation.kindOf, index);
        return { index: index++, workload, set, kind, count };
      }),
    );
    this.entries = this.entriesOf.flat();
    this.course = new Course(this.simulation, this.simulation.newBudget(), Infinity);
  }

  get nodes(): readonly NodeInfo[] {
    return this.simulation.nodes;
  }

  /** Whether pods on other nodes can keep this kind from a node, or let it on. */
  isCoupled(kind: number): boolean {
    return itemAt(this.simulation.coupled, kind).length > 0;
  }

  /** What the filters of a kind read of the pods on other nodes. */
  readingsOf(kind: number): Reading[] {
    return itemAt(this.simulation.coupled, kind).flatMap(({ reading }) => reading ?? []);
  }

  /** Those that have room and devices for one such pod while no other is placed. */
  nodesOpenTo(kind: number): readonly NodeInfo[] {
    const { simulation, course } = this;
    return cached(this.open, kind, () =>
      this.nodes.filter(
        (node) =>
          simulation.admits(kind, node) &&
          simulation.firstOutcome(kind, simulation.groupOf(node), course.budget).verdict !== 'does-not-fit',
      ),
    );
  }

  /** The sets of nodes among which a workload must choose one. */
  domainsOf(workload: number): readonly (readonly NodeInfo[])[] {
    const key = itemAt(this.workloads, workload).topologyKey;
    const { cluster, neighbours } = this.setting.snapshot;
    if (key === undefined || !cluster.hasLabels) return [this.nodes];
    return neighbours.topology(key).domains.map(({ nodes }) => nodes);
  }

  private sortNodes(): Int32Array {
    const { simulation, workloads, setting } = this;
    const { kinds, nobody } = simulation;
    const [groups, sorts] = [new Numbering<unknown>(), new Numbering<string>()];
    const keys = new Set(workloads.flatMap(({ topologyKey }) => topologyKey ?? []));
    const topologies = [...keys].map((key) => setting.snapshot.neighbours.topology(key));
    const views = kinds.map((_, kind) => {
      const scorer = simulation.scorerOf(kind);
      return { kind, scorer, readings: [...scorer.readings, ...this.readingsOf(kind)] };
    });
    return Int32Array.from(this.nodes, (node) => {
      this.course.budget.note(0);
      const { object, occupancy, index } = node;
      let text = `${groups.of(simulation.groupOf(node))} ${topologies.map(({ domainOf }) => domainOf[index]).join()}`;
      for (const amounts of [object?.allocatable ?? [], occupancy.requests, occupancy.scoredRequests])
        text += ` ${[...amounts].join()}`;
      for (const { kind, scorer, readings } of views) {
        text += ` ${simulation.roomOn(kind, node)} ${scorer.ownScore(node, nobody)}`;
        text += ` ${scorer.traitsOf({ node, picks: [] })}${nobody.placeIn(readings, node)}`;
      }
      return sorts.of(text);
    });
  }
}
