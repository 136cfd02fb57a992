import { documentsInString } from '../../../manifest/embedded';
import { readPatch } from '../../../workspace/kustomize/amendments';
import { inlinePatchesOf } from '../../../workspace/kustomize/patchViews';
import { type Guises, match, matchesVersion } from '../../../workspace/kustomize/selection';
import { touchesOf } from '../../../workspace/kustomize/touches';
import type { Scope } from '../../../workspace/scope';
import type { Edited } from './edited';
import { isDisturbed, reshapedBy } from './fields';
import type { Following } from './following';

const HOLDERS = [
  ['kustomize.toolkit.fluxcd.io', 'Kustomization'],
  ['helm.toolkit.fluxcd.io', 'HelmRelease'],
  ['argoproj.io', 'Application'],
  ['argoproj.io', 'ApplicationSet'],
] as const;

export function gitOpsPatches(scope: Scope): ReturnType<typeof readPatch> {
  return scope.memo('patches of Flux and Argo CD', () =>
    HOLDERS.flatMap(([group, kind]) => scope.all(group, kind))
      .flatMap(({ document }) => inlinePatchesOf(document))
      .flatMap((patch) => readPatch(patch, documentsInString(patch.document, patch.field))),
  );
}

/**
 * Flux and Argo CD patch what they fetch, and that may be another repository or revision. So such a patch is never
 * edited, and makes a fix unsafe if it may be for the object. `to` is the version that the object goes to, if any.
 */
export function doubtGitOps(edited: Edited, to: string | undefined, following: Following): void {
  const { object, edits } = edited;
  const patches = gitOpsPatches(following.scope);
  if (patches.length === 0) return;
  const reaches = following.builds.reachesOf(object.document.file);
  const namings = reaches.flatMap((reach) => reach.namingsIn(reach.acting));
  const name = object.name ?? '';
  for (const patch of patches) {
    const { selection } = patch;
    const guises: Guises = {
      names: [name, ...namings.map(({ prefix, suffix }) => prefix + name + suffix)],
      namespaces: new Set([selection.namespace ?? '']),
      mayAddLabel: () => true,
    };
    if (!matchesVersion(selection, object.apiVersion) || match(selection, object, guises) === 'no') continue;
    if (to !== undefined && !matchesVersion(selection, to))
      following.doubt(selection, `has a patch that names ${object.apiVersion}`);
    // A migration gives a patch's own values another shape too, so overwriting a field is no way out.
    const reshapes = to !== undefined && edits.some((edit) => reshapedBy(edit, edited).length > 0);
    const touch = touchesOf(patch).find(
      (each) => (reshapes && each.path[0] !== 'metadata') || edits.some((edit) => isDisturbed(each, edit, edited)),
    );
    if (touch) following.cannotFollow(touch);
  }
}
