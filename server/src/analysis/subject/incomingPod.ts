import { folderOf } from '../../base/paths';
import { Field } from '../../kube/field';
import { admitted, clashWith } from '../../kube/pod/admission';
import { breachOf } from '../../kube/pod/limitRange';
import type { PodQuery } from '../../kube/pod/neighbours';
import { readPodView } from '../../kube/pod/podView';
import { isExtendedResource } from '../../kube/pod/resources';
import type { PodSource } from '../../kube/podSpecs';
import { TOLERATES_ALL } from '../../kube/taints';
import type { Path, Value } from '../../kube/value';
import { isDumped, type KubeObject } from '../../manifest/objects';
import type { IncomingPod } from '../../scheduler/workload';
import { podNamespaceOf } from '../../workspace/references';
import { Scope } from '../../workspace/scope';
import type { Omission } from './subject';

/** What, outside its own spec, decides how a pod reaches the scheduler. */
interface Surroundings {
  readonly limitRanges: readonly KubeObject[];
  readonly runtimeClass?: KubeObject;
}

/** Those of a kind that surely apply to the object's pods: in their namespace or, where one is omitted, in their folder. */
function inPodNamespace(object: KubeObject, kind: string, scope: Scope): KubeObject[] {
  const namespace = podNamespaceOf(object, scope);
  const applies = (other: KubeObject): boolean =>
    // An import has those of every namespace in one file.
    !other.document.isImported && (namespace === undefined || scope.namespaceOf(other) === undefined)
      ? folderOf(other.document.file) === folderOf(object.document.file)
      : scope.namespaceOf(other) === namespace;
  const names = new Set(
    scope
      .all('', kind)
      .filter(applies)
      .map(({ name }) => name ?? ''),
  );
  return [...names].flatMap((name) => scope.find('', kind, name, namespace) ?? []);
}

function surroundingsOf(object: KubeObject, { spec }: PodSource, scope: Scope): Surroundings {
  const name = spec.get('runtimeClassName').string;
  return {
    // A pod from a cluster has been admitted already.
    limitRanges: isDumped(object) && object.kind === 'Pod' ? [] : inPodNamespace(object, 'LimitRange', scope),
    runtimeClass: name ? scope.find('node.k8s.io', 'RuntimeClass', name) : undefined,
  };
}

/** A rule about other pods cannot be applied if it turns on a label whose value is not known. */
function readsUnknownLabel(
  { selector = [], path }: PodQuery & { path: Path },
  { spec, unknownLabels }: PodSource,
): boolean {
  const copied = ['matchLabelKeys', 'mismatchLabelKeys'].flatMap((key) => spec.at(...path, key).items());
  return [...selector.map(({ key }) => key), ...copied.map(({ string }) => string ?? '')].some((key) =>
    unknownLabels.includes(key),
  );
}

/** The pod as the scheduler would get it. `spec` is the one that is written, or that one with a change to try. */
export function incomingPod(object: KubeObject, source: PodSource, spec: Value, scope: Scope): IncomingPod {
  const { limitRanges, runtimeClass } = surroundingsOf(object, source, scope);
  const isDaemon = source.replicas.count === 'one-per-node';
  const whole = admitted(spec, {
    limitRanges: limitRanges.map(({ root }) => root),
    runtimeClass: runtimeClass?.root,
    isDaemon,
  });
  const namespace = podNamespaceOf(object, scope);
  const view = readPodView(whole, { namespace: namespace ?? 'default', labels: source.labels });
  const [refusal] = limitRanges.flatMap(({ root, name = '' }) => {
    const breach = breachOf(root, whole);
    return breach ? { ...breach, limitRange: name } : [];
  });
  const isAdmitted = isDumped(object) && object.kind === 'Pod';
  const clash = runtimeClass && !isAdmitted ? clashWith(runtimeClass.root, new Field(spec)) : undefined;
  // Managed clouds run an admission plugin that adds these, too late for a DaemonSet's choice of nodes.
  const isAssumed = !scope.target.profile.stock && !isDaemon && !isAdmitted;
  const assumedTolerations = [...view.requests.keys()]
    .filter((resource) => isAssumed && isExtendedResource(resource))
    .map((key) => ({ key, operator: 'Exists', value: '', effect: 'NoSchedule' }));
  const mayGetTolerations = source.isPartial && source.spec.get('tolerations').isUnset;
  return {
    ...view,
    tolerations: [...view.tolerations, ...assumedTolerations, ...(mayGetTolerations ? [TOLERATES_ALL] : [])],
    affinityTerms: view.affinityTerms.filter((term) => !readsUnknownLabel(term, source)),
    spreadConstraints: view.spreadConstraints.filter((constraint) => !readsUnknownLabel(constraint, source)),
    assumedTolerations,
    refusal,
    clash: clash && { runtimeClass: runtimeClass?.name ?? '', path: clash },
    addedSelectors: [...view.nodeSelector.keys()].filter((key) => !new Field(spec).get('nodeSelector').has(key)),
    omitsNamespace: namespace === undefined,
    isSpreadByDefault: ['Deployment', 'ReplicaSet', 'ReplicationController', 'StatefulSet'].includes(object.kind),
  };
}

/** What the pod depends on that no inventory would let us apply. */
export function omissionsOf(object: KubeObject, source: PodSource, pod: IncomingPod, scope: Scope): Omission[] {
  const { spec } = source;
  const runtimeClass = spec.get('runtimeClassName');
  const volumes = spec
    .select('volumes', '*')
    .filter((volume) => volume.has('persistentVolumeClaim') || volume.has('ephemeral'));
  const written = readPodView(spec.value ?? null, pod);
  const dropped = [
    ...written.affinityTerms.filter(({ weight }) => weight === undefined),
    ...written.spreadConstraints.filter(({ isRequired }) => isRequired),
  ].filter((rule) => readsUnknownLabel(rule, source));
  const each = (what: Omission['what'], names: readonly (string | undefined)[]): Omission[] =>
    names.map((name = '') => ({ what, name }));
  const nameOf = (field: Field): string | undefined => field.string;
  return [
    ...each(
      'volumes',
      [
        ...volumes.map((volume) => volume.get('name')),
        ...object.root.select('spec', 'volumeClaimTemplates', '*', 'metadata', 'name'),
      ].map(nameOf),
    ),
    ...each(
      'runtime-class',
      runtimeClass.isUnset || surroundingsOf(object, source, scope).runtimeClass ? [] : [runtimeClass.string],
    ),
    ...each(
      'quota',
      inPodNamespace(object, 'ResourceQuota', scope).map(({ name }) => name),
    ),
    ...each(
      'pod-labels',
      dropped.map(({ topologyKey }) => topologyKey),
    ),
    ...each(
      'unreadable',
      pod.unread.map(({ reason }) => reason),
    ),
  ];
}
