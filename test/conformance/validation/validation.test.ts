import { describe, expect, test } from 'vitest';
import { formatPath } from '../../../server/src/kube/value';
import { readRecording } from '../recording';
import { check, compare } from './compare';
import { METADATA_CASES, withMetadata } from './metadata';
import { digest, mutant } from './mutator';
import { loadSeeds } from './seeds';
import { RECORDED_SEED, type Entry } from './suite';

const entries = readRecording<Entry>('validation');
const mutants = entries.filter((entry) => 'mutant' in entry);

/** Every recorded mutant that gets no error at the field. Remove a line when its miss is mended. */
const KNOWN_MISSES = {
  stock: [
    '289 ResourceQuota: missed',
    '2349 Secret: caught elsewhere',
    '3597 CustomResourceDefinition: missed',
    '3705 Secret: caught elsewhere',
    '3829 ValidatingAdmissionPolicy: missed',
  ],
  'all on': [
    '154 Secret: caught elsewhere',
    '904 PodTemplate: caught elsewhere',
    '2232 Pod: caught elsewhere',
    '2788 Deployment: caught elsewhere',
    '3606 CustomResourceDefinition: missed',
    '3882 CustomResourceDefinition: missed',
    '3998 Secret: caught elsewhere',
  ],
  'betas off': [
    '1183 StorageClass: missed',
    '2307 Pod: caught elsewhere',
    '2995 ReplicationController: caught elsewhere',
    '3931 ValidatingAdmissionPolicy: missed',
  ],
};

describe('validation agrees with the recorded API server', () => {
  // With no settings, Kubefit assumes that a gate or version is on if the manifest uses it.
  test.each([
    ['stock', 'stock'],
    ['all on', 'all on'],
    ['betas off', 'betas off'],
    ['default', 'all on'],
  ] as const)('on mutated manifests, with the profile %s', (profile, server) => {
    const recorded = mutants.filter((entry) => entry.profile === server);
    expect(recorded).toHaveLength(server === 'all on' ? 2000 : 1000);
    const misses = recorded.flatMap((entry) => {
      const subject = mutant(RECORDED_SEED, entry.mutant);
      if (digest(subject.object) !== entry.digest)
        throw new Error('The mutants have changed. Run: npm run record -- validation');
      const { outcome } = compare(subject, profile, entry.answer);
      return outcome === 'accepted' || outcome === 'caught' ? [] : `${entry.mutant} ${subject.object.kind}: ${outcome}`;
    });
    expect(misses).toEqual(KNOWN_MISSES[server]);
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
