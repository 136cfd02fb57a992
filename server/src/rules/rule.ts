import type { ApiSchemas } from '../kube/apiSchemas';
import type { Field } from '../kube/field';
import type { ClusterProfile } from '../kube/profile';
import type { ManifestDocument } from '../manifest/document';
import type { Edit } from '../manifest/edit/edit';
import type { KubeObject } from '../manifest/objects';
import type { Span } from '../manifest/syntax/tree';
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
  /** Also called for a built-in group's object whose version or kind 1.36 does not have. */
  readonly unserved?: boolean;
  /** The default for its reports; see `ReportOptions.standsAlone`. */
  readonly standsAlone?: boolean;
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
  /** Other files that the example needs, such as `.kubefit.yaml`, by relative path. */
  readonly files?: Readonly<Record<string, string>>;
}

export interface RuleContext {
  readonly profile: ClusterProfile;
  readonly schemas: ApiSchemas;
  /**
   * Underlines a scalar's value, or the key of a map or list. For a field that is not written, the key of the
   * nearest one that is. Messages are plain sentences with `code` in backticks. A report on a templated value is
   * dropped.
   */
  report(field: Field, message: string, options?: ReportOptions): void;
  /** Whether an error has been reported at or below `field`, by an earlier rule or by this one. */
  hasError(field: Field): boolean;
  /** The same for a report of any severity by one of these rules. */
  hasReport(field: Field, ruleNames: readonly string[]): boolean;
}

/** In `check`, a lookup delays the local findings until the workspace is loaded, so it is for rare objects only. */
export interface WorkspaceContext extends RuleContext {
  readonly scope: Scope;
}

export interface ReportOptions {
  readonly on?: 'key' | 'value';
  /** Underlines this stretch of a string, in offsets of its text. */
  readonly inString?: Span;
  /** Underlines this stretch of the document's source. */
  readonly inSource?: Span;
  /** In place of the rule's. */
  readonly severity?: Severity;
  /** Shown struck through. */
  readonly deprecated?: boolean;
  /**
   * True if the finding holds whatever other fields exist. Only such findings are kept for a patch, or for a
   * template that decides which fields exist.
   */
  readonly standsAlone?: boolean;
  /**
   * One mistake, one finding: later reports at or below these fields are dropped. If one of those is more severe,
   * this finding takes its severity, so a refusal is never hidden.
   */
  readonly covers?: readonly Field[];
  /** The same for reports at exactly these fields, so that other mistakes inside them still show. */
  readonly replaces?: readonly Field[];
  readonly related?: readonly Related[];
  /**
   * The preferred one first. If a listed fix cannot be written safely, the message says why. Give a function for
   * fixes that are costly to find: it is called when they are shown.
   */
  readonly fixes?: readonly Fix[] | (() => readonly Fix[]);
}

export interface Related {
  readonly object: KubeObject;
  readonly field: Field;
  readonly message: string;
}

export interface Fix {
  /** For an unsafe fix, says what changes or is lost. */
  readonly title: string;
  /** `safe` keeps the meaning; `unsafe` needs a click or `--unsafe`; `on-request` is a choice, only ever clicked. */
  readonly safety: 'safe' | 'unsafe' | 'on-request';
  /** To the document that was reported on. */
  readonly edits: readonly Edit[];
  readonly elsewhere?: readonly { readonly document: ManifestDocument; readonly edits: readonly Edit[] }[];
  /** To `.kubefit.yaml`, which is created if need be. */
  readonly configEdits?: readonly Edit[];
}
