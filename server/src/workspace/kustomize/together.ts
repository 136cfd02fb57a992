import type { ManifestDocument } from '../../manifest/document';
import { documentsInString, outermost } from '../../manifest/embedded';
import { isJsonPatch } from '../../manifest/jsonPatch';
import type { KubeObject } from '../../manifest/objects';
import { findNamed, mayShareNamespace } from '../references';
import type { Scope } from '../scope';
import { isPatchAmendment } from './amendments';
import type { Kustomization } from './kustomization';
import { basesOf, inlinePatchesOf, patchTextOf, usesOf, viewsOf } from './patchViews';
import { withoutNaming } from './reach';
import { matchesVersion } from './selection';

// What is built together with an object. In a build, that decides what a name means, and not which file is nearest.

/** The kustomizations whose output an object, or a patch, has a part in. */
export function buildsWith(document: ManifestDocument, scope: Scope): Set<Kustomization> {
  const { graph } = scope.kustomizations.buildsAround(document.file);
  return graph.above([...graph.listing(document.file), ...usesOf(document, scope).map(({ owner }) => owner)]);
}

/** The objects of a kind that a name stands for in the builds of `from`: as they are written, or with their prefixes. */
export function builtNamesakes(
  from: KubeObject,
  group: string,
  kind: string,
  name: string,
  scope: Scope,
): KubeObject[] {
  const builds = scope.kustomizations.buildsAround(from.document.file);
  const hosts = buildsWith(from.document, scope);
  const found = [...builds.graph.below(hosts)].flatMap((lister) => {
    const names = builds
      .reachOf(lister)
      .namingsIn(hosts)
      .flatMap((naming) => withoutNaming(name, naming) ?? []);
    return [...new Set(names)].flatMap((each) => builds.resourcesOf(lister).get(each) ?? []);
  });
  const fitting = found.filter(
    (each) => each.group === group && each.kind === kind && mayShareNamespace(from, each, scope),
  );
  return [...new Set(fitting)].sort((a, b) => Number(b.name === name) - Number(a.name === name));
}

/** Where an object's written name starts in a name that a build has made of it. */
export function startOfName(text: string, { name, document: { file } }: KubeObject, scope: Scope): number {
  if (text === name) return 0;
  const reaches = scope.kustomizations.buildsAround(file).reachesOf(file);
  const namings = reaches.flatMap((reach) => reach.namingsIn(reach.acting));
  return namings.find((naming) => withoutNaming(text, naming) === name)?.prefix.length ?? 0;
}

/** For a patch that no kustomization in view applies to anything: the nearest object of the name that it gives. */
function baseByName(patch: KubeObject, scope: Scope): KubeObject[] {
  const { document, group, kind, name } = patch;
  const text = patchTextOf(document);
  const inline = inlinePatchesOf(outermost(text, { start: 0, end: 0 }).document).find((each) =>
    documentsInString(each.document, each.field).some((one) => one === text),
  );
  const wanted = inline?.target?.get('name').string ?? name;
  if (wanted === undefined) return inline ? [...scope.all(group, kind)] : [];
  return [findNamed(patch, group, kind, wanted, scope) ?? []].flat();
}

/** The objects that a patch is merged into. */
export function patchedBy(patch: KubeObject, scope: Scope): KubeObject[] {
  const bases = basesOf(patch.document, scope).filter(({ kind }) => kind === patch.kind);
  return bases.length > 0 ? bases : baseByName(patch, scope);
}

/** The patches of a resource, as parts of it. With `beside`, only those that are applied in one of these builds. */
export function patchesOf(base: KubeObject, scope: Scope, beside?: ReadonlySet<Kustomization>): KubeObject[] {
  const builds = scope.kustomizations.buildsAround(base.document.file);
  return builds
    .amendmentsOf(base)
    .filter(isPatchAmendment)
    .filter(({ selection }) => matchesVersion(selection, base.apiVersion))
    .filter(({ owner }) => !beside || [...builds.graph.above([owner])].some((each) => beside.has(each)))
    .flatMap(({ document }) => {
      const [own] = isJsonPatch(document) ? [] : document.objects;
      const isOwn = own?.apiVersion === base.apiVersion && own.kind === base.kind;
      return isOwn ? [own] : viewsOf(document, base).flatMap(({ objects }) => objects);
    });
}

/** All that is merged into one object with this one: bases first, then the object itself, then patches. */
export function partsWith(object: KubeObject, scope: Scope): KubeObject[] {
  const isPatch = !object.document.partial && !scope.isWhole(object);
  if (!isPatch) return [object, ...patchesOf(object, scope)];
  const [bases, beside] = [patchedBy(object, scope), buildsWith(object.document, scope)];
  return [...new Set([...bases, object, ...bases.flatMap((base) => patchesOf(base, scope, beside))])];
}
