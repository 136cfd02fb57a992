/** One run of a program, in a temporary folder that holds `files` and nothing else. */
export interface Job {
  readonly program: 'helm' | 'kustomize';
  /** What follows `helm template` or `kustomize build`. */
  readonly args: readonly string[];
  /** By relative path: a text, or a file on disk. */
  readonly files: ReadonlyMap<string, string | { readonly copyOf: string }>;
}

/** In what the program printed, paths are relative to the temporary folder. */
export type Outcome =
  | { readonly is: 'done' | 'failed'; readonly stdout: string; readonly stderr: string }
  /** `reason` is a clause, such as "helm is not on the PATH". */
  | { readonly is: 'no-program' | 'stopped'; readonly reason: string };

/** Work that needs programs run. Whoever drives it runs each job, and may drop it half done. */
export type Runs<T = void> = Generator<Job, T, Outcome>;
