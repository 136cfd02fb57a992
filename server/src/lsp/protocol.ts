import type { Range, TextEdit } from './library';

// What the VS Code client and the server say to each other beyond the standard protocol.

/** Takes `{ folders, release }` and gives a `MigrationPlan`. `folders` are URIs. Without `release`, each file keeps its own. */
export const MIGRATE_WORKSPACE = 'kubefit/migrateWorkspace';

export interface Migration {
  readonly fixes: readonly { readonly uri: string; readonly title: string; readonly safe: boolean }[];
  /** The edits apply only to a file that still holds `before`. */
  readonly files: readonly { readonly uri: string; readonly before: string; readonly edits: readonly TextEdit[] }[];
}

export interface MigrationPlan {
  readonly safe: Migration;
  /** With the unsafe fixes too. */
  readonly all: Migration;
}

/** Takes `{ folders }` too, and gives a `LeftOver` for each finding in them, in open and closed files alike. */
export const LEFT_OVER = 'kubefit/leftOver';

export interface LeftOver {
  readonly uri: string;
  readonly range: Range;
  readonly message: string;
}

/** A notification that carries `Neighbours`, which are also the `initializationOptions`. */
export const NEIGHBOURS_CHANGED = 'kubefit/neighboursChanged';

/** What other extensions already do, so that nothing is shown twice. */
export interface Neighbours {
  /** The language ids whose syntax errors they report. */
  readonly syntaxCheckedElsewhere?: readonly string[];
  /** Globs of the files to which Red Hat's YAML extension applies the Kubernetes schema. */
  readonly kubernetesSchemaGlobs?: readonly string[];
}

/** Takes the `{ uri }` of a file, which need not exist, and gives a `ReleaseInUse`. */
export const RELEASE_IN_USE = 'kubefit/releaseInUse';

export interface ReleaseInUse {
  readonly release: string;
  readonly from: 'setting' | 'inventory' | 'default';
}

/** Takes `{ uri, release }`, and gives the `files` of a `Migration`: the `.kubefit.yaml`, if it names another release. */
export const RELEASE_EDITS = 'kubefit/releaseEdits';
