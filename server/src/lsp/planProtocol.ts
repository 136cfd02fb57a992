import type { PlanReport, WhatIf } from '../service/planning';

/** Takes `PlanParams`, and gives a `PlanAnswer`. */
export const PLAN_REPORT = 'kubefit/planReport';
export type { PlanReport, WhatIf };

export interface PlanParams {
  /** A file or a folder. One that has a part in a release stands for that release. */
  readonly uri: string;
  readonly isFolder?: boolean;
  /** Of several releases, by name. */
  readonly release?: string;
  readonly whatIf: WhatIf;
  /** The name of a node to draw in full. */
  readonly focus?: string;
  readonly triesEachNode?: boolean;
}

export interface PlanAnswer {
  /** The file, folder or release, as the user knows it. */
  readonly title: string;
  /** The releases to choose from, and the one that is shown. */
  readonly releases: readonly string[];
  readonly release?: string;
  /** Absent if nothing starts a pod, or if there is a `mistake`. */
  readonly report?: PlanReport;
  /** By workload, where it is written. Lines start at 0. */
  readonly places: readonly { readonly uri: string; readonly line: number }[];
  /** In a what-if. It has `code` in backticks. */
  readonly mistake?: string;
}
