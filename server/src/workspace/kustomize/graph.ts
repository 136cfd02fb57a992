import { cached, closure } from '../../base/collections';
import { folderOf, foldersAbove } from '../../base/paths';
import type { Kustomization, Patch } from './kustomization';

/** Which kustomizations include which, and which name each file. */
export class KustomizeGraph {
  private readonly byFolder: ReadonlyMap<string, Kustomization>;
  private readonly byResource = new Map<string, Kustomization[]>();
  private readonly byPatchFile = new Map<string, { owner: Kustomization; patch: Patch }[]>();
  private readonly byInput = new Map<string, Kustomization[]>();

  constructor(readonly all: readonly Kustomization[]) {
    this.byFolder = new Map(all.map((each) => [each.folder, each]));
    for (const owner of all) {
      for (const { path } of owner.resources) if (path) cached(this.byResource, path, () => []).push(owner);
      for (const patch of owner.patches)
        if (patch.file) cached(this.byPatchFile, patch.file, () => []).push({ owner, patch });
      for (const path of owner.inputs) cached(this.byInput, path, () => []).push(owner);
    }
  }

  in(folder: string | undefined): Kustomization | undefined {
    return folder === undefined ? undefined : this.byFolder.get(folder);
  }

  /** Those that have the file as a resource. A listed folder with no kustomization stands for all that is in it. */
  listing(file: string): readonly Kustomization[] {
    const direct = this.byResource.get(file);
    if (direct || this.byResource.size === 0) return direct ?? [];
    const folder = [...foldersAbove(file)].find((each) => this.byFolder.has(each) || this.byResource.has(each));
    return folder === undefined || this.byFolder.has(folder) ? [] : (this.byResource.get(folder) ?? []);
  }

  /** Each time that the file is named as a patch. */
  patchesFrom(file: string): readonly { readonly owner: Kustomization; readonly patch: Patch }[] {
    return this.byPatchFile.get(file) ?? [];
  }

  /** Those that take transformers, replacements or configurations from the file or folder. */
  configuredBy(path: string): readonly Kustomization[] {
    return this.byInput.get(path) ?? [];
  }

  /** Those that the file is, or is a part of. */
  writtenIn(file: string): Kustomization[] {
    const own = this.in(folderOf(file));
    return [...(own?.document.file === file ? [own] : []), ...this.configuredBy(file)];
  }

  /** Those that list it, as a base or as a component. */
  includers({ folder }: Kustomization): readonly Kustomization[] {
    return this.byResource.get(folder) ?? [];
  }

  included({ resources }: Kustomization): Kustomization[] {
    return resources.flatMap(({ path }) => this.in(path) ?? []);
  }

  /** These, and all that include them at any remove. */
  above(first: Iterable<Kustomization>): Set<Kustomization> {
    return closure(first, (each) => this.includers(each));
  }

  /** These, and all that they include at any remove. */
  below(first: Iterable<Kustomization>): Set<Kustomization> {
    return closure(first, (each) => this.included(each));
  }

  /** Whether it is built for its own sake: no other uses it, and it is no component. */
  isTop(kustomization: Kustomization): boolean {
    const isUsed = this.includers(kustomization).length + this.configuredBy(kustomization.folder).length > 0;
    return !isUsed && !kustomization.isComponent;
  }
}
