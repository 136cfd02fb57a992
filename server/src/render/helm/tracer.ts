import { cached, once, sum } from '../../base/collections';
import type { Field } from '../../kube/field';
import { sameValue } from '../../kube/value';
import type { ManifestFile } from '../../manifest/file';
import type { Span } from '../../manifest/syntax/tree';
import { leavesOf, type Location } from '../passage';
import type { Runs } from '../programs';
import { fieldOf, type Link, ODD_CHARACTER, type Origin, type Spot } from '../renderer';
import type { Sources } from '../sources';
import type { HelmOutput } from './output';
import { isWhole, type Leaf, type Piece, type Prober, textOf } from './prober';
import { strayKeys } from './strayKeys';
import { hasWord, keySuspects, type Suspect, templateSuspects, valueSuspects } from './suspects';
import { actionAfter, fieldOnLine, outputActions, stretchIn, type TemplateField } from './templatePlaces';
import type { ValuesLayer } from './values';

/** Of the suspects for one leaf that are not its very text, only the likeliest are tried. */
const MOST_SUSPECTS = 60;
/** For each of the two rounds of a trace. Most take one. */
const MOST_RUNS = 16;

export interface ChartView {
  readonly sources: Sources;
  readonly layers: readonly ValuesLayer[];
  readonly templates: readonly ManifestFile[];
  /** The start of the template with this name, or else of `Chart.yaml`. */
  startOf(source: string): Location;
}

/** A spot's field, and the leaf at or below it that is followed in its stead. */
interface Question {
  readonly spot: Spot;
  readonly field: Field;
  readonly leaf: Leaf;
  /** From the field down to the leaf. */
  readonly depth: number;
}

function above(field: Field, steps: number): Field {
  return steps > 0 && field.parent ? above(field.parent, steps - 1) : field;
}

/** How many keys two fields share at the ends of their paths. Indexes need not agree. */
function sharedSteps(a: Field | undefined, b: Field | undefined): number {
  const agree = a?.key !== undefined && (a.key === b?.key || (typeof a.key === 'number' && typeof b?.key === 'number'));
  return agree ? 1 + sharedSteps(a.parent, b?.parent) : 0;
}

/** Follows the spots of one output back to values files, helpers and templates. */
export class Tracer {
  private readonly values = once(() => valueSuspects(this.chart.layers));
  private readonly leaves = new Map<object, Map<string, Leaf>>();
  private readonly pieces = new Map<Leaf, Piece[]>();
  private readonly corrections = new Map<string, HelmOutput | undefined>();
  private readonly alike = new Map<string, Suspect[]>();
  private readonly others = new Map<string, Suspect>();

  constructor(
    private readonly chart: ChartView,
    private readonly plain: HelmOutput,
    private readonly prober: Prober,
  ) {}

  *trace(spots: readonly Spot[]): Runs<Origin[]> {
    const questions = spots.map((spot) => this.questionOf(spot));
    const fresh = [...new Set(questions.map(({ leaf }) => leaf))].filter((leaf) => !this.pieces.has(leaf));
    this.prober.allow(MOST_RUNS);
    const pieces = yield* this.prove(fresh, (leaf) => this.alikeValues(leaf));
    const unexplained: Leaf[] = [];
    for (const leaf of fresh)
      if ((yield* this.isOpen(leaf)) && !this.explains(pieces.get(leaf) ?? [], leaf)) unexplained.push(leaf);
    this.prober.allow(MOST_RUNS);
    const more = yield* this.prove(unexplained, (leaf) => this.otherSuspects(leaf).slice(0, MOST_SUSPECTS));
    for (const leaf of fresh) this.pieces.set(leaf, [...(pieces.get(leaf) ?? []), ...(more.get(leaf) ?? [])]);
    const origins: Origin[] = [];
    for (const question of questions) {
      const origin = this.originOf(question);
      origins.push((question.spot.isMistake && (yield* this.strayKeyBehind(question, origin))) || origin);
    }
    return origins;
  }

  /** A value may be wrong or missing because its key is misspelled, so that the template never sees it. */
  private *strayKeyBehind({ spot, field, leaf }: Question, origin: Origin): Runs<Origin | undefined> {
    const written = this.inTemplate(leaf, 0);
    const actions = written ? outputActions(written) : [];
    const isMissing = field.path.length < spot.path.length;
    const isExplained =
      this.pieces.get(leaf)?.some((piece) => isWhole(piece, leaf)) || (written && actions.length === 0);
    if (isMissing ? origin.written : isExplained || spot.on === 'key') return undefined;
    for (const { location, meant, correction } of strayKeys(this.chart.layers, this.chart.templates, actions)) {
      const key = `${location.path} ${location.start} ${meant}`;
      if (!this.corrections.has(key)) this.corrections.set(key, yield* this.prober.corrected(correction));
      const after = this.corrections.get(key)?.counterpartOf(spot.document, this.plain);
      if (!after || sameValue(after.root.at(...spot.path).value, spot.document.root.at(...spot.path).value)) continue;
      return { ...location, meantKey: meant, via: [{ ...origin, message: `The template looks for \`${meant}\`.` }] };
    }
    return undefined;
  }

