// npm run releases -- [TOPIC...] [--release NAME] [--record | --check | --seed N --count N]
import { parseArgs } from 'node:util';
import { withReferee } from '../../referee/client';
import { releasesOf } from '../../referee/releaseFlag';
import { markdownTable } from '../../support/table';
import { storeRecording } from '../recording';
import { wholeNumber } from '../suite';
import { RECORDED_SEED } from './topic';
import { TOPICS } from './topics';

const LIVE_SEED = 7153;
const SHOWN_NOTES = 40;

async function main(): Promise<void> {
  const [text, flag] = [{ type: 'string' }, { type: 'boolean' }] as const;
  const { values, positionals } = parseArgs({
    options: { release: text, seed: text, count: text, record: flag, check: flag },
    allowPositionals: true,
  });
  const names = positionals.length > 0 ? positionals : Object.keys(TOPICS);
  const stranger = names.find((name) => !Object.hasOwn(TOPICS, name));
  if (stranger) throw new Error(`There is no topic "${stranger}". They are: ${Object.keys(TOPICS).join(', ')}.`);
  const isRecorded = values.record || values.check;
  for (const release of releasesOf(values.release ?? 'others')) {
    for (const name of names) {
      const topic = TOPICS[name]!;
      const seed = isRecorded ? RECORDED_SEED : (wholeNumber('seed', values.seed) ?? LIVE_SEED);
      const count = isRecorded ? topic.counts.recorded : (wholeNumber('count', values.count) ?? topic.counts.live);
      const answers = await withReferee((referee) => topic.ask(referee, seed, count), release);
      if (isRecorded) {
        if (!storeRecording(name, answers, values.check, release)) process.exitCode = 1;
        continue;
      }
      const { rows, notes, passed } = topic.judge(release, seed, answers);
      const heading = `## ${release.name} ${name}, seed ${seed}: ${passed ? 'passed' : 'FAILED'}`;
      console.log([heading, '', markdownTable(rows), '', ...notes.slice(0, SHOWN_NOTES), ''].join('\n'));
      if (!passed) process.exitCode = 1;
    }
  }
}

main().catch((error: unknown) => {
  console.error(error);
  process.exitCode = 2;
});
