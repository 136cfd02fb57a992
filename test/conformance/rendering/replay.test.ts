import { describe, expect, test } from 'vitest';
import { lacksPrograms } from '../../render/support';
import { readRecording } from '../recording';
import { Judge } from './judge';
import { projectsIn, withCopy } from './projects';

const RELEASES = projectsIn().flatMap((project) => project.render.map((_, index) => [project.name, index, project]));

describe.skipIf(lacksPrograms)('mistakes that the API server refuses', () => {
  test.each(RELEASES)('are errors on their line in %s, release %i', (name, index, project) =>
    withCopy(project, async (folder) => {
      const judge = new Judge(folder, project.render[index]);
      expect(await judge.errors()).toEqual([]);
      const planted = readRecording('rendering').filter((one) => one.project === name && one.index === index);
      expect(planted.length).toBeGreaterThan(10);
      const missed = [];
      for (const one of planted) {
        const errors = await judge.errorsWith(one);
        if (!errors.some(({ file, line }) => file === one.file && line === one.line)) missed.push({ ...one, errors });
      }
      expect(missed).toEqual([]);
    }),
  );
});
