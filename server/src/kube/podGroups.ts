import type { Field } from './field';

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
