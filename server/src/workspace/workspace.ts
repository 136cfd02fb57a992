import { isInner } from '../manifest/embedded';
import type { KubeObject } from '../manifest/objects';
import type { Config } from './config';
import { Dependencies, type Tracked } from './dependencies';
import { Files } from './files';
import type { Host } from './host';
import { Kustomizations } from './kustomize';

/** What the service decides. */
export interface WorkspaceOptions {
  configFor(path: string): Config;
  /** If so, a lookup sees what has been loaded so far, and does not stop to load the rest. */
  loadsInBackground(): boolean;
}

/** The state that all scopes share. */
export class Workspace {
  readonly dependencies = new Dependencies();
  readonly files: Files;
  readonly kustomizations: Kustomizations;
  private memos = new WeakMap<object, Map<string, Tracked<unknown>>>();

  constructor(
    readonly host: Host,
    readonly options: WorkspaceOptions,
  ) {
    this.files = new Files(host, this.dependencies);
    this.kustomizations = new Kustomizations(this.files, host, this.dependencies, {
      rootsOf: (path) => options.configFor(path).roots,
      loadsInBackground: () => options.loadsInBackground(),
    });
  }

  /** For a change of configuration or of a kustomization, which may touch any result. */
  forgetResults(): void {
    this.memos = new WeakMap();
    this.kustomizations.forget();
    this.dependencies.everythingChanged();
  }

  /** Keeps a result for as long as `owner` lives and nothing that it read has changed. */
  memo<T>(owner: object, key: string, compute: () => T): T {
    let results = this.memos.get(owner);
    if (!results) this.memos.set(owner, (results = new Map()));
    const result = this.dependencies.reuse(results.get(key) as Tracked<T> | undefined, compute);
    results.set(key, result);
    return result.value;
  }

  /** Merged into another object, by a kustomization's word or by its own `$patch` directives. */
  isPatch({ document }: Pick<KubeObject, 'document'>): boolean {
    return (
      isInner(document) ||
      this.kustomizations.roleOf(document.file).patch ||
      (document.text.includes('$') && /^[ -]*\$(patch|retainKeys|setElementOrder\/\w+):/m.test(document.text))
    );
  }
}
