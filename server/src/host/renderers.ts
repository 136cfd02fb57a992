import { execFile } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { isWithin } from '../base/paths';
import type { Job, Outcome, Runs } from '../render/programs';
import { causeOf, errorCode } from './errors';
import { corePath } from './paths';

const SECONDS = 30;
const MEGABYTES = 64;
/** Each is tried in turn. */
const COMMANDS = { helm: [['helm', 'template']], kustomize: [['kustomize', 'build'], ['kubectl', 'kustomize']] } as const; // prettier-ignore
/** It names a context that it lacks, so that not even a default address can be reached. */
const NO_CLUSTER = 'apiVersion: v1\nkind: Config\ncurrent-context: none\n';

function writeCopy(folder: string, { files }: Job): void {
  const made = new Set<string>();
  let bytes = 0;
  for (const [name, content] of files) {
    const path = join(folder, name);
    if (!isWithin(corePath(path), corePath(folder))) throw new Error(`${name} lies outside it`);
    if (!made.has(dirname(path))) mkdirSync(dirname(path), { recursive: true });
    made.add(dirname(path));
    if (typeof content === 'string') writeFileSync(path, content);
    else {
      const stats = statSync(content.copyOf, { throwIfNoEntry: false });
      if ((bytes += stats?.size ?? 0) > MEGABYTES * 2 ** 20) throw new Error(`it would take more than ${MEGABYTES} MB`);
      if (stats?.isFile()) copyFileSync(content.copyOf, path);
    }
  }
  writeFileSync(join(folder, 'kubeconfig'), NO_CLUSTER);
}

/** The user's, without what would bring in a cluster, a plugin or a repository. */
function environmentFor(folder: string): NodeJS.ProcessEnv {
  const own = Object.entries(process.env).filter(([name]) => !/^(HELM_|KUSTOMIZE_|KUBERNETES_|KUBECTL_)/i.test(name));
  const homes = ['HELM_CACHE_HOME', 'HELM_CONFIG_HOME', 'HELM_DATA_HOME', 'KUSTOMIZE_PLUGIN_HOME'];
  return {
    ...Object.fromEntries([...own, ...homes.map((name) => [name, join(folder, 'none')])]),
    KUBECONFIG: join(folder, 'kubeconfig'),
  };
}

/** `undefined` if there is no such program. */
function run(
  [program = '', ...args]: readonly string[],
  folder: string,
  signal?: AbortSignal,
): Promise<Outcome | undefined> {
  const limits = { timeout: SECONDS * 1000, maxBuffer: MEGABYTES * 2 ** 20, killSignal: 'SIGKILL' } as const;
  const options = { cwd: folder, env: environmentFor(folder), signal, windowsHide: true, ...limits };
  return new Promise((resolve, reject) => {
    execFile(program, args, options, (error, stdout, stderr) => {
      const stopped = (reason: string): void => resolve({ is: 'stopped', reason: `${program} ${reason}` });
      if (signal?.aborted) reject(signal.reason);
      else if (errorCode(error) === 'ENOENT') resolve(undefined);
      else if (errorCode(error) === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') stopped(`printed more than ${MEGABYTES} MB`);
      else if (error?.signal)
        stopped(error.killed ? `took more than ${SECONDS} seconds` : `was ended by ${error.signal}`);
      else if (typeof error?.code === 'string') stopped(`could not be started: ${causeOf(error)}`);
      else resolve({ is: error ? 'failed' : 'done', stdout, stderr: stderr.replaceAll(join(folder, '/'), '') });
    }).stdin?.end();
  });
}

/** Runs the user's own program, with no shell, on a temporary copy. Rejects only if `signal` is aborted. */
export async function runJob(job: Job, signal?: AbortSignal): Promise<Outcome> {
  signal?.throwIfAborted();
  let folder: string | undefined;
  try {
    folder = realpathSync(mkdtempSync(join(tmpdir(), 'kubefit-render-')));
    writeCopy(folder, job);
    const commands = COMMANDS[job.program];
    for (const command of commands) {
      const outcome = await run([...command, ...job.args], folder, signal);
      if (outcome) return outcome;
    }
    const names = commands.map(([name]) => name);
    return {
      is: 'no-program',
      reason: names.length > 1 ? `neither ${names.join(' nor ')} is on the PATH` : `${names[0]} is not on the PATH`,
    };
  } catch (error) {
    signal?.throwIfAborted();
    return { is: 'stopped', reason: `a temporary copy could not be made: ${causeOf(error)}` };
  } finally {
    if (folder) await rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => undefined);
  }
}

export async function runAll<T>(runs: Runs<T>, signal?: AbortSignal): Promise<T> {
  let step = runs.next();
  while (!step.done) step = runs.next(await runJob(step.value, signal));
  return step.value;
}
