import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseJson, stringifyJson } from '../referee/json';

const HEADER = JSON.stringify({ format: 1, kubernetes: '1.36' });
const LARGEST_RECORDING = 1_500_000;

export function recordingPath(topic: string): string {
  return fileURLToPath(new URL(`../recorded/${topic}.jsonl`, import.meta.url));
}

/** A header line, then one line for each entry. */
export function formatRecording(entries: readonly unknown[]): string {
  const text = [HEADER, ...entries.map(stringifyJson), ''].join('\n');
  const size = Buffer.byteLength(text);
  if (size > LARGEST_RECORDING)
    throw new Error(`The recording takes ${size} bytes; the limit is ${LARGEST_RECORDING}.`);
  if (text.includes('"wording":')) throw new Error("A recording holds data only, none of upstream's wording.");
  return text;
}

/** What the topic's `record` returned. */
export function readRecording<Entry>(topic: string): Entry[] {
  const [header, ...lines] = readFileSync(recordingPath(topic), 'utf8').trimEnd().split('\n');
  if (header !== HEADER) throw new Error(`The recording has another format. Run: npm run record -- ${topic}`);
  return lines.map((line) => parseJson(line) as Entry);
}
