import { setImmediate as nextTurn } from 'node:timers/promises';
import { LSPErrorCodes, ResponseError, type CancellationToken } from 'vscode-languageserver/node';
import { Lines } from '../manifest/lines';
import { SLICE_MILLISECONDS, runFor } from './loader';
import { MIGRATE_WORKSPACE, type Migration, type MigrationPlan } from './protocol';
import { rangeIn, type Session } from './session';
import { pathOf } from './uris';
import { changeOf } from './workspaceEdit';

async function migrate(
  session: Session,
  paths: readonly string[],
  unsafe: boolean,
  token: CancellationToken,
): Promise<Migration> {
  const steps = session.service.fixAllSteps(paths, { unsafe });
  let step;
  while (!(step = runFor(steps, SLICE_MILLISECONDS)).done) {
    await nextTurn();
    if (token.isCancellationRequested) throw new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled.');
  }
  const { files, applied, converged } = step.value;
  if (!converged) throw new Error('The fixes do not settle, so nothing was changed. This is a bug in Kubefit.');
  return {
    fixes: applied.map(({ path, change }) => ({
      uri: session.uriOf(path),
      title: change.title,
      safe: change.safety === 'safe',
    })),
    files: files.map((file) => {
      const lines = new Lines(file.before);
      const edits = changeOf(file).edits.map((edit) => ({ range: rangeIn(lines, edit), newText: edit.text }));
      return { uri: session.uriOf(file.path), before: file.before, edits };
    }),
  };
}

export function registerMigration(session: Session): void {
  session.connection.onRequest(
    MIGRATE_WORKSPACE,
    async ({ folders }: { folders: string[] }, token: CancellationToken): Promise<MigrationPlan> => {
      const paths = [...new Set(folders.flatMap((uri) => session.service.filesBelow(pathOf(uri))))];
      const all = await migrate(session, paths, true, token);
      return { all, safe: all.fixes.every(({ safe }) => safe) ? all : await migrate(session, paths, false, token) };
    },
  );
}
