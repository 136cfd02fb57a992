import { describe, expect, test } from 'vitest';
import { DEFAULT_RELEASE } from '../../../server/src/kube/releases';
import { releasesOf } from '../../referee/releaseFlag';
import { readRecording } from '../recording';
import { RECORDED_SEED } from './topic';
import { TOPICS } from './topics';

/** Every recorded answer that Kubefit does not give. Remove a line when its miss is mended. */
const KNOWN_MISSES: Record<string, string[]> = {
  '1.34 validation': ['caught elsewhere: mutant 180'],
  '1.35 validation': ['caught elsewhere: mutant 310'],
};

describe.each(releasesOf('others'))('Kubernetes $name gave the answers that Kubefit gives', (release) => {
  test.each(Object.keys(TOPICS))('%s', (name) => {
    const answers = readRecording(name, release);
    expect(answers.length).toBeGreaterThanOrEqual(Math.max(1, TOPICS[name]!.counts.recorded));
    const { notes } = TOPICS[name]!.judge(release, RECORDED_SEED, answers);
    expect(notes.map((note) => note.split(',')[0])).toEqual(KNOWN_MISSES[`${release.name} ${name}`] ?? []);
  });
});

test('fixtures of older releases are accepted by the default one once they are migrated', () => {
  const { rows, notes } = TOPICS.upgrades!.judge(DEFAULT_RELEASE, RECORDED_SEED, readRecording('upgrades'));
  expect(rows.length).toBeGreaterThan(0);
  expect(notes).toEqual([]);
});
