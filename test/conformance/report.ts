// npm run conformance -- [TOPIC...] [--seed N] [--count N]
import { parseArgs } from 'node:util';
import { withReferee } from '../referee/client';
import { markdownTable } from '../support/table';
import { loadSuites, wholeNumber } from './suite';

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    options: { seed: { type: 'string' }, count: { type: 'string' } },
    allowPositionals: true,
  });
  const options = { seed: wholeNumber('seed', values.seed), count: wholeNumber('count', values.count) };
  for (const [topic, suite] of await loadSuites(positionals)) {
    const { rows, notes = [], passed } = await withReferee((referee) => suite.report(referee, options));
    console.log([`## ${topic}: ${passed ? 'passed' : 'FAILED'}`, '', markdownTable(rows), '', ...notes, ''].join('\n'));
    if (!passed) process.exitCode = 1;
  }
}

main().catch((error: unknown) => {
  console.error(error);
  process.exitCode = 2;
});
