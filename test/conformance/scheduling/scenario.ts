import type { ValueMap } from '../../../server/src/kube/value';
import { Random } from '../random';
import { clusterFor } from './cluster';
import { deviceNeedsFor } from './deviceNeeds';
import { mixFor } from './mix';
import { placementFor } from './placement';
import { residentsFor } from './residents';
import { resourcesFor } from './resources';
import { GANG_GATES, gangFor, workloadFor } from './workloads';

/** A cluster, and what a user applies to it. */
export interface Scenario {
  /** By default, the default release. */
  kubernetesVersion?: string;
  /** Without the ExtendedResourceToleration admission plugin, which managed clouds switch on. */
  stock: boolean;
  /** Those that differ from the release's defaults. */
  featureGates: Record<string, boolean>;
  /** Namespaces, Nodes, DeviceClasses, ResourceSlices, bound Pods and allocated ResourceClaims, as a dump has them. */
  inventory: ValueMap[];
  /** Applied before the workload: claims, templates, a LimitRange, a RuntimeClass, a Workload, a PodGroup. */
  companions: ValueMap[];
  /** A Pod, Deployment, StatefulSet, Job or DaemonSet. No pod of the inventory is its own. */
  workload: ValueMap;
}

/** The least and the most that were seen over several ways to break ties. */
export type Range = [least: number, most: number];

/** What the scheduler found for the workload's first pod. */
export interface FirstPod {
  feasible: string[];
  /**
   * The other nodes, by the first plugin that refused each. A node that is short of several resources is under each
   * of them, as in `NodeResourcesFit:cpu` and `NodeResourcesFit:pods`.
   */
  refused: Record<string, string[]>;
  /** The feasible nodes with the highest score. */
  best: string[];
  /** Each feasible node's total score, in the order of `feasible`. Nothing is scored if there is only one. */
  scores?: number[];
  /** The attempt ended in an error, so the lists may be incomplete. */
  failed?: true;
}

export interface Answer {
  /** Replicas, a Job's parallel pods, or the nodes that a DaemonSet is meant for. */
  wanted: number;
  /** Pods that are bound. One that names its own node counts only if the kubelet would also start it. */
  bound: Range;
  /** The same when the workload is scaled past what fits, up to `MOST_PODS`. A gang keeps its `minCount`. */
  headCount: Range;
  /** Absent if the scheduler tried no pod, and for a DaemonSet, whose pods each have one node. */
  firstPod?: FirstPod;
  /** The API server refuses the pods: an admission plugin does, or validation after a LimitRange's defaults. */
  podsRefused?: 'admission' | 'invalid';
  /** In some run, a pod passed every filter and could then not be bound. The counts may then also depend on timing. */
  bindingFailed?: true;
}

export const MOST_PODS = 48;

export function dependsOnTies([least, most]: Range): boolean {
  return least !== most;
}

export function scenarioFor(seed: number, index: number): Scenario {
  const random = new Random('scheduling', seed, index);
  const mix = mixFor(random);
  const cluster = clusterFor(random, mix);
  const residents = residentsFor(random, mix, cluster.machines);
  const needs = deviceNeedsFor(random, mix, residents.sharedClaim);
  const resources = resourcesFor(random, mix, needs);
  const replicas = random.weighted([
    [3, 1],
    [4, 2],
    [3, 3],
    [2, 4],
    [1, 6],
  ]);
  const gang = mix.gang ? gangFor(random, mix, replicas) : undefined;
  const podSpec = {
    ...resources.podSpec,
    ...placementFor(random, mix, cluster.machines),
    ...(gang && { schedulingGroup: gang.schedulingGroup }),
  };
  const resourceClaims = [...needs.resourceClaims, ...(gang?.resourceClaims ?? [])];
  return {
    stock: random.chance(0.4),
    featureGates: gang ? GANG_GATES : {},
    inventory: [...cluster.objects, ...residents.objects],
    companions: [...resources.companions, ...needs.companions, ...(gang?.companions ?? [])],
    workload: workloadFor(random, mix, replicas, { ...podSpec, ...(resourceClaims.length > 0 && { resourceClaims }) }),
  };
}
