import type { KubeObject } from '../../manifest/objects';
import { claimsIn } from '../../scheduler/workload';
import { staleReferencesIn } from '../../workspace/kustomize/nameReferences';
import { matchesVersion } from '../../workspace/kustomize/selection';
import { type Touch, touchesOf } from '../../workspace/kustomize/touches';
import { RESOURCE_GROUP } from '../../kube/claims';
import { mapsBelow } from '../../kube/walk';
import type { Scope } from '../../workspace/scope';
import { Unknown } from '../unknown';
import { type Omission, originOf, type Subject, writtenPodsOf } from './subject';

/** Fields that play no part in where a pod can start. */
const HARMLESS =
  /^(annotations|image(PullPolicy|PullSecrets)?|env(From)?|args|command|\w+Probe|lifecycle|workingDir|volumeMounts|serviceAccount(Name)?|securityContext|emptyDir|configMap|secret|revisionHistoryLimit)$/;

function mayChangeFit({ path }: Touch): boolean {
  const [list, , key] = path.slice(-3);
  const isMergeKey = key === 'name' && ['containers', 'initContainers', 'volumes'].includes(list as string);
  const isOwnLabel = path[0] === 'metadata' && path[1] === 'labels' && !String(path[2] as string).includes('kueue');
  return !isMergeKey && !isOwnLabel && !path.some((step) => typeof step === 'string' && HARMLESS.test(step));
}

function changesTo(object: KubeObject, scope: Scope): Omission[] {
  return scope.memoFor(object, 'changes by overlays', () => {
    const { kustomizations } = scope;
    if (!kustomizations.roleOf(object.document.file).isBuilt) return [];
    const builds = kustomizations.buildsAround(object.document.file);
    const changing = builds
      .amendmentsOf(object)
      .filter(({ form, selection }) => form !== 'field-spec' && matchesVersion(selection, object.apiVersion))
      .filter((amendment) => touchesOf(amendment).some((touch) => touch.effect !== 'read' && mayChangeFit(touch)))
      .map(({ owner }) => owner);
    const opaque = builds
      .reachesOf(object.document.file)
      .flatMap(({ acting }) => acting.filter((each) => each.opaque.length > 0));
    return [
      ...[...changing, ...opaque].map(({ document }): Omission => ({
        what: 'overlay',
        name: scope.displayPath(document.file),
      })),
      ...staleReferencesIn(object, scope).map(({ affix }): Omission => ({
        what: 'name-reference',
        name: scope.displayPath(affix.document.file),
      })),
    ];
  });
}

function objectsBehind({ object, workload }: Subject, scope: Scope): Set<KubeObject> {
  const claims = (workload instanceof Unknown ? [] : claimsIn(workload))
    .filter(({ isImplicit }) => !isImplicit)
    .map((claim) => originOf(claim).object);
  const classes = claims
    .flatMap(({ root }) => mapsBelow(root, (map) => typeof map['deviceClassName'] === 'string'))
    .flatMap((request) => scope.find(RESOURCE_GROUP, 'DeviceClass', request.get('deviceClassName').string ?? '') ?? []);
  return new Set([object, ...writtenPodsOf(workload).map((pod) => pod.object), ...claims, ...classes]);
}

/** A verdict is on the objects as they are written, which is not what a kustomization that changes them deploys. */
export function withOverlays(subject: Subject, scope: Scope): Subject {
  if (scope.release) return subject;
  return {
    ...subject,
    overlays: () => [...objectsBehind(subject, scope)].flatMap((object) => changesTo(object, scope)),
  };
}
