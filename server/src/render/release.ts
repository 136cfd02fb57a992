import type { Path } from '../kube/value';

/** Where some of a release's values are written. */
export interface ValuesSource {
  readonly file: string;
  /** For values inside another file: the index of the document, and a map or a string of YAML in it. */
  readonly at?: { readonly document: number; readonly path: Path };
  /** For a single value, the key that it sets, as in `--set`. */
  readonly parameter?: { readonly name: string; readonly isString: boolean };
}

interface Common {
  /** As the user sees it. No two releases of a configuration share one. */
  readonly name: string;
  /** Of the chart or the kustomization. */
  readonly folder: string;
  /** The `.kubefit.yaml` or the manifest that declares it, if any. */
  readonly declaredIn?: string;
}

export interface ChartRelease extends Common {
  readonly tool: 'helm';
  /** Later ones win. The chart's own are not listed. */
  readonly values: readonly ValuesSource[];
  /** Its index in the `render` list. */
  readonly entry?: number;
  readonly releaseName?: string;
  readonly namespace?: string;
  /** Why its output cannot be known. */
  readonly obstacle?: string;
}

export interface OverlayRelease extends Common {
  readonly tool: 'kustomize';
}

/** What is deployed as one: a chart with its values, or an overlay. Plain data, so that two can be compared. */
export type RenderRelease = ChartRelease | OverlayRelease;
