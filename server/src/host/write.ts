import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  ftruncateSync,
  lstatSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  type Stats,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { assertCleanlyDecoded, decode, encode } from './encoding';
import { causeOf } from './errors';
import { readBytes } from './read';
import { holdingInterrupts } from './interrupts';

// write-file-atomic does not serve: it takes one file at a time, drops an owner that it cannot keep, and on a full
// disk puts the part that it could write in the file's place.

export interface Replacement {
  readonly path: string;
  /** What the file must still hold; `undefined` for a new file. */
  readonly before: string | undefined;
  readonly after: string;
}

/** Its message is a clause that names the cause. */
export class WriteError extends Error {
  constructor(
    readonly path: string,
    cause: unknown,
  ) {
    super(causeOf(cause), { cause });
  }
}

/** One file's change, made ready without touching the file. */
interface Staged {
  readonly path: string;
  commit(): void;
  undo(): void;
}

function withOpen(path: string, flags: string, mode: number | undefined, use: (descriptor: number) => void): void {
  const descriptor = openSync(path, flags, mode);
  try {
    use(descriptor);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function overwrite(path: string, bytes: Buffer): void {
  withOpen(path, 'r+', undefined, (descriptor) => {
    writeFileSync(descriptor, bytes);
    ftruncateSync(descriptor, bytes.length);
  });
}

/** Only we can read it until it has the original's owner. False if it cannot be given that owner. */
function writeCopy(path: string, bytes: Buffer, original: Stats): boolean {
  let isAlike = true;
  withOpen(path, 'wx', 0o600, (descriptor) => {
    writeFileSync(descriptor, bytes);
    try {
      fchownSync(descriptor, original.uid, original.gid);
      fchmodSync(descriptor, original.mode);
    } catch {
      isAlike = false;
    }
  });
  return isAlike;
}

function stage({ path, before, after }: Replacement, temporaryBeside: (path: string) => string): Staged | undefined {
  if (before === undefined) {
    if (lstatSync(path, { throwIfNoEntry: false })) throw new Error('something that is not a file has its name');
    const temporary = temporaryBeside(path);
    writeFileSync(temporary, after, { flag: 'wx', flush: true });
    return { path, commit: () => renameSync(temporary, path), undo: () => rmSync(path, { force: true }) };
  }
  const old = readBytes(path);
  const [target, stats, text, bytes] = [realpathSync(path), statSync(path), decode(old), encode(after, old)];
  assertCleanlyDecoded(text, old);
  // The same file may have been reached, and fixed, through a link.
  if (text === after) return undefined;
  if (text !== before) throw new Error('it has changed since it was read');
  // The mode is looked at too, because it does not bind root.
  if ((stats.mode & 0o222) === 0) throw new Error('it is read-only');
  accessSync(target, constants.W_OK);
  const temporary = temporaryBeside(target);
  // A rename would part a file from its hard links, or from an owner that the copy lacks.
  const canRename = writeCopy(temporary, bytes, stats) && stats.nlink === 1;
  return {
    path,
    commit: () => (canRename ? renameSync(temporary, target) : overwrite(target, bytes)),
    undo: () => readBytes(target).equals(old) || overwrite(target, old),
  };
}

function blaming<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new WriteError(path, error);
  }
}

/** Gives the paths that stay changed. */
function undoAll(files: readonly Staged[]): string[] {
  return files.flatMap(({ path, undo }) => {
    try {
      undo();
      return [];
    } catch {
      return path;
    }
  });
}

function replaceAll(replacements: readonly Replacement[]): void {
  const temporaries: string[] = [];
  const temporaryBeside = (path: string): string => {
    const temporary = join(dirname(path), `.kubefit-${crypto.randomUUID()}.tmp`);
    temporaries.push(temporary);
    return temporary;
  };
  const begun: Staged[] = [];
  try {
    const staged = replacements.flatMap((one) => blaming(one.path, () => stage(one, temporaryBeside)) ?? []);
    for (const file of staged) {
      begun.push(file);
      blaming(file.path, file.commit);
    }
  } catch (error) {
    const changed = undoAll(begun.reverse());
    if (changed.length === 0 || !(error instanceof WriteError)) throw error;
    throw new WriteError(error.path, `${error.message}, and the changes to ${changed.join(', ')} could not be undone`);
  } finally {
    for (const temporary of temporaries) if (existsSync(temporary)) rmSync(temporary);
  }
}

/**
 * Changes all the files or none, and keeps their encoding, owner, mode and links. Throws a `WriteError`.
 * Ctrl+C and its like take effect once that is done.
 */
export function replaceFiles(replacements: readonly Replacement[]): Promise<void> {
  return holdingInterrupts(() => replaceAll(replacements));
}
