import {
  CompletionItemKind,
  CompletionItemTag,
  InsertTextFormat,
  InsertTextMode,
  MarkupKind,
  type CompletionItem,
} from 'vscode-languageserver/node';
import type { Completion } from '../features/provider';
import type { Session } from './session';
import { pathOf } from './uris';

const KINDS: Readonly<Record<Completion['kind'], CompletionItemKind>> = {
  kind: CompletionItemKind.Class,
  field: CompletionItemKind.Property,
  value: CompletionItemKind.EnumMember,
  reference: CompletionItemKind.Reference,
  function: CompletionItemKind.Method,
  variable: CompletionItemKind.Variable,
  snippet: CompletionItemKind.Snippet,
};

/** For a client that has no snippets: each stop becomes its default text. */
function withoutStops(snippet: string): string {
  return snippet.replace(
    /\\([$}\\])|\$\{\d+[:|]([^},|]*)[^}]*\}|\$\d+/g,
    (_, escaped = '', text = '') => escaped + text,
  );
}

/** Neither waits for the workspace to load: typing must not. */
export function registerCompletion(session: Session): void {
  const { connection, service } = session;

  connection.onCompletion(({ textDocument, position }) => {
    const path = pathOf(textDocument.uri);
    const hasSnippets = session.capabilities.textDocument?.completion?.completionItem?.snippetSupport === true;
    const items = service.editing(path)?.completions(session.offsetOf(path, position)) ?? [];
    return items.map(
      (
        { label, kind, edit, isSnippet, detail, documentation, filterText, deprecated, continues },
        i,
      ): CompletionItem => ({
        label,
        kind: KINDS[kind],
        detail,
        documentation: documentation && { kind: MarkupKind.Markdown, value: documentation },
        filterText,
        sortText: `${i}`.padStart(5, '0'),
        tags: deprecated ? [CompletionItemTag.Deprecated] : undefined,
        textEdit: {
          range: session.rangeOf(path, edit),
          newText: isSnippet && !hasSnippets ? withoutStops(edit.text) : edit.text,
        },
        insertTextFormat: isSnippet && hasSnippets ? InsertTextFormat.Snippet : InsertTextFormat.PlainText,
        insertTextMode: InsertTextMode.asIs,
        command:
          continues && session.isOwnClient ? { title: 'Suggest', command: 'editor.action.triggerSuggest' } : undefined,
      }),
    );
  });

  connection.onSignatureHelp(({ textDocument, position }) => {
    const path = pathOf(textDocument.uri);
    const help = service.editing(path)?.signature(session.offsetOf(path, position));
    if (!help) return null;
    const signatures = help.signatures.map(({ label, documentation, parameters }) => ({
      label,
      documentation: documentation && { kind: MarkupKind.Markdown, value: documentation },
      parameters: parameters.map((parameter) => ({ label: parameter })),
    }));
    return { ...help, signatures };
  });
}
