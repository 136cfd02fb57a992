import { existsSync } from 'node:fs';
import { cached, groupBy } from '../../../server/src/base/collections';
import type { Release } from '../../../server/src/kube/releases/release';
import { formatPath, valueAt } from '../../../server/src/kube/value';
import type { Switches } from '../../referee/protocol';
import { project, readBundled } from '../../support/project';
import { defaultTarget } from '../../support/target';
import { Random } from '../random';
import { percent } from '../suite';
import { type Answer, ask, type Checked, checkWith, judge } from '../validation/compare';
import { donorsAmong, type Mutant, mutate, MUTATIONS, SHARES, type Site, sitesOf } from '../validation/mutator';
import { OFF_BY_CHOICE, type ProfileName, PROFILES } from '../validation/profiles';
import { AREAS, type Json, loadSeeds, type Seed } from '../validation/seeds';
import { describe, droppedFields, TARGETS } from '../validation/suite';
import type { Topic } from './topic';

const ORDER = ['all on', 'stock', 'all on', 'stock', 'betas off'] as const;
const OFF_ELSEWHERE = ['DRAAdminAccess', 'DRAFractionalCapacityRange', 'HPAScaleToZero', 'ImageVolume', 'MaxUnavailableStatefulSet', 'ProcMountType', 'UserNamespacesSupport']; // prettier-ignore

/** The seeds of one release, and its three clusters. */
class Ground {
  readonly seeds: Seed[];
  readonly profiles: Record<ProfileName, Switches>;
  private readonly own: Seed[];
  private readonly target;
  private readonly donors;

  constructor(private readonly release: Release) {
    this.target = defaultTarget(readBundled, release);
    const folder = new URL(`seeds/${release.name}/`, import.meta.url);
    this.own = existsSync(folder) ? loadSeeds(folder) : [];
    const shared = loadSeeds().map(({ area, forms }) => ({ area, forms: forms.flatMap((form) => this.known(form)) }));
    this.seeds = [...shared.filter(({ forms }) => forms.length > 0), ...this.own];
    this.donors = donorsAmong(this.seeds.flatMap(({ forms }) => this.sitesIn(forms[0])));
    const { gates } = this.target;
    const isOff = (name: string): boolean =>
      gates
        .withDependencies(name)
        .some((gate) => [...OFF_BY_CHOICE, ...OFF_ELSEWHERE].includes(gate) && !gates.info(gate)?.locked);
    const off = gates.names().filter((name) => gates.info(name)?.default && isOff(name));
    const featureGates = {
      ...(release.workloadVersion && { GenericWorkload: true }),
      ...Object.fromEntries(off.map((name) => [name, false])),
    };
    this.profiles = { ...PROFILES, 'betas off': { ...PROFILES['betas off'], featureGates } };
  }

  private readonly sitesIn = (object: Json): Site[] => {
    const schema = this.target.schemas.schemaOf(object.apiVersion, object.kind);
    return schema ? sitesOf(object, schema) : [];
  };

  /** The object without the fields that this release lacks, unless it lacks the kind. */
  private known(object: Json): Json[] {
    if (!this.target.schemas.info(object.apiVersion, object.kind)) return [];
    for (const { holder, key, schema } of this.sitesIn(object))
      for (const name of schema.fields ? Object.keys(holder[key]) : [])
        if (!schema.fields?.has(name)) delete holder[key][name];
    return [object];
  }

  mutant(seed: number, index: number): Mutant {
    const random = new Random('validation', this.release.name, seed, index);
    const area = random.weighted(SHARES);
    const own = this.own.filter((candidate) => candidate.area === area);
    const { forms } = random.pick(
      own.length > 0 && random.chance(0.4) ? own : this.seeds.filter((one) => one.area === area),
    );
    const object = structuredClone(random.chance(0.4) ? forms[0] : random.pick(forms));
    return { area, object, changes: mutate(object, random, this.sitesIn, this.donors, MUTATIONS) };
  }

  check(object: Json, profile: ProfileName): Checked {
    return checkWith(object, (text) => {
      const settings = { ...this.profiles[profile], stock: true, release: this.release };
      const { service, path } = project(text, { settings });
      return service.localFindings(path);
    });
  }
}

const grounds = new Map<Release, Ground>();
export const groundOf = (release: Release): Ground => cached(grounds, release, () => new Ground(release));

