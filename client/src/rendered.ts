import {
  commands,
  EventEmitter,
  languages,
  Range,
  Uri,
  ViewColumn,
  window,
  workspace,
  type ExtensionContext,
} from 'vscode';
import { withoutIcons } from '../../server/src/base/labels';
import {
  type ReleaseChoice,
  RELEASES,
  RENDERED_CHANGED,
  RENDERED_SCHEME,
  RENDERED_TEXT,
  TRUST_GRANTED,
} from '../../server/src/lsp/renderProtocol';
import type { Server } from './server';

/** The output of a release that the active file has a part in. The user picks one of several. */
async function chooseRelease(server: Server, file?: Uri): Promise<Uri | undefined> {
  const folder = workspace.workspaceFolders?.[0];
  const uri = file ?? window.activeTextEditor?.document.uri ?? (folder && Uri.joinPath(folder.uri, 'manifest.yaml'));
  const client = await server.client();
  const releases = uri ? await client.sendRequest<ReleaseChoice[]>(RELEASES, { uri: uri.toString() }) : [];
  if (releases.length === 0)
    return void window.showInformationMessage('There is no chart or kustomization to render here.');
  const items = releases.map((release) => ({
    label: withoutIcons(release.name),
    description: withoutIcons(`${release.tool === 'helm' ? 'Helm' : 'Kustomize'} · ${release.folder}`),
    uri: Uri.parse(release.uri),
  }));
  return (items.length === 1 ? items[0] : await window.showQuickPick(items, { placeHolder: 'Which release?' }))?.uri;
}

/** A lens gives the URI of an output or of its own file, and a menu a `Uri`. */
async function showRendered(server: Server, given?: unknown, line?: unknown): Promise<void> {
  if (!workspace.isTrusted)
    return void window.showWarningMessage('Helm and Kustomize run only in a trusted workspace.');
  const from = typeof given === 'string' ? Uri.parse(given) : given instanceof Uri ? given : undefined;
  const uri = from?.scheme === RENDERED_SCHEME ? from : await chooseRelease(server, from);
  if (!uri) return;
  const document = await languages.setTextDocumentLanguage(await workspace.openTextDocument(uri), 'yaml');
  const selection = uri === from && typeof line === 'number' ? new Range(line, 0, line, 0) : undefined;
  await window.showTextDocument(document, { viewColumn: ViewColumn.Beside, selection });
}

export function activateRendered({ subscriptions }: ExtensionContext, server: Server): void {
  const changed = new EventEmitter<Uri>();
  subscriptions.push(
    changed,
    workspace.registerTextDocumentContentProvider(RENDERED_SCHEME, {
      onDidChange: changed.event,
      provideTextDocumentContent: async (uri) =>
        (await server.client()).sendRequest<string>(RENDERED_TEXT, { uri: uri.toString() }),
    }),
    commands.registerCommand('kubefit.showRendered', (uri?: unknown, line?: unknown) =>
      showRendered(server, uri, line),
    ),
    server.onDidStart((client) => {
      subscriptions.push(
        client.onNotification(RENDERED_CHANGED, ({ uri }: { uri: string }) => changed.fire(Uri.parse(uri))),
        workspace.onDidGrantWorkspaceTrust(() => void client.sendNotification(TRUST_GRANTED)),
      );
    }),
  );
}
