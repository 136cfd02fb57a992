import { createHash } from 'node:crypto';
import * as Values from './values';
import { groupBy } from '../../../server/src/base/collections';
import type { TypeSchema } from '../../../server/src/kube/schema';
import type { Path } from '../../../server/src/kube/value';
import { readBundled } from '../../support/project';
import { defaultTarget } from '../../support/target';
import { Random } from '../random';
import { type Area, type Json, loadSeeds } from './seeds';

export interface Mutant {
  area: Area;
  object: Json;
  changes: { mutation: string; path: Path }[];
}

/** A written value, with what holds it. */
export interface Site {
  path: Path;
  holder: Json;
  key: string | number;
  schema: TypeSchema;
  /** The type and field that it fills, the same in every seed. */
  role: string;
}

/** Changes the object at a site and gives the path that it changed, or nothing if it does not apply there. */
type Mutation = (site: Site, random: Random, donors: Donors) => Path | undefined;
export type Mutations = Record<string, [weight: number, mutation: Mutation]>;

/** By role, the values that the seeds have. */
export type Donors = ReadonlyMap<string, Json[]>;

const { schemas } = defaultTarget(readBundled);

function sitesBelow(value: Json, schema: TypeSchema | undefined, path: Path, role: string): Site[] {
  if (typeof value !== 'object' || value === null || Array.isArray(value) !== (schema?.type === 'list')) return [];
  return Object.keys(value).flatMap((name) => {
    const key = Array.isArray(value) ? Number(name) : name;
    const [type, own] =
      schema?.type === 'object'
        ? [schema.fields?.get(name), roleOf(schema.definition, name)]
        : [schema?.items, `${role}[]`];
    if (!type || (path.length === 0 && (name === 'apiVersion' || name === 'kind'))) return [];
    const site = { path: [...path, key], holder: value, key, schema: type, role: own };
    return [site, ...sitesBelow(value[key], type, site.path, own)];
  });
}

const roleOf = (type = '', field = ''): string => `${type.replace(/\.v\d\w*\./, '.')}.${field}`;
export const sitesOf = (object: Json, schema = schemas.schemaOf(object.apiVersion, object.kind)): Site[] =>
  sitesBelow(object, schema, [], '');

export function donorsAmong(sites: readonly Site[]): Donors {
  const byRole = groupBy(sites, ({ role }) => role);
  return new Map([...byRole].map(([role, same]) => [role, same.map(({ holder, key }) => holder[key])]));
}

const seeds = loadSeeds();
const builtInDonors = donorsAmong(seeds.flatMap(({ forms }) => sitesOf(forms[0])));

export function misspelled(word: string, random: Random): string {
  const at = random.int(0, Math.max(0, word.length - 1));
  const [before, letter, after] = [word.slice(0, at), word.charAt(at), word.slice(at + 1)];
  return random.pick([
    before + after,
    before + letter + letter + after,
    before + letter.toUpperCase() + after,
    `${word}s`,
  ]);
}

function boundaryValue(schema: TypeSchema, key: string | number, random: Random): Json {
  switch (schema.type) {
    case 'string': {
      const known = [
        ...(schema.enum ?? schema.suggestions ?? []),
        ...(Object.hasOwn(Values.TEXTS_BY_FIELD, key) ? Values.TEXTS_BY_FIELD[key]! : []),
      ];
      return random.pick(known.length > 0 && random.chance(0.8) ? known : Values.TEXTS);
    }
    case 'integer':
    case 'number':
      return random.pick(Values.INTEGERS);
    case 'boolean':
      return random.chance(0.6);
    case 'quantity':
      return random.pick(Values.QUANTITIES);
    case 'int-or-string':
      return random.pick(Values.PORTS_AND_SHARES);
    case 'list':
      return random.chance(0.3) || !schema.items ? [] : [boundaryValue(schema.items, key, random)];
    case 'any':
      return random.pick<Json>([{}, [], 'text', { text: 'a'.repeat(10229) }, { text: 'a'.repeat(10230) }]);
    default:
      return {};
  }
}

export function put({ holder, key, path }: Site, value: Json): Path {
  holder[key] = structuredClone(value);
  return path;
}

/** A copy of an entry that differs from it in whatever must be unique. */
function variant(entry: Json, i: number): Json {
  if (typeof entry === 'number') return entry + 100 + i;
  if (typeof entry === 'string') return /^\d+$/.test(entry) ? String(Number(entry) + i) : `${entry}${i}`;
  const key = ['name', 'counterSet', 'path', 'key'].find((name) => typeof entry?.[name] === 'string');
  return structuredClone(key ? { ...entry, [key]: `${entry[key]}${i}` } : entry);
}

