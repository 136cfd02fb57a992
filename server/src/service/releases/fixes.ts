import { cached, groupBy } from '../../base/collections';
import { type Path, sameValue, type Value, valueAt } from '../../kube/value';
import { ManifestDocument } from '../../manifest/document';
import { applyTextEdits, type Edit, pathsOf, type TextEdit, withPaths } from '../../manifest/edit/edit';
import type { Fix } from '../../manifest/edit/fix';
import { planEdits } from '../../manifest/edit/plan';
import type { ManifestFile } from '../../manifest/file';
import { Passage, type Written } from '../../render/passage';
import type { Runs } from '../../render/programs';
import { fieldOf, type Origin, type Spot } from '../../render/renderer';
import type { Rendering } from '../../render/rendering';
import type { Change } from '../changes';
import type { Finding } from '../findings';

/** Each costs a render. */
const MOST_CHECKED = 6;

/** An edit of the output, and the spot whose origin it must be made at. */
interface Wish {
  readonly edit: Edit;
  readonly spot: Spot;
  /** What is to stand in place of the spot's text. */
  readonly text?: string;
}

/** What a fix wants of one document of the output. */
interface Intent {
  readonly document: ManifestDocument;
  readonly expected: Value | undefined;
  readonly wishes: readonly Wish[];
}

