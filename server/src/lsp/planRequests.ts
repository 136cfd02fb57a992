import { baseName, folderOf } from '../base/paths';
import { Planning, WhatIfError } from '../service/planning';
import type { LiveRelease } from '../service/releases/liveRelease';
import { PLAN_REPORT, type PlanAnswer, type PlanParams } from './planProtocol';
import type { Session } from './session';
import { pathOf } from './uris';

const RELEASE_FILE = /^(Chart\.yaml|[Kk]ustomization(\.ya?ml)?)$/;

/** What the plan view asks. */
export function registerPlanRequests(session: Session): void {
  const { connection, service, renders, loader, inbox } = session;

  /** Those with an output. Asking for a plan is asking for the render that it needs. */
  async function releasesOf(
    path: string | undefined,
    name: string | undefined,
  ): Promise<[LiveRelease | undefined, string[]]> {
    const all = path !== undefined && renders.mayRun ? service.releases.involving(path) : [];
    const chosen = all.find(({ release }) => release.name === name) ?? all[0];
    if (chosen && (chosen.isStale || !chosen.judged)) await renders.update(chosen);
    return chosen?.judged?.output ? [chosen, all.map(({ release }) => release.name)] : [undefined, []];
  }

  connection.onRequest(PLAN_REPORT, async (params: PlanParams): Promise<PlanAnswer> => {
    const path = pathOf(params.uri);
    const files = params.isFolder ? service.filesBelow(path) : [path];
    for (const file of files) if (!service.isLoadedAround(file)) await loader.start(file);
    const key = params.isFolder
      ? files.find((file) => folderOf(file) === path && RELEASE_FILE.test(baseName(file)))
      : path;
    const [live, releases] = await releasesOf(key, params.release);
    const release = live?.release.name;
    const title = release === undefined ? service.scopeOf(files[0] ?? path).displayPath(path) : `release ${release}`;
    return inbox.givingWay(() => {
      const contexts = (live ? [live.path] : files).flatMap((file) => service.contextOf(file) ?? []);
      try {
        const report = Planning.of(contexts, params.whatIf)?.report(params.triesEachNode ?? false, params.focus);
        const places = report?.workloads.map(({ file, line }) => ({ uri: session.uriOf(file), line: line - 1 })) ?? [];
        return { title, releases, release, report, places };
      } catch (error) {
        if (error instanceof WhatIfError) return { title, releases, release, places: [], mistake: error.message };
        throw error;
      }
    });
  });
}
