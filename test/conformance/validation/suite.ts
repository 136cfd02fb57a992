import { formatPath, valueAt } from '../../../server/src/kube/value';
import type { Referee } from '../../referee/client';
import { percent, type Suite } from '../suite';
import { ask, compare, type Answer, type Outcome } from './compare';
import { digest, mutant, type Mutant } from './mutator';
import { askAboutMetadata, type MetadataEntry } from './metadata';
import { PROFILES, PROFILE_NAMES, type ProfileName } from './profiles';
import { AREAS, loadSeeds, type Area, type Json } from './seeds';

export const RECORDED_SEED = 1;
const RECORDED_COUNT = 4000;

/** The share of refused manifests that must get an error at the field. */
export const TARGETS: Record<Area, number> = {
  dra: 0.995,
  workloads: 0.995,
  'user-namespaces': 0.995,
  pods: 0.95,
  controllers: 0.95,
  services: 0.95,
  others: 0.95,
  administration: 0.85,
};

export type Entry =
  | { mutant: number; digest: string; profile: ProfileName; answer: Answer }
  | { seed: number; profile: ProfileName; accepted: boolean; dropped: string[] }
  | MetadataEntry;

/** The outermost written fields that the stored object lacks, or has with another text. */
export function droppedFields(written: Json, stored: Json, path: (string | number)[] = []): string[] {
  const value = valueAt(written, path);
  // It is stored as `data`.
  if (path[0] === 'stringData') return [];
  const kept = valueAt(stored, path);
  if (kept === undefined || (typeof value === 'string' && kept !== value))
    return value === false || value === 0 ? [] : [formatPath(path)];
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).flatMap((key) =>
    droppedFields(written, stored, [...path, Array.isArray(value) ? Number(key) : key]),
  );
}

async function askAboutSeeds(referee: Referee): Promise<Entry[]> {
  const questions = loadSeeds().flatMap(({ forms: [object] }, seed) =>
    PROFILE_NAMES.map(async (profile) => {
      const { accepted, object: stored } = await referee.create(object, { profile: PROFILES[profile] });
      return { seed, profile, accepted, dropped: stored ? droppedFields(object, stored) : [] };
    }),
  );
  return Promise.all(questions);
}

export function describe({ object, changes }: Mutant): string {
  return `${object.kind}, ${changes.map(({ mutation, path }) => `${mutation} at ${formatPath(path)}`).join(', ')}`;
}

const suite: Suite = {
  async record(referee) {
    const mutants = Array.from({ length: RECORDED_COUNT }, async (_, index): Promise<Entry> => {
      // One profile each keeps the replay quick; the report asks about all of them.
      const profile = (['all on', 'stock', 'all on', 'betas off'] as const)[index % 4]!;
      const { object } = mutant(RECORDED_SEED, index);
      return { mutant: index, digest: digest(object), profile, answer: await ask(referee, object, PROFILES[profile]) };
    });
    return [...(await Promise.all(mutants)), ...(await askAboutSeeds(referee)), ...(await askAboutMetadata(referee))];
  },

  async report(referee, { seed = 1360, count = 6000 }) {
    const mutants = Array.from({ length: count }, (_, index) => mutant(seed, index));
    const rows = [];
    const notes: string[] = [];
    let passed = true;
    for (const profile of PROFILE_NAMES) {
      const answers = await Promise.all(mutants.map(({ object }) => ask(referee, object, PROFILES[profile])));
      const tallies = new Map<Area, Outcome[]>(Object.keys(AREAS).map((area) => [area as Area, []]));
      for (const [index, subject] of mutants.entries()) {
        const answer = answers[index]!;
        const { outcome, errors } = compare(subject, profile, answer);
        tallies.get(subject.area)?.push(outcome);
        if (outcome === 'false error' || outcome === 'missed')
          notes.push(
            `${outcome}: mutant ${index}, ${profile}: ${describe(subject)}: ${answer === true ? errors[0]?.message : answer.join(' ')}`,
          );
      }
      for (const [area, outcomes] of tallies) {
        const number = (...wanted: Outcome[]): number => outcomes.filter((outcome) => wanted.includes(outcome)).length;
        const refused = number('caught', 'caught elsewhere', 'missed');
        passed &&= number('false error') === 0 && number('caught') >= TARGETS[area] * refused;
        rows.push({
          Profile: profile,
          Area: AREAS[area],
          Accepted: outcomes.length - refused,
          'False errors': number('false error'),
          Refused: refused,
          'Error at the field': percent(number('caught'), refused),
          'Only elsewhere': number('caught elsewhere'),
          'No error': number('missed'),
        });
      }
    }
    return { rows, notes: notes.sort().slice(0, 40), passed };
  },
};

export default suite;
