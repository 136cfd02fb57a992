import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { type Diagnostic, DiagnosticSeverity, DiagnosticTag, DocumentDiagnosticReportKind } from './library';
import { packageFolder } from '../host/nodeHost';
import type { Finding } from '../service/findings';
import { pullsDiagnostics } from './capabilities';
import { runFor, SLICE_MILLISECONDS } from './loader';
import type { Session } from './session';
import { pathOf } from './uris';

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  information: DiagnosticSeverity.Information,
};
/** If all findings are known this soon they go out together, which spares the cross-file ones a flicker. */
const PATIENCE_MILLISECONDS = 15;

let manual: string | undefined;

export function toDiagnostic(session: Session, finding: Finding): Diagnostic {
  manual ??= pathToFileURL(join(packageFolder(), 'docs', 'rules.md')).href;
  const { textDocument } = session.capabilities;
  const client = { ...textDocument?.publishDiagnostics, ...textDocument?.diagnostic };
  return {
    range: session.rangeOf(finding.path, finding),
    severity: SEVERITIES[finding.severity],
    source: 'kubefit',
    code: finding.rule,
    codeDescription: client.codeDescriptionSupport ? { href: `${manual}#${finding.rule}` } : undefined,
    message: finding.message,
    tags:
      finding.deprecated && client.tagSupport?.valueSet?.includes(DiagnosticTag.Deprecated)
        ? [DiagnosticTag.Deprecated]
        : undefined,
    relatedInformation: client.relatedInformation
      ? finding.related.map(({ path, message, ...span }) => ({
          location: { uri: session.uriOf(path), range: session.rangeOf(path, span) },
          message,
        }))
      : undefined,
  };
}

/**
 * Keeps the client's diagnostics current, by pull where it can and else by push. Results are turned into ranges
 * and sent in the turn that finishes them, and any change drops the work under way, so none is ever stale.
 */
export class Diagnostics {
  private generation = 0;
  /** What the client was last given for each URI. */
  private readonly sent = new Map<string, string>();
  /** The files whose findings have been worked out in full since the last change. */
  private readonly complete = new Map<string, readonly Finding[]>();
  private readonly edited = new Set<string>();

  constructor(private readonly session: Session) {
    session.on('change', (path) => {
      this.complete.clear();
      if (path !== undefined) this.edited.add(session.uriOf(path));
      this.update(++this.generation).catch((error: unknown) => session.connection.console.error(String(error)));
    });
    session.documents.onDidClose(({ document: { uri } }) => {
      this.sent.delete(uri);
      if (!this.pulls) void session.connection.sendDiagnostics({ uri, diagnostics: [] });
    });
    session.connection.languages.diagnostics.on(({ textDocument: { uri } }) => {
      const items = this.convert(uri, this.complete.get(uri) ?? this.quickly(pathOf(uri)));
      this.sent.set(uri, JSON.stringify(items));
      return { kind: DocumentDiagnosticReportKind.Full, items };
    });
  }

  private get pulls(): boolean {
    return pullsDiagnostics(this.session.capabilities);
  }

  private quickly(path: string): Finding[] {
    const { service, loader, inbox } = this.session;
    const check = (): IteratorResult<void, Finding[]> => runFor(service.findingSteps(path), PATIENCE_MILLISECONDS);
    const all = loader.isDone(path) ? inbox.attempt(check, PATIENCE_MILLISECONDS)?.value : undefined;
    return all?.done ? all.value : service.localFindings(path);
  }

  private async update(generation: number): Promise<void> {
    const { service, documents, loader, connection } = this.session;
    const isCurrent = async (): Promise<boolean> => (await nextTurn(generation)) === this.generation;
    if (!(await isCurrent())) return;
    const edited = [...this.edited];
    this.edited.clear();
    if (!this.pulls) for (const uri of edited) this.push(uri, this.quickly(pathOf(uri)), true);

    for (const uri of new Set([...edited, ...documents.keys()])) {
      const path = pathOf(uri);
      await loader.around(path);
      if (!(await isCurrent())) return;
      if (!documents.get(uri)) continue;
      const findings = loader.isDone(path) ? await this.inFull(path, isCurrent) : service.localFindings(path);
      if (!findings) return;
      this.complete.set(uri, findings);
      if (!this.pulls) this.push(uri, findings, false);
      else if (this.sent.has(uri) && this.sent.get(uri) !== JSON.stringify(this.convert(uri, findings))) {
        connection.languages.diagnostics.refresh().catch(() => undefined);
      }
    }
    this.session.emit('settled');
  }

  /** `undefined` once the work is no longer current. */
  private async inFull(path: string, isCurrent: () => Promise<boolean>): Promise<Finding[] | undefined> {
    const { service, inbox } = this.session;
    let steps = service.findingSteps(path);
    do {
      const step = inbox.attempt(() => runFor(steps, SLICE_MILLISECONDS))?.value;
      if (step?.done) return step.value;
      if (step) continue;
      await inbox.quiet();
      steps = service.findingSteps(path);
    } while (await isCurrent());
    return undefined;
  }

  private push(uri: string, findings: readonly Finding[], evenIfSame: boolean): void {
    const document = this.session.documents.get(uri);
    if (!document) return;
    const diagnostics = this.convert(uri, findings);
    const key = JSON.stringify(diagnostics);
    if (!evenIfSame && this.sent.get(uri) === key) return;
    this.sent.set(uri, key);
    const { capabilities, connection } = this.session;
    const version = capabilities.textDocument?.publishDiagnostics?.versionSupport ? document.version : undefined;
    void connection.sendDiagnostics({ uri, version, diagnostics });
  }

  private convert(uri: string, findings: readonly Finding[]): Diagnostic[] {
    const doubled = this.session.syntaxCheckedElsewhere.includes(this.session.documents.get(uri)?.languageId ?? '');
    return this.session
      .withoutBaselined(pathOf(uri), findings)
      .filter(({ report }) => !doubled || !report.rule.isAboutYaml)
      .map((finding) => toDiagnostic(this.session, finding));
  }
}
