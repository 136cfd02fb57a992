import type { Referee } from '../../referee/client';
import { PROFILES } from './profiles';

export const METADATA_CASES: Record<string, object> = {
  none: {},
  plain: { name: 'a' },
  dots: { name: 'a.b' },
  capital: { name: 'A' },
  colon: { name: 'a:b' },
  slash: { name: 'a/b' },
  digit: { name: '1a' },
  '53 long': { name: 'a'.repeat(53) },
  '64 long': { name: 'a'.repeat(64) },
  '254 long': { name: 'a'.repeat(254) },
  prefix: { generateName: 'a-' },
  'bad prefix': { generateName: 'A_' },
  'unused prefix': { name: 'a', generateName: 'A_' },
  namespace: { name: 'a', namespace: 'A' },
  finalizer: { name: 'a', finalizers: ['keep'] },
  label: { name: 'a', labels: { 'a b': 'c' } },
  annotation: { name: 'a', annotations: { 'a b': 'c' } },
  owner: { name: 'a', ownerReferences: [{ name: 'b' }] },
};

/** These kinds must be named after their spec. */
const SPECS: Record<string, object> = {
  APIService: { version: 'a', group: 'b' },
  CustomResourceDefinition: { names: { plural: 'a' }, group: 'b' },
};

export function withMetadata(apiVersion: string, kind: string, metadata: object): object {
  return { apiVersion, kind, metadata, ...(SPECS[kind] && { spec: SPECS[kind] }) };
}

/** The cases in which the server finds fault with the metadata of an otherwise empty object. */
export interface MetadataEntry {
  apiVersion: string;
  kind: string;
  refused: string[];
}

export async function askAboutMetadata(referee: Referee): Promise<MetadataEntry[]> {
  const profile = PROFILES['all on'];
  const entries = (await referee.discover(profile)).map(async ({ apiVersion, kind }) => {
    const cases = Object.entries(METADATA_CASES).map(async ([name, metadata]) => {
      const { causes } = await referee.create(withMetadata(apiVersion, kind, metadata), { profile });
      return causes.some(({ field }) => field.startsWith('metadata')) ? [name] : [];
    });
    return { apiVersion, kind, refused: (await Promise.all(cases)).flat() };
  });
  return Promise.all(entries);
}
