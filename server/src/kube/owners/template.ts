import type { Field } from '../field';
import type { Count } from './counts';
import type { AddedLabels, LabelValue } from './labels';
import { KUEUE_LABEL, type ForeignPlacement, placementIn } from './placement';

/** How many of a pod its controller keeps at once, when it is not suspended and no other object scales it. */
export interface Replicas extends Omit<Count, 'count'> {
  /** `undefined` if templated or invalid. */
  readonly count: number | 'one-per-node' | undefined;
  /** The count as the product of the replicas that an autoscaler would set, and the pods of each. */
  readonly scale?: { readonly replicas: Count; readonly podsEach: Count };
  /** How far the operator's own autoscaler may raise the count. */
  readonly most?: Count;
}

/** Pods that are not made until others of their object have got so far. */
export interface Wait {
  readonly until: 'previous-ready' | 'leader-ready' | 'leader-scheduled' | 'ready' | 'complete';
  readonly roles: readonly string[];
  /** One of the roles is enough. */
  readonly isAny?: boolean;
  /** Where pods of one role wait for each other, how many do not: the first, or the first of each replica. */
  readonly ahead?: 'one' | 'one-per-replica';
  /** The field that sets the order, which may be unwritten. None if the kind does. */
  readonly field?: Field;
  /** The value of that field with which nothing waits. Without one, the field would have to go. */
  readonly atOnce?: string;
}

/** What a controller does with one template. */
export interface PodHandling {
  /** Names the template among those of its object. */
  readonly role?: string;
  readonly replicas: Replicas;
  /** A `suspend` field that is true or templated. */
  readonly suspendedBy?: Field;
  readonly waits?: readonly Wait[];
  /** The size of each Job that its controller makes a gang of, where that feature is on. */
  readonly jobGang?: number;
  /** How many of the object's pods, and how many of these, another scheduler needs room for to start any. */
  readonly quorum?: { readonly all: Count; readonly own: Count };
  readonly placement?: readonly ForeignPlacement[];
  /** Its operator fills in fields, so nothing follows from what is not written. */
  readonly isPartial?: boolean;
  /** Nothing tells whether it runs beside the other pods of its object. */
  readonly isAlone?: boolean;
}

export interface PodTemplate extends PodHandling {
  readonly template: Field;
  /** Where it is not the template's `spec`. */
  readonly spec?: Field;
  /** They replace the template's own. */
  readonly added?: AddedLabels;
}

/** Finds the templates in the `spec` of an object with this name. */
export type ReadTemplates = (spec: Field, name: LabelValue) => readonly PodTemplate[];

/** What an enclosing object adds to all the templates in it. */
export interface Enclosure {
  readonly metadata?: Field;
  readonly suspend?: Field;
  readonly added?: AddedLabels;
  readonly waits?: readonly Wait[];
  readonly placement?: readonly ForeignPlacement[];
}

export function within(enclosure: Enclosure, templates: readonly PodTemplate[]): PodTemplate[] {
  const { metadata, suspend, added, waits = [] } = enclosure;
  // Kueue resumes what it admits, so for its jobs `suspend` is only the way into the queue.
  const isSuspended = (suspend?.boolean ?? suspend?.isUnknown) && !metadata?.get('labels').has(KUEUE_LABEL);
  const placement = [...(metadata ? placementIn(metadata) : []), ...(enclosure.placement ?? [])];
  return templates.map((inner) => ({
    ...inner,
    suspendedBy: isSuspended && !inner.suspendedBy?.boolean ? suspend : inner.suspendedBy,
    added: { ...inner.added, ...added },
    waits: [...(inner.waits ?? []), ...waits],
    placement: [...placement, ...(inner.placement ?? [])],
  }));
}
