import type { Path } from '../../kube/value';
import type { ManifestDocument } from '../document';
import { type Action, findActions } from './actions';

/** The actions and placeholders in the string at `path`, in offsets of its text. */
export function actionsInString(document: ManifestDocument, path: Path): Pick<Action, 'start' | 'end' | 'role'>[] {
  const map = document.offsetMapOf(path);
  const { start: base, end: last } = document.spanOf(path);
  if (!map) return [];
  return findActions(document.text.slice(base, last)).map(({ start, end, role }) => ({
    start: map.toText(base + start),
    end: map.toText(base + end),
    role,
  }));
}
