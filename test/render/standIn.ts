import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../support/scratch';

/** Puts programs in `folder` that note each run, and then run `script`. Gives what tells the runs so far. */
export function standInPrograms(folder, names, script = '') {
  const log = join(folder, 'runs.log');
  const note = `{ args: process.argv.slice(1), cwd: process.cwd(), pid: process.pid, env: process.env }`;
  for (const name of names) {
    writeFiles(folder, {
      [name]: `#!${process.execPath}\nrequire('fs').appendFileSync(${JSON.stringify(log)}, JSON.stringify(${note}) + '\\n');\n${script}`,
    });
    chmodSync(join(folder, name), 0o755);
  }
  return () =>
    existsSync(log)
      ? readFileSync(log, 'utf8')
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line))
      : [];
}
