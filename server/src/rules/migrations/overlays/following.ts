import { code } from '../../../base/words';
import type { ManifestDocument } from '../../../manifest/document';
import type { Edit } from '../../../manifest/edit/edit';
import type { DocumentEdits } from '../../../manifest/edit/inner';
import type { Builds } from '../../../workspace/kustomize/builds';
import type { Written } from '../../../workspace/kustomize/kustomization';
import type { Touch } from '../../../workspace/kustomize/touches';
import type { Scope } from '../../../workspace/scope';

/** What a fix must also change in the overlays, and where that is not certain to keep their meaning. */
export class Following {
  /** Clauses for the title of the fix. */
  readonly doubts = new Set<string>();
  private readonly edits = new Map<ManifestDocument, Map<string, readonly Edit[]>>();

  constructor(
    readonly builds: Builds,
    readonly scope: Scope,
  ) {}

  /** A patch that is used twice asks for the same edits twice. */
  add(document: ManifestDocument, edits: readonly Edit[]): void {
    if (edits.length === 0) return;
    const key = JSON.stringify(edits, (_, value: unknown) => (typeof value === 'bigint' ? String(value) : value));
    this.edits.set(document, (this.edits.get(document) ?? new Map<string, readonly Edit[]>()).set(key, edits));
  }

  get elsewhere(): DocumentEdits[] {
    return [...this.edits].map(([document, all]) => ({ document, edits: [...all.values()].flat() }));
  }

  /** `clause` follows the name of the file. */
  doubt({ document }: Pick<Written, 'document'>, clause: string): void {
    this.doubts.add(`${this.scope.displayPath(document.file)} ${clause}`);
  }

  cannotFollow(touch: Touch): void {
    const keys = touch.path.filter((step) => typeof step === 'string');
    const field = keys.length > 0 ? code(keys.slice(-2).join('.')) : 'the object';
    this.doubt(touch, `${touch.effect === 'read' ? 'reads' : 'also changes'} ${field}, and may then build differently`);
  }
}
