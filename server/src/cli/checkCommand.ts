import { sum } from '../base/collections';
import { isAtLeast } from '../rules/report';
import type { Finding } from '../service/findings';
import type { LiveRelease } from '../service/releases/liveRelease';
import { applyBaselines, checkBaselineFlags, writeBaseline } from './baseline';
import { fingerprintsOf, repositoryPath } from './fingerprints';
import { printGithub } from './formats/github';
import { printFindingsAsJson } from './formats/json';
import { place, type Placed, type Summary } from './formats/placed';
import { printSarif } from './formats/sarif';
import { printText } from './formats/text';
import { displayPath, type Inputs, openInputs } from './inputs';
import { choice, type Options } from './options';
import { notRendered, renderReleases } from './rendering';
import { withProgress } from './terminal';

/** The findings of the inputs, and of the configuration that they are judged by. */
function check({ service, paths }: Inputs, releases: readonly LiveRelease[] = []): Finding[] {
  const findings: Finding[] = [];
  const checked = new Set([...service.configFilesOf(paths), ...paths]);
  // A release's mistake may lie in a base or a helper that was not named.
  const behind = releases.flatMap(({ judged }) => judged?.findings.map(({ file }) => file.path) ?? []);
  for (const path of withProgress('Checking', [...new Set([...checked, ...behind])])) {
    for (const finding of service.findings(path)) if (finding.releases || checked.has(path)) findings.push(finding);
  }
  return findings;
}

export function findingsOf(inputs: Inputs): Placed[] {
  return check(inputs).map((finding) => place(inputs.service, finding));
}

function summaryOf(inputs: Inputs, releases: readonly LiveRelease[] | undefined): Summary {
  const { service, paths } = inputs;
  const rendered = releases?.filter(({ judged }) => judged?.output);
  const judged = [...notRendered(inputs, releases ?? []), ...(rendered ?? []).map(({ path }) => path)];
  const counts = judged.map((path) => service.countObjects(path));
  const total = (key: 'checked' | 'skipped'): number => sum(counts, (count) => count[key]);
  return { files: paths.length, checked: total('checked'), skipped: total('skipped'), releases: rendered?.length };
}

export async function checkCommand(options: Options): Promise<number> {
  const format = choice('format', options.format, ['text', 'json', 'sarif', 'github']);
  const threshold = choice('fail-on', options['fail-on'], ['error', 'warning']);
  checkBaselineFlags(options);
  const inputs = await openInputs(options);
  const releases = options.render ? await renderReleases(inputs) : undefined;
  if (options['write-baseline'] !== undefined)
    await writeBaseline(inputs, options['write-baseline'], check(inputs, releases));
  const all = check(inputs, releases);
  const { shown, counts } = applyBaselines(inputs, options, all);
  const summary = { ...summaryOf(inputs, releases), ...counts };

  const isForCodeHost = format === 'sarif' || format === 'github';
  const nameOf = (path: string): string => (isForCodeHost ? repositoryPath(path) : undefined) ?? displayPath(path);
  const findings = shown.map((finding) => place(inputs.service, finding, nameOf));
  if (format === 'sarif') {
    const fingerprints = fingerprintsOf(all);
    printSarif(
      findings,
      shown.map((finding) => fingerprints.get(finding)),
    );
  } else ({ text: printText, json: printFindingsAsJson, github: printGithub })[format](findings, summary);
  return findings.some(({ severity }) => isAtLeast(severity, threshold)) ? 1 : 0;
}
