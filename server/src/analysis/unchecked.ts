import { groupBy } from '../base/collections';
import type { ForeignPlacement } from '../kube/owners/placement';
import type { Gap } from '../scheduler/filters/filter';
import type { FitAnalysis } from './analyse';
import type { InventoryInUse } from './inventory/ownInventory';
import { type Omission, type Subject, writtenPodsOf } from './subject/subject';
import { Unknown } from './unknown';

/** A hard constraint of the pods that the verdict does not apply. */
export type Unchecked =
  /** `names` are the resources, labels, volumes and so on that it is about. */
  | {
      readonly what: Gap['what'] | Omission['what'] | 'default-spread' | 'scheduling-gate' | 'other-pods';
      readonly names: readonly string[];
    }
  | ForeignPlacement;

function gathered(parts: readonly (Gap | Omission)[]): Unchecked[] {
  return [...groupBy(parts, ({ what }) => what)].map(([what, same]) => ({
    what,
    names: [...new Set(same.flatMap(({ name }) => name || []))],
  }));
}

/** For lack of something in the inventory. */
export function uncheckedOn(inUse: InventoryInUse | undefined, gaps: readonly Gap[]): Unchecked[] {
  const lacksPods = inUse?.lacksPods && inUse.inventory.nodes.length > 0;
  return gathered([...gaps, ...(lacksPods ? [{ what: 'resident-pods' } as const] : [])]);
}

/** On any inventory. */
export function uncheckedIn({ workload, caveats, overlays }: Subject): Unchecked[] {
  const ofPods = writtenPodsOf(workload).flatMap(({ omissions }) => omissions);
  return [
    ...gathered([...ofPods, ...caveats.filter((caveat) => caveat.kind === 'omission'), ...(overlays?.() ?? [])]),
    ...caveats.filter((caveat) => caveat.kind === 'placement'),
  ];
}

/** It is not the cluster that was left out, but what a kustomization makes of the objects. */
export function isOfOverlay({ what }: Unchecked): boolean {
  return what === 'overlay' || what === 'name-reference';
}

/** A claim on its own is a question about devices only. */
export function uncheckedOf({ subject, answer, inventory }: FitAnalysis): Unchecked[] {
  if (answer instanceof Unknown) return [];
  if (subject.role === 'claim') return gathered(subject.overlays?.() ?? []);
  return [...uncheckedOn(inventory, answer.gaps), ...uncheckedIn(subject)];
}
