import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { DEFAULT_RELEASE } from '../../server/src/kube/releases';
import type { Release } from '../../server/src/kube/releases/release';
import { parseJson, stringifyJson } from '../referee/json';

const headerOf = ({ name }: Release): string => JSON.stringify({ format: 1, kubernetes: name });
const LARGEST_RECORDING = 1_500_000;

export function recordingPath(topic: string, release = DEFAULT_RELEASE): string {
  const folder = release === DEFAULT_RELEASE ? '' : `${release.name}/`;
  return fileURLToPath(new URL(`../recorded/${folder}${topic}.jsonl`, import.meta.url));
}

/** A header line, then one line for each entry. */
export function formatRecording(entries: readonly unknown[], release = DEFAULT_RELEASE): string {
  const text = [headerOf(release), ...entries.map(stringifyJson), ''].join('\n');
  const size = Buffer.byteLength(text);
  if (size > LARGEST_RECORDING)
    throw new Error(`The recording takes ${size} bytes; the limit is ${LARGEST_RECORDING}.`);
  if (text.includes('"wording":')) throw new Error("A recording holds data only, none of upstream's wording.");
  return text;
}

/** What the topic's `record` returned. */
export function readRecording<Entry>(topic: string, release = DEFAULT_RELEASE): Entry[] {
  const [header, ...lines] = readFileSync(recordingPath(topic, release), 'utf8').trimEnd().split('\n');
  if (header !== headerOf(release))
    throw new Error(`The recording has another format. Run: npm run record -- ${topic}`);
  return lines.map((line) => parseJson(line) as Entry);
}

/** Writes the topic's recording, or with `check` only says whether it is what is stored. False if it is not. */
export function storeRecording(
  topic: string,
  entries: readonly unknown[],
  check = false,
  release = DEFAULT_RELEASE,
): boolean {
  const [path, text] = [recordingPath(topic, release), formatRecording(entries, release)];
  const name = release === DEFAULT_RELEASE ? topic : `${release.name} ${topic}`;
  const stored = existsSync(path) ? readFileSync(path, 'utf8') : '';
  if (!check) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    console.log(`${name}: recorded ${entries.length} entries, ${Math.ceil(Buffer.byteLength(text) / 1000)} kB`);
  } else if (stored === text) console.log(`${name}: up to date`);
  else {
    const [before, now] = [stored.split('\n'), text.split('\n')];
    const line = [...now, undefined].findIndex((entry, i) => entry !== before[i]);
    console.error(`${name}: line ${line + 1} differs. Run it without --check.`);
    console.error(`  recorded: ${before[line]?.slice(0, 1000)}\n  referee:  ${now[line]?.slice(0, 1000)}`);
  }
  return !check || stored === text;
}
