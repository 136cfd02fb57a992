import type { ApiSchemas } from '../kube/apiSchemas';
import type { Field } from '../kube/field';
import { Target } from '../kube/target';
import type { ManifestDocument } from '../manifest/document';
import type { Fix } from '../manifest/edit/fix';
import type { Evidence, Mark } from '../manifest/mark';
import type { KubeObject } from '../manifest/objects';
import type { Severity } from '../workspace/config';
import type { Scope } from '../workspace/scope';

export interface Rule {
  /** Lower case with dashes. Users write it in configuration and comments, so it never changes. */
  readonly name: string;
  readonly severity: Severity;
  readonly manual: Manual;
  /** The kinds it is called for; all if omitted. */
  readonly kinds?: readonly string[];
  /** Also called for objects outside Kubernetes' own API groups. */
  readonly foreign?: boolean;
  /** With `foreign`: whatever its `kinds`, as any custom resource may hold a pod spec. */
  readonly anyPod?: boolean;
  /** Whatever its `kinds`, also called for every foreign object, and for the loose content of a document that has no object. */
  readonly anyYaml?: boolean;
  /** Also called for a built-in group's object whose version or kind the target does not have. */
  readonly unserved?: boolean;
  /** What its reports rest on, unless they say otherwise. The default is `object`. */
  readonly evidence?: Evidence;
  /** After this mistake an object, its claims or its number of pods may not be seen at all. */
  readonly hidesContent?: boolean;
  /** It sees why devices cannot be had, and says it better than a finding on fit at the same place could. */
  readonly explainsMisfit?: boolean;
  /** Any checker of YAML reports this too. */
  readonly isAboutYaml?: boolean;
  /** Sees one object alone. Runs first, and again only when the object's document changes. */
  check?(object: KubeObject, context: WorkspaceContext): void;
  /** May look at other files. Runs later, and again when anything it looked up changes. */
  checkInWorkspace?(object: KubeObject, context: WorkspaceContext): void;
  /** Sees every document, Kubernetes or not. Runs with the local rules, so it may read files but not look up objects. */
  checkDocument?(document: ManifestDocument, context: WorkspaceContext): void;
}

/** A rule's entry in docs/rules.md. A test runs the example, and the page shows what it reports and fixes. */
export interface Manual {
  /** One sentence: what it finds. */
  readonly summary: string;
  /** Markdown: why it matters, what to do, what is not covered. */
  readonly details?: string;
  /** A short manifest on which this rule, and no other, reports. */
  readonly example: string;
  /** The host's reason for failing to read the example. */
  readonly unreadable?: string;
  /** What Helm prints when it refuses the chart in `files`. */
  readonly helmSays?: string;
  /** Other files that the example needs, such as `.kubefit.yaml`, by relative path. */
  readonly files?: Readonly<Record<string, string>>;
}

export interface RuleContext {
  readonly target: Target;
  readonly schemas: ApiSchemas;
  /**
   * Underlines a scalar's value, or the key of a map or list. For a field that is not written, the key of the
   * nearest one that is. Messages are plain sentences with `code` in backticks. A report on a templated value is
   * dropped.
   */
  report(field: Field, message: string, options?: ReportOptions): void;
  /** Whether an error has been reported at or below `field`, by an earlier rule or by this one. */
  hasError(field: Field): boolean;
  /** The same for a report, of any severity, by a rule that `explainsMisfit`. */
  hasMisfitCause(field: Field): boolean;
}

/** In `check`, a lookup delays the local findings until the workspace is loaded, so it is for rare objects only. */
export interface WorkspaceContext extends RuleContext {
  readonly scope: Scope;
}

export interface ReportOptions extends Mark {
  /** In place of the rule's. */
  readonly severity?: Severity;
  /** Shown struck through. */
  readonly deprecated?: boolean;
  /**
   * One mistake, one finding: later reports at or below these fields are dropped. If one of those is more severe,
   * this finding takes its severity, so a refusal is never hidden.
   */
  readonly covers?: readonly Field[];
  /** The same for reports at exactly these fields, so that other mistakes inside them still show. */
  readonly replaces?: readonly Field[];
  /**
   * The preferred one first. If a listed fix cannot be written safely, the message says why. Give a function for
   * fixes that are costly to find: it is called when they are shown.
   */
  readonly fixes?: readonly Fix[] | (() => readonly Fix[]);
}
