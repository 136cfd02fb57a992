import { ProgressLocation, Uri, window, workspace } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import {
  CONTEXTS,
  IMPORT,
  IMPORT_STEP,
  type ImportParams,
  type ImportResult,
} from '../../../server/src/lsp/fitProtocol';
import { choicesFor, entryFor, useInventory } from './inventorySetting';

/** `undefined` if the user backs out. */
async function chooseContext(client: LanguageClient): Promise<{ context?: string } | undefined> {
  const { names, current } = await client.sendRequest<{ names: string[]; current?: string }>(CONTEXTS, {});
  if (names.length === 0) return {};
  const items = names
    .toSorted((a, b) => Number(b === current) - Number(a === current))
    .map((label) => ({ label, description: label === current ? 'current' : undefined }));
  const picked = await window.showQuickPick(items, {
    title: 'Import from cluster',
    placeHolder: 'The kubectl context to read from',
  });
  return picked && { context: picked.label };
}

/** `undefined` if the user cancels. */
function runImport(client: LanguageClient, params: ImportParams): Thenable<ImportResult | undefined> {
  const title = `Importing from ${params.context ?? 'the cluster'}`;
  return window.withProgress(
    { location: ProgressLocation.Notification, title, cancellable: true },
    async (progress, token) => {
      let done = 0;
      const steps = client.onNotification(IMPORT_STEP, ({ label, share }: { label: string; share: number }) => {
        progress.report({ message: `listing ${label}`, increment: (share - done) * 100 });
        done = share;
      });
      try {
        return await client.sendRequest<ImportResult>(IMPORT, params, token);
      } catch (error) {
        if (token.isCancellationRequested) return undefined;
        throw error;
      } finally {
        steps.dispose();
      }
    },
  );
}

/** A notification would turn `[text](target)` into a link, and kubectl's words come from the cluster. */
function asText(message: string): string {
  return message.replaceAll('](', '] (');
}

export async function importInventory(client: LanguageClient, resource: Uri | undefined): Promise<void> {
  if (!workspace.isTrusted) return void window.showErrorMessage('Kubefit runs kubectl only in a trusted workspace.');
  try {
    const chosen = await chooseContext(client);
    const folder = (resource && workspace.getWorkspaceFolder(resource)) ?? workspace.workspaceFolders?.[0];
    const defaultUri = folder && Uri.joinPath(folder.uri, 'kubefit-inventory.yaml');
    const file =
      chosen &&
      (await window.showSaveDialog({ defaultUri, title: 'Save the inventory as', filters: { YAML: ['yaml', 'yml'] } }));
    const result = file && (await runImport(client, { ...chosen, uri: file.toString() }));
    if (!file || !result) return;
    const message = asText(
      [`Imported ${workspace.asRelativePath(file)} (${result.summary}).`, ...result.warnings].join(' '),
    );
    const show = result.warnings.length > 0 ? window.showWarningMessage : window.showInformationMessage;
    if (!(await show(message, 'Use as Inventory'))) return;
    const user = resource ?? file;
    await useInventory([entryFor(file, user)], user, await choicesFor(client, user));
  } catch (error) {
    void window.showErrorMessage(
      asText(`The import failed. ${error instanceof Error ? error.message : String(error)}`),
    );
  }
}
