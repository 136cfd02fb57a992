import type { Field } from '../../kube/field';
import type { Target } from '../../kube/target';
import type { Value, ValueMap } from '../../kube/value';
import type { KubeObject } from '../../manifest/objects';

/** The `apiVersion` for a new PodGroup; `undefined` if the release has no such kind. */
export function podGroupVersion({ release: { workloadVersion }, schemas }: Target): string | undefined {
  return workloadVersion && schemas.info(workloadVersion, 'PodGroup') ? workloadVersion : undefined;
}

/** For a new object that stands beside `neighbour`, in its namespace as written. */
export function metadataBeside(neighbour: KubeObject, name: string): ValueMap {
  const namespace = neighbour.root.at('metadata', 'namespace');
  return namespace.isUnset ? { name } : { name, namespace: namespace.value ?? null };
}

/** A Workload's groups, under the name of 1.36 or that of 1.35. */
export function groupsOf({ root }: KubeObject): Field[] {
  return ['podGroupTemplates', 'podGroups'].flatMap((key) => root.at('spec', key).items());
}

/** What articles and other schedulers call `minCount`. */
const SIZE_FIELDS = ['minAvailable', 'minMember', 'minCount'];

/** A group, and the maps of its policy, in any of which an article may put a setting. */
export function settingsOf(group: Field): Field[] {
  const policies = ['schedulingPolicy', 'policy'].flatMap((key) => group.select(key));
  return [group, ...policies, ...policies.flatMap((policy) => policy.select('gang'))];
}

/** The fields that give a group's size under a wrong name or in a wrong place. */
export function straySizesOf(group: Field): Field[] {
  const spec = group.parent?.items().length === 1 ? group.parent.parent : undefined;
  return [...settingsOf(group), ...(spec ? [spec] : [])]
    .flatMap((map) => SIZE_FIELDS.flatMap((key) => map.select(key)))
    .filter(({ key, parent }) => key !== 'minCount' || parent?.key !== 'gang');
}

/** A group's policy, however it is spelled. */
export function policyOf(group: Field): Value | undefined {
  const written = ['schedulingPolicy', 'policy'].map((key) => group.get(key)).find((field) => !field.isUnset);
  if (written && (written.has('basic') || !written.at('gang', 'minCount').isUnset)) return written.value;
  const size = straySizesOf(group).find((field) => !field.isUnset);
  return size ? { gang: { minCount: size.value ?? null } } : written?.value;
}

/** A PodGroup does not inherit from its template, so it gets a copy of what the template says. */
export function podGroupFrom(workload: KubeObject, group: Field, name: string, target: Target): ValueMap {
  const workloadName = workload.root.at('metadata', 'name').value ?? null;
  const templateName = group.get('name').value ?? null;
  const isFlat = target.schemas.hasField('scheduling.PodGroupSpec', 'workloadRef');
  const link: ValueMap = isFlat
    ? { workloadRef: { workloadName, templateName } }
    : { podGroupTemplateRef: { workload: { workloadName, podGroupTemplateName: templateName } } };
  const spec: ValueMap = { ...link, schedulingPolicy: policyOf(group) ?? { basic: {} } };
  for (const key of [
    'schedulingConstraints',
    'resourceClaims',
    'disruptionMode',
    'priorityClassName',
    'preemptionPolicy',
  ]) {
    const { value } = group.get(key);
    if (value !== undefined) spec[key] = value;
  }
  return {
    apiVersion: podGroupVersion(target) ?? '',
    kind: 'PodGroup',
    metadata: metadataBeside(workload, name),
    spec,
  };
}
