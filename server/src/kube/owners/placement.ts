import type { Field } from '../field';

/** A say in where or when pods run that is not the default scheduler's, and so is not simulated. */
export interface ForeignPlacement {
  readonly what: 'queue' | 'scheduler' | 'foreign-gang' | 'exclusive-topology' | 'required-topology' | 'operator';
  /** The label, annotation or field that asks for it. */
  readonly key: string;
  /** The queue, scheduler or topology key, if it is one and is not templated. */
  readonly value: string | undefined;
}

export const DEFAULT_SCHEDULER = 'default-scheduler';
export const KUEUE_LABEL = 'kueue.x-k8s.io/queue-name';
export const EXCLUSIVE_GROUPS = 'leaderworkerset.sigs.k8s.io/exclusive-topology';

const MARKERS = new Map<string, ForeignPlacement['what']>([
  [KUEUE_LABEL, 'queue'],
  ['kai.scheduler/queue', 'queue'],
  ['volcano.sh/queue-name', 'queue'],
  ['scheduling.volcano.sh/queue-name', 'queue'],
  ['ray.io/scheduler-name', 'scheduler'],
  ['kueue.x-k8s.io/pod-group-name', 'foreign-gang'],
  ['scheduling.x-k8s.io/pod-group', 'foreign-gang'],
  ['scheduling.k8s.io/group-name', 'foreign-gang'],
  ['scheduling.volcano.sh/group-name', 'foreign-gang'],
  ['yunikorn.apache.org/task-groups', 'foreign-gang'],
  ['ray.io/gang-scheduling-enabled', 'foreign-gang'],
  ['alpha.jobset.sigs.k8s.io/exclusive-topology', 'exclusive-topology'],
  [EXCLUSIVE_GROUPS, 'exclusive-topology'],
  ['leaderworkerset.sigs.k8s.io/subgroup-exclusive-topology', 'exclusive-topology'],
  ['kueue.x-k8s.io/podset-required-topology', 'required-topology'],
  ['kueue.x-k8s.io/podset-slice-required-topology', 'required-topology'],
]);

/** None if the field is unwritten. */
export function placementAt(field: Field, what: ForeignPlacement['what']): ForeignPlacement[] {
  const isDefault = what === 'scheduler' && (field.string === '' || field.string === DEFAULT_SCHEDULER);
  return field.isUnset || isDefault ? [] : [{ what, key: String(field.key), value: field.string }];
}

/** What the labels and annotations of an object or a template ask for. */
export function placementIn(metadata: Field): ForeignPlacement[] {
  return [...metadata.select('labels', '*'), ...metadata.select('annotations', '*')].flatMap((field) => {
    const what = MARKERS.get(String(field.key));
    return what ? placementAt(field, what) : [];
  });
}
