import { Budget } from '../allocator/budget';
import type { Claim } from '../allocator/claim';
import { type Entries, Ledger } from '../allocator/ledger';
import { reaches } from '../allocator/nodeMatch';
import { type Problem, problemFor } from '../allocator/problem';
import { refusalOf } from '../allocator/driverRules';
import { abortAtPool, type Outcome, solve } from '../allocator/search';
import type { Selectors } from '../allocator/selectors';
import { cached, compare, itemAt } from '../base/collections';
import { checkpoint } from '../base/interruption';
import type { Device } from '../devices/inventoryModel';
import { isExtendedResource } from '../kube/pod/resources';
import { DEFAULT_PROFILE, type SchedulerProfile } from '../kube/schedulerProfile';
import type { NodeInfo } from './cluster';
import { daemonNodes, type Filtering, filteringOf } from './filters';
import { failsToBind, problemOn, resourcesClaimedBy } from './filters/dynamicResources';
import type { Check } from './filters/filter';
import type { Group, Grouper, Grouping } from './groups';
import { kindsOf } from './kinds';
import { Scorer } from './scores';
import type { Snapshot } from './snapshot';
import { Assumed, NO_PODS } from './tally';
import type { ClaimUse, PodSet, Workload } from './workload';

/** What all the simulations behind one answer have in common. */
export interface Setting {
  readonly snapshot: Snapshot;
  readonly selectors: Selectors;
  /** For each of the verdict, the copies, the explanation and the suggestions. */
  readonly steps: number;
  readonly plainSteps?: number;
  /** If it is not the default one. */
  readonly profile?: SchedulerProfile;
}

/** The shared claims that a pod has allocated, with the node it was on and the devices it got. */
export type Ties = ReadonlyMap<Claim, { readonly node: NodeInfo; readonly devices: readonly Device[] }>;

export interface State {
  readonly ledger: Ledger;
  readonly ties: Ties;
}

export const UNTOUCHED: State = { ledger: new Ledger(), ties: new Map() };

/** The state as the next node finds it. */
export function carriedOver(state: State): State {
  const shared: Entries = state.ledger.shared;
  return state.ledger.local.size === 0 ? state : { ledger: new Ledger(shared), ties: state.ties };
}

/** Only pods on one node can share it. */
export function isConfined({ bindsToNode, reach }: Device): boolean {
  return bindsToNode || reach.kind === 'node';
}

export function sharesState(a: State, b: State): boolean {
  return a.ledger.shared === b.ledger.shared && a.ties === b.ties;
}

/** Every claim that still needs devices, once. */
export function pendingClaims(pods: readonly PodSet[]): Claim[] {
  return [...new Set(pods.flatMap((pod) => pod.claims.map((use) => use.claim)))].filter((claim) => !claim.allocated);
}

function leastRoom(checks: readonly Check[], node: NodeInfo, here: readonly number[], assumed: Assumed): number {
  checkpoint();
  let room = Infinity;
  for (let i = 0; i < checks.length && room > 0; i++)
    room = Math.min(room, itemAt(checks, i).room(node, here, assumed));
  return room;
}

/** One workload on one cluster: which nodes each kind of pod may use, and what happens when a pod is tried there. */
export class Simulation {
  readonly kinds: readonly PodSet[];
  /** For each of the workload's sets of pods. */
  readonly kindOf: readonly number[];
  readonly nodes: readonly NodeInfo[];
  readonly grouper: Grouper;
  readonly grouping: Grouping;
  readonly wanted: number;
  readonly settlesAt: number;
  /** For a DaemonSet on known nodes: how many are to have one of its pods. */
  readonly daemonNodes?: number;
  /** The scheduler may pick a node for some pod, and then fail to bind it. */
  readonly mayFailToBind: boolean;
  /** By kind. */
  readonly filterings: readonly Filtering[];
  /** The cluster before any pod is placed. */
  readonly nobody = new Assumed();
  private readonly aspects: Parameters<Grouper['group']>;
  private readonly local: readonly (readonly Check[])[];
  readonly coupled: readonly (readonly Check[])[];
  /** By kind and node index, with no pod placed. */
  private readonly rooms: readonly (readonly number[])[];
  private readonly problems = new Map<Group, Map<string, Problem>>();
  private readonly firstOutcomes: readonly Map<Group, Outcome>[];
  private readonly surveys = new Map<number, Map<Group, Outcome>>();
  private readonly scorers = new Map<number, Scorer>();

