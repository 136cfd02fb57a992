import { setTimeout as pause } from 'node:timers/promises';
import { ProgressLocation, Range, Uri, WorkspaceEdit, window, workspace } from 'vscode';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { withoutIcons, withoutLinks } from '../../server/src/base/labels';
import { counted, firstFew } from '../../server/src/base/words';
import {
  LEFT_OVER,
  type LeftOver,
  MIGRATE_WORKSPACE,
  type Migration,
  type MigrationPlan,
} from '../../server/src/lsp/protocol';
import { configEdits, fileIn, releaseInUse, releaseItems, setReleaseSetting } from './release';
import type { Server } from './server';

const fixes = (count: number): string => counted(count, 'fix', 'fixes');
const titlesOf = (some: Migration['fixes']): string =>
  withoutIcons([...new Set(some.map(({ title }) => title))].join(' · '));
const sameLineEnds = (text: string): string => text.replace(/\r\n?/g, '\n');
const nameOf = (uri: string): string => workspace.asRelativePath(Uri.parse(uri));

async function choose({ safe, all }: MigrationPlan, release: string): Promise<Migration | undefined> {
  const unsafe = all.fixes.filter((fix) => !fix.safe);
  if (unsafe.length === 0) return safe;
  const choices = [
    {
      label: `Safe fixes only`,
      description: fixes(safe.fixes.length),
      detail: 'Every manifest keeps its meaning.',
      migration: safe,
    },
    {
      label: 'Also the fixes that change meaning',
      description: fixes(all.fixes.length),
      detail: titlesOf(unsafe),
      migration: all,
    },
  ].filter(({ migration }) => migration.fixes.length > 0);
  return (
    await window.showQuickPick(choices, {
      title: `Migrate workspace to ${release}`,
      placeHolder: 'A preview comes next',
    })
  )?.migration;
}

async function textOf(uri: string): Promise<string> {
  return sameLineEnds((await workspace.openTextDocument(Uri.parse(uri))).getText());
}

function toRange({ start, end }: LeftOver['range']): Range {
  return new Range(start.line, start.character, end.line, end.character);
}

/** `undefined` if a file no longer has the text that its edits were made for. */
async function toEdit({ files, fixes: applied }: Migration): Promise<WorkspaceEdit | undefined> {
  const edit = new WorkspaceEdit();
  for (const { uri, before, edits } of files) {
    if ((await textOf(uri)) !== sameLineEnds(before)) return undefined;
    const description = titlesOf(applied.filter((fix) => fix.uri === uri));
    const metadata = { label: withoutIcons(nameOf(uri)), description, needsConfirmation: false };
    for (const { range, newText } of edits) edit.replace(Uri.parse(uri), toRange(range), newText, metadata);
  }
  // VS Code shows its preview only if an edit needs confirmation, and leaves such edits unticked. Creating a file
  // that exists does nothing and gets no row, so this brings up the preview with all the real edits ticked.
  const [first] = files;
  if (first) edit.createFile(Uri.parse(first.uri), { ignoreIfExists: true }, { label: '', needsConfirmation: true });
  return edit;
}

interface Outcome {
  readonly changes: string;
  readonly changedFile?: string;
}

/** Goes by the files' texts, since edits can be unticked in the preview. */
async function describeChanges({ files, fixes: planned }: Migration): Promise<Outcome> {
  const [whole, partial] = [new Set<string>(), new Set<string>()];
  for (const { uri, before, edits } of files) {
    const [text, after] = [
      await textOf(uri),
      TextDocument.applyEdits(TextDocument.create(uri, '', 0, before), [...edits]),
    ];
    if (text !== sameLineEnds(before)) (text === sameLineEnds(after) ? whole : partial).add(uri);
  }
  const [changedFile] = [...whole, ...partial];
  if (!changedFile) return { changes: 'Nothing was changed.' };
  const names = (uris: Set<string>): string => firstFew([...uris].map(nameOf));
  const sentences = [
    whole.size > 0 && `Applied ${fixes(planned.filter(({ uri }) => whole.has(uri)).length)} in ${names(whole)}.`,
    partial.size > 0 && `Applied only some of the edits in ${names(partial)}.`,
    'To take it all back, use Undo in a changed file.',
  ];
  return { changes: sentences.filter(Boolean).join(' '), changedFile };
}

