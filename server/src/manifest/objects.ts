import { cached } from '../base/collections';
import type { KubeObject, ManifestDocument } from './document';

export type { KubeObject };

/** Whether it was read back from a cluster, which has then accepted it and acted on it. */
export function isDumped({ root, document, kind }: KubeObject): boolean {
  if (document.isImported) return true;
  const metadata = root.get('metadata');
  const list = root.parent?.parent;
  return (
    ['uid', 'resourceVersion', 'creationTimestamp'].some((key) => metadata.get(key).string) ||
    // A driver makes its Node the owner of a slice, which tells even a dump whose IDs were cut out.
    (kind === 'ResourceSlice' && metadata.get('ownerReferences').isSet) ||
    list?.get('metadata').has('resourceVersion') === true
  );
}

/** Whether it tells what a cluster has, and not what to apply: it is a dump, or has a phase as only a cluster gives. */
export function isObserved(object: KubeObject): boolean {
  return isDumped(object) || object.root.at('status', 'phase').string !== undefined;
}

const looseObjects = new WeakMap<ManifestDocument, readonly KubeObject[]>();

/** A document's objects. If it has none, as a chart's values do, a loose one: all its content, of no kind. */
export function contentsOf(document: ManifestDocument): readonly KubeObject[] {
  if (document.objects.length > 0) return document.objects;
  const names = { apiVersion: '', group: '', version: '', kind: '', name: undefined, namespace: undefined };
  return cached(looseObjects, document, () => [{ document, root: document.root, ...names }]);
}

export const isLoose = ({ kind }: KubeObject): boolean => kind === '';
