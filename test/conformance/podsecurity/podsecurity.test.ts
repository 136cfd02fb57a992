import { expect, test } from 'vitest';
import { BASELINE } from '../../../server/src/kube/podSecurity/baseline';
import { LEVELS } from '../../../server/src/kube/podSecurity/policy';
import { RESTRICTED } from '../../../server/src/kube/podSecurity/restricted';
import { readRecording } from '../recording';
import { generatePod } from './pods';
import { ourAnswer } from './suite';

const entries = readRecording('podsecurity');

test.each(LEVELS)(
  'the same checks fail as in Kubernetes at level %s, in every policy version',
  (level) => {
    expect(entries.length).toBeGreaterThanOrEqual(500);
    for (const entry of entries) {
      const pod = generatePod(entry.seed, entry.index);
      expect(ourAnswer(pod, level), JSON.stringify(pod)).toEqual(entry[level]);
    }
  },
  30_000,
);

test('the recorded pods trip every control', () => {
  const answers = entries.flatMap(({ baseline, restricted }) => [baseline, restricted].flatMap(Object.values));
  const tripped = new Set(answers.flatMap((answer) => answer.split(' ')).filter(Boolean));
  expect([...tripped].sort()).toEqual([...BASELINE, ...RESTRICTED].map(({ id }) => id).sort());
});
