import { withoutTicks } from '../base/labels';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { ErrorCodes, LSPErrorCodes, ResponseError, type CancellationToken } from './library';
import type { Steps } from '../base/steps';
import { releaseNamed } from '../kube/releases';
import type { Release } from '../kube/releases/release';
import { Lines } from '../manifest/lines';
import type { FixedFile } from '../service/fixAll';
import { releaseEdits } from '../service/releaseSetting';
import { unknownRelease } from '../service/settings';
import { SLICE_MILLISECONDS, runFor } from './loader';
import {
  LEFT_OVER,
  type LeftOver,
  MIGRATE_WORKSPACE,
  type Migration,
  type MigrationPlan,
  RELEASE_EDITS,
  RELEASE_IN_USE,
  type ReleaseInUse,
} from './protocol';
import { rangeIn, type Session } from './session';
import { pathOf } from './uris';
import { changeOf } from './workspaceEdit';

async function inSlices<T>(steps: Steps<T>, token: CancellationToken): Promise<T> {
  let step;
  while (!(step = runFor(steps, SLICE_MILLISECONDS)).done) {
    await nextTurn();
    if (token.isCancellationRequested) throw new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled.');
  }
  return step.value;
}

function known(name: string): Release {
  const release = releaseNamed(name);
  if (!release) throw new ResponseError(ErrorCodes.InvalidParams, unknownRelease(name));
  return release;
}

function asEdits(session: Session, file: FixedFile): Migration['files'][number] {
  const lines = new Lines(file.before);
  const edits = changeOf(file).edits.map((edit) => ({ range: rangeIn(lines, edit), newText: edit.text }));
  return { uri: session.uriOf(file.path), before: file.before, edits };
}

async function migrate(
  session: Session,
  paths: readonly string[],
  options: { unsafe: boolean; release?: Release },
  token: CancellationToken,
): Promise<Migration> {
  const { files, applied, converged } = await inSlices(session.service.fixAllSteps(paths, options), token);
  if (!converged) throw new Error('The fixes do not settle, so nothing was changed. This is a bug in Kubefit.');
  const { release } = options;
  const settings = release
    ? releaseEdits(session.service, paths, release).filter(({ path }) => !files.some((file) => file.path === path))
    : [];
  const fixes = [
    ...applied.map(({ path, change }) => ({ path, title: withoutTicks(change.title), safe: change.safety === 'safe' })),
    ...settings.map(({ path }) => ({ path, title: `Set kubernetesVersion to ${release?.name}`, safe: true })),
  ];
  return {
    fixes: fixes.map(({ path, ...fix }) => ({ uri: session.uriOf(path), ...fix })),
    files: [...files, ...settings].map((file) => asEdits(session, file)),
  };
}

/** Pauses only between files, since a change during a pause would spoil the steps of one. */
function* leftOver(session: Session, paths: readonly string[]): Steps<LeftOver[]> {
  const left: LeftOver[] = [];
  for (const path of paths) {
    for (const finding of session.withoutBaselined(path, session.service.findings(path)))
      left.push({ uri: session.uriOf(path), range: session.rangeOf(path, finding), message: finding.message });
    yield;
  }
  return left;
}

export function registerMigration(session: Session): void {
  const pathsIn = (folders: readonly string[]): string[] => [
    ...new Set(folders.flatMap((uri) => session.service.filesBelow(pathOf(uri)))),
  ];
  session.connection.onRequest(LEFT_OVER, ({ folders }: { folders: string[] }, token: CancellationToken) =>
    inSlices(leftOver(session, pathsIn(folders)), token),
  );
  session.connection.onRequest(
    MIGRATE_WORKSPACE,
    async (params: { folders: string[]; release?: string }, token: CancellationToken): Promise<MigrationPlan> => {
      const [paths, release] = [
        pathsIn(params.folders),
        params.release === undefined ? undefined : known(params.release),
      ];
      const plan = (unsafe: boolean): Promise<Migration> => migrate(session, paths, { unsafe, release }, token);
      const all = await plan(true);
      return { all, safe: all.fixes.every(({ safe }) => safe) ? all : await plan(false) };
    },
  );
  session.connection.onRequest(RELEASE_IN_USE, ({ uri }: { uri: string }): ReleaseInUse => {
    const { target, releaseFrom } = session.service.configFor(pathOf(uri));
    return { release: target.release.name, from: releaseFrom };
  });
  session.connection.onRequest(RELEASE_EDITS, ({ uri, release }: { uri: string; release: string }) =>
    releaseEdits(session.service, [pathOf(uri)], known(release)).map((file) => asEdits(session, file)),
  );
}
