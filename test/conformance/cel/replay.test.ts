import { describe, expect, it } from 'vitest';
import { readRecording } from '../recording';
import { ourAnswer } from './compare';
import { RECORDED, questionSets } from './sets';
import type { Recorded } from './suite';

describe('selectors get the answers recorded from Kubernetes', () => {
  const recording = readRecording<Recorded>('cel');

  it.each(Object.entries(questionSets(RECORDED.seed, RECORDED.count)))('%s', (name, questions) => {
    const answers = recording.filter(({ set }) => set === name).map(({ answer }) => answer);
    expect(answers).toHaveLength(questions.length);
    const wrong = questions
      .map((question, i) => ({ ...question, ours: ourAnswer(question), recorded: answers[i] }))
      .filter(({ ours, recorded }) => JSON.stringify(ours) !== JSON.stringify(recorded));
    expect(wrong).toEqual([]);
  });
});
