import { expect, test } from 'vitest';
import { readRecording } from '../recording';
import { generate } from './generate';
import { digestOf, stepsOf } from './steps';
import { type Entry, RECORDED } from './suite';

const entries = readRecording<Entry>('overlays');

test.each(entries)('overlays build and mean the same after each safe edit: case $index', ({ index, before, steps }) => {
  const safe = stepsOf(generate(RECORDED.seed, index).files).filter(({ isHeldBack }) => !isHeldBack);
  expect(
    safe.map(({ files }) => digestOf(files)),
    'Kustomize built other texts than these. Run: npm run record -- overlays',
  ).toEqual(steps.map(({ texts }) => texts));
  expect(safe.filter((_, i) => steps[i].after !== before).map(({ title }) => title)).toEqual([]);
});

test('most cases build, and have edits', () => {
  expect(entries.length).toBeGreaterThan(RECORDED.count * 0.75);
  expect(entries.flatMap(({ steps }) => steps).length).toBeGreaterThan(RECORDED.count * 4);
});
