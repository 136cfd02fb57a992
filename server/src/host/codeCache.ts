import { mkdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { writeAtomically } from './write';

/** By then the language server has compiled what a first answer needs. */
const WARM_MILLISECONDS = 3000;

/**
 * Runs a bundle with the code that V8 compiled in an earlier run, for a quicker start. `hash` names
 * the bundle's content, since V8 itself compares only the length. Without a usable cache it just runs.
 */
export function runBundle(path: string, hash: string): void {
  const file = cacheFileOf(path);
  const stored = attempt(() => readFileSync(file ?? ''));
  const cachedData = stored?.toString('latin1', 0, hash.length) === hash ? stored.subarray(hash.length) : undefined;
  const source = `(function (require, module, __dirname) {${readFileSync(path, 'utf8')}\n})`;
  const script = new Script(source, { filename: path, cachedData });

  let isSaved = cachedData !== undefined && !script.cachedDataRejected;
  const save = (): void => {
    if (isSaved || file === undefined) return;
    isSaved = true;
    attempt(() => {
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      writeAtomically(file, Buffer.concat([Buffer.from(hash), script.createCachedData()]));
    });
  };
  process.once('exit', save);
  setTimeout(save, WARM_MILLISECONDS).unref();
  script.runInThisContext()(createRequire(path), { exports: {} }, dirname(path));
}

function cacheFileOf(bundle: string): string | undefined {
  const folder = process.env.XDG_CACHE_HOME || process.env.LOCALAPPDATA || attempt(() => join(homedir(), '.cache'));
  return folder && join(folder, 'kubefit', 'code', `${basename(bundle, '.js')}-${process.arch}-${process.versions.v8}`);
}

/** A cache that cannot be read or written is no reason to fail. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
