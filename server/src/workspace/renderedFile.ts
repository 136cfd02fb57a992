/** What a scope knows of the release whose output it looks from. */
export interface RenderedFile {
  /** The release's name, as the user sees it. */
  readonly name: string;
  /** For the objects that name none. */
  readonly namespace?: string;
  /** The files whose objects the output stands for. They are out of view. */
  readonly manifests: ReadonlySet<string>;
  /** The folders of those, and of its values. An inventory in one of them is beside the release. */
  readonly folders: ReadonlySet<string>;
  /** Whether a file is of another release of the same chart or base, which is never deployed beside this one. */
  isAlternative(path: string): boolean;
}
