import type { Field } from '../kube/field';
import type { Files } from './files';
import { baseName, foldersAbove, isWithin, resolvePath } from './paths';

const NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

export function isKustomization(path: string): boolean {
  return NAMES.includes(baseName(path));
}

/** What the kustomizations above a file do with it. */
export interface KustomizeRole {
  /** It is merged into another object, and is not one by itself. */
  readonly patch: boolean;
  /** Replaces the namespace written in the file. */
  readonly namespace?: string;
  /** Labels and selectors are filled in at build time. */
  readonly labelled?: boolean;
  /** Patches or replacements may fill in any field. */
  readonly patched?: boolean;
}

const UNTOUCHED: KustomizeRole = { patch: false };

/** Kustomize reads only files at or below a kustomization's folder, so the folders above a file tell all. */
export class Kustomizations {
  private readonly byFolder = new Map<string, Field | undefined>();
  private readonly roles = new Map<string, KustomizeRole>();

  constructor(private readonly files: Files) {}

  forget(): void {
    this.byFolder.clear();
    this.roles.clear();
  }

  roleOf(path: string): KustomizeRole {
    let role = this.roles.get(path);
    if (!role) this.roles.set(path, (role = this.findRole(path)));
    return role;
  }

  private findRole(path: string): KustomizeRole {
    let role = UNTOUCHED;
    for (const folder of foldersAbove(path)) {
      const kustomization = this.in(folder);
      if (!kustomization) continue;
      const paths = (...patterns: string[][]): string[] =>
        patterns
          .flatMap((pattern) => kustomization.select(...pattern))
          .flatMap((field) => (field.string === undefined ? [] : [resolvePath(folder, field.string)]));
      if (paths(['patches', '*', 'path'], ['patches', '*'], ['patchesStrategicMerge', '*']).includes(path)) {
        return { patch: true };
      }
      if (!paths(['resources', '*'], ['bases', '*'], ['components', '*']).some((entry) => isWithin(path, entry)))
        continue;
      const uses = (...keys: string[]): boolean => keys.some((key) => kustomization.get(key).isSet);
      role = {
        patch: false,
        namespace: kustomization.get('namespace').string ?? role.namespace,
        labelled: role.labelled || uses('commonLabels', 'labels'),
        patched:
          role.patched ||
          uses('patches', 'patchesStrategicMerge', 'patchesJson6902', 'replacements', 'components', 'replicas'),
      };
    }
    return role;
  }

  private in(folder: string): Field | undefined {
    if (!this.byFolder.has(folder)) {
      const documents = NAMES.flatMap((name) => this.files.getUntracked(resolvePath(folder, name))?.documents ?? []);
      this.byFolder.set(folder, documents.find((document) => document.root.isSet)?.root);
    }
    return this.byFolder.get(folder);
  }
}
