import { spawn } from 'node:child_process';

/** Its message is written for the user. */
export class KubectlError extends Error {
  constructor(
    readonly kind: 'no-kubectl' | 'no-such-kind' | 'forbidden' | 'other',
    message: string,
  ) {
    super(message);
  }
}

/** Runs kubectl with these arguments, and gives what it prints. */
export type Kubectl = (args: readonly string[]) => Promise<string>;

function failure(stderr: string, status: number | null): KubectlError {
  // kubectl logs each retry before it sums up in the last line.
  const lines = stderr.split(/\r?\n/).filter((line) => line.trim() !== '' && !/^[EWI]\d{4} /.test(line));
  const said =
    lines
      .slice(-3)
      .join(' ')
      .replace(/^error: /, '') || `It ended with status ${status}.`;
  if (/doesn't have a resource type/.test(said)) return new KubectlError('no-such-kind', said);
  return new KubectlError(/\(Forbidden\)/.test(said) ? 'forbidden' : 'other', said);
}

function startFailure(error: NodeJS.ErrnoException, program: string): Error {
  if (error.name === 'AbortError') return error;
  return error.code === 'ENOENT'
    ? new KubectlError(
        'no-kubectl',
        `kubectl was not found ${program === 'kubectl' ? 'on the PATH' : `at ${program}`}. Install it, or save a dump of your ResourceSlices in the workspace.`,
      )
    : new KubectlError('no-kubectl', `kubectl could not be started: ${error.message}.`);
}

interface Launch {
  readonly program?: string;
  /** Ends the process. */
  readonly signal?: AbortSignal;
  readonly env?: NodeJS.ProcessEnv;
}

/** The user's own kubectl, run with no shell. */
export function kubectl({ program = 'kubectl', signal, env }: Launch = {}): Kubectl {
  return (args) =>
    new Promise((resolve, reject) => {
      const child = spawn(program, args, { env, signal, stdio: ['ignore', 'pipe', 'pipe'], windowsHide: true });
      const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
      child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk));
      child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk));
      child.on('error', (error) => reject(startFailure(error, program)));
      child.on('close', (status) => {
        if (status !== 0) return reject(failure(Buffer.concat(stderr).toString(), status));
        try {
          resolve(Buffer.concat(stdout).toString());
        } catch {
          reject(new KubectlError('other', 'Its answer is too large to read.'));
        }
      });
    });
}

export interface Contexts {
  readonly names: readonly string[];
  readonly current?: string;
}

/** Reads the kubeconfig only. */
export function currentContext(run: Kubectl): Promise<string | undefined> {
  return run(['config', 'current-context']).then(
    (text) => text.trim() || undefined,
    (error: unknown) => (error instanceof KubectlError ? undefined : Promise.reject(error)),
  );
}

export async function listContexts(run: Kubectl): Promise<Contexts> {
  const names = (await run(['config', 'get-contexts', '--output=name'])).split(/\r?\n/).filter(Boolean);
  return { names, current: await currentContext(run) };
}
