import { groupBy, sum } from '../../base/collections';
import { isResident } from '../../devices/inventoryNodes';
import type { Field } from '../../kube/field';
import { POD_KINDS, podsOf } from '../../kube/podSpecs';
import { isObserved, type KubeObject } from '../../manifest/objects';
import type { Scope } from '../../workspace/scope';
import { scalingOf, type Subject, type WrittenPod, writtenPodsOf } from '../subject/subject';
import { subjectsOf, wholeSubjectsOf } from '../subject/subjects';
import { Unknown } from '../unknown';

/** A workload of a plan. */
export interface Member {
  readonly subject: Subject;
  readonly scope: Scope;
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
  /** None if they are not known. */
  readonly pods: readonly WrittenPod[];
  /** It stands for pods of the inventory that a drain has put out. Its subject is the first of them. */
  readonly isEvicted?: boolean;
}

/** These hold a template from which nothing is made until another object asks. */
const BLUEPRINTS = /^PodTemplate$|Runtime$/;
/** Helm makes these only for a test, a rollback or an uninstall. */
const OTHER_HOOKS = /^(\s*(test[\w-]*|(pre|post)-(delete|rollback))\s*,?)+$/;

/** Whether applying it starts pods. What a cluster has made, or runs already, belongs to the inventory. */
export function startsPods(object: KubeObject): boolean {
  const { kind, root, document } = object;
  if (!POD_KINDS.includes(kind) || BLUEPRINTS.test(kind) || document.isImported) return false;
  const metadata = root.get('metadata');
  if (OTHER_HOOKS.test(metadata.at('annotations', 'helm.sh/hook').string ?? '')) return false;
  if (kind !== 'Pod') return !metadata.select('ownerReferences', '*').some((owner) => owner.get('controller').boolean);
  return !isObserved(object) || (!isResident(root) && (root.at('status', 'phase').string ?? 'Pending') === 'Pending');
}

/** Of a kind that Kubefit does not know, but with something in it that asks for devices as a pod would. */
export function mayStartPods(object: KubeObject, scope: Scope): boolean {
  const { kind, document } = object;
  if (POD_KINDS.includes(kind) || BLUEPRINTS.test(kind) || /(Template|Config)$/.test(kind) || document.isImported)
    return false;
  return podsOf(object).length > 0 && subjectsOf(object, scope.of(object)).length > 0;
}

export function asksForDevices({ claims, resources }: WrittenPod): boolean {
  return claims.length > 0 || resources.length > 0;
}

export function memberOf(object: KubeObject, scope: Scope): Member | undefined {
  const weigh = ({ workload }: Subject): number => {
    const pods = writtenPodsOf(workload);
    if (pods.some(({ source }) => source.isAlone)) return -1;
    return workload instanceof Unknown ? Infinity : sum(pods.filter(asksForDevices), ({ count }) => count);
  };
  // Of jobs that run one after the other, those with the most devices stand for all.
  const [subject] = wholeSubjectsOf(object, scope).toSorted((a, b) => weigh(b) - weigh(a) || 0);
  const name = object.name ?? object.root.at('metadata', 'generateName').string ?? '';
  return (
    subject && {
      subject,
      scope,
      kind: object.kind,
      name,
      namespace: scope.namespaceOf(object),
      pods: writtenPodsOf(subject.workload),
    }
  );
}

/** In the order written. Of several objects with one name the cluster keeps the last, and so does this. */
export function membersAmong(objects: readonly KubeObject[], scope: Scope): Member[] {
  const all = objects.filter(startsPods).flatMap((object) => memberOf(object, scope.of(object)) ?? []);
  const byName = groupBy(all, ({ subject: { object }, kind, namespace }) =>
    object.name === undefined ? object : `${object.group} ${kind} ${namespace} ${object.name}`,
  );
  return [...byName.values()].flatMap((namesakes) => namesakes.slice(-1));
}

/** Whether its pods end by themselves, or wait in a queue, and so leave their room to the next. */
export function isPassing({ kind, pods, subject }: Member): boolean {
  const ends = ({ spec }: WrittenPod): boolean =>
    ['Never', 'OnFailure'].includes(spec.get('restartPolicy').string ?? '');
  const isQueued = subject.caveats.some((caveat) => caveat.kind === 'placement' && caveat.what === 'queue');
  return isQueued || /Job$|^JobSet$/.test(kind) || (kind === 'Pod' && pods.every(ends));
}

/** The one number by which a workload is scaled. */
export interface Dial {
  /** It may be unwritten. */
  readonly field: Field;
  readonly count: number;
  /** The least that an autoscaler leaves it at. */
  readonly least: number;
  /** By set of pods: how many come with each step. The others stay as they are. */
  readonly podsEach: ReadonlyMap<number, number>;
}

export function dialOf({ pods, subject, isEvicted }: Member): Dial | undefined {
  const counted = pods.flatMap(({ source: { replicas }, count: all }, set) => {
    const { field, count = 1 } = replicas.scale?.replicas ?? { field: replicas.field, count: all };
    const isPlain = replicas.scale !== undefined || field?.isUnset || field?.isUnknown || field?.number === all;
    return field && isPlain ? { set, field, count, podsEach: replicas.scale?.podsEach.count ?? 1 } : [];
  });
  const byField = [...groupBy(counted, ({ field }) => field.path.join()).values()];
  const withDevices = byField.filter((sets) => sets.some(({ set }) => pods[set] && asksForDevices(pods[set])));
  const [sets, ...others] = byField.length > 1 ? withDevices : byField;
  if (!sets?.[0] || others.length > 0 || isEvicted) return undefined;
  const each = sum(sets, ({ podsEach }) => podsEach) || 1;
  return {
    field: sets[0].field,
    count: sets[0].count,
    least: Math.ceil((scalingOf(subject)?.least ?? 0) / each),
    podsEach: new Map(sets.map(({ set, podsEach }) => [set, podsEach])),
  };
}

export function scaledTo(member: Member, count: number): Member {
  const podsEach = dialOf(member)?.podsEach;
  const pods = member.pods.map((pod, set) => {
    const each = podsEach?.get(set);
    if (each === undefined) return pod;
    const { replicas } = pod.source;
    const scale = replicas.scale && { ...replicas.scale, replicas: { ...replicas.scale.replicas, count } };
    const steps = scale ?? { replicas: { field: replicas.field, count }, podsEach: { field: undefined, count: 1 } };
    const source = { ...pod.source, replicas: { ...replicas, count: count * each, scale: steps } };
    return { ...pod, source, count: count * each };
  });
  const caveats = member.subject.caveats.filter(({ kind }) => kind !== 'count-unknown');
  return { ...member, pods, subject: { ...member.subject, caveats } };
}
