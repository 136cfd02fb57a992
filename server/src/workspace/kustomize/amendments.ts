import type { ManifestDocument } from '../../manifest/document';
import { isJsonPatch } from '../../manifest/jsonPatch';
import {
  documentsOfPatch,
  isBuiltin,
  type Kustomization,
  type Patch,
  type ReadDocuments,
  select,
  type Written,
} from './kustomization';
import { readSelection, type Selection } from './selection';

interface Common {
  readonly owner: Kustomization;
  readonly selection: Selection;
}

export interface PatchAmendment extends Common {
  readonly form: 'merge' | 'operations';
  readonly patch: Patch;
  readonly document: ManifestDocument;
}

/** Fields that are named by a path with dots, or with slashes in a field spec. */
export interface FieldAmendment extends Common {
  /** `copy` reads them, as a replacement's source or a variable does. A `mention` names objects, and no field. */
  readonly form: 'copy' | 'replace' | 'field-spec' | 'replicas' | 'mention';
  readonly paths: readonly Written[];
}

/** A part of a kustomization that is about particular objects. */
export type Amendment = PatchAmendment | FieldAmendment;

export function isPatchAmendment(amendment: Amendment): amendment is PatchAmendment {
  return 'patch' in amendment;
}

export function targetOf({ document, target }: Patch): Selection | undefined {
  return target && readSelection({ document, field: target }, 'pattern');
}

/** One for each document of a patch. */
export function readPatch(patch: Patch, documents: readonly ManifestDocument[]): Omit<PatchAmendment, 'owner'>[] {
  const target = targetOf(patch);
  return documents.flatMap((document) => {
    const form = isJsonPatch(document) ? 'operations' : 'merge';
    const own = document.root.get('kind').isUnset ? undefined : { document, field: document.root };
    const selection = target ?? (own && readSelection(own, 'object'));
    return selection ? [{ selection, form, patch, document }] : [];
  });
}

function ofPatch(owner: Kustomization, patch: Patch, read: ReadDocuments): Amendment[] {
  const [documents, selection] = [documentsOfPatch(patch, read), targetOf(patch)];
  if (selection && documents.length === 0) return [{ owner, selection, form: 'mention', paths: [] }];
  return readPatch(patch, documents).map((each) => ({ ...each, owner }));
}

export function readAmendments(owner: Kustomization, read: ReadDocuments): Amendment[] {
  const own = { document: owner.document, field: owner.document.root };
  const of = (form: FieldAmendment['form'], selections: Written[], paths: Written[] = []): FieldAmendment[] =>
    selections.map((written) => ({ owner, form, selection: readSelection(written, 'exact'), paths }));
  const specs = (holder: Written, pattern: string): FieldAmendment[] =>
    select(holder, pattern).flatMap((spec) => of('field-spec', [spec], select(spec, 'path')));
  return [
    ...owner.patches.flatMap((patch) => ofPatch(owner, patch, read)),
    ...owner.replacements.flatMap((replacement) => [
      ...of('copy', select(replacement, 'source'), select(replacement, 'source.fieldPath')),
      ...select(replacement, 'targets.*').flatMap((target) => [
        ...of('replace', select(target, 'select'), select(target, 'fieldPaths.*')),
        ...of('mention', select(target, 'reject.*')),
      ]),
    ]),
    ...select(own, 'vars.*').flatMap((variable) =>
      of('copy', select(variable, 'objref'), select(variable, 'fieldref.fieldpath', 'fieldref.fieldPath')),
    ),
    ...of('replicas', select(own, 'replicas.*')),
    ...specs(own, 'labels.*.fields.*'),
    ...owner.transformers.flatMap((each) =>
      isBuiltin(each, /^ReplicaCountTransformer$/)
        ? of('replicas', select(each, 'replica'))
        : specs(each, 'fieldSpecs.*'),
    ),
    ...owner.configurations.flatMap((each) => [
      ...specs(each, '*.*').filter(({ paths }) => paths.length > 0),
      ...specs(each, 'nameReference.*.fieldSpecs.*'),
      ...of('mention', select(each, 'nameReference.*')),
    ]),
  ];
}
