import type { StoredDefinition, StoredKind, StoredType } from '../../server/src/kube/apiSchemas';
import type { Referee } from './client';
import type { Profile } from './protocol';

/** An enum counts only if it holds with the gates of its fields on and off. */
function profilesOf({ release }: Referee): Profile[] {
  const featureGates: Record<string, boolean> = release.workloadVersion ? { GenericWorkload: true } : {};
  return ['all', { featureGates, runtimeConfig: { 'api/all': true } }];
}

/** The server looks at some fields only beside others. By bare name of the definition. */
const SIBLINGS: Record<string, object> = {
  Container: { restartPolicy: 'Always' },
  ResourceSliceSpec: { perDeviceNodeSelection: true },
  ServiceSpec: { type: 'NodePort' },
  HostPathVolumeSource: { path: '/probe' },
  NodeSelectorRequirement: { key: 'metadata.name', values: ['probe'] },
};

/** A create discards the first, and refuses the others whatever they hold. */
const UNREAD = /\.(status|ephemeralContainers|inlineVolumeSpec\.nodeAffinity)$/;

type Enum = { suggestions: string[] };

/** One way to reach an enum from the top of a kind. */
interface Place {
  type: Enum;
  path: string;
  objectWith(value: string | null): object;
}

function* placesIn(
  definitions: ReadonlyMap<string, StoredDefinition>,
  type: StoredType,
  path: string,
  wrap: (value: unknown) => object,
  visited: readonly string[] = [],
): Generator<Place> {
  if (typeof type !== 'string') {
    if ('suggestions' in type) yield { type, path, objectWith: wrap };
    if ('list' in type) yield* placesIn(definitions, type.list, path, (item) => wrap([item]), visited);
    if ('map' in type) yield* placesIn(definitions, type.map, path, (key) => wrap({ key }), visited);
  } else if (!visited.includes(type)) {
    const siblings = SIBLINGS[type.slice(type.lastIndexOf('.') + 1)];
    for (const [name, field] of Object.entries(definitions.get(type)?.fields ?? {})) {
      const wrapField = (value: unknown): object => wrap({ ...siblings, [name]: value });
      if (!UNREAD.test(`${path}.${name}`))
        yield* placesIn(definitions, field, `${path}.${name}`, wrapField, [...visited, type]);
    }
  }
}

/** Whether a made-up value, and the empty string, draw a complaint about the field that a documented one does not. */
async function probe(referee: Referee, place: Place, profile: Profile): Promise<{ other: boolean; empty: boolean }[]> {
  const [parent = '', name = ''] = place.path.toLowerCase().split('.').slice(-2);
  const concerns = (field: string): boolean => field.includes(name) || field.endsWith(parent);
  const complaints = async (value: string | null): Promise<string[] | undefined> => {
    const { reason, causes } = await referee.create(place.objectWith(value), { profile });
    if (reason === 'not-served') return undefined;
    return causes.filter(({ field }) => concerns(field.toLowerCase())).map(({ field, type }) => `${field} ${type}`);
  };
  const [other, empty, unset, ...documented] = await Promise.all(
    ['MadeUp', '', null, ...place.type.suggestions.slice(0, 4)].map(complaints),
  );
  if (!other || !empty) return [];
  const refused = (found: string[]): boolean =>
    documented.some((baseline) => found.some((complaint) => !baseline?.includes(complaint)));
  // Where empty means unset, whether the field may be left out is another question.
  return [{ other: refused(other), empty: refused(empty) && String(empty) !== String(unset) }];
}

/** The documented enums that the server enforces wherever they occur outside a status, with the values it takes. */
export async function enforcedEnums(
  referee: Referee,
  kinds: readonly StoredKind[],
  definitions: ReadonlyMap<string, StoredDefinition>,
): Promise<Map<StoredType, string[]>> {
  const places = kinds.flatMap(({ apiVersion, kind, definition }) => [
    ...placesIn(definitions, definition, kind, (content) => ({
      apiVersion,
      kind,
      metadata: { name: 'probe' },
      ...(content as object),
    })),
  ]);
  const enforced = new Map<StoredType, string[]>();
  for (const type of new Set(places.map((place) => place.type))) {
    const own = places.filter((place) => place.type === type);
    const probes = own.flatMap((place) => profilesOf(referee).map((profile) => probe(referee, place, profile)));
    const results = (await Promise.all(probes)).flat();
    if (results.every(({ other }) => other))
      enforced.set(type, results.every(({ empty }) => empty) ? type.suggestions : [...type.suggestions, '']);
  }
  return enforced;
}
