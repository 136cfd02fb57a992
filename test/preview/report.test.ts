import { expect, test } from 'vitest';
import { reportHtml } from '../../client/src/fit/reportHtml';
import { reportPage } from '../../client/src/fit/reportPage';
import { Fitting } from '../../server/src/service/fitting';
import { project } from '../support/project';
import { DRIVER, allocated, claim, deployment, deviceClass, documents, request, slice, template } from './fixtures';

function fittingOf(objects, cluster) {
  const { service, path } = project({
    'main.yaml': documents(objects),
    'cluster.yaml': documents(cluster, deviceClass()),
  });
  return new Fitting(service.contextOf(path));
}

test('the report shows who gets what, and follows the line', () => {
  const fitting = fittingOf([deployment(2), template()], [slice('a', 4), allocated('notebook', 'a', 'card-1')]);
  const { entries, shown } = fitting.report(0);
  expect(entries.map(({ kind, line }) => [kind, line])).toEqual([
    ['Deployment', 0],
    ['ResourceClaimTemplate', 2],
  ]);
  expect(shown.drawing.cards[0].shelves[0].tiles.map(({ state, users }) => [state, ...users])).toEqual([
    ['assigned', 'pod 1'],
    ['held', 'held by notebook'],
    ['assigned', 'pod 2'],
    ['free'],
  ]);
  expect(fitting.report(2).shown.index).toBe(1);
  expect(fitting.inventoryAt(0)).toMatchObject({ name: 'cluster.yaml', source: 'workspace', nodes: 1, devices: 4 });
});

test('1,000 nodes are a map and a few cards, and any node can be drawn', () => {
  const nodes = Array.from({ length: 1000 }, (_, i) => slice(`node-${1000 + i}`, 1 + (i % 12)));
  const fitting = fittingOf([claim([request({ count: 4 })])], nodes);
  const { nodes: map, cards, undrawn } = fitting.report(0, 'node-1999').shown.drawing;
  expect([map.length, cards.length]).toEqual([1000, 8]);
  expect(cards.slice(0, 2).map(({ names, state }) => [names, state])).toEqual([
    [['node-1999'], 'fits'],
    [['node-1003'], 'used'],
  ]);
  expect(cards.reduce((sum, { count }) => sum + count, undrawn)).toBe(1000);
});

test("a manifest's text stays text, and the page loads nothing", () => {
  const tag = '"><img src=x onerror=alert(1)>';
  const devices = [tag, 'other'].map((string) => ({ attributes: { tag: { string } } }));
  const wish = claim([request({ count: 2 })], [{ matchAttribute: `${DRIVER}/tag` }]);
  const html = reportHtml(fittingOf([wish, { ...claim(), metadata: { name: tag } }], [slice('a', devices)]).report(0));
  expect(html).toContain('&#34;&#62;&#60;img src=x');
  expect(html).not.toContain('<img');
  expect(reportPage('abc')).toContain(
    `default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'nonce-abc'; script-src 'nonce-abc'"`,
  );
});
