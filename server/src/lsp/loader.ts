import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Connection, WorkDoneProgressServerReporter } from './library';
import type { Steps } from '../base/steps';
import type { Service } from '../service/service';
import type { Config } from '../workspace/config';

/** Background work gives way to requests this often. */
export const SLICE_MILLISECONDS = 1;
const PROGRESS_AFTER_MILLISECONDS = 500;

/** Runs steps until they end or the time is up. */
export function runFor<T>(steps: Steps<T>, milliseconds: number): IteratorResult<void, T> {
  const deadline = performance.now() + milliseconds;
  for (;;) {
    const step = steps.next();
    if (step.done || performance.now() > deadline) return step;
  }
}

/** Reads the workspace in the background, with progress, and only once some manifest is open in it. */
export class Loader {
  private readonly running = new Map<Config, Promise<void>>();
  /** The user stopped these loads; they are tried again when the configuration changes. */
  private readonly cancelled = new WeakSet<Config>();

  constructor(
    private readonly service: Service,
    private readonly connection: Connection,
  ) {}

  /** Whether findings that rest on other files can be given. */
  isDone(path: string): boolean {
    return !this.service.needsWorkspace(path) || this.service.isLoadedAround(path);
  }

  async around(path: string): Promise<void> {
    while (!this.isDone(path) && !this.cancelled.has(this.service.configFor(path))) await this.start(path);
  }

  start(path: string): Promise<void> {
    const config = this.service.configFor(path);
    let load = this.running.get(config);
    if (!load) this.running.set(config, (load = this.load(path, config).finally(() => this.running.delete(config))));
    return load;
  }

  private async load(path: string, config: Config): Promise<void> {
    const steps = this.service.loadAround(path);
    const showAt = performance.now() + PROGRESS_AFTER_MILLISECONDS;
    let progress: WorkDoneProgressServerReporter | undefined;
    let reportAt = 0;
    try {
      do {
        await nextTurn();
        if (!progress && performance.now() > showAt) {
          progress = await this.connection.window.createWorkDoneProgress();
          progress.begin('Kubefit', undefined, 'reading manifests', true);
        }
        if (progress?.token.isCancellationRequested) return void this.cancelled.add(config);
        if (progress && performance.now() > reportAt) {
          progress.report(`reading manifests (${this.service.loadedPaths().length} files)`);
          reportAt = performance.now() + PROGRESS_AFTER_MILLISECONDS;
        }
      } while (!runFor(steps, SLICE_MILLISECONDS).done);
    } catch (error) {
      this.cancelled.add(config);
      this.connection.console.error(`The workspace could not be read: ${String(error)}`);
    } finally {
      progress?.done();
    }
  }
}
