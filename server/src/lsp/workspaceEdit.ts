import { CreateFile, TextDocumentEdit, type TextEdit as ProtocolEdit, type WorkspaceEdit } from './library';
import { changedLines } from '../service/changedLines';
import type { FileChange } from '../service/changes';
import type { FixedFile } from '../service/fixAll';
import type { Session } from './session';

export const CHANGED_ON_DISK = 'A file that this would edit has just changed on disk. Try again.';

/** The client may be slow to report a change to a file that is not open, or may not watch files at all. */
function isCurrent(session: Session, { path, before }: FileChange): boolean {
  if (session.versionOf(path) !== null) return true;
  session.service.changedOnDisk(path);
  const same = session.service.fileAt(path)?.text === before;
  if (!same) session.emit('change');
  return same;
}

/** Not every client can create a file. */
export function isPossible({ capabilities }: Session, files: readonly FileChange[]): boolean {
  const { documentChanges, resourceOperations } = capabilities.workspace?.workspaceEdit ?? {};
  return (
    (documentChanges && resourceOperations?.includes('create')) || files.every(({ before }) => before !== undefined)
  );
}

/**
 * Each open file's edits carry its version, so the client refuses them if the text has changed since. `undefined` if
 * another file no longer holds the text that they were made for.
 */
export function toWorkspaceEdit(session: Session, files: readonly FileChange[]): WorkspaceEdit | undefined {
  if (!files.every((file) => isCurrent(session, file))) return undefined;
  const editsOf = ({ path, edits }: FileChange): ProtocolEdit[] =>
    edits.map((edit) => ({ range: session.rangeOf(path, edit), newText: edit.text }));
  if (!session.capabilities.workspace?.workspaceEdit?.documentChanges) {
    return { changes: Object.fromEntries(files.map((file) => [session.uriOf(file.path), editsOf(file)])) };
  }
  return {
    documentChanges: files.flatMap((file) => {
      const uri = session.uriOf(file.path);
      const edit = TextDocumentEdit.create({ uri, version: session.versionOf(file.path) }, editsOf(file));
      return file.before === undefined ? [CreateFile.create(uri), edit] : [edit];
    }),
  };
}

/** Only the lines that differ, so that cursors, folds and the preview stay meaningful. */
export function changeOf(file: FixedFile): FileChange {
  return { path: file.path, before: file.before, edits: changedLines(file) };
}
