import { groupOf } from './apiSchemas';
import type { Release } from './releases/release';
import type { Target } from './target';

/** For something that the target's release lacks: the release that brings it, or the first that had it no more. */
export interface Absence {
  readonly addedIn?: Release;
  readonly removedIn?: Release;
}

export function releasesWhere(target: Target, holds: (other: Target) => boolean): Release[] {
  return target.everyRelease().flatMap((other) => (holds(other) ? other.release : []));
}

/** Empty if the target's release has it, or if none has. */
export function absenceOf(target: Target, has: (other: Target) => boolean): Absence {
  if (has(target)) return {};
  const all = target.everyRelease();
  const addedIn = all.slice(all.indexOf(target)).find(has)?.release;
  const last = addedIn ? -1 : all.findLastIndex(has);
  return { addedIn, removedIn: last < 0 ? undefined : all[last + 1]?.release };
}

export function absenceOfField(target: Target, typeId: string | undefined, field: unknown): Absence {
  return absenceOf(target, ({ schemas }) => typeId !== undefined && schemas.hasField(typeId, String(field)));
}

/** Whether the release has the kind in any version of its group. */
export function hasKind({ schemas }: Target, group: string, kind: string): boolean {
  return schemas.kinds().some((info) => info.kind === kind && groupOf(info.apiVersion) === group);
}
