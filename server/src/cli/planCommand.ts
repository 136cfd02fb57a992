import { startsPods } from '../analysis/plan/members';
import { counted } from '../base/words';
import { runAll } from '../host/renderers';
import { Planning, type PlanResult, type WhatIf, WhatIfError } from '../service/planning';
import { kindSpot, type LiveRelease } from '../service/releases/liveRelease';
import type { Service } from '../service/service';
import { isFullySeen } from './fitCommand';
import { storyLines } from './formats/fitText';
import { displayPath, openInputs } from './inputs';
import { choice, type Flag, type Options, UsageError } from './options';
import { noteFailures, renderReleases, sourceLine } from './rendering';
import { type Line, print, printJson, printNote, styled } from './terminal';

function assignments(flag: Flag, form: string, given: readonly string[] = []): [name: string, count: number][] {
  return given.map((text) => {
    const [, name, count] = /^(.+)=(\d{1,9})$/.exec(text) ?? [];
    if (name === undefined) throw new UsageError(`--${flag} takes ${form}=N, with a whole number, not "${text}".`);
    return [name, Number(count)];
  });
}

function whatIfOf(options: Options): WhatIf {
  return {
    drain: options.drain?.flatMap((names) => names.split(',')),
    addNodes: assignments('add-nodes', 'LIKE_NODE', options['add-nodes']).map(([like, count]) => ({ like, count })),
    scale: assignments('scale', 'KIND/NAME', options.scale).map(([workload, count]) => ({ workload, count })),
  };
}

/** What is planned together: the files that were named, or one release. */
interface Group {
  readonly paths: readonly string[];
  readonly release?: LiveRelease;
}

interface Planned {
  readonly result: PlanResult;
  readonly release?: string;
  lines(): Line[];
}

const WORST_FIRST: readonly PlanResult['verdict'][] = ['does-not-fit', 'unknown', 'order-dependent', 'fits'];

function withoutPlan(reason: string, release?: string): Planned {
  return { result: Planning.nothing(reason), release, lines: () => [reason] };
}

/** `undefined` if nothing in the group starts a pod. Throws `WhatIfError`. */
async function planFor(service: Service, { paths, release }: Group, options: Options): Promise<Planned | undefined> {
  const name = release?.release.name;
  if (release && !release.judged?.output) return withoutPlan('It could not be rendered.', name);
  const triesEachNode = options['each-node'] ?? false;
  const unseen = paths.filter((path) => !isFullySeen(service, path, 'Workloads'));
  const contexts = paths.flatMap((path) => service.contextOf(path) ?? []);
  const planning = Planning.of(contexts, whatIfOf(options), unseen.map(displayPath));
  if (!planning) return undefined;
  const result = planning.result(triesEachNode);
  if (release) await runAll(release.originsOf(release.judged?.output?.objects.filter(startsPods).map(kindSpot) ?? []));
  const workloads = result.workloads.map((workload) => ({
    ...workload,
    ...(workload.file === release?.path ? sourceLine(release, workload.line) : { file: displayPath(workload.file) }),
  }));
  const lines = (): Line[] => [
    ...storyLines(planning.story(triesEachNode), true),
    ...(planning.skipsNodeLoss(triesEachNode) ? ['  Pass --each-node to try it.'] : []),
  ];
  return { result: { ...result, workloads }, release: name, lines };
}

/** Releases are alternatives, so each has a plan of its own. A what-if need not suit them all. */
async function plansFor(service: Service, groups: readonly Group[], options: Options): Promise<Planned[]> {
  const [plans, mistakes]: [Planned[], [Group, WhatIfError][]] = [[], []];
  for (const group of groups) {
    try {
      const plan = await planFor(service, group, options);
      if (plan) plans.push(plan);
    } catch (error) {
      if (!(error instanceof WhatIfError)) throw error;
      mistakes.push([group, error]);
    }
  }
  if (mistakes[0] && plans.length === 0) throw new UsageError(mistakes[0][1].message);
  for (const [{ release }, { message }] of mistakes)
    printNote(
      `kubefit: ${release ? `Release ${release.release.name} is` : 'The other files are'} left out. ${message}`,
    );
  return plans;
}

export async function planCommand(options: Options): Promise<number> {
  const format = choice('format', options.format, ['text', 'json']);
  // A flag's mistake is told before any program runs.
  whatIfOf(options);
  const inputs = await openInputs(options);
  const { service, paths } = inputs;
  const releases = options.render ? await renderReleases(inputs) : [];
  noteFailures(service, releases);
  const others = paths.filter((path) => !releases.some((release) => release.isMadeFrom(path)));
  const hasPods = (path: string): boolean =>
    service.fileAt(path)?.objects.some(startsPods) === true && !service.fileAt(path)?.imported;
  const groups = [
    ...releases.map((release) => ({ paths: [release.path], release })),
    ...(releases.length === 0 || others.some(hasPods) ? [{ paths: others }] : []),
  ];
  const found = await plansFor(service, groups, options);
  const plans = found.length > 0 ? found : [withoutPlan(`Nothing in ${counted(paths.length, 'file')} starts a pod.`)];

  const results = plans.map(({ result, release }) => ({ ...result, release }));
  const verdict = WORST_FIRST.find((one) => results.some((result) => result.verdict === one));
  if (format === 'json') printJson(results.length === 1 && results[0] ? results[0] : { verdict, plans: results });
  else {
    for (const [index, { release, lines }] of plans.entries()) {
      const title = release === undefined ? 'The other files' : `Release ${release}`;
      print(
        ...(index > 0 ? [''] : []),
        ...(releases.length > 0 && found.length > 0 ? [styled('bold', title)] : []),
        ...lines(),
      );
    }
  }
  const fails = ({ verdict, nodeLoss, inventorySource }: PlanResult): boolean =>
    [verdict, options['each-node'] && nodeLoss?.verdict].includes('does-not-fit') && inventorySource !== 'sample';
  return results.some(fails) ? 1 : 0;
}
