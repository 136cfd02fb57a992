import { baseName } from '../../base/paths';
import { fieldsBelow, type Location, type Passage, rootOf, select, type Written } from '../passage';
import { type Failure, lineOf } from '../renderer';
import { type Build, objectsIn } from './build';

/** Kustomize wraps a cause in a clause for each kustomization on the way to it. */
function gistOf(said: string): string {
  const inner = said
    .replace(/^[^]*recursed (?:accumulation|merging) (?:of|from) path '[^']*': /, '')
    .replace(
      /^(accumulating (resources|components): |accumulation err='|accumulateDirectory: "?|accumulating resources from '[^']*': )+/,
      '',
    );
  return inner
    .replace(/\bfiles\//g, '')
    .replace(/\s+/g, ' ')
    .slice(0, 400);
}

function at({ passage, field }: Written, on?: 'key'): Location {
  return passage.locateField(field.path, on);
}

/** Kustomize names an object, a path or a field, and hardly ever a line. */
function placeOf(said: string, { steps }: Build): Location | undefined {
  const outerFirst = steps.toReversed();
  const own = outerFirst.map(({ passage }) => rootOf(passage));
  const patches = outerFirst.flatMap((step) => step.patches.flatMap(({ passages }) => passages));
  const resources = outerFirst.flatMap((step) => step.resources);
  const isNamed = (word: string | undefined): boolean => word !== undefined && word !== '' && said.includes(word);
  const gist = gistOf(said);

  const isBroken = ({ document, file }: Passage): boolean =>
    document.problems.some(
      ({ kind }) => kind !== 'duplicate-key' || (/already defined/.test(said) && isNamed(baseName(file.path))),
    );
  const broken = /yaml|unable to parse/i.test(gist) ? [...patches, ...resources].find(isBroken) : undefined;
  if (broken?.document.problems[0]) return broken.locate(broken.document.problems[0]);

  const unknown = /unknown field "(.*?)"/.exec(said)?.[1];
  const mistyped = /Go struct field [\w.]*?(\w+) of type (\S+)/.exec(said);
  const inOwn = own.flatMap(({ passage, field }) => fieldsBelow(field).map((below) => ({ passage, field: below })));
  const stranger = inOwn.find(({ field }) => field.key === unknown);
  if (stranger) return at(stranger, 'key');
  const wrong = inOwn
    .filter(({ field }) => mistyped && (field.key === mistyped[1] || field.parent?.key === mistyped[1]))
    .filter(({ field }) => (mistyped?.[2] === 'string' ? field.string === undefined : field.number === undefined))
    .sort((a, b) => a.field.children().length - b.field.children().length);
  if (wrong[0]) return at(wrong[0]);

  const pointers = patches.flatMap((passage) =>
    Array.isArray(passage.root.value) ? select(rootOf(passage), '*.path') : [],
  );
  const [pointer] = pointers
    .filter(({ field }) => isNamed(field.string))
    .sort((a, b) => (b.field.string?.length ?? 0) - (a.field.string?.length ?? 0));
  if (pointer) return at(pointer);

  const [, kind, name] = /(\w+)\.[\w[\]]+\.[\w.[\]-]+\/(.+?)\.[\w[\]-]+(?=[\s;:"']|$)/.exec(gist) ?? [];
  const object = [...patches, ...resources]
    .flatMap(objectsIn)
    .find(({ field }) => field.get('kind').string === kind && field.at('metadata', 'name').string === name);
  if (object && kind) return at({ ...object, field: object.field.at('metadata', 'name') });

  const scaled = own
    .flatMap((each) => select(each, 'replicas.*.name'))
    .find(({ field }) => isNamed(`with name ${field.string} `));
  const entries = inOwn.filter(
    ({ field }) =>
      /\.\w+$/.test(field.string ?? '') && gist.includes(field.string?.replace(/^.*=|^(\.\.?\/)+/g, '') ?? ''),
  );
  const entry = scaled ?? entries[0] ?? inOwn.findLast(({ field }) => isNamed(`from '${field.string}'`));
  return entry && at(entry);
}

export function explainFailure(stderr: string, build: Build): Failure[] {
  const said = (/^error: ([^]*)/im.exec(stderr)?.[1] ?? stderr).trim();
  const top = build.steps.at(-1)?.passage;
  const place =
    placeOf(said, build) ?? (top && lineOf(top.file, top.file.lines.positionAt(top.locateField([]).start).line));
  return place ? [{ ...place, message: gistOf(said), via: [] }] : [];
}
