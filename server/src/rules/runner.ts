import QuickLRU from 'quick-lru';
import { Interrupted } from '../base/interruption';
import { bugReport } from '../base/words';
import type { Field } from '../kube/field';
import type { ManifestDocument } from '../manifest/document';
import { contentsOf, isLoose, type KubeObject } from '../manifest/objects';
import { holds } from '../workspace/evidence';
import { type Additions, ANYTHING } from '../workspace/kustomize/roles';
import type { Scope } from '../workspace/scope';
import type { Workspace } from '../workspace/workspace';
import { isAtLeast, type Report, ReportIndex } from './report';
import type { ReportOptions, Rule, WorkspaceContext } from './rule';

type Phase = 'check' | 'checkInWorkspace';

interface Pass {
  readonly reports: readonly Report[];
  /** A report was left out, because the search for overlays must not delay an editor's first findings. */
  readonly needsOverlays: boolean;
}

/** Runs rules in their registry's order, and keeps each document's reports for as long as they hold. */
export class RuleRunner {
  private readonly documentRules: readonly Rule[];
  /** Bounded, since half-typed kinds would pile up. */
  private readonly byType = new QuickLRU<string, Readonly<Record<Phase, readonly Rule[]>>>({ maxSize: 500 });

  constructor(
    private readonly rules: readonly Rule[],
    private readonly workspace: Workspace,
  ) {
    this.documentRules = rules.filter((rule) => rule.checkDocument);
  }

  local(document: ManifestDocument, scope: Scope): readonly Report[] {
    return this.firstPass(document, scope).reports;
  }

  private firstPass(document: ManifestDocument, scope: Scope): Pass {
    const { workspace } = this;
    return workspace.memo(document, 'local reports', () =>
      this.runLocally(document, scope, workspace.options.loadsInBackground()),
    );
  }

  private runLocally(document: ManifestDocument, scope: Scope, skipsOverlays: boolean): Pass {
    const run = new Run(this.workspace, scope, document, [], skipsOverlays);
    for (const rule of this.documentRules) run.call(rule, 'checkDocument', undefined);
    return { reports: this.runOnObjects(run, document, 'check'), needsOverlays: run.needsOverlays };
  }

  /** The local reports, and those that need other files. */
  all(document: ManifestDocument, scope: Scope): readonly Report[] {
    return this.workspace.memo(document, 'all reports', () => {
      const first = this.firstPass(document, scope);
      const { reports } = first.needsOverlays ? this.runLocally(document, scope, false) : first;
      const run = new Run(this.workspace, scope, document, reports, false);
      return this.runOnObjects(run, document, 'checkInWorkspace');
    });
  }

  private runOnObjects(run: Run, document: ManifestDocument, phase: Phase): readonly Report[] {
    for (const object of contentsOf(document))
      for (const rule of this.rulesFor(object, run.scope)[phase]) run.call(rule, phase, object);
    return run.reports;
  }

  private rulesFor(object: KubeObject, { target, schemas }: Scope): Readonly<Record<Phase, readonly Rule[]>> {
    const { apiVersion, group, kind } = object;
    const key = `${target.release.name} ${apiVersion} ${kind}`;
    let found = this.byType.get(key);
    if (!found) {
      const served = schemas.info(apiVersion, kind) !== undefined;
      const rules = this.rules.filter(({ kinds, anyYaml, anyPod, foreign, unserved }) => {
        const isListed = kinds?.includes(kind) ?? true;
        if (isLoose(object)) return anyYaml;
        return schemas.isBuiltInGroup(group)
          ? isListed && (served || unserved)
          : anyYaml || (foreign && (isListed || anyPod));
      });
      found = {
        check: rules.filter((rule) => rule.check),
        checkInWorkspace: rules.filter((rule) => rule.checkInWorkspace),
      };
      this.byType.set(key, found);
    }
    return found;
  }
}

/** The context that rules report to. */
class Run implements WorkspaceContext {
  needsOverlays = false;
  readonly target;
  readonly schemas;
  private index: ReportIndex | undefined;
  private rule: Rule | undefined;
  private object: KubeObject | undefined;

  constructor(
    private readonly workspace: Workspace,
    readonly scope: Scope,
    private readonly document: ManifestDocument,
    private readonly earlier: readonly Report[],
    private readonly skipsOverlays: boolean,
  ) {
    this.target = scope.target;
    this.schemas = scope.schemas;
  }

  get reports(): readonly Report[] {
    return this.index?.reports ?? this.earlier;
  }

  private get byPath(): ReportIndex {
    return (this.index ??= new ReportIndex(this.earlier));
  }

  call(rule: Rule, phase: Phase | 'checkDocument', object: KubeObject | undefined): void {
    if (this.scope.config.rulesOff.has(rule.name)) return;
    this.rule = rule;
    this.object = object;
    try {
      if (phase === 'checkDocument') rule.checkDocument?.(this.document, this);
      else if (object) rule[phase]?.(object, this);
    } catch (error) {
      if (error instanceof Interrupted) throw error;
      this.workspace.host.warn(bugReport(`The rule ${rule.name} failed on ${this.document.file}`, error));
    }
  }

  readonly hasError = (field: Field): boolean => this.byPath.atOrBelow(field.path)?.hasError ?? false;

  readonly hasMisfitCause = (field: Field): boolean => this.byPath.atOrBelow(field.path)?.hasMisfitCause ?? false;

  readonly report = (field: Field, message: string, options: ReportOptions = {}): void => {
    const { rule, object } = this;
    if (!rule) return;
    const severity = options.severity ?? rule.severity;
    const report: Report = { rule, document: this.document, path: field.path, message, severity, options };
    const isPatch = object !== undefined && this.workspace.isPatch(object);
    const mark = { ...options, evidence: options.evidence ?? rule.evidence };
    if (!holds(this.document, field, mark, isPatch, () => this.additions())) return;
    const number = this.byPath.explaining(report.path);
    const covering = this.reports[number];
    if (!covering) this.byPath.put(report);
    else if (!isAtLeast(covering.severity, severity)) this.byPath.put({ ...covering, severity }, number);
  };

  private additions(): Additions {
    const [{ kustomizations }, { file }] = [this.workspace, this.document];
    if (!kustomizations.mayGetOverlay(file)) return kustomizations.roleOf(file);
    if (this.skipsOverlays) {
      this.needsOverlays = true;
      return ANYTHING;
    }
    kustomizations.graphAround(file);
    return kustomizations.roleOf(file);
  }
}
