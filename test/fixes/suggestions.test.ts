import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ALL_RULES } from '../../server/src/service/catalogue';
import { findingsOf } from '../support/check';

const stored = (name) => readFileSync(new URL(`../formats/${name}`, import.meta.url), 'utf8');
const unindented = (text) => text.replace(new RegExp(`^${/^\n( *)/.exec(text)?.[1] ?? ''}`, 'gm'), '');

const SOURCES = [
  ['.kubefit.yaml', stored('kubefit-1.yaml')],
  ['.kubefit.yaml', 'inventory: [sample:example]\nrender: [{ chart: a, release: b }]\n'],
  ['a.kubefit-driver.yaml', stored('driver-1-additions.yaml')],
  ...ALL_RULES.map(({ manual }) => ['main.yaml', unindented(manual.example)]),
];

test('wherever a letter is dropped, a finding that says "Did you mean" has a fix', () => {
  const seen = new Set();
  const [suggesting, unfixed] = [new Set(), []];
  for (const [name, text] of SOURCES) {
    for (const { 0: word, index } of text.matchAll(/[A-Za-z]{5,}/g)) {
      if (seen.size === seen.add(`${name} ${word}`).size) continue;
      for (const finding of findingsOf({ [name]: text.slice(0, index + 2) + text.slice(index + 3) })) {
        if (!finding.message.includes('Did you mean')) continue;
        suggesting.add(finding.rule);
        if (finding.fixes().length === 0) unfixed.push(`${finding.rule}: ${finding.message}`);
      }
    }
  }
  expect(unfixed).toEqual([]);
  expect([...suggesting]).toEqual(
    expect.arrayContaining(['invalid-config', 'invalid-driver-schema', 'unknown-attribute']),
  );
});
