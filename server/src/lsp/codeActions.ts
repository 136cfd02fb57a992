import { CodeActionKind, type CodeAction } from 'vscode-languageserver/node';
import type { Change } from '../service/changes';
import { toDiagnostic } from './diagnostics';
import { MIGRATE_WORKSPACE, type Migration, type MigrationPlan } from './protocol';
import type { Session } from './session';
import { pathOf } from './uris';
import { changeOf, toWorkspaceEdit } from './workspaceEdit';

const FIX_ALL = `${CodeActionKind.SourceFixAll}.kubefit`;
export const CODE_ACTION_KINDS = [CodeActionKind.QuickFix, CodeActionKind.RefactorRewrite, FIX_ALL];

export function registerCodeActions(session: Session): void {
  const { service, connection } = session;
  const action = ({ title, files }: Change, kind: string): CodeAction => ({
    title,
    kind,
    edit: toWorkspaceEdit(session, files),
  });

  function quickFixes(path: string, start: number, end: number): CodeAction[] {
    const all = session.loader.isDone(path) ? service.findings(path) : service.localFindings(path);
    const findings = all.filter((finding) => finding.start <= end && start <= finding.end);
    const fixes = findings.flatMap((finding) =>
      finding.fixes().map((change, i) => ({
        ...action(change, CodeActionKind.QuickFix),
        diagnostics: [toDiagnostic(session, finding)],
        isPreferred: i === 0 && change.safety !== 'on-request',
      })),
    );
    const suppressions = new Map(
      findings.flatMap((finding) => finding.suppressions()).map((change) => [change.title, change]),
    );
    return [...fixes, ...[...suppressions.values()].map((change) => action(change, CodeActionKind.QuickFix))];
  }

  function fixAll(path: string): CodeAction[] {
    const { files, converged } = service.fixAll([path], { unsafe: false });
    if (!converged || files.length === 0) return [];
    return [action({ title: 'Apply all safe Kubefit fixes', safety: 'safe', files: files.map(changeOf) }, FIX_ALL)];
  }

  connection.onCodeAction(({ textDocument, range, context: { only } }) => {
    const path = pathOf(textDocument.uri);
    const [start, end] = [session.offsetOf(path, range.start), session.offsetOf(path, range.end)];
    const wants = (kind: string): boolean =>
      only?.some((wanted) => `${kind}.`.startsWith(`${wanted}.`)) ?? kind !== FIX_ALL;
    const refactorings = wants(CodeActionKind.RefactorRewrite)
      ? (service.editing(path)?.refactorings(start) ?? [])
      : [];
    return [
      ...(wants(CodeActionKind.QuickFix) ? quickFixes(path, start, end) : []),
      ...refactorings.map((change) => action(change, CodeActionKind.RefactorRewrite)),
      ...(wants(FIX_ALL) ? fixAll(path) : []),
    ];
  });

  connection.onRequest(MIGRATE_WORKSPACE, async ({ folders }: { folders: string[] }): Promise<MigrationPlan> => {
    const roots = folders.map(pathOf);
    for (const root of roots) await session.loader.start(`${root}/*`);
    const paths = roots.flatMap((root) => service.filesBelow(root));
    const migration = (unsafe: boolean): Migration => {
      const { files, applied, converged } = service.fixAll(paths, { unsafe });
      if (!converged) throw new Error('The fixes do not settle, so nothing was changed. This is a bug in Kubefit.');
      return {
        fixes: applied.map(({ path, change }) => ({
          uri: session.uriOf(path),
          title: change.title,
          safe: change.safety === 'safe',
        })),
        files: files.map(changeOf).map(({ path, before = '', edits }) => ({
          uri: session.uriOf(path),
          before,
          edits: edits.map((edit) => ({ range: session.rangeOf(path, edit), newText: edit.text })),
        })),
      };
    };
    return { safe: migration(false), all: migration(true) };
  });
}
