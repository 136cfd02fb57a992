import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../support/scratch';

/**
 * Makes a folder for the PATH with a kubectl that reaches no cluster. `answers` has, for each resource, the text
 * to print, `{ error }`, or `{ hangs: true }`; any other is an empty list. Each call is logged in `calls`.
 */
export function standInKubectl(folder, answers) {
  const script = `#!${process.execPath}
const args = process.argv.slice(2);
require('fs').appendFileSync(__dirname + '/calls', JSON.stringify(args) + '\\n');
const answer = args[0] === 'config' ? 'lab\\n' : (${JSON.stringify(answers)}[args[1].split('.')[0]] ?? '{"items":[]}');
if (answer.hangs) setTimeout(() => {}, 60_000);
else if (answer.error) process.stderr.write(answer.error, () => process.exit(1));
else process.stdout.write(answer);
`;
  writeFiles(folder, { 'bin/kubectl': script });
  chmodSync(join(folder, 'bin/kubectl'), 0o755);
  return join(folder, 'bin');
}
