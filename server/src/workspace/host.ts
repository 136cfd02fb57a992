import type { ReadBundled } from '../kube/bundled';

/** A search for the YAML and JSON files that a setting names. */
export interface Search {
  /** 1 for the folder's own files. */
  readonly depth: number;
  /** Gives files of every kind. */
  readonly anyName?: boolean;
}

/** All the IO that the core needs. */
export interface Host {
  readonly readBundled: ReadBundled;
  /** `undefined` if there is no such file. Throws an error that names the cause if it cannot be read. */
  readFile(path: string): string | undefined;
  /** The bytes of a gzip file once unpacked, one character each. `undefined` if it is damaged or too large. */
  readGzipped?(path: string): string | undefined;
  kindOf(path: string): 'file' | 'folder' | undefined;
  /**
   * The manifests below a folder that git would list, in name order. A folder that cannot be listed is given itself,
   * so that reading it says why. With `search` git has no say, and an error is thrown if there are too many folders.
   */
  listFiles(folder: string, search?: Search): Iterable<string>;
  /** Whether `listFiles(root)` would give this file, or look into this folder. */
  isListed(root: string, path: string): boolean;
  /** Something went wrong, and the work goes on without it. */
  warn(message: string): void;
}
