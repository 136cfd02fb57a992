import type { Field } from './field';
import type { Target } from './target';

// A Workload and a PodGroup, whichever version they are written in.

/** The templates below a Workload's spec, composite ones and all that they hold included. */
export function groupTemplatesOf(holder: Field): Field[] {
  return [
    ...holder.select('podGroupTemplates', '*'),
    ...holder
      .select('compositePodGroupTemplates', '*')
      .flatMap((composite) => [composite, ...groupTemplatesOf(composite)]),
  ];
}

/** Where a PodGroup's spec names the Workload, and the template in it, that the group comes from. */
export function templateLinkOf(spec: Field): { workloadName: Field; templateName: Field } {
  const isFlat = spec.has('workloadRef');
  const link = isFlat ? spec.get('workloadRef') : spec.at('podGroupTemplateRef', 'workload');
  return {
    workloadName: link.get('workloadName'),
    templateName: link.get(isFlat ? 'templateName' : 'podGroupTemplateName'),
  };
}

/**
 * The `scheduling` from which the Job controller makes a PodGroup, if it does. It makes none for a Job that has a
 * controller of its own, such as a CronJob, or whose pods name a group.
 */
export function jobSchedulingOf(
  { group, kind, root }: { group: string; kind: string; root: Field },
  target: Target,
): Field | undefined {
  const scheduling = root.at('spec', 'scheduling');
  if (group !== 'batch' || kind !== 'Job' || scheduling.isUnset) return undefined;
  const joinsAnother = !root.at('spec', 'template', 'spec', 'schedulingGroup').isUnset;
  return joinsAnother || target.gateState('WorkloadWithJob') === 'off' ? undefined : scheduling;
}

/** How many pods a Job's own gang needs; 0 if it asks for no gang, and `undefined` if a template decides. */
export function jobGangSizeOf(scheduling: Field): number | undefined {
  const gang = scheduling.at('schedulingPolicy', 'gang');
  if (gang.isUnset) return 0;
  const written = [gang.get('minCount'), scheduling.parent?.get('parallelism')].find((field) => !field?.isUnset);
  return written ? written.number : 1;
}
