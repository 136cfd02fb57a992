import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { itemAt } from '../base/collections';
import type { Service } from '../service/service';
import { openInputs } from './inputs';
import type { Options } from './options';

// Most files have no finding. Other threads look for such files from the end of the list, and the command skips them.
// Whatever is reported is still found by the command itself, so the output never depends on how far they got.

/** Each thread loads the whole workspace again, which fewer files do not repay. */
const FILES_PER_THREAD = 4000;
const MOST_THREADS = 3;

export interface ScreeningOrder {
  readonly options: Options;
  readonly paths: readonly string[];
  /** One number: how many paths, from the end, the threads have taken. */
  readonly taken: Int32Array;
  /** Two for each path, once it is known to have no finding: one more than its checked objects, and its skipped ones. */
  readonly clean: Int32Array;
}

export interface Screening {
  /** Only for a file that is known to have no finding. */
  countsOf(path: string): ReturnType<Service['countObjects']> | undefined;
  stop(): void;
}

/** `undefined` where it would not pay. */
export function startScreening(options: Options, paths: readonly string[]): Screening | undefined {
  const count = Math.min(Math.floor(paths.length / FILES_PER_THREAD), availableParallelism() - 1, MOST_THREADS);
  // Standard input can be read only once, and what was rendered is known to the command alone.
  if (count === 0 || options.paths.includes('-') || options.render) return undefined;
  const taken = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const clean = new Int32Array(new SharedArrayBuffer(2 * paths.length * Int32Array.BYTES_PER_ELEMENT));
  const workerData: ScreeningOrder = { options, paths, taken, clean };
  // A thread that fails leaves its files to the command.
  const threads = Array.from({ length: count }, () =>
    new Worker(__filename, { workerData, stdout: true, stderr: true }).on('error', () => undefined),
  );
  const places = new Map(paths.map((path, index) => [path, index]));
  return {
    countsOf(path) {
      const index = places.get(path);
      const mark = index === undefined ? 0 : Atomics.load(clean, 2 * index);
      return index === undefined || mark === 0
        ? undefined
        : { checked: mark - 1, skipped: Atomics.load(clean, 2 * index + 1) };
    },
    stop: () => threads.forEach((thread) => void thread.terminate()),
  };
}

/** The work of one thread. */
export async function screen({ options, paths, taken, clean }: ScreeningOrder): Promise<undefined> {
  let warnings = 0;
  const { service } = await openInputs(options, undefined, () => warnings++);
  for (let index; (index = paths.length - 1 - Atomics.add(taken, 0, 1)) >= 0;) {
    const [path, before] = [itemAt(paths, index), warnings];
    if (service.findings(path).length > 0 || warnings > before) continue;
    const { checked, skipped } = service.countObjects(path);
    Atomics.store(clean, 2 * index + 1, skipped);
    Atomics.store(clean, 2 * index, checked + 1);
  }
}
