import { isDeepStrictEqual } from 'node:util';
import { generatePod } from '../podsecurity/pods';
import { ask, ourAnswer } from '../podsecurity/suite';
import { percent } from '../suite';
import type { Topic } from './topic';

const LEVELS = ['baseline', 'restricted'] as const;

export const podSecurity: Topic<object[]> = {
  counts: { recorded: 40, live: 200 },

  async ask(referee, seed, count) {
    const entries: Record<string, object>[] = await ask(referee, { seed, count });
    return entries.map((entry) => LEVELS.map((level) => entry[level]!));
  },

  judge(release, seed, answers) {
    const notes = answers.flatMap((theirs, index) => {
      const ours = LEVELS.map((level) => ourAnswer(generatePod(seed, index), level, release));
      return isDeepStrictEqual(ours, theirs) ? [] : `pod ${index}: ${JSON.stringify({ ours, theirs })}`;
    });
    const rows = [
      { pods: answers.length, 'same failed checks': percent(answers.length - notes.length, answers.length) },
    ];
    return { rows, notes, passed: notes.length === 0 };
  },
};
