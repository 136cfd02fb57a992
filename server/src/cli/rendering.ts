import { availableParallelism } from 'node:os';
import { counted } from '../base/words';
import { holdingInterrupts } from '../host/interrupts';
import { runAll } from '../host/renderers';
import { kindSpot, type LiveRelease } from '../service/releases/liveRelease';
import type { Service } from '../service/service';
import { place } from './formats/placed';
import { headline } from './formats/text';
import { displayPath, type Inputs } from './inputs';
import { printNote, showStatus } from './terminal';

/** For `--render`: renders each release that one of the inputs has a part in, with a note for those that are skipped. */
export async function renderReleases({ service, paths }: Inputs): Promise<LiveRelease[]> {
  const releases = [...new Set(paths.flatMap((path) => service.releases.involving(path)))];
  const waiting = releases.entries();
  const work = async (signal: AbortSignal): Promise<void> => {
    for (const [index, release] of waiting) {
      showStatus(`Rendering ${index + 1} of ${counted(releases.length, 'release')}`);
      await runAll(release.update(), signal);
    }
  };
  // The temporary copies may hold secrets, so each is removed before the command ends.
  await holdingInterrupts(async (signal) => {
    const workers = Array.from({ length: Math.min(availableParallelism(), 8) }, () => work(signal));
    await Promise.allSettled(workers);
    await Promise.all(workers);
  });
  showStatus('');
  const notes = releases.flatMap(({ release, judged }) => {
    const result = judged?.result;
    if (result?.is === 'skipped') return `Release ${release.name} is not rendered: ${result.reason}.`;
    return result?.is === 'no-program'
      ? `${release.tool === 'helm' ? 'Charts' : 'Overlays'} are not rendered: ${result.reason}.`
      : [];
  });
  for (const note of releases.length > 0 ? new Set(notes) : ['There is no chart or kustomization to render.'])
    printNote(`kubefit: ${note}`);
  return releases;
}

/** The inputs that no output stands for. */
export function notRendered({ paths }: Inputs, releases: readonly LiveRelease[]): string[] {
  const replaced = new Set(releases.flatMap(({ judged }) => (judged?.output ? [...judged.rendering.manifests] : [])));
  return paths.filter((path) => !replaced.has(path));
}

/** For a command that lists no findings. False if some release has no output. */
export function noteFailures(service: Service, releases: readonly LiveRelease[]): boolean {
  const unrendered = releases.filter(({ judged }) => !judged?.output);
  const paths = new Set(unrendered.flatMap(({ judged }) => judged?.findings.map(({ file }) => file.path) ?? []));
  for (const finding of [...paths].flatMap((path) => service.findings(path)))
    if (finding.releases && finding.report.rule.hidesContent) printNote(headline(place(service, finding)));
  return unrendered.length === 0;
}

/** Where the object on a line of the output is written. Lines start at 1. */
export function sourceLine({ judged, path }: LiveRelease, line: number): { file: string; line: number } {
  const { output, rendering } = judged ?? {};
  const [object] = output?.documentAt(output.lines.startOf(line - 1))?.objects ?? [];
  const origin = object && rendering?.originOf(kindSpot(object));
  const position = origin && rendering?.sources.fileAt(origin.path)?.lines.positionAt(origin.start);
  return origin && position
    ? { file: displayPath(origin.path), line: position.line + 1 }
    : { file: displayPath(path), line };
}
