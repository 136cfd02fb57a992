import { type CancellationToken, type CodeAction, CodeActionKind, type CodeActionParams, Command } from './library';
import { withoutTicks } from '../base/labels';
import type { Report } from '../rules/report';
import type { Change } from '../service/changes';
import type { Finding } from '../service/findings';
import { APPLY_EDIT, FIX_ALL } from './capabilities';
import { toDiagnostic } from './diagnostics';
import type { Session } from './session';
import { isRendered, pathOf } from './uris';
import { CHANGED_ON_DISK, changeOf, isPossible, toWorkspaceEdit } from './workspaceEdit';

type Checked = ReadonlyMap<Report, readonly Change[]>;

export function registerCodeActions(session: Session): void {
  const { service, connection } = session;

  /** None if the client could neither apply the change nor say why not. */
  function actions(change: Change, kind: string): CodeAction[] {
    const [title, { files }] = [withoutTicks(change.title), change];
    if (!isPossible(session, files)) return [];
    const edit = toWorkspaceEdit(session, files);
    if (edit) return [{ title, kind, edit }];
    const showsDisabled = session.capabilities.textDocument?.codeAction?.disabledSupport;
    return showsDisabled ? [{ title, kind, disabled: { reason: CHANGED_ON_DISK } }] : [];
  }

  function findingsIn(path: string, start: number, end: number): Finding[] {
    const all = session.loader.isDone(path) ? service.findings(path) : service.localFindings(path);
    return session.withoutBaselined(path, all).filter((finding) => finding.start <= end && start <= finding.end);
  }

  /** The fixes of findings in rendered output, each of which is rendered before it is offered. */
  async function renderedFixes({ textDocument, range }: CodeActionParams, token: CancellationToken): Promise<Checked> {
    const path = pathOf(textDocument.uri);
    const [start, end] = [session.offsetOf(path, range.start), session.offsetOf(path, range.end)];
    const checked = new Map<Report, readonly Change[]>();
    for (const { report, checkedFixes } of await session.inbox.givingWay(() => findingsIn(path, start, end)))
      if (checkedFixes) checked.set(report, (await session.renders.run(checkedFixes, token)) ?? []);
    return checked;
  }

  function quickFixes(path: string, start: number, end: number, checked: Checked): CodeAction[] {
    const findings = findingsIn(path, start, end);
    const isCurrent = ({ files }: Change): boolean =>
      files.every((file) => service.fileAt(file.path)?.text === file.before);
    const hasPreferred = session.capabilities.textDocument?.codeAction?.isPreferredSupport;
    const fixes = findings.flatMap((finding) =>
      [...(checked.get(finding.report) ?? []).filter(isCurrent), ...finding.fixes()].flatMap((change, i) =>
        actions(change, CodeActionKind.QuickFix).map((action) => ({
          ...action,
          diagnostics: [toDiagnostic(session, finding)],
          isPreferred: hasPreferred ? i === 0 && change.safety !== 'on-request' : undefined,
        })),
      ),
    );
    // One finding of each rule is enough, since the titles would be the same.
    const examples = new Map(findings.map((finding) => [finding.rule, finding]));
    const suppressions = [...examples.values()].flatMap((finding) => finding.suppressions());
    const others = (session.loader.isDone(path) ? (service.editing(path)?.fixes(start) ?? []) : []).filter(
      ({ title }) => !fixes.some((fix) => fix.title === withoutTicks(title)),
    );
    return [...fixes, ...[...others, ...suppressions].flatMap((change) => actions(change, CodeActionKind.QuickFix))];
  }

  function fixAll(path: string): CodeAction[] {
    const { files, converged } = service.fixAll([path], { unsafe: false });
    if (!converged || files.length === 0) return [];
    return actions({ title: 'Apply all safe Kubefit fixes', safety: 'safe', files: files.map(changeOf) }, FIX_ALL);
  }

  function codeActions(
    { textDocument, range, context: { only } }: CodeActionParams,
    checked: Checked,
  ): (CodeAction | Command)[] {
    const path = pathOf(textDocument.uri);
    const [start, end] = [session.offsetOf(path, range.start), session.offsetOf(path, range.end)];
    const wants = (kind: string): boolean =>
      only?.some((wanted) => `${kind}.`.startsWith(`${wanted}.`)) ?? kind !== FIX_ALL;
    const refactorings = wants(CodeActionKind.RefactorRewrite)
      ? (service.editing(path)?.refactorings(start) ?? [])
      : [];
    const offered = [
      ...(wants(CodeActionKind.QuickFix) ? quickFixes(path, start, end, checked) : []),
      ...refactorings.flatMap((change) => actions(change, CodeActionKind.RefactorRewrite)),
      ...(wants(FIX_ALL) ? fixAll(path) : []),
    ];
    if (session.capabilities.textDocument?.codeAction?.codeActionLiteralSupport) return offered;
    return offered.flatMap(({ title, edit }) => (edit ? Command.create(title, APPLY_EDIT, title, edit) : []));
  }

  connection.onCodeAction(async (params, token) => {
    if (isRendered(params.textDocument.uri)) return [];
    const versionNow = (): number | undefined => session.documents.get(params.textDocument.uri)?.version;
    const version = versionNow();
    const isInRelease = service.releases.judgedWith(pathOf(params.textDocument.uri)).length > 0;
    const checked = isInRelease ? await renderedFixes(params, token) : new Map();
    return session.inbox.givingWay(() => (versionNow() === version ? codeActions(params, checked) : []));
  });

  connection.onExecuteCommand(async ({ command, arguments: [label, edit] = [] }) => {
    if (command === APPLY_EDIT) await connection.workspace.applyEdit({ label, edit });
  });
}
