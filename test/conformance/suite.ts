import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Referee } from '../referee/client';

export interface Report {
  /** Printed as a table, with the keys as headings. */
  rows: Record<string, string | number>[];
  /** Printed below it: the first few differences, say. */
  notes?: string[];
  /** Whether the suite's targets are met. */
  passed: boolean;
}

/** The default export of `test/conformance/TOPIC/suite.ts`. */
export interface Suite {
  /** The entries of `test/recorded/TOPIC.jsonl`, the same on every run. */
  record(referee: Referee): Promise<readonly unknown[]>;
  /** Compares with the live referee. An option that is not given is the suite's to choose. */
  report(referee: Referee, options: { seed?: number; count?: number }): Promise<Report>;
}

const FOLDER = dirname(fileURLToPath(import.meta.url));

/** The suites of these topics, or all if none is named. */
export async function loadSuites(topics: readonly string[]): Promise<[topic: string, suite: Suite][]> {
  const fileOf = (topic: string): string => join(FOLDER, topic, 'suite.ts');
  const known = readdirSync(FOLDER).filter((topic) => existsSync(fileOf(topic)));
  const stranger = topics.find((topic) => !known.includes(topic));
  if (stranger) throw new Error(`There is no suite "${stranger}". The topics are: ${known.join(', ')}.`);
  return Promise.all(
    (topics.length > 0 ? topics : known.sort()).map(async (topic): Promise<[string, Suite]> => {
      const module = await import(pathToFileURL(fileOf(topic)).href);
      return [topic, module.default];
    }),
  );
}

/** A share for a report's table, rounded down so that only all of them is 100%. */
export function percent(part: number, whole: number): string {
  return whole === 0 ? '-' : `${(Math.floor((10_000 * part) / whole) / 100).toFixed(2)}%`;
}

const BATCH = 50;

/** Keeps the referee busy, without sending it every question at once. */
export async function inBatches<T>(count: number, work: (index: number) => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  for (let start = 0; start < count; start += BATCH) {
    const batch = Array.from({ length: Math.min(BATCH, count - start) }, (_, i) => work(start + i));
    results.push(...(await Promise.all(batch)));
  }
  return results;
}

export function wholeNumber(flag: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (!/^\d+$/.test(text)) throw new Error(`--${flag} takes a whole number, not "${text}".`);
  return Number(text);
}
