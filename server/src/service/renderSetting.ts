import { nearest } from '../base/nearest';
import { folderOf, resolvePath } from '../base/paths';
import { code, listed } from '../base/words';
import type { Field } from '../kube/field';
import { isMap, type Path } from '../kube/value';
import type { RenderEntry } from '../workspace/config';
import type { Scope } from '../workspace/scope';

type Reject = (field: Field, message: string, on?: 'key' | 'value', meant?: string) => undefined;

const KEYS = {
  chart: ['values', 'release', 'namespace'],
  kustomize: ['release'],
  manifest: [],
} as const satisfies Record<string, readonly string[]>;
const SORTS = ['chart', 'kustomize', 'manifest'] as const;

function valuesOf(entry: Field): Field[] {
  const values = entry.get('values');
  return Array.isArray(values.value) ? values.items() : values.isUnset ? [] : [values];
}

function readEntry(entry: Field, reject: Reject): RenderEntry | undefined {
  const [sort, other] = SORTS.filter((key) => entry.has(key));
  if (!sort || other) return reject(entry, `An item of \`render\` has one of ${listed(SORTS, 'or')}.`);
  let isValid = true;
  const refuse: Reject = (...problem) => ((isValid = false), reject(...problem));
  const known: readonly string[] = [sort, ...KEYS[sort]];
  for (const [key, field] of entry.entries()) {
    if (!known.includes(key))
      refuse(
        field,
        `An item with \`${sort}\` takes no ${code(key)}.`,
        'key',
        nearest(
          key,
          known.filter((other) => !entry.has(other)),
        ),
      );
    else if (key !== 'values' && !field.string) refuse(field, `\`${key}\` takes a ${key === sort ? 'path' : 'name'}.`);
  }
  const values = valuesOf(entry).flatMap((item): (string | Path)[] => {
    if (isMap(item.value)) return [item.path];
    return item.string ? [item.string] : (refuse(item, '`values` takes paths of files, and maps of values.') ?? []);
  });
  const [path = '', release, namespace] = [sort, 'release', 'namespace'].map((key) => entry.get(key).string);
  // Rendered with a part of what it says, it would be another release.
  if (!isValid) return undefined;
  if (sort === 'chart') return { chart: path, index: Number(entry.key), values, release, namespace };
  return sort === 'kustomize' ? { kustomize: path, release } : { manifest: path };
}

export function readRenderList(list: Field, reject: Reject): RenderEntry[] | undefined {
  if (list.isUnset) return undefined;
  if (!Array.isArray(list.value)) return reject(list, '`render` takes a list of releases.');
  return list.items().flatMap((entry) => readEntry(entry, reject) ?? []);
}

/** Each path of the list that leads nowhere, with a message. */
export function missingRenderPaths(list: Field, scope: Scope): [Field, string][] {
  const check = (fields: Field[], exists: (path: string) => unknown, lack: string): [Field, string][] =>
    fields
      .filter(({ string }) => string && !exists(resolvePath(folderOf(scope.file) ?? '/', string)))
      .map((field) => [field, `${code(field.string ?? '')} ${lack}.`]);
  const valid = list.items().filter((entry) => readEntry(entry, () => undefined));
  const select = (key: string): Field[] => valid.flatMap((entry) => entry.select(key));
  const files = [...valid.flatMap(valuesOf), ...select('manifest')];
  return [
    ...check(select('chart'), (path) => scope.fileAt(`${path}/Chart.yaml`), 'holds no `Chart.yaml`'),
    ...check(select('kustomize'), (path) => scope.kustomizations.in(path), 'holds no kustomization'),
    ...check(files, (path) => scope.fileAt(path), 'is not a file'),
  ];
}
