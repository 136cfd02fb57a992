import { groupBy } from '../base/collections';
import type { ClusterNode, ResidentPod } from '../devices/inventoryModel';
import { type ForeignPlacement, KUEUE_LABEL } from '../kube/owners/placement';
import { HOSTNAME } from '../kube/selectors';
import { TOLERATES_ALL } from '../kube/taints';
import type { NodeInfo } from '../scheduler/cluster';
import { withNewNodes } from '../scheduler/newNodes';
import type { Snapshot } from '../scheduler/snapshot';
import { withPodFields, type Workload } from '../scheduler/workload';
import { SCHEDULING_GROUP } from '../workspace/references';
import type { Scope } from '../workspace/scope';
import type { Fit } from './fit/answer';
import { refit } from './fit/fit';
import { type Subject, type WrittenPod, writtenPodsOf } from './subject/subject';

/** Why pods that do not fit as things are may start all the same. */
export type Relief =
  /** They have started already, and only new ones would not. */
  | { readonly kind: 'running' }
  | { readonly kind: 'preemption'; readonly priority: number | undefined }
  | { readonly kind: 'autoscaler'; readonly name: string; readonly like: string }
  | { readonly kind: 'placement'; readonly placement: ForeignPlacement }
  | { readonly kind: 'runtime-class'; readonly name: string }
  /** What gets deployed is not what is written. */
  | { readonly kind: 'patched' | 'templated' };

const toleratingAll = (workload: Workload): Workload => withPodFields(workload, { tolerations: [TOLERATES_ALL] });

/** Whether all the pods start, or may. */
function mayFit({ verdict, trouble }: Fit): boolean {
  return verdict === 'fits' || trouble?.kind === 'depends-on-ties';
}

/** A patch or a template may choose other nodes, or ask for less of them. Claims are judged as they are written. */
function unwritten(fit: Fit, scope: Scope): Relief | undefined {
  const { nodeStages, barrier } = fit.explain();
  const pods = writtenPodsOf(fit.workload);
  const isAboutNodes = barrier !== undefined || nodeStages.some(({ path }) => path);
  if (isAboutNodes && pods.some(({ object }) => scope.mayBePatchedByOverlay(object))) return { kind: 'patched' };
  // A part that is not read rules out no node. That is the strictest reading where every node must have its pods.
  const needsEveryNode = fit.workload.isDaemonSet || barrier?.requirement.kind === 'topology-spread';
  return needsEveryNode && pods.some(({ object, pod }) => object.document.templated && pod.unread.length > 0)
    ? { kind: 'templated' }
    : undefined;
}

function byRuntimeClass(fit: Fit): Relief | undefined {
  const omissions = writtenPodsOf(fit.workload).flatMap((pod) => pod.omissions);
  const unseen = omissions.find(({ what }) => what === 'runtime-class');
  return unseen && mayFit(refit(fit, toleratingAll(fit.workload)))
    ? { kind: 'runtime-class', name: unseen.name }
    : undefined;
}

const BUILT_IN_PRIORITIES = new Map([
  ['system-cluster-critical', 2_000_000_000],
  ['system-node-critical', 2_000_001_000],
]);
const HIGHEST_USER_PRIORITY = 1_000_000_000;

/** The pod evicts those below this. `undefined` if it is templated, and so may be any. */
function preemptsBelow({ spec, pod }: WrittenPod, scope: Scope): number | undefined {
  const name = spec.get('priorityClassName');
  const priorityClass = name.string
    ? scope.find(SCHEDULING_GROUP, 'PriorityClass', name.string)
    : scope
        .all(SCHEDULING_GROUP, 'PriorityClass')
        .find(({ root }) => name.isUnset && root.get('globalDefault').boolean);
  const policy = spec.get('preemptionPolicy').string ?? priorityClass?.root.get('preemptionPolicy').string;
  if (policy === 'Never' || pod.nodeName !== '') return -Infinity;
  const value = [spec.get('priority'), priorityClass?.root.get('value')].find((field) => field && !field.isUnset);
  if (name.isUnknown || value?.isUnknown) return undefined;
  return value?.number ?? BUILT_IN_PRIORITIES.get(name.string ?? '') ?? 0;
}

/** The cluster without the pods that all of these may evict. They give up their room on a node, and never their devices. */
export function afterPreemption(
  pods: readonly WrittenPod[],
  snapshot: Snapshot,
  scope: Scope,
): { cleared: Snapshot; relief: Relief } | undefined {
  const priorities = pods.map((pod) => preemptsBelow(pod, scope.of(pod.object)));
  const priority = priorities.reduce<number>((least, one) => Math.min(least, one ?? HIGHEST_USER_PRIORITY), Infinity);
  if (priorities.length === 0 || priority <= snapshot.neighbours.residents().lowestPriority) return undefined;
  const lower = (): ResidentPod[] => snapshot.cluster.inventory.pods.filter((pod) => pod.priority < priority);
  const cleared = snapshot.variant(`from priority ${priority}`, () => snapshot.without({ pods: lower(), claims: [] }));
  return { cleared, relief: { kind: 'preemption', priority: priorities.includes(undefined) ? undefined : priority } };
}