  constructor(
    readonly workload: Workload,
    readonly setting: Setting,
  ) {
    const { snapshot } = setting;
    const { cluster, allDevices, freeDevices, attributeNames } = snapshot;
    ({ kinds: this.kinds, kindOf: this.kindOf } = kindsOf(workload.pods, snapshot));
    this.nodes = cluster.nodes;
    const daemon = workload.isDaemonSet && cluster.hasLabels ? this.kinds[0]?.pod : undefined;
    this.daemonNodes = daemon && daemonNodes(daemon, this.nodes).length;
    this.wanted = Math.max(1, this.daemonNodes ?? workload.wanted);
    this.settlesAt = workload.settlesAt ?? this.wanted;
    const claims = pendingClaims(this.kinds);
    const options = claims.flatMap((claim) => claim.requests.flatMap((request) => request.options));
    this.grouper = options.some(({ adminAccess, count }) => adminAccess || count === 'all') ? allDevices : freeDevices;
    const compared = claims.flatMap((claim) => claim.constraints.map(({ attribute }) => attribute));
    const read = setting.selectors.attributesRead(options) ?? attributeNames;
    this.aspects = [read, [...new Set(compared)].sort(compare), [...new Set(this.kinds.flatMap(resourcesClaimedBy))]];
    this.grouping = this.grouper.group(...this.aspects);
    this.filterings = this.kinds.map((_, kind) => filteringOf(kind, this.kinds, workload, snapshot));
    this.local = this.filterings.map(({ checks }) => checks.filter(({ isCoupled }) => !isCoupled));
    this.coupled = this.filterings.map(({ checks }) => checks.filter(({ isCoupled }) => isCoupled));
    this.rooms = this.local.map((checks) => this.nodes.map((node) => leastRoom(checks, node, NO_PODS, this.nobody)));
    this.firstOutcomes = this.kinds.map(() => new Map());
    this.mayFailToBind = this.kinds.some((podSet, kind) =>
      this.nodes.some((node) => failsToBind(podSet, node) && this.roomOn(kind, node) > 0),
    );
  }

  newBudget(): Budget {
    return new Budget(this.setting.steps);
  }

  /** The sets of nodes among which the pods must choose one, by the value of the topology label. */
  domains(): readonly { readonly value?: string; readonly nodes: readonly NodeInfo[] }[] {
    const key = this.workload.topologyKey;
    const { cluster, neighbours } = this.setting.snapshot;
    return key === undefined || !cluster.hasLabels ? [{ nodes: this.nodes }] : neighbours.topology(key).domains;
  }

  /** For counting and drawing devices, which includes those that are held. */
  groupingWithHeld(): Grouping {
    return this.setting.snapshot.allDevices.group(...this.aspects);
  }

  /** The kinds that say where the workload fits. A launcher that needs no device fits anywhere. */
  kindsWithDevices(): number[] {
    const all = [...this.kinds.keys()];
    const needy = all.filter((kind) => {
      const { claims, pod } = itemAt(this.kinds, kind);
      return claims.length > 0 || [...(pod?.requests.keys() ?? [])].some(isExtendedResource);
    });
    return needy.length > 0 ? needy : all;
  }

  groupOf(node: NodeInfo): Group {
    return itemAt(this.grouping.groupOf, node.index);
  }

  /** How many more pods of a kind the node takes beside `here`, devices and the pods on other nodes aside. */
  roomOn(kind: number, node: NodeInfo, here = NO_PODS): number {
    const alone = itemAt(itemAt(this.rooms, kind), node.index);
    if (alone === 0 || here.length === 0) return alone;
    return this.kinds.length === 1
      ? alone - itemAt(here, 0)
      : leastRoom(itemAt(this.local, kind), node, here, this.nobody);
  }

  /** The same for nodes that have room for the same mixes of pods. */
  likenessOf(node: NodeInfo): string {
    const rooms = this.kinds.map((_, kind) => this.roomOn(kind, node));
    if (rooms.filter(Boolean).length <= 1) return rooms.join();
    const amounts = this.local
      .flat()
      .map(({ requirement }) => requirement.kind === 'resource' && requirement.left(node, NO_PODS));
    return [...rooms, ...amounts].join();
  }

