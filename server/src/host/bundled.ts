import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ReadBundled } from '../kube/bundled';

/** Each file is parsed on first use, and once. Where several folders have it, the first wins. */
export function bundledReader(...folders: readonly string[]): ReadBundled {
  const cache = new Map<string, unknown>();
  return (path) => {
    if (!cache.has(path)) cache.set(path, readFirst(folders, path));
    return cache.get(path);
  };
}

function readFirst(folders: readonly string[], path: string): unknown {
  for (const folder of folders) {
    try {
      return JSON.parse(readFileSync(join(folder, path), 'utf8'));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    }
  }
  return undefined;
}
