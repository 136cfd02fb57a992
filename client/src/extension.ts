import {
  Uri,
  ViewColumn,
  commands,
  languages,
  window,
  workspace,
  type ExtensionContext,
  type TextDocument,
} from 'vscode';
import { activateFit } from './fit';
import { migrateWorkspace } from './migrate';
import { pickRelease } from './release';
import { activateRendered } from './rendered';
import { activateRuleLinks } from './ruleLinks';
import { HELM_HELPERS, LANGUAGES, Server } from './server';

let server: Server | undefined;

/** Most JSON is not Kubernetes, and is no reason to start a process. */
function mayBeManifest(document: TextDocument): boolean {
  const { languageId } = document;
  if (languages.match(HELM_HELPERS, document) > 0) return true;
  return (
    LANGUAGES.includes(languageId) && (!languageId.startsWith('json') || document.getText().includes('"apiVersion"'))
  );
}

/** As untitled text, so that it can be edited freely. */
async function openExample({ extensionUri }: ExtensionContext): Promise<void> {
  const content = Buffer.from(
    await workspace.fs.readFile(Uri.joinPath(extensionUri, 'media', 'example.yaml')),
  ).toString();
  await window.showTextDocument(await workspace.openTextDocument({ language: 'yaml', content }), ViewColumn.Beside);
}

export function activate(context: ExtensionContext): void {
  const current = (server = new Server(context));
  const startFor = (document: TextDocument): void => {
    // The language client tells the user if the start fails.
    if (mayBeManifest(document)) current.client().catch(() => undefined);
  };
  context.subscriptions.push(
    current,
    workspace.onDidOpenTextDocument(startFor),
    workspace.onDidSaveTextDocument(startFor),
    commands.registerCommand('kubefit.migrateWorkspace', () => migrateWorkspace(current)),
    commands.registerCommand('kubefit.pickRelease', () => pickRelease(current)),
    commands.registerCommand('kubefit.openExample', () => openExample(context)),
    commands.registerCommand('kubefit.restartServer', async () => (await current.client()).restart()),
  );
  activateRuleLinks(context);
  activateFit(context, current);
  activateRendered(context, current);
  workspace.textDocuments.forEach(startFor);
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
