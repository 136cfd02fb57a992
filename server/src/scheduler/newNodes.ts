import { cached, groupBy } from '../base/collections';
import { finish } from '../base/steps';
import { allocatedClaimNamed } from '../devices/inventory';
import type { AllocatedClaim, Inventory, Reach, ResidentPod, Slice } from '../devices/inventoryModel';
import { HOSTNAME, nodeNamed } from '../kube/selectors';
import { isPassing } from '../kube/taints';
import { layOut, type NodeInfo } from './cluster';
import { Snapshot, snapshotOf } from './snapshot';

export interface NewNode {
  readonly name: string;
  /** It has this node's labels, lasting taints, room, devices and DaemonSet pods. */
  readonly like: NodeInfo;
  /** Where that node is, if in another inventory. */
  readonly from?: Inventory;
}

type Parts = Pick<Inventory, 'nodes' | 'pods' | 'slices' | 'allocatedClaims'>;

const poolOn = (node: string, pool: string): string => `${node}/${pool}`;

function sliceOn(name: string, slice: Slice): Slice {
  const [reach, pool]: [Reach, string] = [{ kind: 'node', name }, poolOn(name, slice.pool)];
  return { ...slice, pool, reach, devices: slice.devices.map((device) => ({ ...device, pool, reach })) };
}

function partsOf({ name, like }: NewNode, slices: readonly Slice[], inventory: Inventory): Parts {
  const allocatedClaims: AllocatedClaim[] = [];
  const copyOf = (pod: ResidentPod): ResidentPod => {
    const claimNames = new Map([...pod.claimNames].map(([entry, claim]) => [entry, `${claim}-${name}`]));
    for (const claim of pod.claimNames.values()) {
      const held = allocatedClaimNamed(inventory, claim, pod.namespace);
      const devices = held?.devices.map((device) => ({ ...device, pool: poolOn(name, device.pool) })) ?? [];
      if (held) allocatedClaims.push({ ...held, name: `${claim}-${name}`, devices, nodeSelector: nodeNamed(name) });
    }
    return { ...pod, name: `${pod.name}-${name}`, nodeName: name, claimNames };
  };
  const { object, occupancy } = like;
  const node = object && {
    ...object,
    name,
    labels: new Map([...object.labels, [HOSTNAME, name]]),
    taints: object.taints.filter((taint) => !isPassing(taint)),
    isUnschedulable: false,
  };
  return {
    nodes: node ? [node] : [],
    pods: occupancy.pods.filter(({ owner }) => owner?.kind === 'DaemonSet').map(copyOf),
    slices: slices.map((slice) => sliceOn(name, slice)),
    allocatedClaims,
  };
}

function joined(inventory: Inventory, all: readonly Parts[]): Inventory {
  const slices = all.flatMap((parts) => parts.slices);
  return {
    ...inventory,
    slices,
    devices: slices.flatMap(({ devices }) => devices),
    drivers: new Set(slices.map(({ driver }) => driver)),
    nodes: all.flatMap(({ nodes }) => nodes),
    pods: all.flatMap(({ pods }) => pods),
    allocatedClaims: all.flatMap(({ allocatedClaims }) => allocatedClaims),
  };
}

export function withNewNodes(snapshot: Snapshot, added: readonly NewNode[]): Snapshot {
  const { cluster } = snapshot;
  const { inventory } = cluster;
  const byNode = new Map<Inventory, Map<string | undefined, Slice[]>>();
  const parts = added.map((node) => {
    const { from = inventory } = node;
    const slices = cached(byNode, from, () =>
      groupBy(from.slices, ({ reach }) => (reach?.kind === 'node' ? reach.name : undefined)),
    );
    return partsOf(node, slices.get(node.like.name) ?? [], from);
  });
  const whole = joined(inventory, [inventory, ...parts]);
  const standApart =
    inventory.slices.every(({ reach }) => reach?.kind === 'node') &&
    added.every(({ from, like }) => !from && Boolean(like.object) === cluster.hasLabels);
  if (!standApart) return snapshotOf(whole);
  // They share no device with the others, which need not be laid out again.
  const fresh = finish(layOut(joined(inventory, parts))).nodes;
  const nodes = [...cluster.nodes, ...fresh.map((node) => ({ ...node, index: cluster.nodes.length + node.index }))];
  return new Snapshot({ ...cluster, nodes, inventory: whole }, snapshot.attributeNames, snapshot);
}
