import { cached } from '../../base/collections';
import type { Field } from '../../kube/field';
import type { ManifestDocument } from '../../manifest/document';
import { applyTextEdits, type TextEdit } from '../../manifest/edit/edit';
import { ManifestFile } from '../../manifest/file';
import type { Job, Runs } from '../programs';
import type { SourceEdits } from '../sources';
import type { LineMarks } from './lineMarks';
import { HelmOutput, markedField } from './output';
import { editsFor, marksIn, printed, type Suspect, withoutValueMarks } from './suspects';

/** A scalar or an empty collection, in some output. */
export interface Leaf {
  readonly document: ManifestDocument;
  readonly field: Field;
}

/** A suspect that a leaf was shown to depend on. */
export interface Piece {
  readonly suspect: Suspect;
  /** Where its text stands in the leaf's. Unset if it is changed on the way. */
  readonly offset?: number;
}

export function textOf({ document, field }: Leaf): string {
  return printed(field, (path) => document.textOf(path));
}

/** Of several places where `part` stands in `text`, the one nearest to `guess`. */
function offsetNear(text: string, part: string, guess: number): number | undefined {
  const found = [text.lastIndexOf(part, guess), text.indexOf(part, guess)].filter((at) => at >= 0);
  return found.sort((a, b) => Math.abs(a - guess) - Math.abs(b - guess))[0];
}

/** Renders marked copies of a chart, to learn where the leaves of its plain output come from. */
export class Prober {
  /** A marked copy of each leaf's document, from the first run that kept the leaf. */
  readonly sightings = new Map<Leaf, Leaf>();
  private runsLeft = 0;
  private linesOnly: HelmOutput | undefined;

  constructor(
    readonly marks: LineMarks,
    private readonly jobWith: (edits: SourceEdits) => Job,
  ) {}

  allow(runs: number): void {
    this.runsLeft = runs;
  }

  /** The output with marked lines and no value changed. */
  *markedLines(): Runs<HelmOutput> {
    return (this.linesOnly ??= yield* this.run([]));
  }

  /** Notes a leaf's sighting, and gives it. */
  sight(leaf: Leaf, marked: HelmOutput, plain: HelmOutput): Leaf | undefined {
    const document = marked.counterpartOf(leaf.document, plain);
    const field = document && markedField(document.root, leaf.field.path);
    if (!document || !field || field.children().length > 0) return undefined;
    if (!this.sightings.has(leaf)) this.sightings.set(leaf, { document, field });
    return { document, field };
  }

  /**
   * Changes all suspects in one run. If that loses a leaf, or changes it and leaves no mark, some suspect steers the
   * template: then they are tried by halves, for each leaf that `isOpen`.
   */
  *prove(
    suspectsOf: ReadonlyMap<Leaf, readonly Suspect[]>,
    plain: HelmOutput,
    isOpen: (leaf: Leaf) => Runs<boolean>,
  ): Runs<Map<Leaf, Piece[]>> {
    const pieces = new Map<Leaf, Piece[]>([...suspectsOf.keys()].map((leaf) => [leaf, []]));
    const suspectsFor = (leaves: readonly Leaf[]): Set<Suspect> =>
      new Set([...new Set(leaves.map((leaf) => suspectsOf.get(leaf) ?? []))].flat());
    const pending = [{ leaves: [...suspectsOf.keys()], suspects: [...suspectsFor([...suspectsOf.keys()])] }];
    for (let next = pending.pop(); next && this.runsLeft > 0; next = pending.pop()) {
      const { suspects } = next;
      const leaves = next.leaves.filter((leaf) => !pieces.get(leaf)?.some((piece) => isWhole(piece, leaf)));
      if (leaves.length === 0) continue;
      const marked = suspects.length > 0 ? yield* this.run(suspects) : yield* this.markedLines();
      const lost: Leaf[] = [];
      for (const leaf of leaves) {
        const seen = this.sight(leaf, marked, plain);
        const arrived = seen ? arrivals(leaf, textOf(seen), suspects) : [];
        // Marks that arrive in another text have come by another branch.
        const isSettled =
          (seen && isSameButForMarks(leaf, textOf(seen), suspects)) || (suspects.length === 1 && arrived.length > 0);
        if (isSettled) pieces.get(leaf)?.push(...arrived);
        if (isSettled || !(yield* isOpen(leaf))) continue;
        const [only, ...others] = suspects;
        if (others.length > 0) lost.push(leaf);
        else if (only && suspectsOf.get(leaf)?.includes(only) && (seen || only.text === textOf(leaf)))
          pieces.get(leaf)?.push({ suspect: only });
      }
      const theirs = suspectsFor(lost);
      const left = suspects.filter((suspect) => theirs.has(suspect));
      const half = left.length < suspects.length ? left.length : Math.ceil(left.length / 2);
      for (const part of [left.slice(half), left.slice(0, half)])
        if (part.length > 0) pending.push({ leaves: lost, suspects: part });
    }
    return pieces;
  }

  /** The output with other edits of the values, or `undefined` if Helm refuses it. */
  *corrected(edits: SourceEdits): Runs<HelmOutput | undefined> {
    const outcome = yield this.jobWith(edits);
    return outcome.is === 'done' ? new HelmOutput(new ManifestFile('corrected', outcome.stdout)) : undefined;
  }

  private *run(suspects: readonly Suspect[]): Runs<HelmOutput> {
    this.runsLeft--;
    const edits = new Map<string, TextEdit[]>([...this.marks.edits].map(([path, own]) => [path, [...own]]));
    for (const [index, suspect] of suspects.entries()) {
      const { path } = suspect.location;
      cached(edits, path, () => []).push(...editsFor(suspect, index));
    }
    const outcome = yield this.jobWith(edits);
    return new HelmOutput(new ManifestFile('marked', 'stdout' in outcome ? outcome.stdout : ''));
  }
}

export function isWhole({ suspect, offset }: Piece, leaf: Leaf): boolean {
  return offset === 0 && suspect.text === textOf(leaf);
}

function isSameButForMarks(leaf: Leaf, marked: string, suspects: readonly Suspect[]): boolean {
  const text = textOf(leaf);
  const replaced = marksIn(marked, text, suspects).filter(({ suspect }) => ['number', 'other'].includes(suspect.is));
  const plain = withoutValueMarks(
    applyTextEdits(
      marked,
      replaced.map((mark) => ({ ...mark, text: mark.suspect.text })),
    ),
  );
  // `trunc` takes off as much more as a mark adds.
  return plain === text || (plain.length >= 40 && text.startsWith(plain));
}

function arrivals(leaf: Leaf, marked: string, suspects: readonly Suspect[]): Piece[] {
  const text = textOf(leaf);
  return marksIn(marked, text, suspects).map(({ start, suspect }) => {
    const guess = withoutValueMarks(marked.slice(0, start)).length - (suspect.is === 'key' ? suspect.text.length : 0);
    return { suspect, offset: offsetNear(text, suspect.text, guess) };
  });
}