/** For each profile, false if the server refuses the seed, or else the fields that it drops. */
type SeedAnswer = Record<string, false | string[]>;
const PROFILE_NAMES = [...new Set(ORDER)];

function seedDifferences(ground: Ground, answers: readonly SeedAnswer[]): string[] {
  return answers.flatMap((answer, index) =>
    PROFILE_NAMES.flatMap((profile) => {
      const [object, dropped] = [ground.seeds[index]!.forms[0], answer[profile]];
      const { findings } = ground.check(object, profile);
      const error = findings.find(({ severity }) => severity === 'error');
      const label = `seed ${object.kind} ${object.metadata.name}, ${profile}`;
      if (!dropped) return error ? [] : `missed: ${label}`;
      if (error) return `false error: ${label}: ${error.message}`;
      const warned = findings
        .filter(({ message }) => message.startsWith('The server drops'))
        .filter(({ paths }) => valueAt(object, paths[0]!) !== false)
        .map(({ paths }) => formatPath(paths[0]!));
      // An image volume is dropped whole, with its mounts, so that every later one seems to differ.
      const isShifted = (field: string): boolean =>
        /volume(s|Mounts)\[/.test(field) && warned.some((one) => one.endsWith('.image'));
      // The server may keep a field and drop all that it holds.
      const lost = new Set(
        dropped
          .filter((field) => !isShifted(field))
          .map((field) => warned.find((outer) => field.startsWith(`${outer}.`)) ?? field),
      );
      return String(warned.filter((field) => !isShifted(field)).sort()) === String([...lost].sort())
        ? []
        : `dropped fields: ${label}: ${String([...lost])}, not ${String(warned)}`;
    }),
  );
}

export const validation: Topic<Answer | SeedAnswer> = {
  counts: { recorded: 500, live: 6000 },

  async ask(referee, seed, count) {
    const ground = groundOf(referee.release);
    const aboutSeeds = ground.seeds.map(async ({ forms: [object] }) => {
      const answer: SeedAnswer = {};
      for (const name of PROFILE_NAMES) {
        const { accepted, object: stored } = await referee.create(object, { profile: ground.profiles[name] });
        answer[name] = accepted && (stored ? droppedFields(object, stored) : []);
      }
      return answer;
    });
    const aboutMutants = Array.from({ length: count }, (_, index) =>
      ask(referee, ground.mutant(seed, index).object, ground.profiles[ORDER[index % ORDER.length]!]),
    );
    return Promise.all([...aboutSeeds, ...aboutMutants]);
  },

  judge(release, seed, answers) {
    const ground = groundOf(release);
    const ofSeeds = seedDifferences(ground, answers.slice(0, ground.seeds.length) as SeedAnswer[]);
    const trials = (answers.slice(ground.seeds.length) as Answer[]).map((answer, index) => {
      const [subject, profile] = [ground.mutant(seed, index), ORDER[index % ORDER.length]!];
      const { outcome, errors } = judge(ground.check(subject.object, profile), subject.changes, answer);
      const detail = `${answer === true ? '' : answer.join(' ')} ${errors[0]?.message ?? ''}`.trim();
      return {
        area: subject.area,
        profile,
        outcome,
        note: `${outcome}: mutant ${index}, ${profile}: ${describe(subject)}: ${detail}`,
      };
    });
    let passed = ofSeeds.length === 0;
    const rowOf = (name: string, some: typeof trials, target = 0): Record<string, string | number> => {
      const number = (...wanted: string[]): number => some.filter(({ outcome }) => wanted.includes(outcome)).length;
      const refused = number('caught', 'caught elsewhere', 'missed');
      passed &&= number('false error') === 0 && number('caught') >= target * refused;
      return {
        Mutants: name,
        Accepted: some.length - refused,
        'False errors': number('false error'),
        Refused: refused,
        'Error at the field': percent(number('caught'), refused),
        'Only elsewhere': number('caught elsewhere'),
        'No error': number('missed'),
      };
    };
    const rows = [
      ...[...groupBy(trials, ({ profile }) => profile)].map(([profile, some]) => rowOf(profile, some)),
      ...[...groupBy(trials, ({ area }) => area)].map(([area, some]) => rowOf(AREAS[area], some, TARGETS[area])),
    ];
    const notesOf = (outcome: string): string[] =>
      trials.filter((trial) => trial.outcome === outcome).map(({ note }) => note);
    return { rows, notes: [...ofSeeds, ...['false error', 'missed', 'caught elsewhere'].flatMap(notesOf)], passed };
  },
};
