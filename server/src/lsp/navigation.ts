import {
  type Location as ProtocolLocation,
  LSPErrorCodes,
  ResponseError,
  SymbolKind,
  type TextDocumentPositionParams,
} from './library';
import type { Editing } from '../service/editing';
import type { Location } from '../service/findings';
import { knowsKind } from './capabilities';
import { definitionsInSource } from './renderRequests';
import type { Session } from './session';
import { isRendered } from './uris';
import { CHANGED_ON_DISK, toWorkspaceEdit } from './workspaceEdit';

const MAX_SYMBOLS = 500;

/** Asks about a position once the workspace is loaded. If the text changed meanwhile, the position means nothing. */
export async function askAt<T>(
  session: Session,
  { textDocument: { uri }, position }: TextDocumentPositionParams,
  ask: (editing: Editing, offset: number, path: string) => T | undefined,
): Promise<T | null> {
  const version = session.documents.get(uri)?.version;
  const path = await session.ready(uri);
  return session.inbox.givingWay(() => {
    const editing = session.documents.get(uri)?.version === version ? session.service.editing(path) : undefined;
    return (editing && ask(editing, session.offsetOf(path, position), path)) ?? null;
  });
}

/** Editors match a symbol if the query's letters appear in it in order. */
function matchesLoosely(text: string, query: string): boolean {
  let from = 0;
  return [...query].every((letter) => (from = text.indexOf(letter, from) + 1) > 0);
}

export function registerNavigation(session: Session): void {
  const { connection, service } = session;
  const located = ({ path, start, end }: Location): ProtocolLocation => ({
    uri: session.uriOf(path),
    range: session.rangeOf(path, { start, end }),
  });

  connection.onDefinition(async (params, token) =>
    isRendered(params.textDocument.uri)
      ? (await definitionsInSource(session, params, token))?.map(located)
      : askAt(session, params, (editing, offset) => editing.definitions(offset).map(located)),
  );

  connection.onReferences((params) =>
    askAt(session, params, (editing, offset) =>
      editing.references(offset, params.context.includeDeclaration).map(located),
    ),
  );

  connection.onPrepareRename((params) =>
    askAt(session, params, (editing, offset, path) => {
      const rename = isRendered(params.textDocument.uri) ? undefined : editing.rename(offset);
      return rename && { range: session.rangeOf(path, rename.span), placeholder: rename.name };
    }),
  );

  connection.onRenameRequest((params) =>
    askAt(session, params, (editing, offset, path) => {
      const refuse = (reason: string): ResponseError => new ResponseError(LSPErrorCodes.RequestFailed, reason);
      if (!session.loader.isDone(path))
        throw refuse('Reading the workspace was cancelled, so some uses could be missed.');
      const change = editing.rename(offset)?.to(params.newName);
      if (change && 'refused' in change) throw refuse(change.refused);
      const edit = change && toWorkspaceEdit(session, change.files);
      if (change && !edit) throw refuse(CHANGED_ON_DISK);
      return edit;
    }),
  );

  connection.onWorkspaceSymbol(async ({ query }) => {
    for (const { roots } of service.environment.projects)
      for (const root of roots) await session.loader.start(`${root}/*`);
    const hasObjectKind = knowsKind(SymbolKind.Object, session.capabilities.workspace?.symbol?.symbolKind);
    const wanted = query.toLowerCase().replaceAll(' ', '');
    return service
      .loadedPaths()
      .flatMap((path) => service.editing(path)?.symbols() ?? [])
      .filter(({ name }) => matchesLoosely(name.toLowerCase(), wanted))
      .slice(0, MAX_SYMBOLS)
      .map((symbol) => ({
        name: symbol.name,
        containerName: symbol.container,
        kind: hasObjectKind ? SymbolKind.Object : SymbolKind.Class,
        location: located(symbol),
      }));
  });
}
