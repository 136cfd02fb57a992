export interface Note {
  /** Markdown: what it does, in a sentence or two. */
  readonly text: string;
  /** What people get wrong. */
  readonly pitfall?: string;
  /** Holds for the fields below too. The stage and the default come from the bundled gates. */
  readonly gate?: string;
  /** Fields beside this one that rule it out. */
  readonly insteadOf?: readonly string[];
}

export type Notes = Readonly<Record<string, Note>>;
