import type { Field } from '../../kube/field';
import { POD_TYPES, podsOf } from '../../kube/podSpecs';
import type { ValueMap } from '../../kube/value';
import type { Fix } from '../../manifest/edit/fix';
import { TEMPLATED } from '../../manifest/edit/refusal';
import type { KubeObject } from '../../manifest/objects';
import { SCHEDULING_GROUP, workloadOf, findNamed } from '../../workspace/references';
import type { Scope } from '../../workspace/scope';
import { groupsOf, podGroupFrom } from './gangObjects';
import { listedKeys, Rewrite } from './rewrite';

const REFERENCE_FIELDS = ['name', 'podGroup', 'podGroupReplicaKey'];

export interface Joining {
  /** To the pod's document. */
  readonly rewrite: Rewrite;
  readonly name?: string;
  readonly workload?: KubeObject;
  /** To be added after the Workload, which must exist first; none if it is already in view. */
  readonly podGroup?: ValueMap;
}

/** Each Workload, group and replica key of a 1.35 `workloadRef` is one PodGroup. */
export function joinPodGroup(owner: KubeObject, spec: Field, scope: Scope): Joining {
  const reference = spec.get('workloadRef');
  const rewrite = new Rewrite();
  const blocked = (reason: string): Joining => ({ rewrite: rewrite.block(reason) });
  if (spec.has('schedulingGroup'))
    return { rewrite: rewrite.remove(reference).lose('the pod stays in its `schedulingGroup`') };
  const parts = REFERENCE_FIELDS.map((key) => reference.get(key));
  if (parts.some((part) => part.isUnknown)) return blocked(TEMPLATED);
  // A bare `n` or `01` is the author's text, whatever YAML reads it as.
  const [workloadName, groupName, replicaKey] = parts.map((part) =>
    part.isSet ? owner.document.textOf(part.path) : undefined,
  );
  if (!workloadName || !groupName) return blocked('it does not name both a Workload and a group');

  const workload = findNamed(owner, SCHEDULING_GROUP, 'Workload', workloadName, scope);
  if (!workload) return blocked(`the Workload \`${workloadName}\`, which has the group's policy, is not in view`);
  const group = groupsOf(workload).find((candidate) => candidate.get('name').string === groupName);
  if (!group) return blocked(`the Workload \`${workloadName}\` has no group \`${groupName}\``);

  const name = [workloadName, groupName, replicaKey].filter(Boolean).join('-');
  const existing = findNamed(owner, SCHEDULING_GROUP, 'PodGroup', name, scope);
  const link = existing && workloadOf(existing, scope);
  if (existing && (link?.name !== workloadName || link.templateName.string !== groupName))
    return blocked(`another PodGroup is already called \`${name}\``);
  const dropped = reference
    .children()
    .filter(({ key, value }) => !REFERENCE_FIELDS.includes(String(key)) || (typeof value === 'object' && value));
  if (dropped.length > 0) rewrite.lose(`drops ${listedKeys(dropped)}`);
  const joined = spec.get('schedulingGroup');
  rewrite
    .rename(reference.get('podGroup'), 'podGroupName')
    .rename(reference, 'schedulingGroup')
    .set(joined, { podGroupName: name });
  // A PodGroup beside another copy of the Workload belongs to that copy.
  return {
    rewrite,
    name,
    workload,
    podGroup: link?.target === workload ? undefined : podGroupFrom(workload, group, name, scope.target),
  };
}

/** One fix for a 1.35 Workload and every pod in view that refers to it. */
export function migrateWithPods(workload: KubeObject, migration: Rewrite, scope: Scope): Fix[] {
  const joinings = POD_TYPES.flatMap(({ group, kind }) => scope.all(group, kind))
    .flatMap((owner) =>
      podsOf(owner)
        .filter(({ spec }) => workload.name !== undefined && spec.at('workloadRef', 'name').string === workload.name)
        .map(({ spec }) => ({ document: owner.document, ...joinPodGroup(owner, spec, scope) })),
    )
    .filter((joining) => joining.workload === workload);
  if (joinings.length === 0) return [];
  const podGroups = new Map(joinings.flatMap(({ name, podGroup }) => (podGroup ? [[name, podGroup] as const] : [])));
  return migration.fixes('Migrate this Workload and the pods that refer to it, creating their PodGroups', {
    edits: [...migration.edits, ...[...podGroups.values()].map((value) => ({ op: 'add-document', value }) as const)],
    elsewhere: joinings.map(({ document, rewrite }) => ({ document, edits: rewrite.edits })),
  });
}
