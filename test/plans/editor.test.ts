import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { planHtml } from '../../client/src/fit/plan/planHtml';
import { at, documents, gang, GANG_CONFIG, IN_GANG } from '../preview/fixtures';
import { applyChange, editingAt, findingsOf } from '../support/check';
import { project } from '../support/project';
import { app, filesOf, job, limited, limits, planningOf, pluginNodes, resident } from './support';

const kept = (name, replicas, cards) => ({ ...limited(name, replicas, cards), kind: 'StatefulSet' });
const THREE = [kept('a', 2, 2), kept('b', 3, 2), kept('c', 1, 1)];
const summaryOf = (files) => findingsOf(files).map(({ rule, severity }) => `${rule} ${severity}`);

test('the workload that tips it over gets the finding, linked to those before it', () => {
  const files = filesOf(THREE, pluginNodes(4, 4));
  const [finding, ...others] = findingsOf(files);
  expect([finding.rule, finding.severity, finding.text, others]).toEqual(['does-not-fit-together', 'warning', '3', []]);
  expect(finding.related.map(({ message }) => message)).toEqual(['StatefulSet a wants 2 pods too.']);
  expect(finding.fixes().length).toBeGreaterThan(0);
  for (const fix of finding.fixes()) expect(findingsOf({ ...files, ...applyChange(fix) }), fix.title).toEqual([]);
});

test('only one file counts as together, and only on an inventory of your own', () => {
  const apart = {
    'a.yaml': documents(THREE[0]),
    'b.yaml': documents(THREE[1]),
    'cluster.yaml': documents(pluginNodes(4, 4)),
  };
  expect(summaryOf(apart)).toEqual([]);
  expect(summaryOf({ 'apps/all.yaml': documents(THREE), 'other/cluster.yaml': apart['cluster.yaml'] })).toEqual([]);
});

test('a workload or a gang that does not fit alone has its own finding, and no second one', () => {
  expect(summaryOf(filesOf([kept('a', 1, 1), kept('b', 9, 1)], pluginNodes(4, 4)))).toEqual(['does-not-fit warning']);
  const members = [job('a', 2, 2, IN_GANG), job('b', 3, 2, IN_GANG), gang(5)];
  expect(summaryOf(filesOf(members, pluginNodes(4, 4), { '.kubefit.yaml': GANG_CONFIG }))).toEqual([
    'does-not-fit warning',
  ]);
});

test('a pod without devices that no node of the inventory takes is no finding', () => {
  const web = app('web', 1, { resourceClaims: [], nodeSelector: { pool: 'web' } }, 'StatefulSet');
  expect(summaryOf(filesOf([web, kept('a', 1, 1)], pluginNodes(4)))).toEqual([]);
});

test('jobs that can run one after another only wait', () => {
  const [finding] = findingsOf(filesOf([job('a', 1, 4), job('b', 1, 4)], pluginNodes(4)));
  expect([finding.severity, finding.message]).toEqual(['information', expect.stringMatching(/one after another/)]);
  expect(summaryOf(filesOf([kept('chat', 1, 1), job('a', 1, 4), job('b', 1, 1)], pluginNodes(4)))).toEqual([
    'does-not-fit-together warning',
  ]);
});

test('it is information if an autoscaler or preemption makes room', () => {
  const [node] = pluginNodes(8);
  const grows = { ...node, metadata: { ...node.metadata, labels: { 'karpenter.sh/nodepool': 'gpu' } } };
  expect(summaryOf(filesOf(THREE, [grows]))).toEqual(['does-not-fit-together information']);
  const urgent = ['a', 'b'].map((name) => ({
    ...limited(name, 1, 2, { priorityClassName: 'system-cluster-critical' }),
    kind: 'StatefulSet',
  }));
  expect(summaryOf(filesOf(urgent, [...pluginNodes(4), resident('other', 1, 'n1', limits(2))]))).toEqual([
    'does-not-fit-together information',
  ]);
});

function planLenses(files) {
  const { service, path } = project(files);
  return service
    .editing(path)
    .lenses()
    .filter(({ command }) => command === 'kubefit.showPlan')
    .map(({ title }) => title);
}

test('a file with several workloads has one lens', () => {
  expect(planLenses(filesOf(THREE, pluginNodes(16)))).toEqual(['✓ Fit together: 6 pods of 3 workloads · cluster.yaml']);
  expect(planLenses(filesOf(THREE.slice(0, 1), pluginNodes(16)))).toEqual([]);
  expect(planLenses({ 'web.yaml': documents(['a', 'b'].map((name) => app(name, 1, { resourceClaims: [] }))) })).toEqual(
    [],
  );
});

test('the packing affinity is a quick fix, after which the example fits in any order', () => {
  const [apps, cluster] = ['apps', 'cluster'].map((name) => readFileSync(`examples/plan/${name}.yaml`, 'utf8'));
  const files = { 'apps.yaml': apps, 'cluster.yaml': cluster };
  expect(planLenses(files)).toEqual(['⚠ Depends on the order: it can be that only 7 of 8 pods start · cluster.yaml']);
  const { editing, offset } = editingAt({ ...files, 'apps.yaml': at('Deployment', apps) });
  const fixed = applyChange(editing.fixes(offset).find(({ title }) => title.includes('pod affinity')));
  expect(fixed['apps.yaml']).toContain(apps.split('\n')[0]);
  expect(planLenses({ ...files, ...fixed })).toEqual(['✓ Fit together: 8 pods of 3 workloads · cluster.yaml']);
});

test('names stay text in the view', () => {
  const name = '"><img src=x>';
  const report = planningOf(filesOf([limited(name, 2, 3), limited('b', 1, 3)], pluginNodes(4, 4))).report(false, 'n1');
  const html = planHtml({ title: name, releases: [name, 'b'], report, places: [] }, { drain: [name] });
  expect(html).toContain('&#34;&#62;&#60;img');
  expect(html).not.toContain('<img');
});

test('a thousand nodes are a few rows, in which each node appears once', () => {
  const { drawing } = planningOf(
    filesOf([limited('a', 1200, 2), limited('b', 300, 1)], pluginNodes(...Array(1000).fill(8))),
  ).report(false);
  expect(drawing.patterns.length).toBeLessThan(8);
  expect(new Set(drawing.patterns.flatMap(({ nodes }) => nodes.map(({ name }) => name))).size).toBe(1000);
});
