import { baseName, resolvePath } from '../../base/paths';
import type { Field } from '../../kube/field';
import type { ManifestDocument } from '../../manifest/document';
import { documentsInString } from '../../manifest/embedded';

export const KUSTOMIZATION_NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];
const REMOTE = /^([a-z][a-z\d+.-]+:\/\/|git(@|::)|(github\.com|gitlab\.com|bitbucket\.org)[/:])/i;

export function isKustomization(path: string): boolean {
  return KUSTOMIZATION_NAMES.includes(baseName(path));
}

/** A field, with the document that it is written in. */
export interface Written {
  readonly document: ManifestDocument;
  readonly field: Field;
}

/** An item of `resources`, or of a list like it. */
export interface Entry extends Written {
  /** A file or a folder. `undefined` if it is remote or templated. */
  readonly path: string | undefined;
}

/** A strategic merge patch or a JSON 6902 one: its content tells which. `field` is its path, or else its text. */
export interface Patch extends Written {
  /** `undefined` if it is inline. */
  readonly file: string | undefined;
  readonly target: Field | undefined;
}

/** What one kustomization says, with the builtin transformers that it lists. */
export interface Kustomization {
  readonly folder: string;
  readonly document: ManifestDocument;
  /** Its changes apply to the resources of whichever kustomization lists it. */
  readonly isComponent: boolean;
  /** `resources`, `bases` and `components`. */
  readonly resources: readonly Entry[];
  readonly patches: readonly Patch[];
  /** The configuration of each of `transformers`, whether it is in a file, in a folder or inline. */
  readonly transformers: readonly Written[];
  /** Each has a `source` and `targets`. */
  readonly replacements: readonly Written[];
  /** The content of each file of `configurations`. */
  readonly configurations: readonly Written[];
  /** A plugin, or a transformer that is not in view, may change anything. */
  readonly opaque: readonly Written[];
  /** The files other than its own that all this was read from. */
  readonly inputs: readonly string[];
}

export type ReadDocuments = (path: string) => readonly ManifestDocument[];

function kustomizationDocument(folder: string, read: ReadDocuments): ManifestDocument | undefined {
  return KUSTOMIZATION_NAMES.flatMap((name) => read(resolvePath(folder, name))).find(({ root }) => root.isSet);
}

/** Where a file name is allowed too, Kustomize takes text that holds a map or a list as the content itself. */
function isInline({ document, field }: Written): boolean {
  return /\n.|^\s*[{[]|: /.test(document.textOf(field.path) ?? '');
}

/** The written fields that patterns such as `patches.*.path` lead to. */
export function select({ document, field }: Written, ...patterns: string[]): Written[] {
  return patterns.flatMap((pattern) => field.select(...pattern.split('.'))).map((field) => ({ document, field }));
}

function rootsOf(documents: readonly ManifestDocument[]): Written[] {
  return documents.filter(({ root }) => root.isSet).map((document) => ({ document, field: document.root }));
}

function entryOf(folder: string, written: Written): Entry {
  const name = written.field.string;
  return { ...written, path: !name || REMOTE.test(name) ? undefined : resolvePath(folder, name) };
}

export function isBuiltin({ field }: Written, kind: RegExp): boolean {
  return field.get('apiVersion').string === 'builtin' && kind.test(field.get('kind').string ?? '');
}

/** The patches that a kustomization, or the configuration of a builtin transformer, holds or names. */
export function patchesIn(holder: Written, folder: string): Patch[] {
  const patch = (written: Written, isText: boolean, target?: Field): Patch[] => {
    const file = isText ? undefined : entryOf(folder, written).path;
    return isText || file !== undefined ? [{ ...written, file, target: target?.isUnset ? undefined : target }] : [];
  };
  const bare = (written: Written): Patch[] => patch(written, isInline(written));
  const targeted = (entry: Written): Patch[] =>
    entry.field.string !== undefined
      ? bare(entry)
      : select(entry, 'path', 'patch', 'jsonOp').flatMap((written) =>
          patch(written, written.field.key !== 'path', entry.field.get('target')),
        );
  if (isBuiltin(holder, /^Patch(Json6902)?Transformer$/)) return targeted(holder);
  if (isBuiltin(holder, /^PatchStrategicMergeTransformer$/)) return select(holder, 'paths.*', 'patches').flatMap(bare);
  if (isBuiltin(holder, /^/)) return [];
  return [
    ...select(holder, 'patchesStrategicMerge.*').flatMap(bare),
    ...select(holder, 'patches.*', 'patchesJson6902.*').flatMap(targeted),
  ];
}

export function readKustomization(folder: string, readFile: ReadDocuments): Kustomization | undefined {
  const document = kustomizationDocument(folder, readFile);
  if (!document) return undefined;
  const own = { document, field: document.root };
  const inputs = new Set<string>();
  const opaque: Written[] = [];
  const read = (path: string | undefined): Written[] => {
    if (path === undefined || inputs.has(path)) return [];
    inputs.add(path);
    // A folder of transformers is a kustomization whose resources they are.
    const inner = kustomizationDocument(path, readFile);
    if (!inner) return rootsOf(readFile(path));
    return select({ document: inner, field: inner.root }, 'resources.*').flatMap((entry) =>
      read(entryOf(path, entry).path),
    );
  };
  const readEntry = (entry: Written): Written[] => {
    const found = isInline(entry)
      ? rootsOf(documentsInString(entry.document, entry.field))
      : read(entryOf(folder, entry).path);
    if (found.length === 0) opaque.push(entry);
    return found;
  };

  const transformers = select(own, 'transformers.*').flatMap(readEntry);
  const builtin = transformers.filter((each) => isBuiltin(each, /^/));
  opaque.push(...transformers.filter((each) => !isBuiltin(each, /^/)));
  const replacements = [own, ...builtin]
    .flatMap((holder) => select(holder, 'replacements.*'))
    .flatMap((entry) => (entry.field.has('path') ? select(entry, 'path').flatMap(readEntry) : [entry]))
    .flatMap((each) => (Array.isArray(each.field.value) ? select(each, '*') : [each]));
  return {
    folder,
    document,
    isComponent: document.root.get('kind').string === 'Component',
    resources: select(own, 'resources.*', 'bases.*', 'components.*').map((entry) => entryOf(folder, entry)),
    patches: [own, ...builtin].flatMap((holder) => patchesIn(holder, folder)),
    transformers,
    replacements,
    configurations: select(own, 'configurations.*').flatMap(readEntry),
    opaque,
    inputs: [...inputs],
  };
}

/** What a patch says: objects to merge, or one list of operations. */
export function documentsOfPatch(patch: Patch, read: ReadDocuments): readonly ManifestDocument[] {
  const documents = patch.file === undefined ? documentsInString(patch.document, patch.field) : read(patch.file);
  return documents.filter(({ root }) => !root.isUnset);
}
