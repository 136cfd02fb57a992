// npm run schemas -- [--release NAME|others] [--check]
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import {
  groupOf,
  splitDefinitionName,
  type StoredDefinition,
  type StoredKind,
  type StoredType,
} from '../../server/src/kube/apiSchemas';
import { DEFAULT_RELEASE } from '../../server/src/kube/releases';
import { isJsonMap, withKindsKeyed } from '../../server/src/kube/releases/differences';
import { type Referee, withReferee } from './client';
import { enforcedEnums } from './enums';
import { ensureModule } from './module';
import { OpenApi } from './openApi';
import { releasesOf } from './releaseFlag';

const FOLDER = fileURLToPath(new URL('../../schemas/kubernetes', import.meta.url));
const DEFAULT_FOLDER = join(FOLDER, DEFAULT_RELEASE.name);

/** One entry a line, so that a change of release gives a readable diff. */
function formatFile(section: string, content: readonly unknown[] | Record<string, unknown>): string {
  const [open, close] = Array.isArray(content) ? '[]' : '{}';
  const lines = Object.entries(content).map(
    ([key, entry]) => (Array.isArray(content) ? '' : `"${key}":`) + JSON.stringify(entry),
  );
  return `{"format":1,"${section}":${open}\n${lines.join(',\n')}\n${close}}\n`;
}

async function describeKinds(referee: Referee): Promise<{ kinds: StoredKind[]; openApi: OpenApi }> {
  const [all, stock, lifecycles] = await Promise.all([
    referee.discover('all'),
    referee.discover('stock'),
    referee.lifecycle(),
  ]);
  const openApi = await OpenApi.fetch(referee, new Set(all.map(({ apiVersion }) => apiVersion)));
  const kinds = all.map(({ apiVersion, kind, namespaced }): StoredKind => {
    const isThis = (other: { apiVersion: string; kind: string }): boolean =>
      other.apiVersion === apiVersion && other.kind === kind;
    const { deprecatedIn, removedIn, replacement } = lifecycles.find(isThis) ?? {};
    const servedByDefault = stock.some(isThis);
    const successor =
      stock.find((other) => other.kind === kind && groupOf(other.apiVersion) === groupOf(apiVersion)) ??
      all.find((other) => other.kind === kind && other.apiVersion === replacement);
    return {
      apiVersion,
      kind,
      namespaced,
      servedByDefault,
      deprecatedIn,
      removedIn,
      replacement: servedByDefault ? undefined : successor?.apiVersion,
      definition: openApi.definitionOf(apiVersion, kind),
    };
  });
  return { kinds, openApi };
}

function finalType(type: StoredType, file: string, enums: ReadonlyMap<StoredType, string[]>): StoredType {
  if (typeof type === 'string') return splitDefinitionName(type)[0] === file ? splitDefinitionName(type)[1] : type;
  if ('list' in type) return { ...type, list: finalType(type.list, file, enums) };
  if ('map' in type) return { map: finalType(type.map, file, enums) };
  const values = enums.get(type);
  return values ? { enum: values } : type;
}

/** An older release enforces enums that its documents leave out, so those of the default release are tried too. */
function withEnumOf(known: StoredType | undefined, type: StoredType): StoredType {
  if (typeof known !== 'object') return type;
  if (typeof type !== 'string')
    return 'list' in type && 'list' in known ? { ...type, list: withEnumOf(known.list, type.list) } : type;
  const values = 'enum' in known ? known.enum : 'suggestions' in known ? known.suggestions : undefined;
  return type === 'string' && values ? { suggestions: values.filter(Boolean) } : type;
}

function borrowEnums(definitions: ReadonlyMap<string, StoredDefinition>): void {
  for (const [name, { fields }] of definitions) {
    const [file, bare] = splitDefinitionName(name);
    const path = join(DEFAULT_FOLDER, `${file}.json`);
    const known = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).definitions[bare]?.fields : undefined;
    for (const [field, type] of Object.entries(fields))
      Object.assign(fields, { [field]: withEnumOf(known?.[field], type) });
  }
}

