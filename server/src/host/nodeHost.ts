import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { once } from '../base/collections';
import type { Host } from '../workspace/host';
import { bundledReader } from './bundled';
import { causeOf, errorCode } from './errors';
import { isStream, readBytes, readStream, readText } from './read';
import { isListed, walk } from './walk';

/** The installed package, whether this runs from a bundle in dist/ or from source. */
export function packageFolder(): string {
  let folder = __dirname;
  while (!existsSync(join(folder, 'package.json')) && dirname(folder) !== folder) folder = dirname(folder);
  return folder;
}

function withCause(read: () => string | undefined): string | undefined {
  try {
    return read();
  } catch (error) {
    if (errorCode(error) === 'ENOTDIR') return undefined;
    throw new Error(causeOf(error), { cause: error });
  }
}

function readGzipped(path: string): string | undefined {
  try {
    return gunzipSync(readBytes(path), { maxOutputLength: 2 ** 26 }).toString('latin1');
  } catch {
    return undefined;
  }
}

function kindOf(path: string): 'file' | 'folder' | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats && (stats.isDirectory() ? 'folder' : 'file');
  } catch (error) {
    // Something is there: reading it will say what is wrong.
    return errorCode(error) === 'ENOTDIR' ? undefined : 'file';
  }
}

/** Each warning is passed on once. A pipe is read only if it is among the paths that the user `named`. */
export function nodeHost(onWarning: (message: string) => void, named: readonly string[] = []): Host {
  const streams = new Map(named.filter(isStream).map((path) => [path, once(() => readStream(path))]));
  const folder = packageFolder();
  const warned = new Set<string>();
  const warn = (message: string): void => {
    if (!warned.has(message)) onWarning(message);
    warned.add(message);
  };
  return {
    readBundled: bundledReader(join(folder, 'schemas'), join(folder, 'dist', 'schemas')),
    readFile: (path) => withCause(streams.get(path) ?? (() => readText(path))),
    readGzipped,
    kindOf,
    listFiles: (root, search) => walk(root, search, warn),
    isListed: (root, path) => isListed(root, path, kindOf(path) === 'folder'),
    warn,
  };
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(join(packageFolder(), 'package.json'), 'utf8')) as { version: string }).version;
}
