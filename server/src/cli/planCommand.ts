import { counted } from '../base/words';
import { Planning, type WhatIf, WhatIfError } from '../service/planning';
import { isFullySeen } from './fitCommand';
import { storyLines } from './formats/fitText';
import { displayPath, openInputs } from './inputs';
import { choice, type Flag, type Options, UsageError } from './options';
import { print, printJson } from './terminal';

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

export async function planCommand(options: Options): Promise<number> {
  const format = choice('format', options.format, ['text', 'json']);
  const [whatIf, triesEachNode] = [whatIfOf(options), options['each-node'] ?? false];
  const { service, paths } = await openInputs(options);
  const unseen = paths.filter((path) => !isFullySeen(service, path, 'Workloads'));
  let planning: Planning | undefined;
  try {
    const contexts = paths.flatMap((path) => service.contextOf(path) ?? []);
    planning = Planning.of(contexts, whatIf, unseen.map(displayPath));
  } catch (error) {
    throw error instanceof WhatIfError ? new UsageError(error.message) : error;
  }
  if (!planning) {
    const reason = `Nothing in ${counted(paths.length, 'file')} starts a pod.`;
    if (format === 'json') printJson(Planning.nothing(reason));
    else print(reason);
    return 0;
  }
  const result = planning.result(triesEachNode);
  const workloads = result.workloads.map((workload) => ({ ...workload, file: displayPath(workload.file) }));
  if (format === 'json') printJson({ ...result, workloads });
  else {
    print(...storyLines(planning.story(triesEachNode), true));
    if (planning.skipsNodeLoss(triesEachNode)) print('  Pass --each-node to try it.');
  }
  const verdicts = [result.verdict, triesEachNode && result.nodeLoss?.verdict];
  return verdicts.includes('does-not-fit') && result.inventorySource !== 'sample' ? 1 : 0;
}
