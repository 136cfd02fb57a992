import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { figure } from '../../server/src/base/words';
import { inScratch, kubefit, writeFiles } from '../support/scratch';
import { applicationFiles } from './manifests';
import { atMost, inTurns, median, timed } from './measure';
import { kubeconform, standaloneSchemas } from './peers';

function checkingRow(definitions, files, target) {
  const peer = kubeconform();
  return inScratch({}, async (folder) => {
    writeFiles(join(folder, 'schemas'), standaloneSchemas(definitions));
    writeFiles(join(folder, 'manifests'), applicationFiles(files));
    const flags = [
      '-strict',
      '-summary',
      '-schema-location',
      join(folder, 'schemas/{{ .ResourceKind }}.json'),
      'manifests',
    ];
    const sides = [
      () =>
        assert.match(
          kubefit(folder, ['check', 'manifests']).stdout,
          new RegExp(`^Checked ${figure(2 * files)} objects in ${figure(files)} files: no findings`),
        ),
      () =>
        assert.match(
          execFileSync(peer, flags, { cwd: folder, encoding: 'utf8' }),
          new RegExp(`Valid: ${2 * files}, Invalid: 0, Errors: 0, Skipped: 0`),
        ),
    ];
    const [ours, theirs] = (
      await inTurns(
        7,
        sides.map((side) => () => timed(side)),
      )
    ).map(median);
    return atMost(target, `\`kubefit check\` of ${figure(files)} files, against kubeconform`, ours, theirs);
  });
}

export async function checkingRows(definitions) {
  return [await checkingRow(definitions, 2000, 1.5), await checkingRow(definitions, 20_000, 1)];
}
