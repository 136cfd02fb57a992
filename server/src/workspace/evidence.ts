import type { Field } from '../kube/field';
import { ManifestDocument } from '../manifest/document';
import { InnerDocument, isInner } from '../manifest/embedded';
import { type Evidence, type Mark, spanOfMark } from '../manifest/mark';
import { isNeverTaken } from '../manifest/template/branches';
import { areWrittenTogether } from '../manifest/templates';
import type { Additions } from './kustomize/roles';

const OF_ONE_FIELD: readonly Evidence[] = ['spelling', 'type', 'value', 'name'];
const LABEL_FIELDS = new Set<unknown>(['selector', 'matchLabels', 'labels']);
/** Text that is written to be replaced, such as `PATCH_ME` or `SERVICE_NAME.svc`. */
const STAND_IN = /[A-Z]{2,}_[A-Z]{2,}|^[A-Z]{5,}$|^<.*>$/;
const STAND_IN_WORD = /placeholder|replace|(?<!dis)patch|change.?me|overlay|overrid|kustomiz/i;

/** Whether a report is true of what gets deployed, when the text may be broken, a template, a patch or a base. */
export function holds(
  document: ManifestDocument,
  field: Field,
  mark: Mark,
  isPatch: boolean,
  additions: () => Additions,
): boolean {
  const { evidence = 'object' } = mark;
  if (document.enclosing.some(isNeverTaken)) return false;
  if (mark.inSource) return true;
  if (document instanceof InnerDocument && !document.spells(field.path)) return false;
  const onWrittenKey = mark.on === 'key' && field.key !== undefined && field.parent?.has(field.key);
  if ((field.isUnknown && !onWrittenKey && !mark.inString) || isNearSyntaxError(document, field, mark)) return false;
  if (mark.on !== 'key' && isTextToKustomize(document, field, additions)) return false;
  // A patch that has a target may be given any name.
  if (isPatch && evidence === 'name' && field.parent?.key === 'metadata') return false;
  if (!document.partial && !isPatch) return !mayBeFilledIn(evidence, field, additions);
  return (
    field.value !== undefined &&
    (evidence === 'clash' ? isWrittenClash(document, field, mark) : OF_ONE_FIELD.includes(evidence))
  );
}

/** At or after the error, or on the line above it, which the broken line may have been read as continuing. */
function isNearSyntaxError(document: ManifestDocument, field: Field, mark: Mark): boolean {
  const { text, brokenAt } = document;
  return (
    brokenAt !== undefined &&
    spanOfMark(document, field.path, mark).end > text.slice(0, brokenAt).trimEnd().lastIndexOf('\n')
  );
}

function isWrittenClash(document: ManifestDocument, { path }: Field, { related = [] }: Mark): boolean {
  if (related.length === 0 || !related.every(({ object, field }) => object.document === document && field.isSet))
    return false;
  const offsets = [path, ...related.map(({ field }) => field.path)].map((at) => document.spanOf(at).start);
  return areWrittenTogether(document.text, offsets);
}

function isStandIn(text: string | undefined): boolean {
  return text !== undefined && !/[\s(]/.test(text) && (text === '' || STAND_IN.test(text) || STAND_IN_WORD.test(text));
}

/** Whether the build of a kustomization may supply what a report misses in one of its resources. */
function mayBeFilledIn(evidence: Evidence, field: Field, additions: () => Additions): boolean {
  const { key, value } = field;
  // A patch often adds the volume or the claim that a container already names.
  const patchable = field.isUnset || evidence === 'absence' || isStandIn(field.string);
  const isLabel = LABEL_FIELDS.has(key) && evidence !== 'type';
  if (evidence === 'spelling' || (!patchable && !isLabel)) return false;
  const isNamespace = key === 'namespace' && (value === undefined || field.parent?.key === 'metadata');
  const { patched, labelled, namespaces } = additions();
  return (
    (patchable && patched) ||
    (isLabel && labelled.has(placeOfLabels(field))) ||
    (isNamespace && [...namespaces].some((namespace) => namespace !== undefined))
  );
}

/** A selector that is written can come to match through the labels of the template. */
function placeOfLabels(field: Field): 'object' | 'template' | 'selector' {
  if (field.key !== 'labels') return field.isUnset ? 'selector' : 'template';
  return field.path.includes('spec') ? 'template' : 'object';
}

/** kubectl reads `on` as a boolean. Kustomize writes it out in quotes, as it does any value of an annotation. */
function isTextToKustomize(document: ManifestDocument, field: Field, additions: () => Additions): boolean {
  if (field.boolean === undefined && field.number === undefined) return false;
  const isAnnotation = field.parent?.key === 'annotations' && field.path.length === 3;
  const isWord = field.boolean !== undefined && !/^(true|false)$/i.test(document.textOf(field.path) ?? 'true');
  return (isAnnotation || isWord) && (isInner(document) || additions().isBuilt === true);
}
