import { cached, closure, groupBy } from '../../base/collections';
import type { ManifestDocument } from '../../manifest/document';
import { isInner } from '../../manifest/embedded';
import type { KubeObject } from '../../manifest/objects';
import type { Dependencies } from '../dependencies';
import { type Amendment, isPatchAmendment, type PatchAmendment, readAmendments } from './amendments';
import type { KustomizeGraph } from './graph';
import type { Kustomization, ReadDocuments } from './kustomization';
import { Reach, withoutNaming } from './reach';
import { literal, type Match, match } from './selection';

// One dependency stands for all patch files and one for all resources, or each result would note thousands.
const PATCHES = 'kustomize patches';
const RESOURCES = 'kustomize resources';

/** Tells which parts of which kustomizations are about which objects. It applies none of them. */
export class Builds {
  private readonly reaches = new Map<Kustomization, Reach>();
  private readonly amendments = new Map<Kustomization, readonly Amendment[]>();
  /** Under `undefined` are those for any name, or for a pattern. */
  private readonly amendmentsByName = new Map<Reach, Map<string | undefined, Amendment[]>>();
  private readonly amendmentsByDocument = new Map<Kustomization, Map<ManifestDocument, Amendment[]>>();
  private readonly resources = new Map<Kustomization, Map<string | undefined, KubeObject[]>>();
  private readonly filesRead = new Set<string>();

  constructor(
    readonly graph: KustomizeGraph,
    private readonly readFile: ReadDocuments,
    private readonly dependencies: Dependencies,
  ) {}

  fileChanged(path: string): void {
    if (!this.filesRead.delete(path)) return;
    for (const lister of this.graph.listing(path))
      if (this.resources.delete(lister)) this.dependencies.changed(RESOURCES);
    if (this.graph.patchesFrom(path).length === 0) return;
    for (const cache of [this.amendments, this.amendmentsByName, this.amendmentsByDocument]) cache.clear();
    this.dependencies.changed(PATCHES);
  }

  private readonly read: ReadDocuments = (path) => {
    const documents = this.readFile(path);
    this.filesRead.add(path);
    return documents;
  };

  /** The kustomizations, and all that they take patches, transformers and replacements from. */
  documents(): ManifestDocument[] {
    const paths = this.graph.all.flatMap(({ document, patches, inputs }) => [
      document.file,
      ...inputs,
      ...patches.flatMap(({ file }) => file ?? []),
    ]);
    return [...new Set(paths)].flatMap(this.read);
  }

  /** One for each kustomization that has the file as a resource. */
  reachesOf(file: string): Reach[] {
    return this.graph.listing(file).map((lister) => this.reachOf(lister));
  }

  reachOf(lister: Kustomization): Reach {
    return cached(this.reaches, lister, () => new Reach(this.graph, lister));
  }

  amendmentsBy(owner: Kustomization): readonly Amendment[] {
    this.dependencies.read(PATCHES);
    return cached(this.amendments, owner, () => readAmendments(owner, this.read));
  }

  /** Those that are, or may be, for a resource, in any version of its kind. */
  amendmentsOf(object: KubeObject): Amendment[] {
    const found = this.reachesOf(object.document.file).flatMap((reach) => {
      const byName = this.indexOf(reach);
      const candidates =
        object.name === undefined ? [...byName.values()] : [byName.get(object.name) ?? [], byName.get(undefined) ?? []];
      return candidates.flat().filter((amendment) => this.matchIn(reach, amendment, object) !== 'no');
    });
    return [...new Set(found)];
  }

  match(amendment: Amendment, object: KubeObject): Match {
    const matches = this.reachesOf(object.document.file).map((reach) => this.matchIn(reach, amendment, object));
    return matches.includes('yes') ? 'yes' : matches.includes('maybe') ? 'maybe' : 'no';
  }

  /** The resources in view that it is, or may be, for, in any version of their kind. */
  objectsOf(amendment: Amendment): KubeObject[] {
    const found = this.listersFor(amendment.owner).flatMap((lister) => {
      const [reach, byName] = [this.reachOf(lister), this.resourcesOf(lister)];
      const names = this.namesFor(reach, amendment);
      const candidates = names.includes(undefined)
        ? [...byName.values()]
        : [...names, undefined].map((name) => byName.get(name) ?? []);
      return candidates.flat().filter((object) => this.matchIn(reach, amendment, object) !== 'no');
    });
    return [...new Set(found)];
  }

  /** Those whose resources `owner` acts on. */
  listersFor(owner: Kustomization): Kustomization[] {
    const { graph } = this;
    return [...graph.below(closure([owner], (each) => (each.isComponent ? graph.includers(each) : [])))];
  }

  /** The objects in the files that it lists itself, by name. */
  resourcesOf(lister: Kustomization): ReadonlyMap<string | undefined, readonly KubeObject[]> {
    this.dependencies.read(RESOURCES);
    return cached(this.resources, lister, () => {
      const files = lister.resources.flatMap(({ path }) => (path === undefined || this.graph.in(path) ? [] : [path]));
      return groupBy(
        files.flatMap(this.read).flatMap(({ objects }) => objects),
        ({ name }) => name,
      );
    });
  }

  /** Each use of a document as a patch. */
  usesOf(document: ManifestDocument): PatchAmendment[] {
    const trunk = document.trunk ?? document;
    const { graph } = this;
    const owners = isInner(trunk)
      ? graph.writtenIn(trunk.file)
      : graph.patchesFrom(trunk.file).map(({ owner }) => owner);
    return [...new Set(owners)].flatMap((owner) => {
      const all = this.amendmentsBy(owner);
      const byDocument = cached(this.amendmentsByDocument, owner, () =>
        groupBy(all, (each) => (isPatchAmendment(each) ? each : each.selection).document),
      );
      return (byDocument.get(trunk) ?? []).filter(isPatchAmendment);
    });
  }

  private indexOf(reach: Reach): ReadonlyMap<string | undefined, readonly Amendment[]> {
    this.dependencies.read(PATCHES);
    return cached(this.amendmentsByName, reach, () => {
      const byName = new Map<string | undefined, Amendment[]>();
      for (const amendment of reach.acting.flatMap((owner) => this.amendmentsBy(owner)))
        for (const name of this.namesFor(reach, amendment)) cached(byName, name, () => []).push(amendment);
      return byName;
    });
  }

  /** The written names that it could mean. */
  private namesFor(reach: Reach, { owner, selection }: Amendment): (string | undefined)[] {
    const name = literal(selection, selection.name);
    return name === undefined ? [undefined] : reach.namingsAt(owner).flatMap((each) => withoutNaming(name, each) ?? []);
  }

  private matchIn(reach: Reach, { owner, selection }: Amendment, object: KubeObject): Match {
    const namings = reach.namingsAt(owner);
    if (namings.length === 0) return 'no';
    return match(selection, object, {
      names: namings.map(({ prefix, suffix }) => prefix + (object.name ?? '') + suffix),
      namespaces: reach.namespaces,
      mayAddLabel: (key) =>
        reach.labels.some(({ field }) => !field.get(key).isUnset) ||
        reach.acting.some(({ document }) => document.root.get('commonAnnotations').has(key)),
    });
  }
}
