import { ConfigurationTarget, Range, Uri, WorkspaceEdit, window, workspace, type QuickPickItem } from 'vscode';
import { RELEASES } from '../../server/src/kube/releases';
import { type Migration, RELEASE_EDITS, RELEASE_IN_USE, type ReleaseInUse } from '../../server/src/lsp/protocol';
import type { Server } from './server';

export const CHOSEN_BY: Readonly<Record<ReleaseInUse['from'], string>> = {
  setting: 'as `kubernetesVersion` says',
  inventory: 'as the imported inventory records',
  default: 'the default',
};

/** A file that stands for a folder, since a configuration applies to files. */
export const fileIn = (folder: Uri): Uri => Uri.joinPath(folder, '.kubefit.yaml');

export async function releaseInUse(server: Server, resource: Uri): Promise<ReleaseInUse> {
  return (await server.client()).sendRequest(RELEASE_IN_USE, { uri: resource.toString() });
}

/** The one in use comes first, then later ones, and then earlier ones. */
export function releaseItems({ release, from }: ReleaseInUse): (QuickPickItem & { name: string })[] {
  const at = RELEASES.findIndex(({ name }) => name === release);
  return [...RELEASES.slice(at), ...RELEASES.slice(0, at).reverse()].map(({ name }) => ({
    name,
    label: `Kubernetes ${name}`,
    description: name === release ? `in use, ${CHOSEN_BY[from].replaceAll('`', '')}` : undefined,
  }));
}

/** `undefined` unless a `.kubefit.yaml` names another release for the resource. */
export async function configEdits(
  server: Server,
  resource: Uri,
  release: string,
): Promise<Migration['files'][number] | undefined> {
  const client = await server.client();
  return (await client.sendRequest<Migration['files']>(RELEASE_EDITS, { uri: resource.toString(), release }))[0];
}

export function setReleaseSetting(resource: Uri, release: string): Thenable<void> {
  const target = workspace.getWorkspaceFolder(resource)
    ? ConfigurationTarget.WorkspaceFolder
    : ConfigurationTarget.Global;
  return workspace.getConfiguration('kubefit', resource).update('kubernetesVersion', release, target);
}

/** Changes `.kubefit.yaml` if that names a release, since it wins, and otherwise the editor's setting. */
export async function pickRelease(server: Server): Promise<void> {
  const [folder] = workspace.workspaceFolders ?? [];
  const resource = window.activeTextEditor?.document.uri ?? (folder && fileIn(folder.uri));
  if (!resource) return void window.showInformationMessage('Open a manifest or a folder to choose its release.');
  const current = await releaseInUse(server, resource);
  const picked = await window.showQuickPick(releaseItems(current), {
    title: 'Judge manifests for which release?',
    placeHolder: 'No manifest is changed. Migrate Workspace does that.',
  });
  if (!picked || picked.name === current.release) return;
  const file = await configEdits(server, resource, picked.name);
  if (!file) return setReleaseSetting(resource, picked.name);
  const document = await workspace.openTextDocument(Uri.parse(file.uri));
  const [edit, wasSaved] = [new WorkspaceEdit(), !document.isDirty];
  for (const {
    range: { start, end },
    newText,
  } of file.edits)
    edit.replace(document.uri, new Range(start.line, start.character, end.line, end.character), newText);
  if ((await workspace.applyEdit(edit)) && wasSaved) await document.save();
}
