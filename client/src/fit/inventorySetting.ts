import { ConfigurationTarget, type TextDocument, Uri, window, workspace } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { withoutLinks } from '../../../server/src/base/labels';
import { type Choices, INVENTORY_CHOICES } from '../../../server/src/lsp/fitProtocol';

export function choicesFor(client: LanguageClient, resource: Uri): Promise<Choices> {
  return client.sendRequest(INVENTORY_CHOICES, { uri: resource.toString() });
}

/** How the setting names a file: relative to the folder of `resource`, if it is in there. */
export function entryFor(file: Uri, resource: Uri): string {
  const folder = workspace.getWorkspaceFolder(resource);
  return folder && folder === workspace.getWorkspaceFolder(file)
    ? workspace.asRelativePath(file, false)
    : file.fsPath.replaceAll('\\', '/');
}

export function inventorySetting(resource: Uri): readonly string[] {
  return workspace.getConfiguration('kubefit', resource).get('inventory', []);
}

async function writeSetting(entries: readonly string[], resource: Uri): Promise<void> {
  const settings = workspace.getConfiguration('kubefit', resource);
  const target = workspace.getWorkspaceFolder(resource)
    ? ConfigurationTarget.WorkspaceFolder
    : ConfigurationTarget.Global;
  await settings.update('inventory', entries.length > 0 ? entries : undefined, target);
  // A wider setting shows through once the folder's is gone.
  if (entries.length === 0 && inventorySetting(resource).length > 0) await settings.update('inventory', [], target);
}

/** The settings file that holds the inventory of `resource`, if it has edits. VS Code writes nothing to such a file. */
function unsavedSettings(resource: Uri): TextDocument | undefined {
  const folder = workspace.getWorkspaceFolder(resource);
  const isHolder = ({ path }: Uri): boolean =>
    folder
      ? path === Uri.joinPath(folder.uri, '.vscode/settings.json').path
      : /\/User\/(profiles\/[^/]+\/)?settings\.json$/.test(path);
  return workspace.textDocuments.find(({ isDirty, uri }) => isDirty && isHolder(uri));
}

/** Sets `kubefit.inventory` for the folder of `resource`, or says why that would have no effect. */
export async function useInventory(entries: readonly string[], resource: Uri, choices: Choices): Promise<void> {
  const { fixedBy } = choices;
  if (fixedBy !== undefined) {
    const change = entries.length > 0 ? `Set "inventory: [${entries.join(', ')}]" there.` : 'Remove "inventory" there.';
    await window.showTextDocument(Uri.parse(fixedBy));
    return void window.showInformationMessage(
      withoutLinks(`.kubefit.yaml names the inventory, and wins over the editor's setting. ${change}`),
    );
  }
  try {
    await writeSetting(entries, resource);
  } catch (error) {
    const unsaved = unsavedSettings(resource);
    if (!unsaved) {
      const cause = error instanceof Error ? error.message : String(error);
      return void window.showErrorMessage(withoutLinks(`Kubefit could not set the inventory. ${cause}`));
    }
    const save = 'Save and Continue';
    const choice = await window.showWarningMessage(
      'The inventory is kept in your settings, which have unsaved changes.',
      save,
    );
    if (choice === save && (await unsaved.save())) await useInventory(entries, resource, choices);
  }
}
