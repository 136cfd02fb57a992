import { startsWithPath } from '../kube/value';
import type { Cursor, FileContext } from './provider';

/** `offset` is in the file's text. */
export function cursorAt(context: FileContext, fileOffset: number): Cursor | undefined {
  const { file } = context;
  const document = file.documentAt(fileOffset);
  if (!document) return undefined;
  const offset = fileOffset - (file.startOf(document) ?? 0);
  if (offset > document.text.length) return undefined;
  const { path, on } = document.hitTest(offset);
  const object = document.objects.find(({ root }) => startsWithPath(path, root.path));
  return { ...context, document, offset, object, field: document.root.at(...path), on };
}
