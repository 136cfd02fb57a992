import { counted } from '../base/words';
import type { Verdict } from '../scheduler/attempt';
import { type FitOutcome, Fitting } from '../service/fitting';
import type { LiveRelease } from '../service/releases/liveRelease';
import type { Service } from '../service/service';
import { formatFit } from './formats/fitText';
import { place } from './formats/placed';
import { headline } from './formats/text';
import { displayPath, openInputs } from './inputs';
import { choice, type Options } from './options';
import { noteFailures, notRendered, renderReleases, sourceLine } from './rendering';
import { print, printJson, printNote, withProgress } from './terminal';

const TALLIES: readonly (readonly [Verdict, one: string, many: string])[] = [
  ['fits', 'fits', 'fit'],
  ['does-not-fit', 'does not fit', 'do not fit'],
  ['error', 'fails with an error', 'fail with an error'],
  ['unknown', 'unknown', 'unknown'],
];

function summaryOf(verdicts: readonly Verdict[], files: number): string {
  if (verdicts.length === 0) return `Nothing in ${counted(files, 'file')} asks for a device.`;
  const tallies = TALLIES.flatMap(([verdict, one, many]) => {
    const count = verdicts.filter((other) => other === verdict).length;
    return count === 0 ? [] : [`${count} ${count === 1 ? one : many}`];
  });
  return `${tallies.join(', ')}. Each object is judged on its own.`;
}

/** False, with a note, if some of `what` the file has may be missed. */
export function isFullySeen(service: Service, path: string, what = 'Claims'): boolean {
  const cause = service.localFindings(path).find(({ report }) => report.rule.hidesContent);
  if (cause) printNote(headline(place(service, cause)), `  ${what} in this file may be missed or miscounted.`);
  // Text that is too broken to be known as Kubernetes gets no finding.
  else if (service.fileAt(path)?.documents.some(({ problems }) => problems.some(({ kind }) => kind === 'syntax')))
    printNote(`${displayPath(path)} is not valid YAML, so ${what.toLowerCase()} in it may be missed.`);
  else return true;
  return false;
}

type PlacedOutcome = FitOutcome & { readonly file: string; readonly release?: string };

function outcomesOf(service: Service, release: LiveRelease): PlacedOutcome[] {
  const context = release.judged?.output && service.contextOf(release.path);
  return (context ? new Fitting(context).outcomes() : []).map((outcome) => {
    const result = outcome.result();
    const { file, line } = sourceLine(release, result.line);
    return { ...outcome, file, release: release.release.name, result: () => ({ ...result, line }) };
  });
}

export async function fitCommand(options: Options): Promise<number> {
  const format = choice('format', options.format, ['text', 'json']);
  const failOn = choice('fail-on', options['fail-on'], ['misfit', 'unknown']);
  const inputs = await openInputs(options);
  const { service } = inputs;
  const releases = options.render ? await renderReleases(inputs) : [];
  const outcomes: PlacedOutcome[] = [];
  let mayMissClaims = !noteFailures(service, releases);
  for (const path of withProgress('Fitting', notRendered(inputs, releases))) {
    const context = service.contextOf(path);
    if (!isFullySeen(service, path)) mayMissClaims = true;
    for (const outcome of context ? new Fitting(context).outcomes() : [])
      outcomes.push({ ...outcome, file: displayPath(path) });
  }
  for (const release of releases) outcomes.push(...outcomesOf(service, release));
  const results = outcomes.map(({ file, release, result }) => ({ file, ...result(), release }));
  if (format === 'json') printJson({ results });
  else {
    for (const { file, release, result, story } of outcomes) print(...formatFit(file, result(), story(), release), '');
    print(
      summaryOf(
        results.map(({ verdict }) => verdict),
        inputs.paths.length,
      ),
    );
  }
  const hasUnknown = mayMissClaims || results.some(({ verdict }) => verdict === 'unknown');
  return outcomes.some(({ isFailure }) => isFailure) || (failOn === 'unknown' && hasUnknown) ? 1 : 0;
}
