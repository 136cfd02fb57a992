import type { Field } from '../../../kube/field';
import { isMap } from '../../../kube/value';
import type { KubeObject } from '../../../manifest/objects';
import type { Rewrite } from '../rewrite';
import type { Convert } from './conversion';

/** How `apps/v1` spells "no limit". */
const UNLIMITED = 2 ** 31 - 1;

export const convertWorkloadWithNewDefaults: Convert = (rewrite, { root }, isPatch) => {
  const spec = root.get('spec');
  if (spec.get('rollbackTo').isSet) rewrite.lose('`rollbackTo` is dropped: use `kubectl rollout undo`');
  rewrite.remove(spec.get('rollbackTo')).remove(spec.get('templateGeneration'));
  if (isPatch || !spec.get('selector').isUnset) return;
  const labels = spec.at('template', 'metadata', 'labels');
  if (labels.isUnknown || labels.entries().length > 0)
    rewrite.set(spec.get('selector'), { matchLabels: labels.value ?? null }, keyBefore(spec, 'template'));
  else rewrite.block('the pod template has no labels to make a `selector` from');
};

export const convertWorkload: Convert = (rewrite, object, isPatch) => {
  convertWorkloadWithNewDefaults(rewrite, object, isPatch);
  if (!isPatch && object.version === 'v1beta1') keepOldDefaults(rewrite, object);
};

function keyBefore(map: Field, key: string): string | undefined {
  const keys = map.entries().map(([name]) => name);
  return keys[keys.indexOf(key) - 1];
}

function keepOldDefaults(rewrite: Rewrite, { root, group, kind }: KubeObject): void {
  const spec = root.get('spec');
  const after = keyBefore(spec, 'template');
  const labels = spec.at('template', 'metadata', 'labels').value;
  if (isMap(labels) && root.get('metadata').isSet) rewrite.setDefault(root.at('metadata', 'labels'), labels);
  const update = spec.get('updateStrategy');
  // The server refuses a StatefulSet's `rollingUpdate` under the old default.
  if (kind === 'StatefulSet' && update.get('type').isUnset && update.has('rollingUpdate'))
    rewrite.lose('`rollingUpdate` then takes effect');
  else if (kind === 'DaemonSet' || kind === 'StatefulSet') rewrite.setDefault(update.get('type'), 'OnDelete', after);
  if (kind !== 'Deployment') return;
  rewrite.setDefault(spec.get('revisionHistoryLimit'), group === 'apps' ? 2 : UNLIMITED, after);
  if (group === 'apps') return;
  rewrite.setDefault(spec.get('progressDeadlineSeconds'), UNLIMITED, after);
  const strategy = spec.get('strategy');
  if (strategy.get('type').string === 'Recreate') return;
  if (strategy.get('type').isUnknown) rewrite.block('a template decides the `strategy`, whose defaults differ');
  for (const key of ['maxSurge', 'maxUnavailable']) rewrite.setDefault(strategy.at('rollingUpdate', key), 1, after);
}
