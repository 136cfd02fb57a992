import { MarkupKind, SemanticTokensBuilder } from 'vscode-languageserver/node';
import { TOKEN_TYPES } from '../features/provider';
import { askAt } from './navigation';
import type { Session } from './session';
import { pathOf } from './uris';

/** What is shown on the text: hovers, verdict lenses and the colours of selectors. */
export function registerDecorations(session: Session): void {
  const { connection, service } = session;

  connection.onHover((params) =>
    askAt(session, params, (editing, offset, path) => {
      const hover = editing.hover(offset);
      return (
        hover && {
          contents: { kind: MarkupKind.Markdown, value: hover.markdown },
          range: session.rangeOf(path, hover.span),
        }
      );
    }),
  );

  const withLenses = new Set<string>();
  connection.onCodeLens(async ({ textDocument: { uri } }) => {
    const path = await session.ready(uri);
    const lenses = session.showsLenses ? (service.editing(path)?.lenses() ?? []) : [];
    withLenses.add(uri);
    return lenses.map(({ title, tooltip, command, ...span }) => {
      const range = session.rangeOf(path, span);
      return { range, command: { title, tooltip, command, arguments: [uri, range.start.line] } };
    });
  });
  // The client asks again by itself only for the file being edited, but a verdict also rests on other files.
  let changedElsewhere = false;
  session.on('change', (path) => {
    changedElsewhere ||= [...withLenses].some((uri) => pathOf(uri) !== path);
  });
  session.on('settled', () => {
    if (changedElsewhere && session.capabilities.workspace?.codeLens?.refreshSupport) {
      connection.sendRequest('workspace/codeLens/refresh').catch(() => undefined);
    }
    changedElsewhere = false;
  });
  session.documents.onDidClose(({ document }) => withLenses.delete(document.uri));

  connection.languages.semanticTokens.on(({ textDocument }) => {
    const path = pathOf(textDocument.uri);
    const builder = new SemanticTokensBuilder();
    const lines = service.fileAt(path)?.lines;
    for (const token of service.editing(path)?.tokens() ?? []) {
      const { start, end } = session.rangeOf(path, token);
      for (let line = start.line; line <= end.line; line++) {
        const from = line === start.line ? start.character : 0;
        const to = line === end.line ? end.character : (lines?.textOf(line).length ?? 0);
        if (to > from) builder.push(line, from, to - from, TOKEN_TYPES.indexOf(token.type), 0);
      }
    }
    return builder.build();
  });
}
