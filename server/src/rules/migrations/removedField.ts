import { dryRun } from '../../apiserver/dryRun';
import type { Field } from '../../kube/field';
import { absenceOfField } from '../../kube/history';
import type { Rule } from '../rule';
import { convertDisruptionMode, convertTemplateReference } from './convert/scheduling';
import { reportWith, Rewrite } from './rewrite';

function convertNodeResources(rewrite: Rewrite, mappings: Field): Rewrite {
  if (mappings.parent?.has('nodeAllocatableResources'))
    return rewrite.block('`nodeAllocatableResources` is already set');
  for (const old of rewrite.maps(mappings, '*')) {
    const [key, multiplier, mapping] = [old.get('capacityKey'), old.get('allocationMultiplier'), old.get('mapping')];
    const newMultiplier = mapping.get(key.isUnset ? 'deviceMultiplier' : 'capacityMultiplier');
    rewrite.move(key, mapping.get('capacityKey')).move(multiplier, newMultiplier);
    if (multiplier.isUnset) rewrite.set(newMultiplier, '1');
  }
  return rewrite.rename(mappings, 'nodeAllocatableResources');
}

/** What took a field's place. */
const SUCCESSORS: Readonly<
  Record<string, readonly [name: string, convert: (rewrite: Rewrite, field: Field) => Rewrite]>
> = {
  nodeAllocatableResourceMappings: ['nodeAllocatableResources', convertNodeResources],
  podGroupTemplateRef: ['workloadRef', convertTemplateReference],
};

export const removedField: Rule = {
  name: 'removed-field',
  severity: 'error',
  evidence: 'value',
  manual: {
    summary: "A field, or a form of one, that an earlier release of Kubernetes had and the cluster's has not.",
    details: 'The fix rewrites `nodeAllocatableResourceMappings`, `podGroupTemplateRef` and `disruptionMode` for 1.37.',
    files: { '.kubefit.yaml': 'kubernetesVersion: "1.37"\nfeatureGates: { DRANodeAllocatableResources: true }\n' },
    example: `apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata:
  name: node-a-cores
spec:
  driver: cores.example.org
  nodeName: node-a
  pool: { name: node-a, generation: 1, resourceSliceCount: 1 }
  devices:
    - name: core-0
      nodeAllocatableResourceMappings:
        cpu:
          allocationMultiplier: "2" # two threads
`,
  },
  check(object, context) {
    for (const { is, field, schema } of dryRun(object, context.target).mismatches) {
      const options = { deprecated: true, covers: [field] };
      if (
        is === 'wrong-type' &&
        schema.id === 'scheduling.DisruptionMode' &&
        /^Pod(Group)?$/.test(field.string ?? '')
      ) {
        const message = 'Since 1.37 `disruptionMode` is a map: `single: {}` for `Pod`, and `all: {}` for `PodGroup`.';
        reportWith(context, field, message, {
          ...options,
          rewrite: convertDisruptionMode(new Rewrite(), field),
          title: 'Rewrite as a map',
        });
      }
      const { removedIn } = is === 'unknown-field' ? absenceOfField(context.target, schema.id, field.key) : {};
      if (!removedIn) continue;
      const [name, convert] = SUCCESSORS[String(field.key)] ?? [];
      const message = `\`${field.key}\` was removed in ${removedIn.name}.${name ? ` Use \`${name}\`, which has another shape.` : ''}`;
      const rewrite = convert?.(new Rewrite(), field) ?? new Rewrite();
      reportWith(context, field, message, { ...options, on: 'key', rewrite, title: `Rewrite as ${name}` });
    }
  },
};
