// npm run record -- [TOPIC...] [--check]
import { parseArgs } from 'node:util';
import { withReferee } from '../referee/client';
import { storeRecording } from './recording';
import { loadSuites } from './suite';

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({ options: { check: { type: 'boolean' } }, allowPositionals: true });
  for (const [topic, suite] of await loadSuites(positionals)) {
    // A referee for each topic, so that no answer depends on what another topic stored.
    const entries = await withReferee((referee) => suite.record(referee));
    if (!storeRecording(topic, entries, values.check)) process.exitCode = 1;
  }
}

main().catch((error: unknown) => {
  console.error(error);
  process.exitCode = 2;
});