  private prove(leaves: readonly Leaf[], suspects: (leaf: Leaf) => Suspect[]): Runs<Map<Leaf, Piece[]>> {
    const suspectsOf = new Map(leaves.map((leaf) => [leaf, suspects(leaf)]));
    return this.prober.prove(suspectsOf, this.plain, (leaf) => this.isOpen(leaf));
  }

  /** False if a template spells the leaf out. */
  private *isOpen(leaf: Leaf): Runs<boolean> {
    if (!this.prober.sightings.has(leaf)) this.prober.sight(leaf, yield* this.prober.markedLines(), this.plain);
    const written = this.inTemplate(leaf, 0);
    return !written || outputActions(written).length > 0;
  }

  private explains(pieces: readonly Piece[], leaf: Leaf): boolean {
    const written = this.inTemplate(leaf, 0);
    const actions = written ? outputActions(written) : [];
    const rest = pieces.reduce((text, { suspect }) => text.replace(suspect.text, ''), textOf(leaf));
    const odd = ODD_CHARACTER.exec(rest)?.[0];
    // The likeliest place of a mistake must be accounted for.
    if (odd && !(written && stretchIn(written, odd, { start: 0, end: 1 }))) return false;
    const isDirect = actions.length > 0 && !actions.some((body) => /"|^(include|template|tpl)\b/.test(body));
    return (
      pieces.some((piece) => isWhole(piece, leaf)) ||
      (pieces.length > 0 && isDirect && pieces.length >= actions.length) ||
      (pieces.length > 0 && sum(pieces, ({ suspect }) => suspect.text.length + 1) > textOf(leaf).length)
    );
  }

  private questionOf(spot: Spot): Question {
    const field = fieldOf(spot);
    const all = leavesOf(field);
    // A string is the safest to change.
    const chosen = all.find((one) => one.string) ?? all.find((one) => one.number !== undefined) ?? all[0] ?? field;
    const ofDocument = cached(this.leaves, spot.document, () => new Map<string, Leaf>());
    const leaf = cached(ofDocument, JSON.stringify(chosen.path), () => ({ document: spot.document, field: chosen }));
    return { spot, field, leaf, depth: chosen.path.length - field.path.length };
  }

  /** Leaves with the same text and key share one list. */
  private alikeValues(leaf: Leaf): Suspect[] {
    return cached(this.alike, `${leaf.field.key} ${textOf(leaf)}`, () => this.findAlikeValues(leaf));
  }

  private findAlikeValues(leaf: Leaf): Suspect[] {
    const text = textOf(leaf);
    const shared = ({ written }: Suspect): number => sharedSteps(written?.field, leaf.field);
    const rank = (suspect: Suspect): number => (suspect.text === text ? 1000 + shared(suspect) : suspect.text.length);
    return this.values()
      .filter((suspect) =>
        // Switches and empty values are many, and changing one changes what the template does.
        suspect.is === 'other' || suspect.text === ''
          ? suspect.text === text && shared(suspect) > 0
          : hasWord(text, suspect.text.trim()) || (text.length > 50 && text.includes(suspect.text.slice(0, 30))),
      )
      .sort((a, b) => rank(b) - rank(a))
      .filter((suspect, index) => index < MOST_SUSPECTS || suspect.text === text);
  }

  /** For a leaf that no value matches: the values that its actions name, keys, and the words of templates. */
  private otherSuspects(leaf: Leaf): Suspect[] {
    const text = textOf(leaf);
    const written = this.inTemplate(leaf, 0);
    const named = new Set(
      (written ? outputActions(written) : []).flatMap((body) => body.match(/(?<=\.)\w+(?![.\w])/g) ?? []),
    );
    const tried = new Set(this.alikeValues(leaf));
    const words = [
      ...this.chart.templates.flatMap((file) => templateSuspects(file, text)),
      ...keySuspects(this.chart.layers, text),
    ];
    return [
      ...words
        .map((word) => cached(this.others, `${word.location.path} ${word.location.start}`, () => word))
        .sort(
          (a, b) =>
            Number(ODD_CHARACTER.test(b.text)) - Number(ODD_CHARACTER.test(a.text)) || b.text.length - a.text.length,
        ),
      ...this.values().filter((value) => !tried.has(value) && named.has(`${value.written?.field.key}`)),
    ];
  }

  private lineOf(leaf: Leaf, stepsUp: number): { file: ManifestFile; line: Location; isExact: boolean } | undefined {
    const seen = this.prober.sightings.get(leaf);
    if (!seen) return undefined;
    const { document } = seen;
    const found = this.prober.marks.before(
      document.text,
      document.spanOf(above(seen.field, stepsUp).path, 'key').start,
    );
    const file = found && this.chart.sources.fileAt(found.line.path);
    return file && { file, ...found };
  }

  /** The field so many steps above a leaf, if a template writes its key. */
  private inTemplate(leaf: Leaf, stepsUp: number): TemplateField | undefined {
    const found = this.lineOf(leaf, stepsUp);
    const { key, parent } = above(leaf.field, stepsUp);
    return found?.isExact ? fieldOnLine(found.file, found.line, parent ? key : 'kind') : undefined;
  }

  private originOf(question: Question): Origin {
    const { spot, field, leaf, depth } = question;
    const written = this.inTemplate(leaf, depth);
    const isOnValue = depth === 0 && spot.on !== 'key' && field.path.length === spot.path.length;
    const own = written && (isOnValue && written.value.end > written.value.start ? written.value : written.key);
    const last = this.lineOf(leaf, depth);
    const inTemplate =
      own ??
      (last && ((!last.isExact && actionAfter(last.file, last.line)) || last.line)) ??
      this.chart.startOf(this.plain.sourceOf(spot.document));
    const via: Link[] = [{ ...inTemplate, message: 'The template puts it here.' }];
    const fromPiece = isOnValue ? this.originOfValue(question, written) : this.originOfField(question, written);
    if (fromPiece)
      return {
        ...fromPiece,
        via:
          fromPiece.path === inTemplate.path && fromPiece.start >= inTemplate.start && fromPiece.end <= inTemplate.end
            ? []
            : via,
      };
    const stretch = written && isOnValue && spot.inString && stretchIn(written, textOf(leaf), spot.inString);
    const links = (isOnValue ? (this.pieces.get(leaf) ?? []) : []).map(({ suspect }) => ({
      ...suspect.location,
      message: 'A part of it comes from here.',
    }));
    return { ...(stretch || inTemplate), via: links };
  }

  private originOfValue(
    { spot, leaf }: Question,
    inTemplate: TemplateField | undefined,
  ): Omit<Origin, 'via'> | undefined {
    const text = textOf(leaf);
    const pieces = this.pieces.get(leaf) ?? [];
    const piece = (spot.inString && pieceAt(pieces, spot.inString)) ?? blamed(pieces, text, inTemplate, spot.inString);
    if (!piece) return undefined;
    const { offset, suspect } = piece;
    const { location, written, is } = suspect;
    const origin = { ...location, written: is === 'key' ? undefined : written, offset };
    if (!spot.inString || offset === undefined || is === 'key') return origin;
    const clipped = (at: number): number => Math.max(0, Math.min(at - offset, suspect.text.length));
    const [start, end] = [clipped(spot.inString.start), clipped(spot.inString.end)];
    const span = { start: Math.min(start, Math.max(end - 1, 0)), end };
    if (end === 0) return origin;
    return {
      ...origin,
      ...(written?.passage.locateInString(written.field.path, span) ?? {
        start: location.start + span.start,
        end: location.start + end,
      }),
    };
  }

  /** A key or a collection is from a values file if its leaf is, under the same keys, and no template writes those. */
  private originOfField(
    { spot, field, leaf, depth }: Question,
    inTemplate: TemplateField | undefined,
  ): Omit<Origin, 'via'> | undefined {
    const pieces = this.pieces.get(leaf) ?? [];
    const source = (pieces.find((piece) => isWhole(piece, leaf)) ?? pieces[0])?.suspect.written;
    const isOnKey = spot.on === 'key' && field.path.length === spot.path.length;
    const hasLiteralKey = inTemplate !== undefined && !inTemplate.file.text.startsWith('{{', inTemplate.key.start);
    if (!source || sharedSteps(source.field, leaf.field) < depth + (isOnKey ? 1 : 0)) return undefined;
    if (hasLiteralKey && (isOnKey || typeof field.key === 'number' || (depth > 0 && this.inTemplate(leaf, depth - 1))))
      return undefined;
    const written = { passage: source.passage, field: above(source.field, depth) };
    return { ...written.passage.locateField(written.field.path, 'key'), written };
  }
}

/** The piece that holds most of a stretch. */
function pieceAt(pieces: readonly Piece[], { start, end }: Span): Piece | undefined {
  const overlap = ({ offset, suspect }: Piece): number =>
    offset === undefined ? -1 : Math.min(end, offset + suspect.text.length) - Math.max(start, offset);
  return pieces.filter((piece) => 2 * overlap(piece) >= end - start).sort((a, b) => overlap(b) - overlap(a))[0];
}

/** Which piece of a value to change. `undefined` for the template's own text. */
function blamed(
  pieces: readonly Piece[],
  text: string,
  inTemplate: TemplateField | undefined,
  inString?: Span,
): Piece | undefined {
  if (inTemplate && inString && stretchIn(inTemplate, text, inString)) return undefined;
  const ranked = pieces.toSorted(
    (a, b) => Number(!a.suspect.written) - Number(!b.suspect.written) || b.suspect.text.length - a.suspect.text.length,
  );
  const odd = ranked.find(({ suspect }) => ODD_CHARACTER.test(suspect.text));
  const start = text.search(ODD_CHARACTER);
  return (
    odd ?? (inTemplate && start >= 0 && stretchIn(inTemplate, text, { start, end: start + 1 }) ? undefined : ranked[0])
  );
}
