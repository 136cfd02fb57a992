import type { Release } from '../../../server/src/kube/releases/release';
import { readBundled } from '../../support/project';
import { defaultTarget } from '../../support/target';
import { agreement, type Answer, ASPECTS, ourAnswer, refereeAnswer } from '../cel/compare';
import type { Question } from '../cel/generator';
import { questionSets } from '../cel/sets';
import { percent } from '../suite';
import type { Topic } from './topic';

const RECORDED_COUNT = 200;
/** A recording has only one in so many of the questions that no seed changes. */
const THINNING = 8;

function questionsFor(release: Release, seed: number, count: number): (Question & { set: string })[] {
  const hasLists = defaultTarget(readBundled, release).gates.info('DRAListTypeAttributes') !== undefined;
  return Object.entries(questionSets(seed, count)).flatMap(([set, questions]) =>
    questions
      .filter((_, i) => count > RECORDED_COUNT || !['edges', 'cel-spec'].includes(set) || i % THINNING === 0)
      .map((question) => ({
        ...question,
        set,
        isRevised: release.behaviour.hasRevisedCel,
        lacksListExtensions: release.behaviour.lacksListExtensions,
        listAttributes: hasLists && question.listAttributes,
      })),
  );
}

/** The first entry is the count. */
export const cel: Topic<Answer | number> = {
  counts: { recorded: RECORDED_COUNT, live: 6000 },

  ask: (referee, seed, count) =>
    Promise.all([
      count,
      ...questionsFor(referee.release, seed, count).map((question) => refereeAnswer(referee, question)),
    ]),

  judge(release, seed, [count, ...answers]) {
    const trials = questionsFor(release, seed, count as number).map((question, i) => {
      const [ours, theirs] = [ourAnswer(question), answers[i] as Answer];
      return { question, ours, theirs, found: agreement(ours, theirs) };
    });
    let passed = true;
    const shares = ASPECTS.map((aspect) => {
      const cases = trials.filter(({ found }) => aspect in found);
      const same = cases.filter(({ found }) => found[aspect]).length;
      passed &&= same >= cases.length * (aspect === 'cost' ? 0.99 : 0.999);
      return [aspect, percent(same, cases.length)];
    });
    const notes = trials
      .filter(({ found }) => Object.values(found).includes(false))
      .sort((a, b) => a.question.expression.length - b.question.expression.length)
      .map(
        ({ question, ours, theirs }) =>
          `${question.expression} (lists: ${question.listAttributes}): ours ${Object.values(ours).join()}, theirs ${Object.values(theirs).join()}`,
      );
    return { rows: [{ expressions: trials.length, ...Object.fromEntries(shares) }], notes, passed };
  },
};
