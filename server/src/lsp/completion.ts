import {
  type CompletionItem,
  CompletionItemKind,
  CompletionItemTag,
  InsertTextFormat,
  InsertTextMode,
} from './library';
import { withoutIcons } from '../base/labels';
import type { Completion } from '../features/provider';
import { documentationFor, knowsKind } from './capabilities';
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
    const {
      completionItem: client = {},
      completionItemKind,
      insertTextMode,
    } = session.capabilities.textDocument?.completion ?? {};
    const hasTags = client.tagSupport?.valueSet?.includes(CompletionItemTag.Deprecated);
    const takesAsIs = client.insertTextModeSupport?.valueSet?.includes(InsertTextMode.asIs);
    // Such a client adds the indentation of the cursor's line to each new line, so the text must come without it.
    const line =
      !takesAsIs && insertTextMode === InsertTextMode.adjustIndentation
        ? service.fileAt(path)?.lines.textOf(position.line)
        : '';
    const indentation = /^ */.exec(line?.slice(0, position.character) ?? '')?.[0];
    const items = service.editing(path)?.completions(session.offsetOf(path, position)) ?? [];
    return items.map(
      (
        { label, kind, edit, isSnippet, detail, documentation, filterText, deprecated, continues },
        i,
      ): CompletionItem => {
        const text = edit.text.replaceAll(`\n${indentation}`, '\n');
        return {
          label: withoutIcons(label),
          kind: knowsKind(KINDS[kind], completionItemKind) ? KINDS[kind] : CompletionItemKind.Value,
          detail,
          documentation: documentationFor(client.documentationFormat, documentation),
          filterText,
          sortText: `${i}`.padStart(5, '0'),
          ...(deprecated &&
            (hasTags ? { tags: [CompletionItemTag.Deprecated] } : client.deprecatedSupport && { deprecated })),
          textEdit: {
            range: session.rangeOf(path, edit),
            newText: isSnippet && !client.snippetSupport ? withoutStops(text) : text,
          },
          insertTextFormat: isSnippet && client.snippetSupport ? InsertTextFormat.Snippet : InsertTextFormat.PlainText,
          insertTextMode: takesAsIs ? InsertTextMode.asIs : undefined,
          command:
            continues && session.isOwnClient
              ? { title: 'Suggest', command: 'editor.action.triggerSuggest' }
              : undefined,
        };
      },
    );
  });

  connection.onSignatureHelp(({ textDocument, position }) => {
    const path = pathOf(textDocument.uri);
    const help = service.editing(path)?.signature(session.offsetOf(path, position));
    if (!help) return null;
    const client = session.capabilities.textDocument?.signatureHelp?.signatureInformation;
    const signatures = help.signatures.map(({ label, documentation, parameters }) => ({
      label,
      documentation: documentationFor(client?.documentationFormat, documentation),
      parameters: parameters.map((parameter) => ({ label: parameter })),
    }));
    return { ...help, signatures };
  });
}
