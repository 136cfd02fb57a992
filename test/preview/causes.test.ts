import { expect, test } from 'vitest';
import { findingsOf } from '../support/check';
import {
  GANG_CONFIG,
  IN_GANG,
  claim,
  deployment,
  deviceClass,
  documents,
  gang,
  selectors,
  slice,
  template,
} from './fixtures';

const rules = (source) => findingsOf(source).map(({ rule }) => rule);

test('a fault in a class is reported on its claims only if the class is out of sight', () => {
  const broken = deviceClass('cards', { selectors: selectors('device.attributes["cards.example.org"].modle == "a"') });
  const cards = slice('a', [{ attributes: { model: { string: 'a' } } }]);
  expect(rules(documents(claim(), broken, cards))).toEqual(['unknown-attribute']);
  expect(rules({ 'main.yaml': documents(claim()), 'cluster.yaml': documents(broken, cards) })).toEqual([
    'allocation-error',
  ]);
});

test('a minCount that the pods never reach is not also a misfit', () => {
  const main = documents(gang(8), deployment(2, IN_GANG), template(), deviceClass(), slice('a', 4));
  expect(rules({ 'main.yaml': main, '.kubefit.yaml': GANG_CONFIG })).toEqual(['unreachable-min-count']);
});

test('a misfit names the pool that is left out', () => {
  const half = slice('a', 2);
  half.spec.pool.resourceSliceCount = 2;
  const [{ message }] = findingsOf({ 'main.yaml': documents(claim()), 'cluster.yaml': documents(deviceClass(), half) });
  expect(message).toMatch('Pool a of cards.example.org is incomplete');
});

test.each([
  ['containers', ['unused-claim']],
  ['pod', []],
])('an unused claim of a driver that delivers to %s', (deliversTo, expected) => {
  const idle = deployment(1, { containers: [{ name: 'main', image: 'main:1' }] });
  const files = {
    'main.yaml': documents(idle, template(), deviceClass()),
    '.kubefit.yaml': 'drivers: [driver.yaml]',
    'driver.yaml': documents({ formatVersion: 1, driver: 'cards.example.org', deliversTo }),
  };
  expect(rules(files)).toEqual(expected);
});
