import { formatPath, startsWithPath } from '../../../kube/value';
import type { ManifestDocument } from '../../../manifest/document';
import { type Edit, pathsOf } from '../../../manifest/edit/edit';
import type { Fix } from '../../../manifest/edit/fix';
import type { DocumentEdits } from '../../../manifest/edit/inner';
import { isInner } from '../../../manifest/embedded';
import type { KubeObject } from '../../../manifest/objects';
import { basesOf, usesOf } from '../../../workspace/kustomize/patchViews';
import type { Scope } from '../../../workspace/scope';
import { Edited } from './edited';
import { followEdits, followEditsOfPatch } from './fields';
import { Following } from './following';
import { doubtGitOps, gitOpsPatches } from './gitOps';
import { VersionChange } from './version';

function newVersionOf({ root }: KubeObject, edits: readonly Edit[]): string | undefined {
  const path = formatPath(root.get('apiVersion').path);
  const edit = edits.find((each) => each.op === 'set' && formatPath(each.path) === path);
  return edit?.op === 'set' && typeof edit.value === 'string' ? edit.value : undefined;
}

/** A patch cannot change its version alone. True if its base's migration, which edits it too, takes the fix's place. */
function followPatchVersion(patch: KubeObject, to: string, following: Following): boolean {
  const bases = basesOf(patch.document, following.scope);
  const old = bases.find(({ apiVersion }) => apiVersion === patch.apiVersion);
  if (old) new VersionChange(old, to, following).follow();
  else if (bases.length === 0 && (isInner(patch.document) || usesOf(patch.document, following.scope).length > 0))
    following.doubts.add('its base is not in view, and must have the same version');
  return old !== undefined && following.elsewhere.some(({ document }) => document === patch.document);
}

/** The edits of the part that are still to be made. */
function followPart({ document, edits }: DocumentEdits, { safety }: Fix, following: Following): readonly Edit[] {
  const isPatch = isInner(document) || following.scope.kustomizations.roleOf(document.file).patch;
  const paths = edits.flatMap(pathsOf);
  for (const object of document.objects.filter(({ root }) => paths.some((path) => startsWithPath(path, root.path)))) {
    const to = newVersionOf(object, edits);
    const edited = new Edited(object, edits);
    if (!isPatch) doubtGitOps(edited, to, following);
    if (to === undefined && !isPatch) followEdits(edited, following);
    // What is only ever clicked is a choice to differ from the base.
    else if (to === undefined) followEditsOfPatch(edited, following, safety === 'on-request');
    else if (!isPatch) new VersionChange(object, to, following).follow(edits);
    else if (followPatchVersion(object, to, following)) return [];
  }
  return edits;
}

export function withDoubts(fix: Fix, doubts: readonly string[]): Fix {
  if (doubts.length === 0) return fix;
  const text =
    doubts.length > 2 ? `${doubts.slice(0, 2).join('; ')}; and ${doubts.length - 2} more` : doubts.join('; ');
  const title = fix.title.endsWith(')') ? `${fix.title.slice(0, -1)}; ${text})` : `${fix.title} (${text})`;
  return { ...fix, title, safety: fix.safety === 'safe' ? 'unsafe' : fix.safety };
}

/**
 * The fix, with what it must also change in the kustomizations that use its documents. Where it is not certain that
 * they then build what they built before, it is unsafe, and its title says why.
 */
export function withOverlays(fix: Fix, document: ManifestDocument, scope: Scope): Fix {
  const { kustomizations } = scope;
  if (kustomizations.graphAround(document.file).all.length === 0 && gitOpsPatches(scope).length === 0) return fix;
  const following = new Following(kustomizations.buildsAround(document.file), scope);
  const edits = followPart({ document, edits: fix.edits }, fix, following);
  const others = (fix.elsewhere ?? []).map((part) => ({ ...part, edits: followPart(part, fix, following) }));
  const { elsewhere } = following;
  const followed = elsewhere.length > 0 ? { ...fix, edits, elsewhere: [...others, ...elsewhere] } : fix;
  // A loss of the fix's own is met again in its patches.
  return withDoubts(
    followed,
    [...following.doubts].filter((doubt) => !fix.title.includes(doubt)),
  );
}