  /** Whether the pods on other nodes let one more of this kind come here. */
  allows(kind: number, node: NodeInfo, assumed = this.nobody): boolean {
    const checks = itemAt(this.coupled, kind);
    return checks.length === 0 || leastRoom(checks, node, NO_PODS, assumed) > 0;
  }

  /** Whether the node could be that of the first pod, if it has the devices. */
  isOpen(kind: number, node: NodeInfo): boolean {
    return this.admits(kind, node) && this.allows(kind, node);
  }

  scorerOf(kind: number): Scorer {
    return cached(this.scorers, kind, () => {
      const { kinds, setting } = this;
      const podSet = itemAt(kinds, kind);
      const { pod, partOf: workload = this.workload } = podSet;
      const candidacy = pod && { pod, kind, kinds, workload, snapshot: setting.snapshot };
      return new Scorer(podSet, candidacy, setting.profile ?? DEFAULT_PROFILE);
    });
  }

  admits(kind: number, node: NodeInfo, ties = UNTOUCHED.ties): boolean {
    return this.roomOn(kind, node) > 0 && this.reachesTies(kind, node, ties);
  }

  reachesTies(kind: number, node: NodeInfo, ties: Ties): boolean {
    if (ties.size === 0) return true;
    return itemAt(this.kinds, kind).claims.every(({ claim, sharing }) => {
      const tie = sharing === 'own' ? undefined : ties.get(claim);
      return (
        !tie || tie.devices.every((device) => (device.bindsToNode ? tie.node === node : reaches(device.reach, node)))
      );
    });
  }

  /** The claims that a pod of this kind would have to allocate. */
  claimsOf(kind: number, ties = UNTOUCHED.ties): ClaimUse[] {
    return itemAt(this.kinds, kind).claims.filter(
      ({ claim, sharing }, i, uses) =>
        !claim.allocated &&
        (sharing === 'own' ||
          (!ties.has(claim) && uses.findIndex((use) => use.claim === claim && use.sharing !== 'own') === i)),
    );
  }

  problemOf(kind: number, group: Group, ties = UNTOUCHED.ties): Problem {
    const { claims } = itemAt(this.kinds, kind);
    const key = ties.size === 0 ? `${kind}` : `${kind} ${claims.map(({ claim }) => ties.has(claim)).join()}`;
    return cached(
      cached(this.problems, group, () => new Map()),
      key,
      () => {
        const pending = this.claimsOf(kind, ties).map((use) => use.claim);
        return problemOn(itemAt(group.nodes, 0), problemFor(pending, group, this.setting.selectors));
      },
    );
  }

  /** The outcome for a first pod, in each group that has a node it may use. */
  survey(kind: number, budget: Budget): ReadonlyMap<Group, Outcome> {
    return cached(this.surveys, kind, () => {
      const groups = this.grouping.groups.filter(({ nodes }) => nodes.some((node) => this.isOpen(kind, node)));
      return new Map(groups.map((group) => [group, this.firstOutcome(kind, group, budget)]));
    });
  }

  /** Whether the node has the devices for one more pod. */
  attempt(kind: number, node: NodeInfo, state: State, budget: Budget): Outcome {
    const isFirst = sharesState(state, UNTOUCHED) && state.ledger.local.size === 0;
    return isFirst
      ? this.firstOutcome(kind, this.groupOf(node), budget)
      : this.solveIn(kind, this.groupOf(node), state, budget);
  }

  firstOutcome(kind: number, group: Group, budget: Budget): Outcome {
    return cached(itemAt(this.firstOutcomes, kind), group, () => this.solveIn(kind, group, UNTOUCHED, budget));
  }

  private solveIn(kind: number, group: Group, { ledger, ties }: State, budget: Budget): Outcome {
    const [problem, pool] = [this.problemOf(kind, group, ties), itemAt(group.nodes, 0).poolProblem];
    const outcome = solve(problem, ledger, budget, pool, this.setting.plainSteps);
    const { behaviour } = this.setting.snapshot.cluster.inventory.release;
    const abort =
      outcome.verdict === 'fits'
        ? refusalOf(outcome.picks)
        : outcome.verdict === 'does-not-fit' && !behaviour.skipsInvalidPools && abortAtPool(problem, pool);
    return abort ? { verdict: 'error', abort } : outcome;
  }
}
