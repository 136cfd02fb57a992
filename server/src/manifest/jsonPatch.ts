import type { Field } from '../kube/field';
import type { Path } from '../kube/value';
import type { ManifestDocument } from './document';

/** Maps whose keys are the user's own, and so may be digits. */
const FREE_KEYS = /^(labels|annotations|matchLabels|nodeSelector|data|stringData|binaryData)$/;

/** A JSON pointer, such as `/spec/containers/0`. */
export interface Pointer {
  readonly field: Field;
  /** As written, with `~1` for a slash. */
  readonly segments: readonly string[];
  /** The end of a list, `-`, is -1. */
  readonly path: Path;
}

/** One step of a JSON 6902 patch. */
export interface Operation {
  readonly document: ManifestDocument;
  readonly field: Field;
  readonly op: string;
  /** `undefined` if it is templated, or is no pointer. */
  readonly to: Pointer | undefined;
  readonly from: Pointer | undefined;
}

function pointerAt(field: Field): Pointer | undefined {
  if (!field.string?.startsWith('/')) return undefined;
  const segments = field.string.slice(1).split('/');
  const path = segments.map((segment, i) => {
    if (FREE_KEYS.test(segments[i - 1] ?? '') || !/^(\d+|-)$/.test(segment))
      return segment.replaceAll('~1', '/').replaceAll('~0', '~');
    return segment === '-' ? -1 : Number(segment);
  });
  return { field, segments, path };
}

export function segmentOf(step: string | number): string {
  return step === -1 ? '-' : String(step).replaceAll('~', '~0').replaceAll('/', '~1');
}

export function isJsonPatch({ root }: ManifestDocument): boolean {
  return root.get(0).has('op') && root.get(0).has('path');
}

export function operationsIn(document: ManifestDocument): Operation[] {
  return document.root.items().map((field) => ({
    document,
    field,
    op: field.get('op').string ?? '',
    to: pointerAt(field.get('path')),
    from: pointerAt(field.get('from')),
  }));
}
