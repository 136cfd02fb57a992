import type { Field } from '../../../kube/field';
import { sameValue, type Value } from '../../../kube/value';
import type { Rewrite } from '../rewrite';
import type { Convert } from './conversion';

/** From the Workload of 1.35. */
export const convertOldWorkload: Convert = (rewrite, { root }) => {
  for (const policy of rewrite.select(root, 'spec', 'podGroups', '*', 'policy'))
    rewrite.rename(policy, 'schedulingPolicy');
  rewrite.rename(root.at('spec', 'podGroups'), 'podGroupTemplates');
};

export function convertDisruptionMode(rewrite: Rewrite, mode: Field): Rewrite {
  rewrite.needs(mode);
  if (mode.string === undefined) return rewrite;
  const key = ({ Pod: 'single', PodGroup: 'all' } as const)[mode.string as 'Pod'];
  return typeof key === 'string'
    ? rewrite.set(mode, { [key]: {} })
    : rewrite.block(`\`${mode.string}\` is no disruption mode`);
}

/** `reference` is a PodGroup's `podGroupTemplateRef`. */
export function convertTemplateReference(rewrite: Rewrite, reference: Field): Rewrite {
  const [link, to] = [reference.get('workload'), reference.parent?.get('workloadRef')];
  if (!to || !reference.parent?.has('podGroupTemplateRef')) return rewrite;
  rewrite.needs(reference, link);
  if (reference.isUnset) return rewrite.remove(reference);
  if (!link.isSet || reference.entries().length > 1)
    return rewrite.block('`podGroupTemplateRef` does not hold just `workload`');
  if (!to.isUnset) return rewrite.block('`workloadRef` is already set');
  return rewrite.rename(link.get('podGroupTemplateName'), 'templateName').move(link, to).remove(reference);
}

/** From the Workload and PodGroup of 1.36. */
export const convertAlphaGroup: Convert = (rewrite, { root, kind }) => {
  const spec = root.get('spec');
  const groups = kind === 'Workload' ? rewrite.maps(spec, 'podGroupTemplates', '*') : [spec];
  for (const group of groups) convertDisruptionMode(rewrite, group.get('disruptionMode'));
  convertTemplateReference(rewrite, spec.get('podGroupTemplateRef'));
  const priorities = groups.map((group): Value => [
    group.get('priorityClassName').value || null,
    group.get('priority').value ?? null,
  ]);
  if (priorities.some((priority) => !sameValue(priority, priorities[0])))
    rewrite.lose('the templates differ in priority, which the new version refuses');
};

/** Back from the Workload and PodGroup of 1.37. */
export const convertLaterGroup: Convert = (rewrite, { root, kind }) => {
  const spec = root.get('spec');
  if (spec.has('compositePodGroupTemplates') || spec.has('parentCompositePodGroupName'))
    rewrite.block('the older version has no composite groups');
  for (const group of kind === 'Workload' ? rewrite.maps(spec, 'podGroupTemplates', '*') : [spec])
    convertLaterFields(rewrite, group);
  const [from, to] = [spec.get('workloadRef'), spec.at('podGroupTemplateRef', 'workload')];
  rewrite.needs(from).rename(from.get('templateName'), 'podGroupTemplateName').move(from, to);
};

function convertLaterFields(rewrite: Rewrite, group: Field): void {
  for (const mode of rewrite.maps(group, 'disruptionMode'))
    if (rewrite.select(mode, '*').length > 0) rewrite.set(mode, mode.has('all') ? 'PodGroup' : 'Pod');
  if (group.has('preemptionPolicy'))
    rewrite.remove(group.get('preemptionPolicy')).lose('`preemptionPolicy` is dropped');
}
