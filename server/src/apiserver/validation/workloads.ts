import { code } from '../../base/words';
import type { Field } from '../../kube/field';
import { groupTemplatesOf } from '../../kube/podGroups';
import { dnsLabel, dnsSubdomain, pathSegment, qualifiedName } from '../../kube/names';
import { remove, setTo } from '../../manifest/edit/fix';
import type { Check, TypeChecks } from './checker';
import { checkClaimEntries } from './pods/claims';
import { isBlank, isGiven, namesIn } from './presence';

const MOST_TEMPLATES = 8;
const DEEPEST_TEMPLATE = 4;
const TEMPLATE_LISTS = ['podGroupTemplates', 'compositePodGroupTemplates'];

const needsSpec: Check = (object, c) => c.required(object.get('spec'));
const checkPolicy: Check = (policy, c) => c.exactlyOne(policy, ['gang', 'basic']);
const checkMode: Check = (mode, c) => c.exactlyOne(mode, ['single', 'all']);
const checkConstraints: Check = (constraints, c) => c.atMost(constraints.get('topology'), 1);

const checkSharedClaims: Check = (group, c) => {
  c.atMost(group.get('resourceClaims'), 4);
  checkClaimEntries(group.get('resourceClaims'), c);
};

/** What every group, and every template for one, has in common. */
const checkGroup: Check = (group, c) => {
  c.required(group.get('schedulingPolicy'));
  // Where the mode is a map, its own check applies.
  if (group.get('disruptionMode').isSet) c.oneOf(group.get('disruptionMode'), ['Pod', 'PodGroup']);
  c.oneOf(group.get('preemptionPolicy'), ['Never', 'PreemptLowerPriority']);
  c.optional(group.get('priorityClassName'), dnsSubdomain);
  c.range(group.get('priority'), -Infinity, 1e9);
  c.name(group.get('parentCompositePodGroupName'), dnsSubdomain);
  checkSharedClaims(group, c);
};

const checkTemplate: Check = (template, c) => {
  c.required(template.get('name'), dnsLabel);
  checkGroup(template, c);
};

const checkTemplateLists: Check = (holder, c) => {
  for (const key of TEMPLATE_LISTS) c.atMost(holder.get(key), MOST_TEMPLATES);
};

/** Each is compared with the first, as written or left out. */
const checkOnePriority: Check = (spec, c) => {
  const [first, ...others] = groupTemplatesOf(spec);
  for (const key of ['priorityClassName', 'priority']) {
    const model = first?.get(key);
    const valueOf = (field: Field): unknown => (isBlank(field) ? undefined : field.value);
    const odd = others
      .map((other) => other.get(key))
      .find((own) => !own.isUnknown && model && valueOf(own) !== valueOf(model));
    if (odd && model && !model.isUnknown && !first?.isUnknown && !odd.parent?.isUnknown)
      c.clash(odd, model, `All the templates of a Workload must have the same ${code(key)}, or none.`);
  }
};

const checkWorkloadSpec: Check = (spec, c) => {
  const isNested = spec.has('compositePodGroupTemplates');
  const list = spec.get(c.object.version === 'v1alpha1' ? 'podGroups' : 'podGroupTemplates');
  if (isNested) c.exactlyOne(spec, TEMPLATE_LISTS, isGiven);
  else c.required(list);
  c.atMost(list, MOST_TEMPLATES);
  checkTemplateLists(spec, c);
  c.unique(isNested ? groupTemplatesOf(spec).map((template) => template.get('name')) : namesIn(list));
  if (c.target.release.behaviour.onePriorityPerWorkload) checkOnePriority(spec, c);
};

/** The `scheduling` of a Job. */
const checkJobScheduling: Check = (scheduling, c) => {
  const [policy, parallelism] = [scheduling.get('schedulingPolicy'), scheduling.parent?.get('parallelism')];
  const [minCount, most] = [policy.at('gang', 'minCount'), parallelism?.isUnset ? 1 : parallelism?.number];
  checkSharedClaims(scheduling, c);
  if (parallelism && most !== undefined && minCount.number !== undefined && minCount.number > most) {
    const message = `The gang needs ${minCount.number} pods, and \`parallelism\` is ${most}. Without \`minCount\`, it needs them all.`;
    c.clash(minCount, parallelism, message, remove(minCount), setTo(parallelism, minCount.number));
  }
  if (!policy.isUnknown && policy.get('gang').isUnset)
    c.forbidBeside(scheduling.at('disruptionMode', 'all'), policy, 'unless `schedulingPolicy` is a `gang`');
};

