import { dryRun } from '../../apiserver/dryRun';
import type { Field } from '../../kube/field';
import { absenceOf, absenceOfField, hasKind } from '../../kube/history';
import { isMap } from '../../kube/value';
import type { Edit } from '../../manifest/edit/edit';
import { type Fix, setTo } from '../../manifest/edit/fix';
import type { Rule, RuleContext } from '../rule';

const NODE_RESOURCES = '1.36 has `nodeAllocatableResourceMappings`, with another shape.';

/** What to write in the release before the one that adds the field. */
const ADVICE: Readonly<Record<string, string>> = {
  'batch.JobSpec scheduling': 'In 1.36, create a PodGroup and name it in `schedulingGroup` of the pod template.',
  'core.PodSpec schedulingGroup': 'In 1.35 a pod names a group of a Workload in `workloadRef`.',
  'resource.BasicDevice nodeAllocatableResources': NODE_RESOURCES,
  'resource.Device nodeAllocatableResources': NODE_RESOURCES,
  'scheduling.PodGroupSpec workloadRef': 'In 1.36 it is `podGroupTemplateRef.workload`, with `podGroupTemplateName`.',
  'scheduling.WorkloadSpec podGroupTemplates': 'In 1.35 a Workload has `podGroups`, each with a `policy`.',
};

function templateReferenceFixes(reference: Field): Fix[] {
  const target = reference.parent?.get('podGroupTemplateRef');
  if (reference.key !== 'workloadRef' || !target?.isUnset || !reference.has('templateName')) return [];
  const edits: Edit[] = [
    { op: 'rename', path: reference.get('templateName').path, key: 'podGroupTemplateName' },
    { op: 'move', path: reference.path, to: target.get('workload').path },
  ];
  return [{ title: 'Rewrite as `podGroupTemplateRef`', safety: 'unsafe', edits }];
}

function checkDisruptionMode(mode: Field, context: RuleContext): void {
  const older = !isMap(mode.value) ? undefined : mode.has('all') ? 'PodGroup' : mode.has('single') ? 'Pod' : undefined;
  if (!older) return;
  const message = `This form of \`disruptionMode\` is from Kubernetes 1.37. In ${context.target.release.name}, write \`${older}\`.`;
  context.report(mode, message, { covers: [mode], fixes: [setTo(mode, older, 'unsafe')] });
}

export const laterField: Rule = {
  name: 'later-field',
  severity: 'error',
  unserved: true,
  evidence: 'value',
  manual: {
    summary: "A field or kind that comes with a later release of Kubernetes than the cluster's, which refuses it.",
    details:
      'If the cluster runs that release, [say so](upgrading.md#choosing-the-release). A fix that leads back to an older shape is never safe.',
    example: `apiVersion: batch/v1
kind: Job
metadata:
  name: train
spec:
  scheduling: {}
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: train
          image: trainer
`,
  },
  check(object, context) {
    const { root, apiVersion, kind, group } = object;
    const { target, schemas, report } = context;
    const { name, minor } = target.release;
    if (!schemas.info(apiVersion, kind)) {
      const { addedIn } = absenceOf(target, (other) => hasKind(other, group, kind));
      if (addedIn)
        report(root.get('kind'), `This kind is from Kubernetes ${addedIn.name}. ${name} has no equivalent.`, {
          covers: [root],
        });
      return;
    }
    for (const { is, field, schema } of dryRun(object, target).mismatches) {
      if (is === 'wrong-type' && field.key === 'disruptionMode' && schema.type === 'string')
        checkDisruptionMode(field, context);
      const { addedIn } = is === 'unknown-field' ? absenceOfField(target, schema.id, field.key) : {};
      if (!addedIn) continue;
      const advice = (addedIn.minor === minor + 1 && ADVICE[`${schema.id} ${field.key}`]) || `${name} refuses it.`;
      const options = { on: 'key', covers: [field], fixes: templateReferenceFixes(field) } as const;
      report(field, `\`${field.key}\` is from Kubernetes ${addedIn.name}. ${advice}`, options);
    }
  },
};
