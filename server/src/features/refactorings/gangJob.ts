import type { Field } from '../../kube/field';
import type { Fix } from '../../manifest/edit/fix';
import { freeName } from '../../rules/migrations/freeName';
import { metadataBeside, podGroupVersion } from '../../rules/migrations/gangObjects';
import { Rewrite } from '../../rules/migrations/rewrite';
import { findNamed, SCHEDULING_GROUP } from '../../workspace/references';
import type { Cursor } from '../provider';
import { inOtherParts, wholeOf } from './inPatch';
import { needsPodGroups, offer, podAt } from './offer';

export function gangJob(cursor: Cursor): Fix[] {
  const { object, scope } = cursor;
  const pod = object?.group === 'batch' && object.kind === 'Job' ? podAt(cursor) : undefined;
  const minCount = pod?.replicas.count;
  if (!object || !pod || typeof minCount !== 'number' || minCount < 2) return [];
  const written = (field: Field): Field =>
    [field, ...inOtherParts(object, field, scope)].find(({ isUnset }) => !isUnset) ?? field;
  if (['schedulingGroup', 'workloadRef'].some((key) => pod.spec.has(key) || !written(pod.spec.get(key)).isUnset))
    return [];
  const apiVersion = podGroupVersion(scope.target);
  if (!apiVersion || !written(object.root.at('spec', 'scheduling')).isUnset) return [];
  const completions = written(object.root.at('spec', 'completions')).number;
  // A patch's `parallelism` may be above its base's `completions`.
  if ((completions ?? minCount) < minCount) return [];
  const whole = wholeOf(object, scope);
  const wanted = whole.name ?? whole.root.at('metadata', 'generateName').string;
  if (!wanted) return [];

  const name = freeName(wanted, (taken) => findNamed(object, SCHEDULING_GROUP, 'PodGroup', taken, scope) !== undefined);
  const spec = { schedulingPolicy: { gang: { minCount } } };
  const rewrite = needsPodGroups(new Rewrite(), scope)
    .set(pod.spec.at('schedulingGroup', 'podGroupName'), name)
    .add({
      op: 'add-document',
      value: { apiVersion, kind: 'PodGroup', metadata: metadataBeside(whole, name), spec },
    });
  if ((completions ?? 0) > minCount) rewrite.lose('later pods may wait for a gang that never fills');
  const scheduler = written(pod.spec.get('schedulerName')).string;
  if (scheduler && scheduler !== 'default-scheduler') rewrite.lose(`\`${scheduler}\` must support native groups`);
  return offer(rewrite, `Gang-schedule this Job: start all ${minCount} pods or none`);
}
