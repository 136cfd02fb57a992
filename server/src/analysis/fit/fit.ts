import { Selectors } from '../../allocator/selectors';
import { once } from '../../base/collections';
import { ALL_GATES_ON } from '../../devices/inventory';
import type { DeviceClass, GateIsOn, Inventory } from '../../devices/inventoryModel';
import type { SchedulerProfile } from '../../kube/schedulerProfile';
import { type Attempt, attemptAll, placeByDomain, type Verdict } from '../../scheduler/attempt';
import type { NodeInfo } from '../../scheduler/cluster';
import type { Gap } from '../../scheduler/filters/filter';
import type { Placement } from '../../scheduler/placement';
import { likelyPlacement } from '../../scheduler/schedule';
import type { Feasible } from '../../scheduler/scores';
import { pendingClaims, type Setting, Simulation } from '../../scheduler/simulation';
import { Snapshot, snapshotOf } from '../../scheduler/snapshot';
import type { Workload } from '../../scheduler/workload';
import { allocationOf } from './allocation';
import type { Explanation, Fit, Trouble } from './answer';
import { copiesOf, NO_COPIES } from './copies';
import { explain, failedPlacement, kindAtFault } from './explain/explain';
import { blockedBy, nodeStagesOf } from './explain/nodeFunnel';
import { allocationNotes, generalNotes } from './notes';
import { pictureOf } from './picture';
import { suggest } from './suggest/suggest';
import { troublePlace, troubleWithSelectors, troubleWithSharing } from './troubles';

export interface FitOptions {
  /** The cluster as it is to be taken, if not as the inventory has it. */
  readonly snapshot?: Snapshot;
  /** Where DeviceClasses come from. By default, from the inventory. */
  readonly findClass?: (name: string) => DeviceClass | undefined;
  /** Every class of the cluster can be found, so that one that is not is an error and not an unknown. */
  readonly listsEveryClass?: boolean;
  /** Decides which names a selector may use. By default every gate is on. */
  readonly gateIsOn?: GateIsOn;
  /** The budget. By default it grows with the inventory, from a few tenths of a second's work. */
  readonly steps?: number;
  /** How long a search runs before it starts to prune. It changes the speed and never an answer. */
  readonly plainSteps?: number;
  readonly profile?: SchedulerProfile;
}

const BASE_STEPS = 1_000_000;
const STEPS_PER_DEVICE = 50;
const MOST_STEPS = 3_000_000;

export function settingFor(inventory: Inventory, options: FitOptions): Setting {
  const findClass = options.findClass ?? ((name: string) => inventory.classes.get(name));
  return {
    snapshot: options.snapshot ?? snapshotOf(inventory),
    selectors: new Selectors(findClass, options.gateIsOn ?? ALL_GATES_ON, inventory.release),
    steps: options.steps ?? Math.min(MOST_STEPS, BASE_STEPS + STEPS_PER_DEVICE * inventory.devices.length),
    plainSteps: options.plainSteps,
    profile: options.profile,
  };
}

function unsimulated(verdict: Verdict, trouble: Trouble, workload: Workload, setting: Setting): Fit {
  const explanation: Explanation = {
    place: troublePlace(trouble),
    nodeStages: [],
    holders: () => [],
    funnels: [],
    constraints: [],
  };
  const lazy = {
    copies: () => NO_COPIES,
    explain: () => explanation,
    blocked: () => [],
    suggest: () => [],
    picture: () => [],
  };
  return {
    workload,
    setting,
    verdict,
    trouble,
    wanted: workload.wanted,
    isMixed: false,
    gaps: [],
    nodes: [],
    nodeCount: setting.snapshot.cluster.nodes.length,
    allocation: [],
    notes: [],
    ...lazy,
  };
}

/** For each kind of pod that needs devices, the nodes on which the first would fit. */
function feasibleByKind(
  simulation: Simulation,
  { verdict, surveys }: Attempt,
): { kind: number; feasible: Feasible[] }[] {
  return (verdict === 'error' ? [] : simulation.kindsWithDevices()).map((kind) => {
    const feasible: Feasible[] = [];
    for (const node of simulation.nodes) {
      const outcome = surveys[kind]?.get(simulation.groupOf(node));
      if (outcome?.verdict === 'fits' && simulation.isOpen(kind, node)) feasible.push({ node, picks: outcome.picks });
    }
    return { kind, feasible };
  });
}

