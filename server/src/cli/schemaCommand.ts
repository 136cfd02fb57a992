import { existsSync } from 'node:fs';
import { nearest } from '../base/nearest';
import { code, didYouMean, fewListed } from '../base/words';
import { hasSchemaName, SCHEMA_SUFFIX } from '../devices/driverSchema';
import { corePath } from '../host/paths';
import { replaceFiles, WriteError } from '../host/write';
import { type SchemaDraft, schemaDrafts } from '../service/schemaDrafts';
import { openInputs, STDIN } from './inputs';
import { type Options, UsageError } from './options';
import { print, printNote, printVerbatim } from './terminal';

function chosen(drafts: readonly SchemaDraft[], driver: string | undefined): readonly SchemaDraft[] {
  const names = drafts.map((draft) => draft.driver);
  if (names.length === 0)
    throw new UsageError(
      'There is no ResourceSlice with devices here. Try `kubectl get resourceslices,deviceclasses -o yaml | kubefit schema -`.',
    );
  if (driver === undefined) return drafts;
  if (names.includes(driver)) return drafts.filter((draft) => draft.driver === driver);
  const advice = didYouMean(nearest(driver, names), `They are of ${fewListed(names)}.`);
  throw new UsageError(`No slice here is of the driver ${code(driver)}.${advice}`);
}

async function save(out: string, text: string): Promise<void> {
  if (existsSync(out)) throw new UsageError(`${out} exists, and may hold your edits. Name a new file with --out.`);
  try {
    await replaceFiles([{ path: corePath(out), before: undefined, after: text }]);
  } catch (error) {
    throw error instanceof WriteError ? new UsageError(`${out}: not written: ${error.message}.`) : error;
  }
}

export async function schemaCommand(options: Options): Promise<number> {
  const { driver, out = '-' } = options;
  if (out === '') throw new UsageError('--out needs a value.');
  const { service, paths } = await openInputs(options, {});
  const all = schemaDrafts(paths, service.scopeOf(paths[0] ?? STDIN));
  if ('problem' in all) throw new UsageError(all.problem);
  const drafts = chosen(all, driver);
  const text = drafts.map((draft) => draft.text).join('---\n');
  if (out === '-') printVerbatim(text);
  else {
    await save(out, text);
    print(`Saved ${out}, for ${fewListed(drafts.map((draft) => draft.driver))}.`);
  }
  const name = `${drafts.length > 1 ? 'drivers' : drafts[0]?.driver}${SCHEMA_SUFFIX}`;
  if (!hasSchemaName(corePath(out)))
    printNote(`kubefit: In a file named ${name}, anywhere in a workspace, this applies with no configuration.`);
  return 0;
}
