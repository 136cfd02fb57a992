import { describe, expect, test } from 'vitest';
import { formatPath } from '../../../server/src/kube/value';
import { readRecording } from '../recording';
import { check, compare } from './compare';
import { METADATA_CASES, withMetadata } from './metadata';
import { digest, mutant } from './mutator';
import { AREAS, loadSeeds, type Area } from './seeds';
import { RECORDED_SEED, TARGETS, type Entry } from './suite';

const entries = readRecording<Entry>('validation');

describe('validation agrees with the recorded API server', () => {
  test('on mutated manifests', () => {
    const results = entries
      .filter((entry) => 'mutant' in entry)
      .map((entry) => {
        const subject = mutant(RECORDED_SEED, entry.mutant);
        if (digest(subject.object) !== entry.digest)
          throw new Error('The mutants have changed. Run: npm run record -- validation');
        return { ...entry, area: subject.area, ...compare(subject, entry.profile, entry.answer) };
      });
    expect(results.filter(({ outcome }) => outcome === 'false error')).toEqual([]);
    for (const area of Object.keys(AREAS) as Area[]) {
      const refused = results.filter((result) => result.area === area && result.answer !== true);
      const failures = refused.filter(({ outcome }) => outcome !== 'caught');
      expect(refused.length).toBeGreaterThan(50);
      expect(1 - failures.length / refused.length, JSON.stringify(failures)).toBeGreaterThanOrEqual(TARGETS[area]);
    }
  });

  test('on which seeds it accepts, and which of their fields it drops', () => {
    const seeds = loadSeeds();
    for (const { seed, profile, accepted, dropped } of entries.filter((entry) => 'seed' in entry)) {
      const object = seeds[seed]!.forms[0];
      const { findings } = check(object, profile);
      const label = `${object.kind} ${object.metadata.name}, ${profile}`;
      if (profile === 'all on') expect(accepted, label).toBe(true);
      expect(
        findings.every(({ severity }) => severity !== 'error'),
        label,
      ).toBe(accepted);
      const warned = findings
        .filter(({ message }) => message.startsWith('The server drops'))
        .map(({ paths }) => formatPath(paths[0]!));
      // The server may keep a field and drop all that it holds.
      const lost = dropped.map((field) => warned.find((outer) => field.startsWith(`${outer}.`)) ?? field);
      if (accepted) expect(warned.sort(), label).toEqual(lost.sort());
    }
  });

  test('on the metadata of every kind', () => {
    const differences = entries
      .filter((entry) => 'refused' in entry)
      .flatMap(({ apiVersion, kind, refused }) =>
        Object.entries(METADATA_CASES).flatMap(([name, metadata]) => {
          const { findings } = check(withMetadata(apiVersion, kind, metadata), 'all on');
          const ours = findings.some(({ severity, paths }) => severity === 'error' && paths[0]?.[0] === 'metadata');
          return ours === refused.includes(name) ? [] : [`${ours ? 'false error' : 'missed'}: ${kind}, ${name}`];
        }),
      );
    expect([...new Set(differences)]).toEqual([]);
  });
});
