// npm run record -- [TOPIC...] [--check]
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { parseArgs } from 'node:util';
import { withReferee } from '../referee/client';
import { formatRecording, recordingPath } from './recording';
import { loadSuites } from './suite';

function check(topic: string, text: string): void {
  const path = recordingPath(topic);
  const stored = existsSync(path) ? readFileSync(path, 'utf8') : '';
  if (stored === text) return console.log(`${topic}: up to date`);
  const [before, now] = [stored.split('\n'), text.split('\n')];
  const line = Math.max(
    0,
    [...now, undefined].findIndex((entry, i) => entry !== before[i]),
  );
  console.error(`${topic}: line ${line + 1} differs. Run: npm run record -- ${topic}`);
  console.error(`  recorded: ${before[line]?.slice(0, 1000)}\n  referee:  ${now[line]?.slice(0, 1000)}`);
  process.exitCode = 1;
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({ options: { check: { type: 'boolean' } }, allowPositionals: true });
  for (const [topic, suite] of await loadSuites(positionals)) {
    // A referee for each topic, so that no answer depends on what another topic stored.
    const entries = await withReferee((referee) => suite.record(referee));
    const text = formatRecording(entries);
    if (values.check) check(topic, text);
    else {
      mkdirSync(dirname(recordingPath(topic)), { recursive: true });
      writeFileSync(recordingPath(topic), text);
      console.log(`${topic}: recorded ${entries.length} entries, ${Math.ceil(Buffer.byteLength(text) / 1000)} kB`);
    }
  }
}

main().catch((error: unknown) => {
  console.error(error);
  process.exitCode = 2;
});
