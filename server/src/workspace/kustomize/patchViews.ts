import { cached } from '../../base/collections';
import { folderOf } from '../../base/paths';
import type { ApiSchemas } from '../../kube/apiSchemas';
import type { ManifestDocument } from '../../manifest/document';
import { documentsInString } from '../../manifest/embedded';
import { isJsonPatch, operationsIn } from '../../manifest/jsonPatch';
import type { KubeObject } from '../../manifest/objects';
import { type PatchedType, PatchView } from '../../manifest/patchView';
import type { Scope } from '../scope';
import { type PatchAmendment, targetOf } from './amendments';
import { isBuiltin, isKustomization, type Patch, patchesIn, select } from './kustomization';
import { literal, matchesVersion, type Selection } from './selection';

/** Flux and Argo CD take the `patches` of a kustomization in objects of their own. */
const HOLDERS = [
  'spec',
  'spec.postRenderers.*.kustomize',
  'spec.source.kustomize',
  'spec.sources.*.kustomize',
  'spec.template.spec.source.kustomize',
  'spec.template.spec.sources.*.kustomize',
];

/** The inline patches of a kustomization, of a builtin transformer, or of an object of Flux or Argo CD. */
export function inlinePatchesOf(document: ManifestDocument): Patch[] {
  if (!/patch|jsonOp/.test(document.text)) return [];
  const own = { document, field: document.root };
  const isOwn = (isKustomization(document.file) && !document.root.has('spec')) || isBuiltin(own, /^Patch/);
  const isGitOps = /(toolkit\.fluxcd\.io|^argoproj\.io)\//.test(document.root.get('apiVersion').string ?? '');
  const holders = isOwn ? [own] : isGitOps ? select(own, ...HOLDERS) : [];
  const transformers = isOwn
    ? select(own, 'transformers.*').flatMap(({ field }) => documentsInString(document, field))
    : [];
  return [
    ...holders.flatMap((holder) => patchesIn(holder, folderOf(document.file) ?? '/')),
    ...transformers.flatMap(inlinePatchesOf),
  ].filter(({ file }) => file === undefined);
}

/** The patch that a view, or a branch of a template, is a reading of. */
export function patchTextOf(document: ManifestDocument): ManifestDocument {
  const trunk = document.trunk ?? document;
  return trunk instanceof PatchView ? trunk.outer : trunk;
}

export function usesOf(document: ManifestDocument, scope: Scope): PatchAmendment[] {
  return scope.kustomizations.buildsAround(document.file).usesOf(patchTextOf(document));
}

/** The resources in view that a patch, or a view of it, is applied to. */
export function basesOf(document: ManifestDocument, scope: Scope): KubeObject[] {
  const builds = scope.kustomizations.buildsAround(document.file);
  return [...new Set(usesOf(document, scope).flatMap((use) => builds.objectsOf(use)))];
}

/** With no object in view. A kind alone does not tell its group: other projects have a `Service` or a `Job` too. */
function typeNamedBy(selection: Selection, schemas: ApiSchemas): PatchedType[] {
  const [kind, group, version] = [selection.kind, selection.group, selection.version].map((part) =>
    literal(selection, part),
  );
  if (kind === undefined) return [];
  if (version !== undefined && group !== undefined) return [{ apiVersion: `${group}/${version}`, kind }];
  const [only, other] = schemas
    .kinds()
    .filter((info) => info.kind === kind && matchesVersion(selection, info.apiVersion));
  const isCertain = !other && (group !== undefined || kind === 'Deployment');
  return only ? [{ apiVersion: isCertain ? only.apiVersion : undefined, kind }] : [];
}

function typesUnder(document: ManifestDocument, target: Selection | undefined, scope: Scope): PatchedType[] {
  const builds = scope.kustomizations.buildsAround(document.file);
  const uses = builds.usesOf(document).filter(({ patch }) => patch.target);
  const types = uses.flatMap((use): PatchedType[] => {
    const objects = builds.objectsOf(use);
    // A target for another version than its objects have selects nothing, and Kustomize skips the patch.
    if (objects.length > 0) return objects.filter(({ apiVersion }) => matchesVersion(use.selection, apiVersion));
    return typeNamedBy(use.selection, scope.schemas);
  });
  if (uses.length === 0 && target) types.push(...typeNamedBy(target, scope.schemas));
  return [...new Map(types.map(({ apiVersion, kind }) => [`${apiVersion} ${kind}`, { apiVersion, kind }])).values()];
}

const views = new WeakMap<ManifestDocument, Map<string, readonly PatchView[]>>();

/** The same views for as long as the text is unchanged. A JSON 6902 patch has one for each value that it gives. */
export function viewsOf(document: ManifestDocument, type: PatchedType): readonly PatchView[] {
  const known = cached(views, document, () => new Map<string, readonly PatchView[]>());
  return cached(known, `${type.apiVersion} ${type.kind}`, () =>
    isJsonPatch(document)
      ? operationsIn(document)
          .filter(({ op, field }) => ['add', 'replace', 'test'].includes(op) && field.has('value'))
          .flatMap((operation) => PatchView.ofOperation(operation, type) ?? [])
      : [PatchView.ofMerge(document, type)],
  );
}

function readingsOfPatch(document: ManifestDocument, target: Selection | undefined, scope: Scope): ManifestDocument[] {
  const types = typesUnder(document, target, scope);
  if (isJsonPatch(document) && types.length > 0) return types.flatMap((type) => viewsOf(document, type));
  const [own] = document.objects;
  const isOwn = ({ apiVersion = own?.apiVersion, kind }: PatchedType): boolean =>
    apiVersion === own?.apiVersion && kind === own?.kind;
  const hasTarget = target !== undefined || usesOf(document, scope).some(({ patch }) => patch.target);
  // Under a target, a head such as `kind: any` is only there because Kustomize wants one.
  const isStandIn = !own || (scope.schemas.isBuiltInGroup(own.group) && !scope.schemas.info(own.apiVersion, own.kind));
  if (hasTarget && isStandIn && types.length === 0 && !isJsonPatch(document) && document.problems.length === 0)
    return [];
  const isAsWritten = types.length === 0 || types.some(isOwn) || document.problems.length > 0;
  return isAsWritten ? [document, ...document.branches] : types.flatMap((type) => viewsOf(document, type));
}

/** Whether it is or holds a patch that only other files can tell the kind of. */
export function hasPatchWithoutType(document: ManifestDocument): boolean {
  return isJsonPatch(document) || inlinePatchesOf(document).length > 0;
}

/** Every way in which a document of a file is read: itself or its views as a patch, its branches, its inline patches. */
export function readingsOf(document: ManifestDocument, scope: Scope): readonly ManifestDocument[] {
  const isPatchFile = scope.kustomizations.roleOf(document.file).patch;
  if (!isPatchFile && !/patch|jsonOp/.test(document.text)) return [document, ...document.branches];
  return scope.memoFor(document, 'readings', () => {
    const own = isPatchFile ? readingsOfPatch(document, undefined, scope) : [document, ...document.branches];
    const inline = inlinePatchesOf(document).flatMap((patch) => {
      const target = targetOf(patch);
      return documentsInString(patch.document, patch.field).flatMap((each) => readingsOfPatch(each, target, scope));
    });
    return [...own, ...inline];
  });
}
