import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import { readRecording } from '../recording';
import { digest } from '../samples/suite';
import { CASES, textOf } from './cases';
import { isAtLastVersion, migrate, ownFindings, unfinished, unmatchedWarnings } from './judge';

const recorded = new Map(
  readRecording('migrations')
    .filter(({ name }) => name)
    .map((entry) => [entry.name, entry]),
);
const valuesOf = (objects) => objects.map(({ value }) => value);
const errorsOf = (objects) =>
  objects.flatMap(({ findings }) => findings.filter(({ severity }) => severity === 'error'));

test('each case has a name of its own, and a recorded answer', () => {
  expect([...recorded.keys()]).toEqual(CASES.map(({ name }) => name));
});

test.each(CASES)('$name', ({ name, rule, fix, objects }) => {
  const answers = recorded.get(name);
  const migration = migrate(textOf(objects));
  const { before, after } = migration;

  // One mistake, one finding: no other rule reports its symptoms.
  expect([...new Set([...ownFindings(before), ...errorsOf(before)].map((finding) => finding.rule))]).toEqual([rule]);
  expect(before.map((object) => errorsOf([object]).length === 0)).toEqual(
    answers.before.map(({ accepted }) => accepted),
  );
  expect(unmatchedWarnings(migration, answers)).toEqual([]);

  const changed = valuesOf(after).filter((value) => !objects.some((old) => isDeepStrictEqual(old, value)));
  expect(changed.map(digest), 'the recording is of these fixes').toEqual(answers.fixed.map((answer) => answer.digest));
  expect(valuesOf(migrate(textOf(objects), false).after)).toEqual(fix === 'safe' ? valuesOf(after) : objects);
  if (fix === 'none') return expect(changed).toEqual([]);
  expect([...unfinished(after), ...errorsOf(after)]).toEqual([]);
  for (const [i, answer] of answers.fixed.entries()) {
    expect(answer).toMatchObject({ accepted: true, deprecations: isAtLastVersion(changed[i]) ? ['apiVersion'] : [] });
    expect(answer.equalsConversion).not.toBe(false);
  }
});
