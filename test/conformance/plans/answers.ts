import type { Referee } from '../../referee/client';
import { Random } from '../random';
import { type Answer, handleOf } from './compare';
import type { Part, Scenario } from './scenario';

/** In turn: the first of the best nodes, the last, and then by chance. */
const tieBreakOf = (run: number): number => (run < 2 ? run : 6 + run);

async function startsAll(
  referee: Referee,
  scenario: Scenario,
  steps: readonly Part[][],
  run: number,
): Promise<boolean> {
  const { parts, ...cluster } = scenario;
  const objects = steps.map((step) => step.flatMap(({ companions, workload }) => [...companions, workload]));
  const { steps: outcomes } = await referee.schedule({ ...cluster, steps: objects, tieBreak: tieBreakOf(run) });
  const wanted = parts.reduce((sum, { pods }) => sum + pods, 0);
  return outcomes.at(-1)!.pods.filter(({ started }) => started).length === wanted;
}

/** In the order written, backwards, at once, and then in shuffled orders. With `order`, in that one each time. */
export async function refereeAnswer(
  referee: Referee,
  scenario: Scenario,
  runs: number,
  order?: readonly string[] | null,
): Promise<Answer> {
  const { parts } = scenario;
  const random = new Random('orders', JSON.stringify(parts));
  const inTurn = (some: readonly Part[]): Part[][] => some.map((part) => [part]);
  const given = order && inTurn(parts.toSorted((a, b) => order.indexOf(handleOf(a)) - order.indexOf(handleOf(b))));
  let started = 0;
  for (let run = 0; run < runs; run++) {
    const steps = given ?? [inTurn(parts), inTurn(parts.toReversed()), [parts]][run] ?? inTurn(random.shuffle(parts));
    started += Number(await startsAll(referee, scenario, steps, run));
  }
  return { runs, started };
}