/** The whole words in which two texts differ. */
function difference(before: string, after: string): TextEdit {
  let [start, tail] = [0, 0];
  const shorter = Math.min(before.length, after.length);
  while (start < shorter && before[start] === after[start]) start++;
  while (tail < shorter - start && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  while (/\w/.test(before.charAt(start - 1))) start--;
  while (tail > 0 && /\w/.test(before.charAt(before.length - tail))) tail--;
  // Nothing has no origin, so an insertion takes a neighbour along.
  if (start === before.length - tail) [start, tail] = start > 0 ? [start - 1, tail] : [start, Math.max(tail - 1, 0)];
  return { start, end: before.length - tail, text: after.slice(start, after.length - tail) };
}

function intentOf(document: ManifestDocument, edits: readonly Edit[]): Intent | undefined {
  const own = edits.filter(({ op }) => op !== 'everywhere');
  const plan = planEdits(document, own);
  if ('refused' in plan || own.some((edit) => pathsOf(edit).length === 0)) return undefined;
  const expected = new ManifestDocument(document.file, applyTextEdits(document.text, plan.edits)).root.value;
  const isFirstSplice = (edit: Edit): boolean =>
    own.find((other) => other.op === 'splice' && `${other.path}` === `${pathsOf(edit)[0]}`) === edit;
  const wishes = own.flatMap((edit): Wish[] => {
    const [path = []] = pathsOf(edit);
    if (edit.op === 'rename') return [{ edit, spot: { document, path, on: 'key' }, text: edit.key }];
    if (edit.op === 'remove' || edit.op === 'move') return [{ edit, spot: { document, path, on: 'key' } }];
    const [before, after] = [document.root.at(...path).value, valueAt(expected, path)];
    if (edit.op === 'splice' && !isFirstSplice(edit)) return [];
    if (typeof before !== 'string' || typeof after !== 'string')
      return [
        {
          edit,
          spot: { document, path },
          text: typeof after === 'object' ? undefined : JSON.stringify(Number.isFinite(after) ? after : String(after)),
        },
      ];
    const { text, ...inString } = difference(before, after);
    return [{ edit, spot: { document, path, inString }, text }];
  });
  return { document, expected, wishes };
}

function rebased(edit: Edit, spot: Spot, { field }: Written): Edit {
  const from = fieldOf(spot).path;
  return withPaths(edit, (path): Path => {
    const shared = from.findIndex((step, i) => step !== path[i]);
    const depth = shared < 0 ? from.length : shared;
    return [...field.path.slice(0, Math.max(0, field.path.length - (from.length - depth))), ...path.slice(depth)];
  });
}

/** The same wish of the source: an edit of a passage's content, or else of a template's text. */
function atSource(
  { edit, spot, text }: Wish,
  origin: Origin,
  file: ManifestFile,
): [Passage, Edit] | TextEdit | undefined {
  const { written, offset } = origin;
  const { document, path, inString, on } = spot;
  if (written && inString && text !== undefined && offset !== undefined && written.passage.textOf(written.field)) {
    const [start, end] = [inString.start - offset, inString.end - offset];
    const source = written.passage.textOf(written.field) ?? '';
    if (start < 0 || end > source.length) return undefined;
    const value = applyTextEdits(source, [{ start, end, text }]);
    return [
      written.passage,
      edit.op === 'splice'
        ? { op: 'splice', path: written.field.path, start, end, text }
        : { op: 'set', path: written.field.path, value },
    ];
  }
  if (written) return [written.passage, rebased(edit, spot, written)];
  const rendered = on === 'key' ? `${path.at(-1)}` : document.textOf(path)?.slice(inString?.start, inString?.end);
  if (text !== undefined && file.text.slice(origin.start, origin.end) === rendered)
    return { start: origin.start, end: origin.end, text };
  const template = file.documentAt(origin.start);
  const hit = template?.hitTest(origin.start - (file.startOf(template) ?? 0));
  if (!template || !hit || inString) return undefined;
  const passage = new Passage(file, template);
  const isItem = typeof fieldOf(spot).key === 'number' && typeof hit.path.at(-1) === 'string';
  return [
    passage,
    rebased(edit, spot, { passage, field: template.root.at(...(isItem ? hit.path.slice(0, -1) : hit.path)) }),
  ];
}

function sourceEdits(intents: readonly Intent[], rendering: Rendering): Map<string, TextEdit[]> | undefined {
  const byFile = new Map<string, TextEdit[]>();
  const ofContent: [Passage, Edit][] = [];
  for (const wish of intents.flatMap(({ wishes }) => wishes)) {
    const origin = rendering.originOf(wish.spot);
    const file = origin && rendering.sources.fileAt(origin.path);
    const edit = origin && file && atSource(wish, origin, file);
    if (!edit) return undefined;
    if (Array.isArray(edit)) ofContent.push(edit);
    else cached(byFile, file.path, () => []).push(edit);
  }
  for (const group of groupBy(ofContent, ([{ document }]) => document).values()) {
    const passage = group[0]?.[0];
    const planned = passage?.plan(group.map(([, edit]) => edit));
    if (!passage || !planned) return undefined;
    cached(byFile, passage.file.path, () => []).push(...planned);
  }
  const overlap = (edits: TextEdit[]): boolean =>
    edits.sort((a, b) => a.start - b.start).some((edit, i) => edit.start < (edits[i - 1]?.end ?? 0));
  return [...byFile.values()].some(overlap) ? undefined : byFile;
}

/** The maps and lists that the fix changes are as it meant them, and no object has come or gone. */
function isAsIntended({ document, expected, wishes }: Intent, before: ManifestFile, after: ManifestFile): boolean {
  const now = after.documents[before.documents.indexOf(document)]?.root.value;
  const parents = wishes.flatMap(({ edit }) =>
    pathsOf(edit).map((path) => (path.length > 2 || edit.op !== 'set' ? path.slice(0, -1) : path)),
  );
  return (
    after.documents.length === before.documents.length &&
    parents.every((path) => sameValue(valueAt(now, path), valueAt(expected, path)))
  );
}

function intentsOf(fix: Fix, document: ManifestDocument): Intent[] | undefined {
  const targets = [{ document, edits: fix.edits }, ...(fix.elsewhere ?? [])].filter(({ edits }) => edits.length > 0);
  const intents = targets.flatMap(
    (target) => (target.document.file === document.file && intentOf(target.document, target.edits)) || [],
  );
  return !fix.configEdits && intents.length > 0 && intents.length === targets.length ? intents : undefined;
}

/** The fixes of a finding in the output, made in the source files. Each is rendered, and kept if it does what it says. */
export function* checkedFixes(finding: Finding, rendering: Rendering, output: ManifestFile): Runs<Change[]> {
  const { document, options } = finding.report;
  const fixes = typeof options.fixes === 'function' ? options.fixes() : (options.fixes ?? []);
  const candidates = fixes.slice(0, MOST_CHECKED).map((fix) => ({ fix, intents: intentsOf(fix, document) ?? [] }));
  yield* rendering.trace(
    output,
    candidates.flatMap(({ intents }) => intents.flatMap(({ wishes }) => wishes.map(({ spot }) => spot))),
  );
  const changes: Change[] = [];
  for (const { fix, intents } of candidates) {
    const edits = intents.length > 0 ? sourceEdits(intents, rendering) : undefined;
    const after = edits && (yield* rendering.renderWith(edits));
    if (!edits || !after || !intents.every((intent) => isAsIntended(intent, output, after))) continue;
    const files = [...edits].map(([path, own]) => ({ path, before: rendering.sources.fileAt(path)?.text, edits: own }));
    // The same line may reach other releases, which have not been tried.
    changes.push({ title: fix.title, safety: fix.safety === 'safe' ? 'unsafe' : fix.safety, files });
  }
  return changes;
}
