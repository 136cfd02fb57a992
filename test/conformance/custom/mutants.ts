import { servedVersion } from '../../../server/src/apiserver/custom/customDryRun';
import { fromOpenApi } from '../../../server/src/apiserver/custom/typeSchema';
import { groupBy } from '../../../server/src/base/collections';
import { schemaOfVersion } from '../../../server/src/kube/definitions';
import { ManifestFile } from '../../../server/src/manifest/file';
import { readBundled } from '../../support/project';
import { defaultTarget } from '../../support/target';
import { Random } from '../random';
import {
  donorsAmong,
  type Mutant,
  mutate,
  MUTATIONS,
  type Mutations,
  put,
  type Site,
  sitesOf,
} from '../validation/mutator';
import type { Json } from '../validation/seeds';
import type { Operator } from './operators';

export type CustomMutant = Omit<Mutant, 'area'>;

const { schemas } = defaultTarget(readBundled);

/** Near misses of the formats, whichever field they land in. */
const FORMATTED = [
  '2026-02-30', '2031-01-01', '2025-12-31', '2026-04-22t09:30:00z', '2026-04-22T24:00:00Z', '2031-04-22T09:30:00.5+02:00',
  '2026-04-22 09:30:00Z', '30s', '1.5h', '3 weeks', '1y', '-5m', 'P1D', '010.0.0.1', '10.0.0.256', '10.0.0.0/33', 'fd00::/129',
  'fd00::/64', 'fe80::1%eth0', 'a@b', 'a@', 'a..b@c', 'A B <a@b.c>', 'a b@c', 'ab-c', 'a-bc', 'a.b1', 'é.fr', 'YQ==', 'YQ', 'YWJjZA==',
  'a/+b', '001a.2b3c.4d5e', '00-1a-2b-3c-4d-5e', '00:1a-2b:3c:4d:5e', '001a2b3c4d5e', 'fff', '#ffff', 'rgb(256,0,0)', '123456789',
  '123 45 6789', '4111111111111112', '123E4567E89B42D3A456426614174000', '123e4567-e89b-42d3-c456-426614174000', '/a b', 'a:b', '2Ti',
]; // prettier-ignore

/** A value at, or just past, one of the limits that the CRD sets. */
function nearLimit(site: Site, random: Random): Json {
  const { openApi, type } = site.schema;
  const limits = (...keys: string[]) =>
    keys.flatMap((key) => openApi?.get(key).number ?? []).filter((n) => n < 2 ** 40);
  const near = (among: number[]): number => random.pick(among) + random.int(-1, 1);
  const [numbers, lengths] = [limits('minimum', 'maximum', 'multipleOf'), limits('minLength', 'maxLength')];
  if (numbers.length > 0) return near(numbers) + (type === 'number' ? random.pick([0, 0.25, 0.1, 1]) : 0);
  if (lengths.length > 0) return random.pick(['a', 'a', 'é', '😀']).repeat(Math.max(0, Math.min(near(lengths), 5000)));
  return openApi?.has('format') && type === 'string' ? random.pick(FORMATTED) : undefined;
}

const CUSTOM_MUTATIONS: Mutations = {
  ...MUTATIONS,
  retype: [1.5, MUTATIONS['retype']![1]],
  'near a limit': [
    8,
    (site, random) => {
      const value = nearLimit(site, random);
      return value === undefined ? undefined : put(site, value);
    },
  ],
};

/** Mutants of the examples that the server accepts. Each kind is as likely as the next. */
export function mutantsOf(operator: Operator, seeds: readonly Json[]): (seed: number, index: number) => CustomMutant {
  const definitions = operator.crdFiles.flatMap((text) => new ManifestFile('/crds.yaml', text).objects);
  const sitesIn = (object: Json): Site[] => {
    const { root, document } = definitions.find(
      (definition) =>
        definition.root.at('spec', 'names', 'kind').value === object.kind && servedVersion(object, definition.root),
    )!;
    return sitesOf(object, fromOpenApi(schemaOfVersion(servedVersion(object, root)!.field), document, schemas));
  };
  const donors = donorsAmong(seeds.flatMap(sitesIn));
  const byKind = [...groupBy(seeds, ({ kind }) => kind).values()];
  return (seed, index) => {
    const random = new Random('custom', operator.name, seed, index);
    const object = structuredClone(random.pick(random.pick(byKind)));
    return { object, changes: mutate(object, random, sitesIn, donors, CUSTOM_MUTATIONS) };
  };
}
