import { expect, test } from 'vitest';
import { Plan } from '../../../server/src/analysis/plan/plan';
import { readRecording } from '../recording';
import { type Answer, faultIn, planningOf, remedied } from './compare';
import { scenarioFor } from './scenario';
import { MOST_UNKNOWN, RECORDED_SEED } from './suite';

const recorded = readRecording<Answer>('plans');
const PART = 100;

function verdictOf(scenario) {
  const plan = planningOf(scenario).plan as Plan;
  expect(plan.unchecked()).toEqual([]);
  return plan.judgement.verdict;
}

test.each([0, 100, 200])('what fits always started, and what does not never did, from %i', (start) => {
  const verdicts = Array.from({ length: PART }, (_, i) => verdictOf(scenarioFor(RECORDED_SEED, start + i)));
  const faults = verdicts.flatMap((verdict, i) => faultIn({ verdict, unchecked: [] }, recorded[start + i]) ?? []);
  expect(faults).toEqual([]);
  expect(verdicts.filter((verdict) => verdict === 'unknown').length).toBeLessThanOrEqual(MOST_UNKNOWN * PART);
  for (const verdict of ['fits', 'order-dependent', 'does-not-fit']) expect(verdicts).toContain(verdict);
});

test('each remedy, written into the objects, starts every pod, and no smaller count of nodes has room', () => {
  const kinds = new Set();
  for (let index = 20; index < 60; index++) {
    const scenario = scenarioFor(RECORDED_SEED, index);
    const { remedies } = planningOf(scenario).result();
    for (const remedy of remedies) {
      kinds.add(remedy.kind);
      const after = remedied(scenario, remedy);
      const name = `${index}: ${remedy.description}`;
      if (!remedy.order) expect(verdictOf(after), name).toBe('fits');
      else {
        const place = ({ workload }) => remedy.order.indexOf(`${workload.kind}/${workload.metadata.name}`);
        const { judgement } = planningOf({ ...after, parts: after.parts.toSorted((a, b) => place(a) - place(b)) })
          .plan as Plan;
        expect(judgement.likely().bindings.length, name).toBe(after.parts.reduce((sum, { pods }) => sum + pods, 0));
      }
    }
    const first = remedies.find(({ addNodes }) => addNodes);
    if (!first) continue;
    const fewer = { ...first, addNodes: first.addNodes.map(({ like, count }) => ({ like, count: count - 1 })) };
    expect(verdictOf(remedied(scenario, fewer)), `${index}`).not.toBe('fits');
  }
  expect([...kinds].sort()).toEqual(['add-nodes', 'affinity', 'most-allocated', 'order', 'scale']);
});
