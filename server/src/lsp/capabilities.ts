import {
  type ClientCapabilities,
  CodeActionKind,
  type MarkupContent,
  MarkupKind,
  type ServerCapabilities,
  TextDocumentSyncKind,
} from './library';
import { withoutMarkup } from '../features/markdown';
import { TOKEN_TYPES } from '../features/provider';

export const FIX_ALL = `${CodeActionKind.SourceFixAll}.kubefit`;
/** Takes a title and a `WorkspaceEdit`. It stands in for the edit of a code action in a client that knows only commands. */
export const APPLY_EDIT = 'kubefit.applyEdit';
/** The last of the completion and symbol kinds that a client knows without saying so. */
const LAST_BASIC_KIND = 18;

/** Without a way to ask for another pull, findings from other files would never arrive. */
export function pullsDiagnostics({ textDocument, workspace }: ClientCapabilities): boolean {
  return textDocument?.diagnostic !== undefined && workspace?.diagnostics?.refreshSupport === true;
}

/** Those that the client can colour. A token's type is sent as its index here. */
export function tokenTypesFor({ textDocument }: ClientCapabilities): string[] {
  return TOKEN_TYPES.filter((type) => textDocument?.semanticTokens?.tokenTypes?.includes(type));
}

export function knowsKind(kind: number, support: { valueSet?: readonly number[] } | undefined): boolean {
  return support?.valueSet?.includes(kind) ?? kind <= LAST_BASIC_KIND;
}

/** In the first of the client's formats, which it lists by preference. */
export function markupFor(formats: readonly MarkupKind[] | undefined, markdown: string): MarkupContent {
  return formats?.[0] === MarkupKind.Markdown
    ? { kind: MarkupKind.Markdown, value: markdown }
    : { kind: MarkupKind.PlainText, value: withoutMarkup(markdown) };
}

/** A client that names no format takes only a string. */
export function documentationFor(
  formats: readonly MarkupKind[] | undefined,
  markdown: string | undefined,
): MarkupContent | string | undefined {
  return markdown && (formats ? markupFor(formats, markdown) : withoutMarkup(markdown));
}

function codeActionsFor({ textDocument, workspace }: ClientCapabilities): ServerCapabilities {
  if (textDocument?.codeAction?.codeActionLiteralSupport)
    return {
      codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, CodeActionKind.RefactorRewrite, FIX_ALL] },
    };
  return workspace?.applyEdit ? { codeActionProvider: true, executeCommandProvider: { commands: [APPLY_EDIT] } } : {};
}

export function serverCapabilities(client: ClientCapabilities): ServerCapabilities {
  const tokenTypes = tokenTypesFor(client);
  return {
    textDocumentSync: TextDocumentSyncKind.Incremental,
    hoverProvider: true,
    completionProvider: { triggerCharacters: ['.', '"', "'", '[', '(', '?', ':', '/'] },
    signatureHelpProvider: { triggerCharacters: ['(', ','] },
    definitionProvider: true,
    referencesProvider: true,
    renameProvider: client.textDocument?.rename?.prepareSupport ? { prepareProvider: true } : true,
    workspaceSymbolProvider: true,
    codeLensProvider: {},
    ...codeActionsFor(client),
    ...(tokenTypes.length > 0 && {
      semanticTokensProvider: { legend: { tokenTypes, tokenModifiers: [] }, full: true },
    }),
    ...(pullsDiagnostics(client) && {
      diagnosticProvider: { interFileDependencies: true, workspaceDiagnostics: false },
    }),
    ...(client.workspace?.workspaceFolders && {
      workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
    }),
  };
}