async function generate(referee: Referee): Promise<Map<string, string>> {
  const { kinds, openApi } = await describeKinds(referee);
  if (referee.release.minor < DEFAULT_RELEASE.minor) borrowEnums(openApi.definitions);
  const enums = await enforcedEnums(referee, kinds, openApi.definitions);
  const packages = new Map<string, Record<string, StoredDefinition>>();
  for (const [name, { fields, required }] of [...openApi.definitions].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const [file, bare] = splitDefinitionName(name);
    const final = Object.entries(fields).map(([field, type]) => [field, finalType(type, file, enums)]);
    packages.set(file, { ...packages.get(file), [bare]: { fields: Object.fromEntries(final), required } });
  }
  return new Map([
    ['kinds.json', formatFile('kinds', kinds)],
    ['gates.json', formatFile('gates', await referee.gates())],
    ...[...packages].map(([file, content]): [string, string] => [`${file}.json`, formatFile('definitions', content)]),
  ]);
}

/** The JSON merge patch from one value to another; `undefined` if they are the same. */
function mergePatch(before: unknown, after: unknown): unknown {
  if (isDeepStrictEqual(before, after)) return undefined;
  if (!isJsonMap(before) || !isJsonMap(after)) return after ?? null;
  const keys = Object.keys({ ...before, ...after }).sort();
  return Object.fromEntries(keys.map((key) => [key, mergePatch(before[key], after[key])]));
}

/** A line for each kind, gate or definition in which a release differs from the default one. */
function formatDifferences(files: ReadonlyMap<string, string>): string {
  const contentOf = (texts: Iterable<readonly [string, string]>): object =>
    Object.fromEntries([...texts].map(([name, text]) => [name, withKindsKeyed(name, JSON.parse(text))]));
  const base = readdirSync(DEFAULT_FOLDER).map(
    (name) => [name, readFileSync(join(DEFAULT_FOLDER, name), 'utf8')] as const,
  );
  const format = (value: unknown, depth: number): string => {
    if (depth === 0 || !isJsonMap(value)) return JSON.stringify(value);
    const entries = Object.entries(value).filter(([, entry]) => entry !== undefined);
    return `{\n${entries.map(([key, entry]) => `"${key}":${format(entry, depth - 1)}`).join(',\n')}\n}`;
  };
  return `{"format":1,"files":${format(mergePatch(contentOf(base), contentOf(files)), 3)}}\n`;
}

/** Writes the files, by path, in place of those that are `stored`; or only checks that they are the same. */
function store(files: ReadonlyMap<string, string>, stored: readonly string[], check: boolean): void {
  const stale = [...new Set([...stored, ...files.keys()])].filter(
    (path) => !existsSync(path) || readFileSync(path, 'utf8') !== files.get(path),
  );
  if (stale.length === 0) return console.log('Schemas: up to date');
  console.log(check ? `Out of date: ${stale.join(', ')}. Run it without --check.` : `Wrote ${stale.join(', ')}.`);
  if (check) return void (process.exitCode = 1);
  for (const path of stale) {
    const text = files.get(path);
    mkdirSync(dirname(path), { recursive: true });
    if (text === undefined) rmSync(path);
    else writeFileSync(path, text);
  }
}

async function main(): Promise<void> {
  const { check = false, release: flag } = parseArgs({
    options: { check: { type: 'boolean' }, release: { type: 'string' } },
  }).values;
  for (const release of releasesOf(flag)) {
    ensureModule(release);
    const files = await withReferee(generate, release);
    if (release === DEFAULT_RELEASE) {
      const inFolder = (name: string): string => join(DEFAULT_FOLDER, name);
      const stored = existsSync(DEFAULT_FOLDER) ? readdirSync(DEFAULT_FOLDER).map(inFolder) : [];
      store(new Map([...files].map(([name, text]) => [inFolder(name), text])), stored, check);
    } else store(new Map([[join(FOLDER, `${release.name}.json`), formatDifferences(files)]]), [], check);
  }
}

main().catch((error: unknown) => {
  console.error(error);
  process.exitCode = 2;
});
