import { type MiswrittenPart, miswrittenParts } from '../devices/miswrittenParts';
import { isDefinition, kindDefinedBy } from '../kube/definitions';
import { isKnownOwner, OTHER_POD_HOLDERS, podsOf } from '../kube/podSpecs';
import type { ManifestDocument } from '../manifest/document';
import type { ManifestFile } from '../manifest/file';
import { isObserved, type KubeObject } from '../manifest/objects';
import type { Dependencies } from './dependencies';

const MISWRITTEN = 'miswritten';
const DEFINITIONS = 'definitions';

function keysOf(object: KubeObject): string[] {
  // The Pods of an import only use room. As objects in view they would join the user's gangs and share their claims.
  if (object.document.isImported && object.kind === 'Pod') return [];
  const type = `${object.group}/${object.kind}`;
  const keys = object.name === undefined ? [type] : [type, `${type}/${object.name}`];
  if (isDefinition(object)) {
    const defined = kindDefinedBy(object.outline ?? object.root);
    return defined ? [...keys, DEFINITIONS, `${DEFINITIONS} ${defined.group}/${defined.kind}`] : keys;
  }
  if (!isKnownOwner(object) && podsOf(object).length > 0)
    keys.push(`${OTHER_POD_HOLDERS.group}/${OTHER_POD_HOLDERS.kind}`);
  return isObserved(object) && !object.document.isImported ? [...keys, `observed ${type}`] : keys;
}

/** Every loaded object, by kind and by name. */
export class ObjectIndex {
  private readonly objects = new Map<string, Set<KubeObject>>();
  private readonly miswrittenByDocument = new Map<ManifestDocument, readonly MiswrittenPart[]>();

  constructor(private readonly dependencies: Dependencies) {}

  /** Touches only the documents that differ between the two versions of a file. */
  replace(before: ManifestFile | undefined, after: ManifestFile | undefined): void {
    for (const document of before?.documents ?? []) {
      if (after?.startOf(document) !== undefined) continue;
      for (const object of document.objects) this.remove(object);
      if (this.miswrittenByDocument.delete(document)) this.dependencies.changed(MISWRITTEN);
    }
    for (const document of after?.documents ?? []) {
      if (before?.startOf(document) !== undefined) continue;
      for (const object of document.objects) this.add(object);
      const parts = document.objects[0]?.outline ? [] : miswrittenParts(document);
      if (parts.length === 0) continue;
      this.miswrittenByDocument.set(document, parts);
      this.dependencies.changed(MISWRITTEN);
    }
  }

  lookUp(group: string, kind: string, name?: string): ReadonlySet<KubeObject> {
    return this.under(name === undefined ? `${group}/${kind}` : `${group}/${kind}/${name}`);
  }

  observed(group: string, kind: string): ReadonlySet<KubeObject> {
    return this.under(`observed ${group}/${kind}`);
  }

  /** The CRDs of `GROUP/KIND`, or all. */
  definitions(type?: string): ReadonlySet<KubeObject> {
    return this.under(type === undefined ? DEFINITIONS : `${DEFINITIONS} ${type}`);
  }

  miswritten(): MiswrittenPart[] {
    this.dependencies.read(MISWRITTEN);
    return [...this.miswrittenByDocument.values()].flat();
  }

  private under(key: string): ReadonlySet<KubeObject> {
    this.dependencies.read(key);
    return this.objects.get(key) ?? new Set();
  }

  private add(object: KubeObject): void {
    for (const key of keysOf(object)) {
      this.objects.set(key, (this.objects.get(key) ?? new Set<KubeObject>()).add(object));
      this.dependencies.changed(key);
    }
  }

  private remove(object: KubeObject): void {
    for (const key of keysOf(object)) {
      const bucket = this.objects.get(key);
      if (bucket?.delete(object) && bucket.size === 0) this.objects.delete(key);
      this.dependencies.changed(key);
    }
  }
}
