import type { Pick } from '../allocator/problem';
import type { Claim } from '../allocator/claim';
import type { Unit } from '../allocator/stock';
import { groupBy, itemAt } from '../base/collections';
import type { AllocatedClaim, AllocatedDevice, Device, ResidentPod } from '../devices/inventoryModel';
import { nodeNamed, type NodeSelector } from '../kube/selectors';
import { type DomainPlacement, placeByDomain } from './attempt';
import type { NodeInfo } from './cluster';
import type { Batch, Placement } from './placement';
import { isConfined, pendingClaims, type Setting, Simulation, UNTOUCHED } from './simulation';
import { Snapshot } from './snapshot';
import { TieExplorer } from './ties';
import type { Workload } from './workload';

/** Where the scheduler is likeliest to put the wanted pods, or as many as fit. */
export function likelyPlacement(simulation: Simulation, { domain, placement }: DomainPlacement): Placement {
  const { kinds, setting, wanted } = simulation;
  const hasChoices = pendingClaims(kinds).some(({ requests }) => requests.some(({ options }) => options.length > 1));
  if (!hasChoices && !(setting.snapshot.cluster.hasLabels && kinds[0]?.pod)) return placement;
  const nodes = simulation.domains().find(({ value }) => value === domain)?.nodes ?? [];
  const scored = new TieExplorer(simulation, simulation.newBudget(), wanted).likeliest(nodes);
  return scored.count >= placement.count && !scored.abort ? scored : placement;
}

function devicesOf(picks: readonly Pick[], units: readonly Unit[]): AllocatedDevice[] {
  return picks.map(({ choice: { option }, candidate }) => {
    const { driver, pool, name, allowMultipleAllocations: isShare } = itemAt(units, candidate.position).device;
    const taken = candidate.charges.map(
      ({ consumable, amount }) => [consumable.name, { ...consumable.total, nanos: amount }] as const,
    );
    const consumedCapacity = new Map(isShare ? taken : []);
    return {
      request: option.name,
      driver,
      pool,
      device: name,
      adminAccess: option.adminAccess,
      isShare,
      consumedCapacity,
    };
  });
}

/** The nodes from which all the devices of a claim can be used. */
function reachOf(devices: readonly Device[], node: NodeInfo): NodeSelector | undefined {
  if (devices.some(isConfined)) return nodeNamed(node.name);
  const terms = devices.flatMap(({ reach }) => (reach.kind === 'selector' ? reach.selector : []));
  return terms.length === 0
    ? undefined
    : [{ labels: terms.flatMap(({ labels }) => labels), fields: terms.flatMap(({ fields }) => fields) }];
}

type Placed = Omit<Placement, 'count' | 'isUndecided'>;

export interface Scheduled {
  /** With the pods that found a place, and their claims. */
  readonly snapshot: Snapshot;
  /** Each with the claims that are its alone. */
  readonly pods: readonly { readonly pod: ResidentPod; readonly claims: readonly AllocatedClaim[] }[];
  /** The claims that pods share, as they are once allocated. */
  readonly sharedClaims: ReadonlyMap<Claim, Claim>;
}

/** Binds the wanted pods, or as many as fit, on the snapshot of `setting`. */
export function schedule(setting: Setting, workload: Workload): Scheduled {
  const simulation = new Simulation(workload, setting);
  const [best] = placeByDomain(simulation, simulation.wanted, simulation.newBudget());
  return bind(simulation, best ? likelyPlacement(simulation, best) : { fillings: new Map(), state: UNTOUCHED });
}

/** The cluster with the pods of a placement on their nodes. */
export function bind(simulation: Simulation, { fillings, state }: Placed): Scheduled {
  const { setting } = simulation;
  const [pods, claims, sharedClaims] = [
    [] as Scheduled['pods'][number][],
    [] as AllocatedClaim[],
    new Map<Claim, Claim>(),
  ];
  for (const [node, { batches }] of fillings) {
    const units = simulation.grouper.unitsOf(node);
    for (const { kind, picks } of batches.flatMap((batch) => Array<Batch>(batch.pods).fill(batch))) {
      const { name: owner, pod } = itemAt(simulation.kinds, kind);
      const name = `${owner}-${setting.snapshot.generation}-${pods.length}`;
      const unshared: AllocatedClaim[] = [];
      const claimNames = new Map<string, string>();
      for (const [index, own] of groupBy(picks, ({ choice }) => choice.claimIndex)) {
        const { claim } = itemAt(own, 0).choice;
        const tie = state.ties.get(claim);
        const allocated = {
          origin: claim.origin,
          namespace: pod?.namespace,
          name: tie ? claim.name : `${name}-${index}`,
          devices: devicesOf(own, units),
          nodeSelector: tie && reachOf(tie.devices, node),
        };
        claims.push(allocated);
        claimNames.set(String(index), allocated.name);
        if (tie) sharedClaims.set(claim, { ...claim, allocated });
        else unshared.push(allocated);
      }
      const bound = {
        nodeName: node.name,
        origin: undefined,
        name,
        owner: { kind: '', name: owner },
        priority: 0,
        isTerminating: false,
        claimNames,
        templateNames: [],
      };
      if (pod) pods.push({ pod: { ...pod, ...bound }, claims: unshared });
    }
  }
  return { snapshot: setting.snapshot.with({ pods: pods.map(({ pod }) => pod), claims }), pods, sharedClaims };
}
