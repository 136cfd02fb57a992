import { SemanticTokensBuilder } from './library';
import { withoutIcons } from '../base/labels';
import { markupFor, tokenTypesFor } from './capabilities';
import { askAt } from './navigation';
import { hoverOfReleases } from './renderRequests';
import type { Session } from './session';
import { pathOf } from './uris';

/** What is shown on the text: hovers, verdict lenses and the colours of selectors. */
export function registerDecorations(session: Session): void {
  const { connection, service } = session;

  connection.onHover(async (params, token) => {
    const isInRelease = service.releases.judgedWith(pathOf(params.textDocument.uri)).length > 0;
    const ofReleases = isInRelease ? await hoverOfReleases(session, params, token) : undefined;
    return askAt(session, params, (editing, offset, path) => {
      const hover = editing.hover(offset, { withoutVerdict: ofReleases !== undefined });
      const markdown = [ofReleases ?? [], hover?.markdown ?? []].flat().join('\n\n---\n\n');
      if (!markdown) return undefined;
      return {
        contents: markupFor(session.capabilities.textDocument?.hover?.contentFormat, markdown),
        range: hover && session.rangeOf(path, hover.span),
      };
    });
  });

  const withLenses = new Set<string>();
  connection.onCodeLens(async ({ textDocument: { uri } }) => {
    const path = await session.ready(uri);
    const lenses = await session.inbox.givingWay(() => (session.showsLenses ? service.lenses(path) : []));
    withLenses.add(uri);
    return lenses.map(({ title, tooltip, command, output, ...span }) => {
      const range = session.rangeOf(path, span);
      const about = output ? [session.uriOf(output.path), output.line, output.release] : [uri, range.start.line];
      // Other clients lack the command, so there the lens is only a label.
      const click = session.isOwnClient ? { tooltip, command, arguments: about } : { command: '' };
      return { range, command: { title: withoutIcons(title), ...click } };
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
    const types = tokenTypesFor(session.capabilities);
    const lines = service.fileAt(path)?.lines;
    for (const token of service.editing(path)?.tokens() ?? []) {
      if (!types.includes(token.type)) continue;
      const { start, end } = session.rangeOf(path, token);
      for (let line = start.line; line <= end.line; line++) {
        const from = line === start.line ? start.character : 0;
        const to = line === end.line ? end.character : (lines?.textOf(line).length ?? 0);
        if (to > from) builder.push(line, from, to - from, types.indexOf(token.type), 0);
      }
    }
    return builder.build();
  });
}
