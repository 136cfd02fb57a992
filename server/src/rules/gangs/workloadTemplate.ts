import { listed } from '../../base/words';
import type { Field } from '../../kube/field';
import { nearest } from '../../base/nearest';
import { groupTemplatesOf } from '../../kube/podGroups';
import type { Target } from '../../kube/target';
import { containsUnknown, sameValue, type Value } from '../../kube/value';
import { chooseFrom } from '../../manifest/edit/fix';
import { isDumped, type KubeObject } from '../../manifest/objects';
import { copiesOf, isFinal } from '../../workspace/certainty';
import { isSameClaimEntry, workloadOf, type WorkloadReference } from '../../workspace/references';
import type { Scope } from '../../workspace/scope';
import { reportLookalike } from '../claims/lookalike';
import { linkTo } from '../links';
import type { Rule } from '../rule';
import { GANG_FILES } from './example';

const example = (workloadName: string, templateName: string, minCount: number): string => `
  apiVersion: scheduling.k8s.io/v1alpha2
  kind: Workload
  metadata: { name: training }
  spec:
    podGroupTemplates:
      - name: workers
        schedulingPolicy:
          gang: { minCount: 4 }
  ---
  apiVersion: scheduling.k8s.io/v1alpha2
  kind: PodGroup
  metadata: { name: training-workers }
  spec:
    podGroupTemplateRef:
      workload:
        workloadName: ${workloadName}
        podGroupTemplateName: ${templateName}
    schedulingPolicy:
      gang: { minCount: ${minCount} }
  `;

const templatesOf = ({ root }: KubeObject): Field[] => groupTemplatesOf(root.get('spec'));

/** The copies of the Workload that could be meant, if the names of all their templates are known. */
function readableWorkloads(group: KubeObject, reference: WorkloadReference, scope: Scope): readonly KubeObject[] {
  const copies = copiesOf(group, reference, scope);
  const isReadable = (copy: KubeObject): boolean =>
    isFinal(copy, scope) && templatesOf(copy).length > 0 && templatesOf(copy).every((item) => item.get('name').string);
  return copies.every(isReadable) ? copies : [];
}

const consequenceOn = ({ release }: Target): string =>
  release.behaviour.podGroupNeedsWorkload ? 'the API server refuses this PodGroup' : 'this PodGroup links to nothing';

export const unresolvedWorkload: Rule = {
  name: 'unresolved-workload',
  severity: 'warning',
  kinds: ['PodGroup'],
  manual: {
    summary: 'A Workload that exists only in another namespace or under a similar name.',
    details:
      'In 1.36 the API server refuses a PodGroup whose Workload is missing. A Workload that is simply not in view is not reported.',
    files: GANG_FILES,
    example: example('trainnig', 'workers', 4),
  },
  checkInWorkspace(group, context) {
    const reference = workloadOf(group, context.scope);
    if (!reference || isDumped(group) || context.hasError(reference.field)) return;
    reportLookalike(group, reference, { consequence: consequenceOn(context.target) }, context);
  },
};

export const unknownPodGroupTemplate: Rule = {
  name: 'unknown-pod-group-template',
  severity: 'warning',
  kinds: ['PodGroup'],
  manual: {
    summary: 'A PodGroup names a template that its Workload does not have.',
    details: 'In 1.36 the API server refuses the PodGroup.',
    files: GANG_FILES,
    example: example('training', 'worker', 4),
  },
  checkInWorkspace(group, { scope, target, report, hasError }) {
    const reference = workloadOf(group, scope);
    const wanted = reference?.templateName.string;
    if (!reference || !wanted || reference.template || hasError(reference.templateName)) return;
    const namesIn = (copy: KubeObject): string[] => templatesOf(copy).flatMap((item) => item.get('name').string ?? []);
    const copies = readableWorkloads(group, reference, scope);
    const [workload] = copies;
    if (!workload || copies.some((copy) => namesIn(copy).includes(wanted))) return;
    const [field, names] = [reference.templateName, namesIn(workload)];
    const meant = names.length === 1 ? names[0] : nearest(wanted, names);
    report(
      field,
      `Workload \`${reference.name}\` has no template \`${wanted}\`, so ${consequenceOn(target)}. It has ${listed(names)}.`,
      {
        related: [linkTo(workload, 'Its templates', workload.root.at('spec', 'podGroupTemplates'))],
        fixes: chooseFrom(field, names, meant),
      },
    );
  },
};

