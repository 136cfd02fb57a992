import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { digest } from '../samples/suite';
import type { Suite } from '../suite';
import { CASES, textOf } from './cases';
import { ask, migrate, ownFindings, profileFor, unfinished, unmatchedWarnings } from './judge';
import { REFACTORINGS, refactor } from './refactorings';

/** Folders of further manifests, separated by `:`. They are compared live, and never recorded. */
const FOLDERS = process.env.KUBEFIT_MANIFESTS?.split(':') ?? [];

function filesIn(folder) {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) =>
    /\.(ya?ml|json)$/.test(name),
  );
  return names.sort().map((name) => ({ name, text: readFileSync(join(folder, name), 'utf8') }));
}

/** Foreign kinds and templates cannot be put to the server. */
async function acceptsAll(referee, objects) {
  const asked = objects.filter(({ builtIn, templated }) => builtIn && !templated);
  const answers = await Promise.all(asked.map(({ value }) => referee.create(value, { profile: profileFor(value) })));
  return answers.every(({ accepted }) => accepted);
}

/** An abridged example, say: an object that no fix changed is itself in error. */
function hasOtherErrors({ before, after }) {
  const untouched = after.filter(({ value }) => before.some((old) => isDeepStrictEqual(old.value, value)));
  return untouched.some(({ findings }) => findings.some(({ severity }) => severity === 'error'));
}

async function compare(referee, source, files) {
  const row = {
    source,
    files: files.length,
    'need a person': 0,
    fixed: 0,
    accepted: 0,
    converted: 0,
    equal: 0,
    warnings: 0,
    found: 0,
  };
  const [faults, leftOver] = [[], []];
  for (const { name, text } of files) {
    const migration = migrate(text);
    const answers = await ask(referee, migration);
    const missed = unmatchedWarnings(migration, answers);
    const warnings = answers.before.flatMap(({ deprecations }) => deprecations).length;
    row.warnings += warnings;
    row.found += warnings - missed.length;
    faults.push(...missed.map((field) => `${name}: no finding for the warning at "${field}"`));
    if (!migration.converged) faults.push(`${name}: the fixes do not converge`);

    const conversions = answers.fixed.flatMap(({ equalsConversion }) => equalsConversion ?? []);
    row.converted += conversions.length;
    row.equal += conversions.filter(Boolean).length;
    if (conversions.includes(false)) faults.push(`${name}: a fixed object differs from the server's conversion`);

    const [left] = unfinished(migration.after);
    if (left) {
      row['need a person']++;
      leftOver.push(`${name} needs a person: ${left.message}`);
    } else if (ownFindings(migration.before).length > 0 && answers.fixed.length > 0) {
      row.fixed++;
      if (await acceptsAll(referee, migration.after)) row.accepted++;
      else if (hasOtherErrors(migration)) leftOver.push(`${name} is refused, and has errors that no fix touched`);
      else faults.push(`${name}: the fixed file is refused`);
    }
  }
  return { row, faults, leftOver };
}

function askAboutRefactorings(referee) {
  return Promise.all(
    Object.keys(REFACTORINGS).map(async (refactoring) => {
      const { objects } = refactor(refactoring);
      const accepted = await acceptsAll(
        referee,
        objects.map((value) => ({ value, builtIn: true })),
      );
      return { refactoring, digest: digest(objects), accepted };
    }),
  );
}

export default {
  async record(referee) {
    const entries = [];
    for (const { name, objects } of CASES) entries.push({ name, ...(await ask(referee, migrate(textOf(objects)))) });
    return [...entries, ...(await askAboutRefactorings(referee))];
  },
  async report(referee) {
    const results = [
      await compare(
        referee,
        'catalogue',
        CASES.map(({ name, objects }) => ({ name, text: textOf(objects) })),
      ),
    ];
    for (const folder of FOLDERS) results.push(await compare(referee, folder, filesIn(folder)));
    const faults = results.flatMap((result) => result.faults);
    const notes = [...faults, ...results.slice(1).flatMap((result) => result.leftOver)];
    return { rows: results.map(({ row }) => row), notes, passed: faults.length === 0 };
  },
} satisfies Suite;