export const MUTATIONS: Mutations = {
  drop: [
    3,
    ({ holder, key, path }) => (Array.isArray(holder) ? holder.splice(Number(key), 1) : delete holder[key]) && path,
  ],
  clear: [1, (site) => put(site, null)],
  retype: [0.5, (site, random) => put(site, random.pick(Values.OTHER_TYPES))],
  boundary: [7, (site, random) => put(site, boundaryValue(site.schema, site.key, random))],
  'misspell value': [
    1.5,
    (site, random) =>
      typeof site.holder[site.key] === 'string' ? put(site, misspelled(site.holder[site.key], random)) : undefined,
  ],
  borrow: [2, (site, random, donors) => put(site, random.pick(donors.get(site.role) ?? [null]))],
  'misspell key': [
    1.5,
    ({ holder, key, path, role }, random) => {
      if (typeof key === 'number' || !(role.endsWith('[]') || random.chance(0.3))) return undefined;
      const name = role.endsWith('[]')
        ? random.pick([random.pick(Values.TEXTS), random.pick(Values.MAP_KEYS), misspelled(key, random)])
        : misspelled(key, random);
      const value = holder[key];
      delete holder[key];
      holder[name] = value;
      return [...path.slice(0, -1), name];
    },
  ],
  duplicate: [
    4,
    ({ holder, key, path }) =>
      Array.isArray(holder) ? [...path.slice(0, -1), holder.push(structuredClone(holder[Number(key)])) - 1] : undefined,
  ],
  resize: [
    4,
    (site, random) => {
      const value = site.holder[site.key];
      if (!['list', 'map'].includes(site.schema.type) || typeof value !== 'object' || !value) return undefined;
      const entries = Object.entries(value);
      const [name, last] = entries.at(-1) ?? [];
      // Long lists of large entries add time and find nothing new.
      const size = random.pick(Values.SIZES.filter((count) => count <= 33 || site.role.includes('.resource.')));
      for (let i = 1; name && entries.length < size; i++) entries.push([`${name}${i}`, variant(last, i)]);
      entries.length = Math.min(entries.length, size);
      return put(site, Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries));
    },
  ],
  // This is how both sides of a union come to be set.
  'add field': [
    12,
    ({ holder, key, path, schema }, random, donors) => {
      const value = holder[key];
      if (schema.type !== 'object' || typeof value !== 'object' || !value || Array.isArray(value)) return undefined;
      const absent = [...(schema.fields ?? [])].filter(
        ([name]) => !(name in value) && !SERVER_OWNED.test(roleOf(schema.definition, name)),
      );
      if (absent.length === 0) return undefined;
      const [name, type] = random.pick(absent);
      const borrowed = donors.get(roleOf(schema.definition, name));
      value[name] = structuredClone(
        borrowed && random.chance(0.7) ? random.pick(borrowed) : boundaryValue(type, name, random),
      );
      return [...path, name];
    },
  ],
};

/** What the server writes itself. A manifest that has these is an export, which is applied as an update. */
const SERVER_OWNED =
  /ObjectMeta\.(uid|resourceVersion|managedFields|selfLink|generation|deletion\w+|creationTimestamp)$/;

export const SHARES: [number, Area][] = [[28, 'dra'], [8, 'workloads'], [5, 'user-namespaces'], [34, 'pods'], [14, 'controllers'], [5, 'services'], [6, 'others'], [6, 'administration']]; // prettier-ignore

/** One to three changes to a seed. The same arguments always give the same mutant. */
export function mutant(seed: number, index: number, only?: Area): Mutant {
  const random = new Random('validation', seed, index);
  const area = only ?? random.weighted(SHARES);
  const { forms } = random.pick(seeds.filter((candidate) => candidate.area === area));
  const object = structuredClone(random.chance(0.4) ? forms[0] : random.pick(forms));
  return { area, object, changes: mutate(object, random, sitesOf, builtInDonors, MUTATIONS) };
}

/** Changes the object in place. */
export function mutate(
  object: Json,
  random: Random,
  sitesIn: (object: Json) => Site[],
  donors: Donors,
  mutations: Mutations,
): Mutant['changes'] {
  const changes: Mutant['changes'] = [];
  const wanted = random.weighted([[15, 1], [4, 2], [1, 3]]); // prettier-ignore
  while (changes.length < wanted) {
    const sites = sitesIn(object);
    if (sites.length === 0) break;
    const [mutation, [, apply]] = random.weighted(
      Object.entries(mutations).map((entry) => [entry[1][0], entry] as const),
    );
    const path = apply(random.pick(sites), random, donors);
    if (path) changes.push({ mutation, path });
  }
  return changes;
}

/** Ties a recorded answer to the manifest that it was given for. */
export function digest(object: Json): string {
  return createHash('sha256').update(JSON.stringify(object)).digest('base64url').slice(0, 6);
}
