import type { Field } from '../../kube/field';
import type { Target } from '../../kube/target';
import { isMap, type Value, valueAt, type ValueMap } from '../../kube/value';
import { TEMPLATED } from '../../manifest/edit/refusal';
import type { KubeObject } from '../../manifest/objects';
import { GANG_FILES } from '../gangs/example';
import type { Rule, RuleContext } from '../rule';
import {
  groupsOf,
  metadataBeside,
  podGroupFrom,
  podGroupVersion,
  policyOf,
  settingsOf,
  straySizesOf,
} from './gangObjects';
import { reportWith, Rewrite } from './rewrite';

const LONGEST_JOB_NAME = 63;

export const workloadShape: Rule = {
  name: 'workload-shape',
  severity: 'error',
  kinds: ['Workload', 'PodGroup'],
  evidence: 'value',
  manual: {
    summary:
      'A Workload or PodGroup with fields from 1.35, from another scheduler, or from articles about an API that never was.',
    details:
      'It knows `podGroups`, `policy`, `minAvailable`, `minMember`, `scheduleTimeoutSeconds`, and a pod `template` inside a Workload, which becomes a PodGroup and a Job.',
    files: GANG_FILES,
    example: `apiVersion: scheduling.k8s.io/v1alpha2
kind: Workload
metadata:
  name: train
spec:
  podGroupTemplates:
    - name: workers
      minAvailable: 4 # all or none
`,
  },
  check(object, context) {
    if (!podGroupVersion(context.target)) return;
    const spec = object.root.get('spec');
    const groups = object.kind === 'Workload' ? groupsOf(object) : [spec];
    for (const map of new Set([spec, ...groups.flatMap(settingsOf)])) checkTimeout(map, context);
    for (const group of groups) checkPolicy(group, context);
    if (object.kind !== 'Workload') return;
    for (const group of groups) checkTemplate(object, group, context);
    // Last, since it covers the groups.
    const [old, current] = [spec.get('podGroups'), spec.get('podGroupTemplates')];
    if (!spec.has('podGroups')) return;
    reportWith(context, old, 'Since 1.36 a Workload lists its groups in `podGroupTemplates`, not `podGroups`.', {
      on: 'key',
      covers: current.isUnset ? [old, current] : [old],
      rewrite: new Rewrite().rename(old, 'podGroupTemplates'),
      title: 'Rename to podGroupTemplates',
    });
  },
};

function checkTimeout(map: Field, context: RuleContext): void {
  if (!map.has('scheduleTimeoutSeconds')) return;
  const field = map.get('scheduleTimeoutSeconds');
  const message =
    '`scheduleTimeoutSeconds` belongs to the PodGroup of scheduler-plugins. A native group has no time-out, so it is lost: remove it.';
  const rewrite = new Rewrite().remove(field).lose('the time-out is lost: the group waits until it fits');
  reportWith(context, field, message, { on: 'key', covers: [field], rewrite, title: 'Remove scheduleTimeoutSeconds' });
}

function checkPolicy(group: Field, context: RuleContext): void {
  const policy = group.get('schedulingPolicy');
  const covering = (field: Field): Field[] => (policy.isUnset ? [field, policy] : [field]);
  if (group.has('policy')) {
    const field = group.get('policy');
    reportWith(context, field, 'The `policy` of 1.35 is now `schedulingPolicy`.', {
      on: 'key',
      covers: covering(field),
      rewrite: new Rewrite().rename(field, 'schedulingPolicy'),
      title: 'Rename to schedulingPolicy',
    });
  }
  for (const field of straySizesOf(group)) {
    // The rename of `policy` comes first.
    if (group.has('policy') && policy.isUnset) continue;
    const size = policy.at('gang', 'minCount');
    const repeats = size.number !== undefined && size.number === field.number;
    const rewrite = repeats ? new Rewrite().remove(field) : new Rewrite().move(field, size);
    if (group.has('policy') || policy.has('basic')) rewrite.block('the group already has another policy');
    if (straySizesOf(group).some(({ value }) => value !== field.value))
      rewrite.lose('the group also gives another size');
    const message = `A group has no \`${field.key}\` here. The size of a gang is \`schedulingPolicy.gang.minCount\`.`;
    const covers = policy.get('gang').isUnset ? [field, policy] : [field, size];
    reportWith(context, field, message, {
      on: 'key',
      covers,
      rewrite,
      title: 'Move to schedulingPolicy.gang.minCount',
    });
  }
}

function checkTemplate(workload: KubeObject, group: Field, context: RuleContext): void {
  if (!group.has('template')) return checkReplicas(group, context);
  const message =
    'A Workload holds no pod `template` and creates no pods. They come from a Job or the like, and name a PodGroup.';
  reportWith(context, group.get('template'), message, {
    on: 'key',
    covers: [group.get('template'), group.get('replicas'), ...(policyOf(group) ? [] : [group.get('schedulingPolicy')])],
    rewrite: toJob(workload, group, context.target),
    title: 'Move the template into a new Job, with a PodGroup',
  });
}

function checkReplicas(group: Field, context: RuleContext): void {
  for (const field of group.select('replicas')) {
    const message = 'A group has no `replicas`. The Job or other controller of its pods says how many there are.';
    const rewrite = new Rewrite().remove(field).lose('the number is lost');
    reportWith(context, field, message, { on: 'key', covers: [field], rewrite, title: 'Remove replicas' });
  }
}

function toJob(workload: KubeObject, group: Field, target: Target): Rewrite {
  const rewrite = new Rewrite().lose('the pods run once, to completion');
  const [template, pod] = [group.get('template'), group.at('template', 'spec')];
  if (pod.isUnknown || group.get('name').isUnknown || workload.root.at('metadata', 'name').isUnknown)
    return rewrite.block(TEMPLATED);
  if (!isMap(pod.value)) return rewrite.block('the template has no `spec`');
  if (!workload.name || !group.get('name').string) return rewrite.block('the Workload and its group each need a name');
  const name = `${workload.name}-${group.get('name').string}`;
  if (name.length > LONGEST_JOB_NAME) return rewrite.block(`\`${name}\` is too long for the name of a Job`);

  const count: Value = group.get('replicas').value ?? valueAt(policyOf(group), ['gang', 'minCount']) ?? 1;
  const restart = pod.get('restartPolicy');
  if (restart.string === 'Always') rewrite.set(restart, 'OnFailure');
  if (policyOf(group) === undefined) rewrite.set(group.get('schedulingPolicy'), { basic: {} }, 'name');
  const spec: ValueMap = { parallelism: count, completions: count };
  const job = { apiVersion: 'batch/v1', kind: 'Job', metadata: metadataBeside(workload, name), spec };
  return rewrite
    .setDefault(restart, 'Never')
    .set(pod.at('schedulingGroup', 'podGroupName'), name)
    .remove(group.get('replicas'))
    .add({ op: 'add-document', value: podGroupFrom(workload, group, name, target) })
    .add({ op: 'add-document', value: job, take: [{ path: template.path, to: ['spec', 'template'] }] });
}
