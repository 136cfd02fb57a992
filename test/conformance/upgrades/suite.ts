import { readFileSync, readdirSync } from 'node:fs';
import { parseAllDocuments } from 'yaml';
import { RELEASES, releaseNamed } from '../../../server/src/kube/releases';
import type { Release } from '../../../server/src/kube/releases/release';
import { project } from '../../support/project';
import { RECORDED_SEED, type Topic } from '../releases/topic';
import type { Suite } from '../suite';
import { digest } from '../validation/mutator';
import { PROFILES } from '../validation/profiles';
import { droppedFields } from '../validation/suite';

const FOLDER = new URL('fixtures/', import.meta.url);

const onRelease = (text: string, release: Release): ReturnType<typeof project> =>
  project(text, { settings: { ...PROFILES['all on'], release } });

/** With the safe fixes alone. */
function migrated(text: string, release: Release): string {
  const { service, path } = onRelease(text, release);
  return service.fixAll([path], { unsafe: false }).files[0]?.after ?? text;
}

interface Arrival {
  readonly title: string;
  readonly original: string;
  readonly text: string;
}

/** Each fixture as it reaches a release from the one that it is written for: release by release, and in one go. */
function arrivalsAt(release: Release): Arrival[] {
  return readdirSync(FOLDER)
    .sort()
    .flatMap((name) => {
      const first = releaseNamed(name.slice(0, name.indexOf('-')))?.minor ?? Infinity;
      const original = readFileSync(new URL(name, FOLDER), 'utf8');
      const steps = RELEASES.filter(({ minor }) => minor > first && minor <= release.minor);
      const stepwise = { title: `${name}, step by step`, original, text: steps.reduce(migrated, original) };
      const atOnce =
        steps.length > 1 ? [{ title: `${name}, at once`, original, text: migrated(original, release) }] : [];
      return first <= release.minor ? [stepwise, ...atOnce] : [];
    });
}

const objectsIn = ({ text }: Arrival): object[] => parseAllDocuments(text).map((document) => document.toJS());

/** For each object of an arrival, its digest if the server keeps all of it, and otherwise what is wrong. */
type Answer = string[];

export const upgrades: Topic<Answer> = {
  counts: { recorded: 0, live: 0 },

  ask: (referee) =>
    Promise.all(
      arrivalsAt(referee.release).map((arrival) =>
        Promise.all(
          objectsIn(arrival).map(async (object) => {
            const { accepted, reason, object: stored } = await referee.create(object, { profile: 'all' });
            return accepted ? droppedFields(object, stored).join() || digest(object) : `refused: ${reason}`;
          }),
        ),
      ),
    ),

  judge(release, _, answers) {
    const notes: string[] = [];
    const rows = arrivalsAt(release).map((arrival, i) => {
      const { title, original, text } = arrival;
      const objects = objectsIn(arrival);
      const accepted = objects.filter((object, at) => answers[i]?.[at] === digest(object));
      const comments = original.match(/#.*/g) ?? [];
      const kept = comments.filter((comment) => text.includes(comment));
      const { service, path } = onRelease(text, release);
      const errors = service.findings(path).filter(({ severity }) => severity === 'error');
      if (accepted.length < objects.length || kept.length < comments.length || errors.length > 0)
        notes.push(`${title}: ${[answers[i], ...errors.map(({ message }) => message)].join(' ')}\n${text}`);
      return {
        Fixture: title,
        Accepted: `${accepted.length} of ${objects.length}`,
        Comments: `${kept.length} of ${comments.length}`,
        Errors: errors.length,
      };
    });
    return { rows, notes, passed: notes.length === 0 };
  },
};

const suite: Suite = {
  record: (referee) => upgrades.ask(referee, RECORDED_SEED, 0),
  report: async (referee) =>
    upgrades.judge(referee.release, RECORDED_SEED, await upgrades.ask(referee, RECORDED_SEED, 0)),
};

export default suite;
