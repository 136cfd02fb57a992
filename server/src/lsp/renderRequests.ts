import type { CancellationToken, TextDocumentPositionParams } from './library';
import type { KubeObject } from '../manifest/objects';
import type { Location } from '../service/findings';
import type { LiveRelease } from '../service/releases/liveRelease';
import { fittedAt, releaseHover, sourcesOf } from '../service/releases/positions';
import { type ReleaseChoice, RELEASES, RENDERED_TEXT, TRUST_GRANTED } from './renderProtocol';
import type { Session } from './session';
import { pathOf } from './uris';

function textOf({ judged }: LiveRelease): string {
  const result = judged?.result;
  if (result?.is === 'rendered') return result.text;
  const causes =
    result?.is === 'failed' ? result.failures.map(({ message }) => message) : [result?.reason ?? 'it was cancelled'];
  return causes.map((cause) => `# Not rendered: ${cause.replace(/\s+/g, ' ')}\n`).join('');
}

/** Each release's verdict as Markdown, on a line that it rests on. */
export async function hoverOfReleases(
  session: Session,
  { textDocument: { uri }, position }: TextDocumentPositionParams,
  token: CancellationToken,
): Promise<string | undefined> {
  const { service, renders, inbox } = session;
  const path = pathOf(uri);
  const [file, offset] = [service.fileAt(path), session.offsetOf(path, position)];
  if (!file) return undefined;
  const found: { live: LiveRelease; object: KubeObject }[] = [];
  for (const live of service.releases.judgedWith(path))
    for (const object of (await renders.run(() => fittedAt(file, offset, live), token)) ?? [])
      found.push({ live, object });
  const markdown =
    found.length > 0 && (await inbox.givingWay(() => service.fileAt(path) === file && releaseHover(found)));
  return markdown || undefined;
}

/** In a release's output, where the text at a position is written. */
export async function definitionsInSource(
  session: Session,
  { textDocument: { uri }, position }: TextDocumentPositionParams,
  token: CancellationToken,
): Promise<Location[] | undefined> {
  const path = pathOf(uri);
  const live = session.service.releases.at(path);
  return live && session.renders.run(() => sourcesOf(live, session.offsetOf(path, position)), token);
}

export function registerRenderRequests(session: Session): void {
  const { connection, service, renders, loader } = session;
  const loaded = async (uri: string): Promise<string> => {
    const path = pathOf(uri);
    if (!service.isLoadedAround(path)) await loader.start(path);
    return path;
  };

  session.on('change', (path) => renders.noticeChange(path !== undefined));
  connection.onShutdown(() => renders.stop());
  connection.onNotification(TRUST_GRANTED, () => {
    renders.isTrusted = true;
    renders.noticeChange(true);
  });

  connection.onRequest(RELEASES, async ({ uri }: { uri: string }): Promise<ReleaseChoice[]> => {
    const path = await loaded(uri);
    const involved = service.releases.involving(path);
    return (involved.length > 0 ? involved : service.releases.around(path)).map(({ release, path: output }) => ({
      name: release.name,
      tool: release.tool,
      folder: service.scopeOf(path).displayPath(release.folder),
      uri: session.uriOf(output),
    }));
  });

  connection.onRequest(RENDERED_TEXT, async ({ uri }: { uri: string }): Promise<string> => {
    if (!renders.mayRun) return '# Not rendered: Helm and Kustomize run only in a trusted workspace.\n';
    const path = await loaded(uri);
    const live = service.releases.around(path).find((release) => release.path === path);
    if (live) await renders.update(live);
    return live ? textOf(live) : '# There is no such release any more.\n';
  });
}
