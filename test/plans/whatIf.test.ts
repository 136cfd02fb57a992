import { expect, test } from 'vitest';
import { allocated, dumped, replica, template } from '../preview/fixtures';
import { inScratch, kubefit } from '../support/scratch';
import {
  app,
  claiming,
  draNodes,
  filesOf,
  GPU,
  limited,
  limits,
  placedIn,
  planningOf,
  planOf,
  pluginNodes,
  resident,
} from './support';

const agents = ['n1', 'n2'].map((node, i) => resident('agent', i, node, limits(1), 'DaemonSet'));
const BUSY = [...pluginNodes(4, 4), ...agents, resident('other', 1, 'n1', limits(2))];

test("a drained node's pods must find a place, and those of its DaemonSets need none", () => {
  const plan = planOf([limited('chat', 1, 1)], BUSY, { drain: ['n1'] });
  expect([plan.verdict, placedIn(plan)]).toEqual(['fits', 'chat 1/1, other 1/1']);
  expect(plan.workloads[1]).toMatchObject({ kind: 'Deployment', evicted: true, nodes: { n2: 1 } });
  expect(plan.left[0]).toEqual({ resource: GPU, free: '0', total: '4', mostOnOneNode: '0' });
  expect(planOf([limited('chat', 1, 2)], BUSY, { drain: ['n1'] }).verdict).toBe('does-not-fit');
});

test("the plan's own pods on a drained node are counted once", () => {
  expect(placedIn(planOf([limited('other', 1, 2)], BUSY, { drain: ['n1'] }))).toBe('other 1/1');
});

test("an evicted pod's claim is made again from its template, or from its own spec", () => {
  const held = dumped(allocated('many-1-c', 'n1', 'card-0'));
  const verdictWith = (...objects) =>
    planOf([claiming('a', 1, 1)], [...draNodes(1, 2), replica('many-1', 'n1'), ...objects], { drain: ['n1'] }).verdict;
  expect(verdictWith(held)).toBe('fits');
  expect(verdictWith({ ...held, spec: undefined }, template())).toBe('fits');
  expect(verdictWith({ ...held, spec: undefined })).toBe('unknown');
});

test('a new node comes with the DaemonSet pods of the one that it is like', () => {
  const verdictFor = (cards) =>
    planOf([limited('chat', 2, cards)], BUSY, { addNodes: [{ like: 'n1', count: 2 }] }).verdict;
  expect([verdictFor(3), verdictFor(4)]).toEqual(['fits', 'does-not-fit']);
});

test('a DaemonSet of the plan follows the nodes', () => {
  const plan = planOf([app('agent', undefined, limits(1), 'DaemonSet')], BUSY, {
    drain: ['n1'],
    addNodes: [{ like: 'n2', count: 2 }],
  });
  expect(plan.verdict).toBe('fits');
  expect(plan.workloads[0]).toMatchObject({ wanted: 3, placed: 3, nodes: { n2: 1, 'new-1': 1, 'new-2': 1 } });
});

test("a sample's node can be added to a cluster that lacks its driver", () => {
  const wish = template([{ name: 'gpu', exactly: { deviceClassName: 'gpu.nvidia.com', count: 8 } }]);
  const plan = planOf(
    [app('train', 2), wish],
    draNodes(1),
    { addNodes: [{ like: 'sample:nvidia-h100', count: 2 }] },
    { '.kubefit.yaml': 'inventory: cluster.yaml' },
  );
  expect([plan.verdict, plan.workloads[0].nodes]).toEqual(['fits', { 'new-1': 1, 'new-2': 1 }]);
  expect(plan.unchecked.map(({ what }) => what)).toContain('taints');
});

test('the loss of any one node is tried, the pods of other workloads included', () => {
  expect(planOf([limited('chat', 1, 1)], BUSY).nodeLoss).toMatchObject({ verdict: 'fits', nodes: [] });
  const { nodeLoss } = planOf([limited('chat', 3, 1)], pluginNodes(4, 1, 1));
  expect(nodeLoss).toMatchObject({ verdict: 'does-not-fit', nodes: ['n1'] });
  expect(nodeLoss.reason).toBe(`It does not survive the loss of n1. chat needs 3 ${GPU}, and 2 are free.`);
});