export const workloadChecks: TypeChecks = {
  'scheduling.Workload': needsSpec,
  'scheduling.WorkloadSpec': checkWorkloadSpec,
  'scheduling.TypedLocalObjectReference'(reference, c) {
    c.optional(reference.get('apiGroup'), dnsSubdomain);
    c.required(reference.get('kind'), pathSegment);
    c.required(reference.get('name'), pathSegment);
  },
  'scheduling.PodGroupTemplate': checkTemplate,
  'scheduling.PodGroup'(group, c) {
    if (c.object.kind === 'PodGroup') return needsSpec(group, c);
    // In v1alpha1 this is the type of a Workload's entries.
    c.required(group.get('name'), dnsLabel);
    c.required(group.get('policy'));
  },
  'scheduling.PodGroupSpec'(spec, c) {
    checkGroup(spec, c);
    if (spec.get('parentCompositePodGroupName').isSet && spec.get('workloadRef').isUnset)
      c.missing(spec.get('workloadRef'), 'A PodGroup with a parent needs `workloadRef`.');
  },
  'scheduling.PodGroupTemplateReference': (reference, c) => c.required(reference.get('workload')),
  'scheduling.WorkloadPodGroupTemplateReference'(reference, c) {
    c.required(reference.get('workloadName'), dnsSubdomain);
    c.required(reference.get('podGroupTemplateName'), dnsLabel);
  },
  'scheduling.WorkloadReference'(reference, c) {
    c.required(reference.get('workloadName'), dnsSubdomain);
    c.required(reference.get('templateName'), dnsLabel);
  },
  'core.WorkloadReference'(reference, c) {
    c.required(reference.get('name'), dnsSubdomain);
    c.required(reference.get('podGroup'), dnsLabel);
    c.optional(reference.get('podGroupReplicaKey'), dnsLabel);
  },
  'scheduling.PodGroupPolicy': checkPolicy,
  'scheduling.PodGroupSchedulingPolicy': checkPolicy,
  'scheduling.GangSchedulingPolicy': (gang, c) => c.requiredRange(gang.get('minCount'), 1),
  'scheduling.DisruptionMode': checkMode,
  'scheduling.PodGroupSchedulingConstraints': checkConstraints,
  'scheduling.TopologyConstraint': (constraint, c) => c.required(constraint.get('key'), qualifiedName),

  'scheduling.CompositePodGroup': needsSpec,
  'scheduling.CompositePodGroupSpec'(spec, c) {
    c.required(spec.get('workloadRef'));
    checkGroup(spec, c);
  },
  'scheduling.CompositePodGroupTemplate'(template, c) {
    checkTemplate(template, c);
    checkTemplateLists(template, c);
    if (TEMPLATE_LISTS.every((key) => isBlank(template.get(key))))
      c.missing(template.get('podGroupTemplates'), 'A composite template needs at least one template of either sort.');
    if (template.path.filter((step) => step === 'compositePodGroupTemplates').length === DEEPEST_TEMPLATE)
      c.add(
        'limit-exceeded',
        template,
        `Templates nest ${DEEPEST_TEMPLATE} deep at most, and a composite one cannot be the last.`,
      );
  },
  'scheduling.CompositePodGroupSchedulingPolicy': checkPolicy,
  'scheduling.CompositeGangSchedulingPolicy': (gang, c) => c.requiredRange(gang.get('minGroupCount'), 1),
  'scheduling.CompositeDisruptionMode': checkMode,
  'scheduling.CompositePodGroupSchedulingConstraints': checkConstraints,

  'batch.JobSchedulingConfiguration': checkJobScheduling,
  'scheduling.WorkloadPodGroupSchedulingPolicy': checkPolicy,
  'scheduling.WorkloadPodGroupGangSchedulingPolicy': (gang, c) => c.range(gang.get('minCount'), 1),
  'scheduling.WorkloadPodGroupDisruptionMode': checkMode,
  'scheduling.WorkloadPodGroupSchedulingConstraints': checkConstraints,
};
