import { expect, test } from 'vitest';
import { readRecording } from '../recording';
import { answerOf, keepsPromise, suggested, type Answer } from './answers';
import { recordedScenario } from './suite';

const recorded = readRecording<Answer>('fit');

test('verdicts, nodes, devices and copies are those of the upstream allocator', () => {
  recorded.forEach((answer, index) => {
    const scenario = recordedScenario(index);
    expect(answerOf(scenario), `scenario ${index}`).toEqual(answer);

    if (index < 400) expect(answerOf(scenario, { plainSteps: 0 }), `scenario ${index}, pruned`).toEqual(answer);
  });
});

test('every suggested change fits, as many times as it says', () => {
  const changes = recorded.slice(0, 300).flatMap(({ verdict }, index) => {
    const scenario = recordedScenario(index);
    return verdict === 'does-not-fit' ? suggested(scenario) : [];
  });
  expect(changes.length).toBeGreaterThan(100);
  const broken = changes.filter(({ scenario, copies }) => !keepsPromise(answerOf(scenario), copies, scenario));
  expect(broken.map(({ title }) => title)).toEqual([]);
});
