import type { Field } from '../kube/field';
import type { Path } from '../kube/value';
import type { ManifestDocument } from '../manifest/document';
import type { ManifestFile } from '../manifest/file';
import type { Span } from '../manifest/syntax/tree';
import type { Location, Written } from './passage';
import type { Job, Runs } from './programs';

/** What names, labels and quantities seldom hold, and so the likeliest place of a mistake in one. */
export const ODD_CHARACTER = /[^a-z\d./-]/;

/** A key, a value or a stretch of a string in the output. The field need not exist. */
export interface Spot {
  readonly document: ManifestDocument;
  readonly path: Path;
  readonly on?: 'key' | 'value';
  readonly inString?: Span;
  /** Something is wrong there, which makes it worth looking for a cause that leaves no trace. */
  readonly isMistake?: boolean;
}

export interface Link extends Location {
  readonly message: string;
}

/** Where the user would change a spot. */
export interface Origin extends Location {
  /** The field that stands for the spot's, or for the nearest one above it that exists. Unset in a template. */
  readonly written?: Written;
  /** Where the written string starts in the rendered one, if it is a part of that. */
  readonly offset?: number;
  /** Set if the origin is a misspelled key of the values. */
  readonly meantKey?: string;
  /** The other places that it passes through. */
  readonly via: readonly Link[];
}

/** Why a program refused its input. */
export interface Failure extends Location {
  /** In the program's words. */
  readonly message: string;
  /** Set if the chart only asks for values: those that could be told. */
  readonly wants?: readonly Path[];
  readonly via: readonly Link[];
}

/** A release that is not rendered, since that would download or run something, or give the wrong output. */
export class Skipped {
  /** `reason` is a clause. */
  constructor(readonly reason: string) {}
}

/** What differs between Helm and Kustomize, for one release and one version of its files. */
export interface Renderer {
  /** Or else what is wrong before any program need run. */
  readonly job: Job | readonly Failure[];
  /** The files whose objects the output stands for. */
  readonly manifests: ReadonlySet<string>;
  /** Those in which a user of the release makes choices: values files, kustomizations. */
  readonly settings: ReadonlySet<string>;
  explain(stderr: string): Runs<Failure[] | Skipped>;
  /** The `kind` of an object of the output, if only one place can have written it. That spares a run. */
  soleKind(document: ManifestDocument): Location | undefined;
  /** One origin for each spot. */
  trace(output: ManifestFile, spots: readonly Spot[]): Runs<Origin[]>;
  /** The stretches of `manifests` that are known to be in the output. */
  coverage(): Runs<readonly Location[]>;
}

/** The spot's field, or the nearest one above it that exists. */
export function fieldOf({ document, path }: Spot): Field {
  let field = document.root;
  for (const step of path) {
    if (!field.has(step)) break;
    field = field.get(step);
  }
  return field;
}

/** A line of a file, without its indentation. Lines start at 0. */
export function lineOf({ path, lines }: ManifestFile, line: number): Location {
  const [start, text] = [lines.startOf(line), lines.textOf(line)];
  return { path, start: start + Math.max(text.search(/\S/), 0), end: start + text.trimEnd().length };
}
