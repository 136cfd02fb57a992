/** Reads the bundled JSON file at a path below `schemas/`; `undefined` if there is none. */
export type ReadBundled = (path: string) => unknown;