const COPIED = ['schedulingPolicy', 'schedulingConstraints', 'disruptionMode', 'priorityClassName', 'resourceClaims'];

/** Without nulls and empty lists, which mean "not set". */
function essence(field: Field): Value | undefined {
  if (Array.isArray(field.value))
    return field.value.length > 0 ? field.items().map((item) => essence(item) ?? null) : undefined;
  if (field.entries().length === 0) return field.value ?? undefined;
  return Object.fromEntries(
    field.entries().flatMap(([key, child]) => {
      const value = essence(child);
      return value === undefined ? [] : [[key, value]];
    }),
  );
}

/** Whether the PodGroup departs from something that the template sets. What it adds is its own affair. */
function departs(own: Field, model: Field): boolean {
  if (containsUnknown(own.value) || containsUnknown(model.value)) return false;
  if (own.key === 'resourceClaims')
    return !model.items().every((entry) => own.items().some((other) => isSameClaimEntry(entry, other)));
  const expected = essence(model);
  if (expected === undefined || expected === '' || sameValue(expected, {})) return false;
  const singly = model.string === undefined ? { single: {} } : 'Pod';
  return !sameValue(essence(own) ?? (own.key === 'disruptionMode' ? singly : undefined), expected);
}

export const differsFromTemplate: Rule = {
  name: 'differs-from-template',
  severity: 'warning',
  kinds: ['PodGroup'],
  manual: {
    summary: "A PodGroup's policy differs from the Workload template that it names.",
    details:
      'Nothing is inherited and nothing compares the two: the scheduler follows the PodGroup alone. The topology, disruption mode, priority class and shared claims are compared too, where the template sets them.',
    files: GANG_FILES,
    example: example('training', 'workers', 2),
  },
  checkInWorkspace(group, { scope, report, hasError }) {
    const reference = workloadOf(group, scope);
    const { target, template } = reference ?? {};
    if (!reference || !target || !template || scope.isRefused(target)) return;
    const models = readableWorkloads(group, reference, scope).flatMap((copy) =>
      templatesOf(copy).filter((item) => item.get('name').string === reference.templateName.string),
    );
    for (const key of models.length > 0 ? COPIED : []) {
      const whole = [group.root.at('spec', key), template.get(key)] as const;
      if (hasError(whole[0]) || !models.every((model) => departs(whole[0], model.get(key)))) continue;
      const counts = [whole[0].at('gang', 'minCount'), whole[1].at('gang', 'minCount')] as const;
      const [own, model] = counts.every(({ isSet }) => isSet) ? counts : whole;
      const subject = `Template \`${reference.templateName.string}\` of Workload \`${reference.name}\``;
      const shown = model.string ?? model.number;
      const setting =
        shown === undefined ? `${own.isUnset ? '' : 'a different '}\`${key}\`` : `\`${model.key}: ${shown}\``;
      const effect = own.isUnset
        ? 'a PodGroup inherits nothing. Repeat it here'
        : "the scheduler follows only the PodGroup's";
      report(own, `${subject} has ${setting}, but ${effect}.`, {
        related: [linkTo(target, 'In the template', model)],
        fixes: [
          {
            title: `Use the template's \`${model.key}\``,
            safety: own.isUnset ? 'unsafe' : 'on-request',
            edits: [{ op: 'set', path: own.path, value: model.value ?? null }],
          },
        ],
      });
    }
  },
};
