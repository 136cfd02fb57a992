import type { ReadBundled } from '../kube/bundled';

/** All the IO that the core needs. */
export interface Host {
  readonly readBundled: ReadBundled;
  /** `undefined` if there is no such file. Throws an error that names the cause if it cannot be read. */
  readFile(path: string): string | undefined;
  kindOf(path: string): 'file' | 'folder' | undefined;
  /** The YAML and JSON files below a folder, in name order. What git ignores is left out unless `ignored` is set. */
  listFiles(folder: string, options?: { readonly ignored?: boolean }): Iterable<string>;
  /** Whether `listFiles(root)` would give this file, or look into this folder. */
  isListed(root: string, path: string): boolean;
  /** Something went wrong, and the work goes on without it. */
  warn(message: string): void;
}