test('on many unlike nodes that is tried only when asked', () => {
  const planning = planningOf(
    filesOf([limited('chat', 1, 20)], pluginNodes(...Array.from({ length: 20 }, (_, i) => i + 1))),
  );
  expect(planning.result().nodeLoss).toBeNull();
  expect(planning.result(true).nodeLoss.nodes).toEqual(['n20']);
});

test('on a large cluster, each cure is near the least, names its order and leaves room', () => {
  const cluster = pluginNodes(...Array.from({ length: 400 }, () => 4));
  const apps = { embed: limited('embed', 500, 1), tune: limited('tune', 500, 3) };
  const { verdict, remedies } = planOf(Object.values(apps), cluster);
  expect(verdict).toBe('does-not-fit');
  const [{ scale, order }, { addNodes }] = remedies;
  expect(order).toEqual(['Deployment/tune', 'Deployment/embed']);
  // 366 leave room for the 500 cards of embed, and each pod of tune needs a node of its own.
  expect(scale).toEqual([{ workload: 'Deployment/tune', count: expect.toSatisfy((n) => n <= 366 && n > 330) }]);
  expect(addNodes).toEqual([{ like: 'n1', count: expect.toSatisfy((n) => n >= 100 && n < 115) }]);
  const grown = pluginNodes(...Array.from({ length: 400 + addNodes[0].count }, () => 4));
  expect(planOf([limited('tune', scale[0].count, 3), apps.embed], cluster).verdict).not.toBe('does-not-fit');
  expect(planOf([apps.tune, apps.embed], grown).verdict).not.toBe('does-not-fit');
});

const FILES = filesOf([limited('chat', 2, 4), limited('embed', 1, 4)], pluginNodes(4, 4, 4));

test.each([
  [[], 0, /✓ Fit together: 3 pods of 2 workloads[^]*does not survive the loss of any node/],
  [['--each-node'], 1, /does not survive/],
  [['--drain', 'n1'], 1, /✗ Do not fit together[^]*Add 1 node like n/],
  [['--drain', 'n1', '--add-nodes', 'n1=1'], 0, /Fit together/],
  [['--scale', 'deploy/chat=3'], 1, /need 16/],
  [['--scale', 'Deployment/default/chat=0', '--format', 'json'], 0, /"file": "apps.yaml",\s*"line": 1,[^]*"wanted": 0/],
  [['--drain', 'n11'], 2, /no node `n11`. Did you mean `n1`/],
  [['--scale', 'chat=3'], 2, /no workload `chat`. Did you mean `Deployment\/chat`/],
  [['--scale', 'deploy/chat=-1'], 2, /--scale takes KIND\/NAME=N/],
  [['--add-nodes', 'n1=999999'], 2, /At most 5,000 nodes/],
  [['--add-nodes', 'sample:nvidia-h10=1'], 2, /no sample `nvidia-h10`/],
])('plan %j', (args, code, words) =>
  inScratch(FILES, (folder) => {
    const { status, stdout, stderr } = kubefit(folder, ['plan', ...args]);
    expect(stdout + stderr).toMatch(words);
    expect(status).toBe(code);
  }),
);

test('a misfit on a sample does not fail, and a broken file leaves the plan unknown', () => {
  const gpus = (name) => app(name, 9, { resourceClaims: [], limits: { 'nvidia.com/gpu': 4 } });
  return inScratch(
    {
      'apps.yaml': filesOf([gpus('a'), gpus('b')], [])['apps.yaml'],
      'own/apps.yaml': FILES['apps.yaml'],
      'own/broken.yaml': 'apiVersion: v1\nkind: Pod\nspec: [\n',
      'own/cluster.yaml': FILES['cluster.yaml'],
    },
    (folder) => {
      const onSample = kubefit(folder, ['plan', 'apps.yaml']);
      expect([onSample.status, onSample.stdout]).toEqual([0, expect.stringMatching(/Do not fit together.* · sample /)]);
      expect(JSON.parse(kubefit(folder, ['plan', 'own', '--format', 'json']).stdout).verdict).toBe('unknown');
    },
  );
});
