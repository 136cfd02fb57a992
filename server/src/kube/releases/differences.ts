import { cached } from '../../base/collections';
import type { ReadBundled } from '../bundled';
import { DEFAULT_RELEASE } from '.';
import type { Release } from './release';

type Json = { readonly [key: string]: unknown };

/** What `schemas/kubernetes/NAME.json` holds: for each file of the default release that differs, a JSON merge patch. */
export interface StoredDifferences {
  readonly files: Json;
}

export function isJsonMap(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Keys come out in order, as they are in a release's own files. */
function patched(base: unknown, patch: unknown): unknown {
  if (patch === undefined) return base;
  if (!isJsonMap(patch)) return patch;
  const before = isJsonMap(base) ? base : {};
  const keys = Object.keys({ ...before, ...patch }).filter((key) => patch[key] !== null);
  return Object.fromEntries(keys.sort().map((key) => [key, patched(before[key], patch[key])]));
}

/** The kinds by version and name, since a merge patch can only replace a list whole. */
export function withKindsKeyed(file: string, content: unknown): unknown {
  if (file !== 'kinds.json') return content;
  const { kinds } = content as { kinds: { apiVersion: string; kind: string }[] };
  return { kinds: Object.fromEntries(kinds.map((kind) => [`${kind.apiVersion} ${kind.kind}`, kind])) };
}

/** By patch. */
const results = new WeakMap<Json, unknown>();

/** Reads a file of a release, as if each release had a folder like that of the default one. */
export function releaseReader(release: Release, readBundled: ReadBundled): ReadBundled {
  const readDefault: ReadBundled = (file) => readBundled(`kubernetes/${DEFAULT_RELEASE.name}/${file}`);
  if (release === DEFAULT_RELEASE) return readDefault;
  return (file) => {
    const patch = (readBundled(`kubernetes/${release.name}.json`) as StoredDifferences).files[file];
    if (!isJsonMap(patch)) return readDefault(file);
    return cached(results, patch, () => {
      const content = patched(withKindsKeyed(file, readDefault(file)), patch);
      return file === 'kinds.json' ? { kinds: Object.values((content as { kinds: Json }).kinds) } : content;
    });
  };
}
