import { baseName, resolvePath } from '../../base/paths';
import type { Field } from '../../kube/field';
import { fieldsBelow, type Location, type Passage, rootOf, select, type Written } from '../passage';
import { type Failure, lineOf } from '../renderer';
import { type Build, objectsIn } from './build';

// Kustomize names an object, a path or a field, and hardly ever a line. Each finder knows one way in which it does.

const OPERATIONS = ['add', 'remove', 'replace', 'move', 'copy', 'test'];

/** What Kustomize said, and what it could be about, the outermost first. */
interface Complaint {
  readonly gist: string;
  readonly said: string;
  /** Every field of the kustomizations, with the folder of each. */
  readonly own: readonly (Written & { readonly folder: string })[];
  readonly patches: readonly Passage[];
  readonly resources: readonly Passage[];
  readonly build: Build;
}

type Finder = (complaint: Complaint) => Location | undefined;

/** Kustomize wraps a cause in a clause for each kustomization on the way to it. */
function gistOf(said: string): string {
  return said
    .replace(/^[^]*recursed (?:accumulation|merging) (?:of|from) path '[^']*': /, '')
    .replace(
      /^((accumulating \w+( from '[^']*')?|accumulateDirectory|couldn't make target for path '[^']*'): "?|accumulation err=')+/,
      '',
    )
    .replace(/': must build at directory: [^]*|with config: `[^]*`/, '')
    .replace(/\bfiles\//g, '')
    .replace(/\s+/g, ' ')
    .replace(/ :/, ':')
    .replace(/^([^"]*(?:"[^"]*"[^"]*)*)"$/, '$1')
    .slice(0, 400);
}

function at(written: Written | undefined, on?: 'key'): Location | undefined {
  return written?.passage.locateField(written.field.path, on);
}

function operationsIn(patches: readonly Passage[]): Written[] {
  return patches.flatMap((passage) => (Array.isArray(passage.root.value) ? select(rootOf(passage), '*') : []));
}

/** The key that is not among `known`, and so stands in place of one that is missing. */
function strangerIn({ passage, field }: Written, known: readonly string[]): Location | undefined {
  const [, stranger = field] = field.entries().find(([key]) => !known.includes(key)) ?? [];
  return at({ passage, field: stranger }, 'key');
}

const brokenText: Finder = ({ gist, said, patches, resources }) => {
  const counts = (kind: string, path: string): boolean =>
    kind !== 'duplicate-key' || (said.includes('already defined') && said.includes(baseName(path)));
  const problems = [...patches, ...resources].flatMap((passage) =>
    passage.document.problems
      .filter(({ kind }) => counts(kind, passage.file.path))
      .map((problem) => passage.locate(problem)),
  );
  return /yaml|unable to parse/i.test(gist) ? problems[0] : undefined;
};

const wrongField: Finder = ({ said, own }) => {
  const unknown = /unknown field "(.*?)"/.exec(said)?.[1];
  if (unknown)
    return at(
      own.find(({ field }) => field.key === unknown),
      'key',
    );
  if (/(kind|apiVersion)( for \w+)? should be/.test(said))
    return at(
      own.find(
        ({ field: { path, key, string = '' } }) =>
          path.length === 1 &&
          (key === 'kind'
            ? !/^(Kustomization|Component)$/.test(string)
            : key === 'apiVersion' && !/^kustomize\.config\.k8s\.io\/v1(alpha|beta)1$/.test(string)),
      ),
    );
  const [, written, key, type] = /unmarshal (\w+).* Go struct field [\w.]*?(\w+) of type (\S+)/.exec(said) ?? [];
  const typeOf = ({ value }: Field): string =>
    Array.isArray(value) ? 'array' : typeof value === 'boolean' ? 'bool' : typeof value;
  const holds = ({ field }: Written): boolean =>
    field.key === key || (field.parent?.key === key && !type?.includes('['));
  return key ? at(own.find((one) => holds(one) && typeOf(one.field) === written)) : undefined;
};

const wrongOperation: Finder = ({ gist, said, patches }) => {
  const operations = operationsIn(patches);
  const pointers = operations
    .flatMap((operation) => select(operation, 'path'))
    .filter(({ field }) => field.string && gist.includes(field.string))
    .sort((a, b) => (b.field.string?.length ?? 0) - (a.field.string?.length ?? 0));
  if (pointers[0] || !/operation|Unexpected kind|JSON patch/.test(said)) return at(pointers[0]);
  for (const operation of operations) {
    const [op, path] = [select(operation, 'op')[0], select(operation, 'path')[0]];
    if (!op || !path) return strangerIn(operation, ['op', 'path', 'value', 'from']);
    if (!OPERATIONS.includes(op.field.string ?? '')) return at(op);
    if (!path.field.string?.startsWith('/')) return at(path);
  }
  return undefined;
};

const namelessObject: Finder = ({ said, patches, resources }) => {
  if (!/missing (kind|metadata\.name)|unable to parse SM/.test(said)) return undefined;
  for (const object of [...resources, ...patches].flatMap(objectsIn)) {
    const { field } = object;
    if (Array.isArray(field.value)) continue;
    if (!field.has('kind') || !field.has('metadata')) return strangerIn(object, ['apiVersion', 'kind', 'metadata']);
    if (!field.get('metadata').has('name'))
      return strangerIn({ ...object, field: field.get('metadata') }, ['namespace', 'labels', 'annotations']);
  }
  return undefined;
};

const wrongReplacement: Finder = ({ gist, own }) => {
  const parts = own.filter(({ field }) => field.path[0] === 'replacements' && field.string);
  const [, path] = /(?:fieldPath `|unable to find field ")(.*?)["`]/.exec(gist) ?? [];
  const isSelected = ({ field: { key, parent } }: Written): boolean =>
    key === 'name' && ['kind', 'version', 'name'].every((name) => gist.includes(`${parent?.get(name).string ?? ''}.`));
  return at(
    parts.find(({ field }) => field.string === path) ??
      (/selected by|matches for selector/.test(gist) ? parts.find(isSelected) : undefined),
  );
};

const missingFile: Finder = ({ gist, own, build }) => {
  const named = own.filter(
    ({ field: { key, parent, string } }) =>
      string &&
      /^(path|files|envs|configurations|crds|patchesStrategicMerge)$/.test(
        `${typeof key === 'number' ? parent?.key : key}`,
      ),
  );
  const isMissing = ({ field, folder }: (typeof own)[number]): boolean =>
    !field.path.includes('fields') &&
    !build.sources.kindOf(resolvePath(folder, field.string?.replace(/^[^=\n]*=/, '') ?? ''));
  return /no such file|failed to get the patch file/.test(gist) ? at(named.find(isMissing)) : undefined;
};

/** For a patch that matches nothing, the field in which it differs from the object that is most like it. */
const namedObject: Finder = ({ gist, patches, resources }) => {
  const [, kind, name] = /(\w+)\.[^\s"/]+\/([^"]+?)\.[\w[\]-]+(?=[\s;:"']|$)/.exec(gist) ?? [];
  const object = [...patches, ...resources]
    .flatMap(objectsIn)
    .find(({ field }) => kind && field.get('kind').string === kind && field.at('metadata', 'name').string === name);
  if (!object) return undefined;
  const parts = [['metadata', 'name'], ['kind'], ['apiVersion']];
  const differences = resources
    .flatMap(objectsIn)
    .map(({ field }) => parts.filter((path) => field.at(...path).value !== object.field.at(...path).value));
  const [path = ['metadata', 'name']] = differences.sort((a, b) => a.length - b.length)[0] ?? [];
  return at({ ...object, field: object.field.at(...path) });
};

const namedEntry: Finder = ({ gist, said, own }) => {
  const texts = own.filter(({ field }) => field.string);
  const fileOf = ({ field }: Written): string => field.string?.replace(/^.*=|^(\.\.?\/)+/g, '') ?? '';
  const files = texts.filter((one) => /^\S+\.\S+$/.test(fileOf(one)) && gist.includes(fileOf(one)));
  return at(
    texts.find(
      ({ field }) => field.parent?.parent?.key === 'replicas' && said.includes(`with name ${field.string} `),
    ) ??
      texts.find(({ field }) => field.parent?.key === 'literals' && said.includes(`literal source ${field.string},`)) ??
      files[0] ??
      texts.findLast(({ field }) => said.includes(`from '${field.string}'`)),
  );
};

export function explainFailure(stderr: string, build: Build): Failure[] {
  const said = (/^error: ([^]*)/im.exec(stderr)?.[1] ?? stderr).replace(/\\+"/g, '"').replace(/\\+n/g, '\n').trim();
  const steps = build.steps.toReversed();
  const complaint: Complaint = {
    said,
    gist: gistOf(said),
    own: steps.flatMap(({ passage, kustomization: { folder } }) =>
      fieldsBelow(passage.root).map((field) => ({ passage, field, folder })),
    ),
    patches: steps.flatMap((step) => step.patches.flatMap(({ passages }) => passages)),
    resources: steps.flatMap((step) => step.resources),
    build,
  };
  const top = steps[0]?.passage;
  const start = top && lineOf(top.file, top.file.lines.positionAt(top.locateField([]).start).line);
  const place =
    [brokenText, wrongField, wrongOperation, namelessObject, wrongReplacement, missingFile, namedObject, namedEntry]
      .map((find) => find(complaint))
      .find(Boolean) ?? start;
  return place ? [{ ...place, message: complaint.gist, via: [] }] : [];
}