function byPreemption(fit: Fit, scope: Scope): Relief | undefined {
  const after = afterPreemption(writtenPodsOf(fit.workload), fit.setting.snapshot, scope);
  return after && mayFit(refit(fit, fit.workload, after.cleared)) ? after.relief : undefined;
}

/** A queue holds pods until there is room, and another scheduler may make room. Kueue also adds tolerations. */
function byPlacement({ caveats }: Subject, fit: Fit): Relief | undefined {
  const placements = caveats.filter((caveat) => caveat.kind === 'placement');
  const placement =
    placements.find(({ what }) => what === 'queue') ?? placements.find(({ what }) => what === 'scheduler');
  if (!placement) return undefined;
  const [{ workload }, { snapshot }] = [fit, fit.setting];
  const { pods, allocatedClaims: claims } = snapshot.cluster.inventory;
  const mayLeave = ({ owner }: ResidentPod): boolean => owner?.kind !== 'DaemonSet';
  const idle = snapshot.variant('idle', () => snapshot.without({ pods: pods.filter(mayLeave), claims }));
  const isKueue = placements.some(({ key }) => key === KUEUE_LABEL);
  return mayFit(refit(fit, isKueue ? toleratingAll(workload) : workload, idle))
    ? { kind: 'placement', placement }
    : undefined;
}

const KARPENTER_LABELS = ['karpenter.sh/nodepool', 'karpenter.sh/provisioner-name'];
const SIZE_AND_ZONE = ['node.kubernetes.io/instance-type', 'topology.kubernetes.io/zone'];
const MOST_NEW_NODES = 64;
const NEW = 'new-like-';

/** Only marks that the autoscaler itself sets. A cloud's label for a node group does not say that the group grows. */
function autoscalerOf({ labels, taints }: ClusterNode): string | undefined {
  if (KARPENTER_LABELS.some((key) => labels.has(key))) return 'Karpenter';
  return taints.some(({ key }) => key.endsWith('ClusterAutoscaler')) ? 'The cluster autoscaler' : undefined;
}

function sortOf({ labels, allocatable }: ClusterNode): string {
  const extended = [...allocatable].filter(([resource]) => resource === 'cpu' || resource.includes('/'));
  return [...[...KARPENTER_LABELS, ...SIZE_AND_ZONE].map((key) => labels.get(key)), ...extended].join();
}

/** One node of each sort that an autoscaler would add more of. */
export function autoscaledNodes({ cluster }: Snapshot): NodeInfo[] {
  const marked = cluster.nodes.flatMap((node) =>
    node.object && autoscalerOf(node.object) ? { node, ...node.object } : [],
  );
  return [...groupBy(marked, sortOf).values()]
    .flatMap((alike) => alike.slice(0, 1))
    .sort((a, b) => b.allocatable.size - a.allocatable.size)
    .slice(0, MOST_NEW_NODES)
    .map(({ node }) => node);
}

export function autoscalerRelief({ object, name }: NodeInfo): Relief {
  return { kind: 'autoscaler', name: (object && autoscalerOf(object)) ?? '', like: name };
}

/** One more node of each sort must make a difference. The autoscaler goes on adding them while pods are left. */
function byAutoscaler(fit: Fit): Relief | undefined {
  const [{ workload }, { snapshot }] = [fit, fit.setting];
  const added = (workload.isDaemonSet ? [] : autoscaledNodes(snapshot)).map((like) => ({
    name: NEW + like.name,
    like,
  }));
  if (added.length === 0) return undefined;
  const grown = refit(
    fit,
    workload,
    snapshot.variant('grown', () => withNewNodes(snapshot, added)),
  );
  const { barrier, tiedBy } = fit.explain();
  const needsOneNode = tiedBy || (barrier?.requirement.kind === 'pod-affinity' && barrier.requirement.key === HOSTNAME);
  const helps = mayFit(grown) || (!needsOneNode && (grown.placed?.count ?? 0) > (fit.placed?.count ?? 0));
  const { like } = (helps && added.find(({ name }) => grown.nodes.includes(name))) || {};
  return like && autoscalerRelief(like);
}

/** `fit` has any scheduling gates lifted. */
export function reliefOf(subject: Subject, fit: Fit, scope: Scope): Relief | undefined {
  if (fit.verdict !== 'does-not-fit') return undefined;
  return (
    unwritten(fit, scope) ??
    byPlacement(subject, fit) ??
    byPreemption(fit, scope) ??
    byAutoscaler(fit) ??
    byRuntimeClass(fit)
  );
}
