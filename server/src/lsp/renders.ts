import { setImmediate as nextTurn } from 'node:timers/promises';
import type { CancellationToken, Connection } from './library';
import { bugReport } from '../base/words';
import { runJob } from '../host/renderers';
import type { Outcome, Runs } from '../render/programs';
import type { LiveRelease } from '../service/releases/liveRelease';
import type { Service } from '../service/service';
import type { Inbox } from './inbox';
import type { Loader } from './loader';
import { isRendered, pathOf } from './uris';

const MOST_AT_ONCE = 2;
const PROGRESS_AFTER_MILLISECONDS = 1000;

interface Surroundings {
  readonly service: Service;
  readonly connection: Connection;
  readonly inbox: Inbox;
  readonly loader: Loader;
  openUris(): readonly string[];
  /** What a release shows has changed. */
  onUpdated(release?: LiveRelease): void;
}

/** All that a render adds to what the editor shows, to tell whether an update changed any. */
function shownOf({ judged }: LiveRelease): unknown[] {
  return [
    judged?.rendering,
    ...(judged?.findings.flatMap(({ finding, start }) => [finding.report.message, finding.severity, start]) ?? []),
  ];
}

/** Keeps the releases of the open files rendered, in the background. Nothing else in the server runs Helm or Kustomize. */
export class Renders {
  /** `undefined` in a client that has no notion of trust. There the setting must be on for anything to run. */
  isTrusted: boolean | undefined;
  /** Off until the settings have been read. */
  autoRender = false;
  private readonly running = new Map<LiveRelease, { readonly abort: AbortController; readonly done: Promise<void> }>();
  private readonly due = new Set<LiveRelease>();
  /** The user stopped these. The next edit starts them again. */
  private readonly cancelled = new Set<LiveRelease>();
  private generation = 0;
  private isOver = false;

  constructor(private readonly around: Surroundings) {}

  get mayRun(): boolean {
    return !this.isOver && (this.isTrusted ?? this.autoRender);
  }

  /** Some file or setting has changed. */
  noticeChange(isEdit: boolean): void {
    if (isEdit) this.cancelled.clear();
    for (const [release, { abort }] of this.running) if (release.isStale || !this.mayRun) abort.abort();
    this.findDue(++this.generation).catch((error: unknown) => this.log(error));
  }

  /** Ends every program that runs. */
  async stop(): Promise<void> {
    this.isOver = true;
    for (const { abort } of this.running.values()) abort.abort();
    await Promise.all([...this.running.values()].map(({ done }) => done));
  }

  /** Renders a release now, if its files have changed. */
  async update(release: LiveRelease): Promise<void> {
    this.cancelled.delete(release);
    do await (this.running.get(release)?.done ?? this.start(release));
    while (
      this.mayRun &&
      release.isStale &&
      !this.cancelled.has(release) &&
      this.around.service.releases.at(release.path) === release
    );
  }

  /** Drives work that may be begun again. `undefined` if no program may run, or if it is cancelled. */
  async run<T>(begin: () => Runs<T>, cancellation: AbortSignal | CancellationToken): Promise<T | undefined> {
    const abort = new AbortController();
    const signal = cancellation instanceof AbortSignal ? cancellation : abort.signal;
    const listening =
      cancellation instanceof AbortSignal ? undefined : cancellation.onCancellationRequested(() => abort.abort());
    const { inbox } = this.around;
    try {
      let runs = begin();
      for (let outcome: Outcome | undefined; this.mayRun && !signal.aborted;) {
        const step = inbox.attempt(() => (outcome ? runs.next(outcome) : runs.next()))?.value;
        if (step?.done) return step.value;
        if (step) outcome = await runJob(step.value, signal);
        else [runs, outcome] = [begin(), await inbox.quiet().then(() => undefined)];
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      listening?.dispose();
    }
    return undefined;
  }

  private async findDue(generation: number): Promise<void> {
    const { service, loader, openUris, onUpdated } = this.around;
    await nextTurn();
    const wanted = new Set<LiveRelease>();
    for (const uri of this.mayRun ? openUris() : []) {
      if (generation !== this.generation) return;
      const path = pathOf(uri);
      // An output that is open was asked for.
      if (!isRendered(uri) && (!this.autoRender || !service.mayBeRendered(path))) continue;
      if (!service.isLoadedAround(path)) await loader.start(path);
      if (generation !== this.generation) return;
      if (service.isLoadedAround(path)) for (const release of service.releases.involving(path)) wanted.add(release);
    }
    if (generation !== this.generation) return;
    this.due.clear();
    for (const release of wanted) if (!this.cancelled.has(release)) this.due.add(release);
    const isKept = (release: LiveRelease): boolean =>
      wanted.has(release) || this.running.has(release) || (this.mayRun && !release.isStale && this.autoRender);
    if (service.releases.forget(isKept)) onUpdated();
    this.startDue();
  }

  private startDue(): void {
    for (const release of this.due) {
      if (this.running.size >= MOST_AT_ONCE) return;
      if (!this.running.has(release)) void this.start(release);
    }
  }

  private start(release: LiveRelease): Promise<void> {
    this.due.delete(release);
    const abort = new AbortController();
    const done = this.render(release, abort)
      .catch((error: unknown) => {
        this.cancelled.add(release);
        this.log(error);
      })
      .finally(() => {
        this.running.delete(release);
        this.startDue();
      });
    this.running.set(release, { abort, done });
    return done;
  }

  private async render(release: LiveRelease, abort: AbortController): Promise<void> {
    const { connection, onUpdated } = this.around;
    const before = shownOf(release);
    const ended = new AbortController();
    const timer = setTimeout(() => void this.showProgress(release, abort, ended.signal), PROGRESS_AFTER_MILLISECONDS);
    try {
      await this.run(() => release.update(), abort.signal);
    } finally {
      clearTimeout(timer);
      ended.abort();
    }
    const after = shownOf(release);
    if (after.length === before.length && after.every((part, i) => part === before[i])) return;
    const result = release.judged?.result;
    if (result && 'reason' in result)
      connection.console.info(`Release ${release.release.name} is not rendered: ${result.reason}.`);
    onUpdated(release);
  }

  private async showProgress(release: LiveRelease, abort: AbortController, ended: AbortSignal): Promise<void> {
    const progress = await this.around.connection.window.createWorkDoneProgress().catch(() => undefined);
    progress?.begin('Kubefit', undefined, 'rendering a release', true);
    progress?.token.onCancellationRequested(() => {
      this.cancelled.add(release);
      this.due.delete(release);
      abort.abort();
    });
    if (ended.aborted) progress?.done();
    else ended.addEventListener('abort', () => progress?.done());
  }

  private log(error: unknown): void {
    this.around.connection.console.error(bugReport('A release could not be rendered', error));
  }
}