function gapsOn({ filterings, nodes: all }: Simulation, fitting: readonly NodeInfo[]): Gap[] {
  const nodes = fitting.length > 0 ? fitting : all;
  return filterings.flatMap(({ gaps }) => gaps).filter(({ isOn }) => !isOn || nodes.some(isOn));
}

/** What the scheduler would make of the workload. */
export function fit(workload: Workload, inventory: Inventory, options: FitOptions = {}): Fit {
  return fitIn(settingFor(inventory, options), workload, options.listsEveryClass);
}

/** What it would make of a changed workload, or of the same on a changed cluster. */
export function refit({ setting }: Fit, workload: Workload, snapshot = setting.snapshot): Fit {
  return fitIn({ ...setting, snapshot }, workload);
}

export function fitIn(setting: Setting, workload: Workload, listsEveryClass = false): Fit {
  const unusable = troubleWithSelectors(pendingClaims(workload.pods), setting.selectors);
  if (unusable)
    return unsimulated(
      unusable.kind === 'missing-class' && listsEveryClass ? 'error' : 'unknown',
      unusable,
      workload,
      setting,
    );

  const simulation = new Simulation(workload, setting);
  const attempt = attemptAll(simulation, simulation.newBudget());
  const { verdict, trouble, placed, surveys } = attempt;
  if (trouble && surveys.length === 0) return unsimulated(verdict, trouble, workload, setting);

  const unscored = verdict === 'fits' && troubleWithSharing(workload.pods, setting, workload.wanted !== 1);
  if (unscored) return unsimulated('unknown', unscored, workload, setting);

  const byKind = feasibleByKind(simulation, attempt);
  const fitting = new Set(byKind.flatMap(({ feasible }) => feasible.map(({ node }) => node)));
  // Pods with an affinity to others of the workload fit nowhere until those are placed.
  if (fitting.size === 0 && verdict === 'fits')
    for (const node of placed?.placement.fillings.keys() ?? []) fitting.add(node);
  const nodes = simulation.nodes.filter((node) => fitting.has(node));
  const { kind = 0, feasible = [] } = byKind.find((one) => one.feasible.length > 0) ?? {};
  const [first] = feasible.length > 1 ? simulation.scorerOf(kind).bestOf(feasible, simulation.nobody) : feasible;
  const place = (limit: number): ReturnType<typeof placeByDomain> =>
    verdict === 'error' ? [] : placeByDomain(simulation, limit, simulation.newBudget());
  const explanation = once(() => explain(simulation, attempt));
  const full = once(() => place(Infinity));
  const shown = (): Placement | undefined => {
    const best = placed ?? place(simulation.wanted)[0];
    return trouble ? (failedPlacement(attempt) ?? best?.placement) : best && likelyPlacement(simulation, best);
  };
  const others = (): NodeInfo[] => (verdict === 'error' ? [] : simulation.nodes.filter((node) => !fitting.has(node)));
  return {
    workload,
    setting,
    verdict,
    trouble,
    wanted: simulation.wanted,
    daemonNodes: simulation.daemonNodes,
    isMixed: simulation.kinds.length > 1,
    gaps: gapsOn(simulation, nodes),
    placed: placed && {
      count: placed.placement.count,
      topologyKey: placed.domain === undefined ? undefined : workload.topologyKey,
    },
    nodes: [...new Set([...(first ? [first.node] : []), ...nodes])].map(({ name }) => name),
    nodeCount: simulation.nodes.length,
    allocation: first ? allocationOf(simulation, kind, first.node, first.picks) : [],
    notes: [
      ...(first ? allocationNotes(simulation, first.node, first.picks) : []),
      ...generalNotes(simulation, attempt, nodes),
    ],
    copies: once(() => copiesOf(simulation, full(), verdict === 'fits' ? simulation.wanted : 0)),
    explain: explanation,
    blocked: once(() => blockedBy(nodeStagesOf(simulation, kindAtFault(simulation, attempt), undefined, others()))),
    suggest: once(() => (verdict === 'does-not-fit' ? suggest(simulation, explanation()) : [])),
    picture: once(() => pictureOf(simulation, attempt, shown(), full()[0]?.placement)),
  };
}
