import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Suite } from '../suite';
import { CASES, textOf } from './cases';
import { ask, migrate, ownFindings, unmatchedWarnings } from './judge';

/** Folders of further manifests, separated by `:`. They are compared live, and never recorded. */
const FOLDERS = process.env.KUBEFIT_MANIFESTS?.split(':') ?? [];

function filesIn(folder) {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) =>
    /\.(ya?ml|json)$/.test(name),
  );
  return names.sort().map((name) => ({ name, text: readFileSync(join(folder, name), 'utf8') }));
}

async function compare(referee, source, files) {
  const row = {
    source,
    files: files.length,
    'need a person': 0,
    'objects fixed': 0,
    accepted: 0,
    'server converts': 0,
    equal: 0,
    warnings: 0,
    found: 0,
  };
  const notes = [];
  for (const { name, text } of files) {
    const migration = migrate(text);
    const answers = await ask(referee, migration);
    const missed = unmatchedWarnings(migration, answers);
    const warnings = answers.before.flatMap(({ deprecations }) => deprecations).length;
    row.warnings += warnings;
    row.found += warnings - missed.length;
    notes.push(...missed.map((field) => `${name}: no finding for the warning at "${field}"`));
    if (!migration.converged) notes.push(`${name}: the fixes do not converge`);
    if (ownFindings(migration.before).length === 0) continue;
    if (ownFindings(migration.after).length > 0) row['need a person']++;
    for (const { accepted, equalsConversion } of answers.fixed) {
      row['objects fixed']++;
      row.accepted += Number(accepted);
      row['server converts'] += Number(equalsConversion !== undefined);
      row.equal += Number(equalsConversion === true);
      if (!accepted) notes.push(`${name}: a fixed object is refused`);
      if (equalsConversion === false) notes.push(`${name}: a fixed object differs from the server's conversion`);
    }
  }
  return { row, notes };
}

export default {
  async record(referee) {
    const entries = [];
    for (const { name, objects } of CASES) entries.push({ name, ...(await ask(referee, migrate(textOf(objects)))) });
    return entries;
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
    const notes = results.flatMap((result) => result.notes);
    return { rows: results.map(({ row }) => row), notes, passed: notes.length === 0 };
  },
} satisfies Suite;
