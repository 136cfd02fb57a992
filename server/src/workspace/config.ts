import { Target } from '../kube/target';
import type { Path } from '../kube/value';

export type Severity = 'error' | 'warning' | 'information';

/** An item of `render`, with its paths as they are written. */
export type RenderEntry =
  | {
      readonly chart: string;
      readonly index: number;
      /** A file, or the place of a map of values in `.kubefit.yaml`. */
      readonly values: readonly (string | Path)[];
      readonly release?: string;
      readonly namespace?: string;
    }
  | { readonly kustomize: string; readonly release?: string }
  /** A file of Flux HelmReleases or Argo CD Applications. */
  | { readonly manifest: string };

/** What applies to a file, after flags, `.kubefit.yaml` and editor settings are combined. */
export interface Config {
  /** The `.kubefit.yaml` in force, if any. */
  readonly file: string | undefined;
  /** The files and folders in which references are looked up. Empty for text that stands alone. */
  readonly roots: readonly string[];
  readonly target: Target;
  /** What chose the target's release. */
  readonly releaseFrom: 'setting' | 'inventory' | 'default';
  /** Absolute paths or globs, or `sample:NAME`. */
  readonly inventory: readonly string[];
  /** Absolute paths or globs. */
  readonly drivers: readonly string[];
  /** Absolute paths or globs. */
  readonly crds: readonly string[];
  /** The absolute path of the file that lists accepted findings. */
  readonly baseline?: string;
  /** The releases that `file` lists. Without the list, they are found in the workspace. */
  readonly render?: readonly RenderEntry[];
  readonly rules: Readonly<Record<string, Severity | 'off'>>;
  readonly rulesOff: ReadonlySet<string>;
  isExcluded(path: string): boolean;
}
