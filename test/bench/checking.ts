import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { inScratch, kubefit, writeFiles } from '../support/scratch';
import { applicationFiles } from './manifests';
import { atMost, inTurns, median, timed } from './measure';
import { kubeconform, standaloneSchemas } from './peers';

export function checkingRows(definitions) {
  const peer = kubeconform();
  return inScratch({}, async (folder) => {
    writeFiles(join(folder, 'schemas'), standaloneSchemas(definitions));
    writeFiles(join(folder, 'manifests'), applicationFiles(2000));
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
          /^Checked 4,000 objects in 2,000 files: no findings/,
        ),
      () =>
        assert.match(
          execFileSync(peer, flags, { cwd: folder, encoding: 'utf8' }),
          /Valid: 4000, Invalid: 0, Errors: 0, Skipped: 0/,
        ),
    ];
    const [ours, theirs] = (
      await inTurns(
        7,
        sides.map((side) => () => timed(side)),
      )
    ).map(median);
    return [atMost(1.5, '`kubefit check` of 2,000 files, against kubeconform', ours, theirs)];
  });
}
