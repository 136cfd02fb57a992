import type { Fix } from '../../manifest/edit/fix';
import { isPatch } from '../authoring/names/directory';
import type { Cursor, Provider } from '../provider';
import { claimFromLimit } from './claimFromLimit';
import { gangJob } from './gangJob';
import { forPatch } from './inPatch';
import { nativePodGroup } from './nativePodGroup';
import { requestShare } from './requestShare';
import { runInUserNamespace } from './userNamespace';

/** A patch of a pod is merged with its base. One of a claim replaces the requests whole, and so needs no such care. */
const ofPods =
  (refactoring: (cursor: Cursor) => Fix[]) =>
  (cursor: Cursor): Fix[] => {
    const { object, scope } = cursor;
    const fixes = refactoring(cursor);
    return object && isPatch(object, scope) ? fixes.flatMap((fix) => forPatch(fix, object, scope)) : fixes;
  };

export const refactoringProviders: readonly Provider[] = [
  ofPods(claimFromLimit),
  requestShare,
  ofPods(gangJob),
  nativePodGroup,
  ofPods(runInUserNamespace),
].map((refactorings) => ({ refactorings }));
