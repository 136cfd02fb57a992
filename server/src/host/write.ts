import {
  chmodSync,
  existsSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { detectEncoding, encode } from './encoding';

/** A reader sees the old content or the new, never a part. Links are written through, and the mode is kept. */
export function writeAtomically(path: string, content: string | Buffer): void {
  const exists = existsSync(path);
  const target = exists ? realpathSync(path) : path;
  const temporary = join(dirname(target), `.${basename(target)}.${process.pid}.tmp`);
  try {
    writeFileSync(temporary, content, { flag: 'wx', flush: true });
    if (exists) chmodSync(temporary, statSync(target).mode & 0o7777);
    renameSync(temporary, target);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** Keeps the file's encoding. Throws, and writes nothing, unless the file still holds `before`. */
export function replaceText(path: string, before: string, after: string): void {
  const bytes = readFileSync(path);
  const encoding = detectEncoding(bytes);
  // The same file may have been reached, and fixed, through a link.
  if (bytes.equals(encode(after, encoding))) return;
  if (!bytes.equals(encode(before, encoding))) throw new Error('it changed while it was being fixed, or is not UTF-8');
  writeAtomically(path, encode(after, encoding));
}