/** The Problems panel would show only those in open files. */
async function showLeftOver(left: readonly LeftOver[]): Promise<void> {
  const items = left.map(({ uri, range, message }) => ({
    label: withoutIcons(`${nameOf(uri)}:${range.start.line + 1}`),
    detail: withoutIcons(message),
    uri,
    range,
  }));
  const picked = await window.showQuickPick(items, { title: 'Left for a person', matchOnDetail: true });
  if (picked) await window.showTextDocument(Uri.parse(picked.uri), { selection: toRange(picked.range) });
}

async function sumUp(
  server: Server,
  folders: readonly string[],
  { changes, changedFile }: Outcome,
  release?: string,
): Promise<void> {
  // The server asks for a changed setting by itself, a moment later.
  for (let tries = 0; release && tries < 20; tries++) {
    if ((await releaseInUse(server, fileIn(Uri.parse(folders[0] ?? '')))).release === release) break;
    await pause(100);
  }
  const left = await (await server.client()).sendRequest<LeftOver[]>(LEFT_OVER, { folders });
  const rest =
    left.length > 0 ? `${counted(left.length, 'finding needs', 'findings need')} a person.` : 'No findings are left.';
  const buttons: { title: string; run(): unknown }[] = [];
  if (left.length > 0) buttons.push({ title: 'Show What Is Left', run: () => showLeftOver(left) });
  if (changedFile)
    buttons.push({ title: 'Open a Changed File', run: () => window.showTextDocument(Uri.parse(changedFile)) });
  void window
    .showInformationMessage(withoutLinks(`${changes} ${rest}`), ...buttons)
    .then((chosen) => void chosen?.run());
}

export async function migrateWorkspace(server: Server): Promise<void> {
  const folders = workspace.workspaceFolders?.map(({ uri }) => uri.toString()) ?? [];
  if (folders.length === 0) return void window.showInformationMessage('Open a folder to migrate its manifests.');
  const resources = folders.map((folder) => fileIn(Uri.parse(folder)));
  const current = await releaseInUse(server, resources[0] as Uri);
  const picked = await window.showQuickPick(releaseItems(current), {
    title: 'Migrate workspace to which release?',
    placeHolder: 'A preview comes next',
  });
  if (!picked) return;
  // With the release in use, a folder that is set to another one keeps it.
  const release = picked.name === current.release ? undefined : picked.name;
  const plan = await window.withProgress(
    { location: ProgressLocation.Notification, title: 'Kubefit: looking for what to migrate', cancellable: true },
    async (_, token) => {
      const request = (await server.client()).sendRequest<MigrationPlan>(
        MIGRATE_WORKSPACE,
        { folders, release },
        token,
      );
      return Promise.race([
        request,
        new Promise<undefined>((resolve) => token.onCancellationRequested(() => resolve(undefined))),
      ]);
    },
  );
  if (!plan) return;
  // Where `.kubefit.yaml` names the release, the plan changes it. Elsewhere the editor's setting has to follow.
  const edited = await Promise.all(resources.map((resource) => release && configEdits(server, resource, release)));
  const finish = async (outcome: Outcome, isMigrated: boolean): Promise<void> => {
    if (!release || !isMigrated) return sumUp(server, folders, outcome);
    for (const resource of resources.filter((_, i) => !edited[i])) await setReleaseSetting(resource, release);
    return sumUp(
      server,
      folders,
      { ...outcome, changes: `${outcome.changes} Manifests are now judged for ${release}.` },
      release,
    );
  };
  if (plan.all.fixes.length === 0) return finish({ changes: 'Kubefit found nothing that it can migrate here.' }, true);
  const migration = await choose(plan, picked.name);
  if (!migration) return;
  const edit = await toEdit(migration);
  if (!edit)
    return void window.showWarningMessage(
      'A file changed while the migration was being prepared. Nothing was edited; run it again.',
    );
  if (!(await workspace.applyEdit(edit, { isRefactoring: true }))) return;
  const outcome = await describeChanges(migration);
  await finish(outcome, outcome.changedFile !== undefined);
}
