import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Host } from '../workspace/host';
import { bundledReader } from './bundled';
import { decode } from './encoding';
import { causeOf, errorCode } from './errors';
import { isListed, walk } from './walk';

const MAX_FILE_MEGABYTES = 256;

/** The installed package, whether this runs from a bundle in dist/ or from source. */
export function packageFolder(): string {
  let folder = __dirname;
  while (!existsSync(join(folder, 'package.json')) && dirname(folder) !== folder) folder = dirname(folder);
  return folder;
}

function readFile(path: string): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats || stats.isDirectory()) return undefined;
    if (stats.size > MAX_FILE_MEGABYTES * 2 ** 20) throw new Error(`it is larger than ${MAX_FILE_MEGABYTES} MB`);
    return decode(readFileSync(path));
  } catch (error) {
    if (errorCode(error) === 'ENOTDIR') return undefined;
    throw new Error(causeOf(error), { cause: error });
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

/** Each warning is passed on once. */
export function nodeHost(onWarning: (message: string) => void): Host {
  const folder = packageFolder();
  const warned = new Set<string>();
  const warn = (message: string): void => {
    if (!warned.has(message)) onWarning(message);
    warned.add(message);
  };
  return {
    readBundled: bundledReader(join(folder, 'schemas'), join(folder, 'dist', 'schemas')),
    readFile,
    kindOf,
    listFiles: (root, options) => walk(root, options?.ignored ?? false, warn),
    isListed: (root, path) => isListed(root, path, kindOf(path) === 'folder'),
    warn,
  };
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(join(packageFolder(), 'package.json'), 'utf8')) as { version: string }).version;
}
