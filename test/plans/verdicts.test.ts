import { expect, test } from 'vitest';
import { documents, gang, GANG_CONFIG, IN_GANG, pod, slice, deviceClass, template, request } from '../preview/fixtures';
import {
  app,
  claiming,
  draNodes,
  GPU,
  job,
  limited,
  limits,
  placedIn,
  planningOf,
  planOf,
  pluginNodes,
  remediesIn,
  resident,
} from './support';

const FIVE = [['llama', 10, 4], ['qwen', 16, 2], ['embed', 24, 1], ['pretrain', 12, 8], ['tune', 6, 8]] as const; // prettier-ignore
const TWENTY = Array(20).fill(8);

test.each([
  ['claims', FIVE.map((one) => claiming(...one)), draNodes(...TWENTY), '240 cards.example.org devices'],
  ['limits', FIVE.map((one) => limited(...one)), pluginNodes(...TWENTY), `240 ${GPU}`],
])('five workloads that each fit want 240 of 160 GPUs, as %s', (_, apps, cluster, wanted) => {
  const plan = planOf(apps, cluster);
  expect(plan.verdict).toBe('does-not-fit');
  expect(plan.reason).toBe(`llama, qwen, embed, pretrain and tune need ${wanted}, and 160 are free.`);
  expect(plan.remedies).toContainEqual(expect.objectContaining({ addNodes: [{ like: 'n1', count: 10 }] }));
});

test('a pod larger than any node is told so, and no more nodes are offered', () => {
  const plan = planOf([limited('sixteen', 1, 16)], pluginNodes(...TWENTY));
  expect(plan).toMatchObject({ verdict: 'does-not-fit', remedies: [] });
  expect(plan.reason).toMatch(/the largest node has 8/);
});

test('small pods that are spread strand the devices of a large one', () => {
  const plan = planOf([limited('large', 1, 4), limited('small', 4, 1)], pluginNodes(4, 4));
  expect(plan).toMatchObject({ verdict: 'order-dependent', order: ['Deployment/small', 'Deployment/large'] });
  expect(placedIn(plan)).toBe('large 0/1, small 4/4');
  expect(plan.reason).toMatch(`That strands 4 ${GPU}: 2 on each of n1 and n2.`);
  expect(plan.left[0]).toEqual({ resource: GPU, free: '4', total: '8', mostOnOneNode: '2' });
  expect(plan.remedies.map(({ kind }) => kind)).toEqual(['order', 'affinity', 'most-allocated']);
  expect(plan.remedies[0].order).toEqual(['Deployment/large', 'Deployment/small']);
});

test('a scheduler configuration beside the inventory decides the scores', () => {
  const apps = [limited('large', 1, 4), limited('small', 4, 1)];
  const { configuration } = planOf(apps, pluginNodes(4, 4)).remedies.at(-1);
  expect(planOf(apps, pluginNodes(4, 4), {}, { 'scheduler.yaml': documents(configuration) }).verdict).toBe('fits');
  expect(planOf(apps, pluginNodes(4, 4), {}, { 'other/scheduler.yaml': documents(configuration) }).verdict).toBe(
    'order-dependent',
  );
});

test.each([
  [[3, 3, 3], [5, 5], /in pieces of 3\. 10 are free, but not in pieces/],
  [[7, 7, 2], [8, 8, 1], /in pieces of 7 and 2/],
])('pods of %j cards do not fit nodes of %j, though the sum does', (sizes, nodes, reason) => {
  const plan = planOf(
    sizes.map((size, i) => limited(`a${i}`, 1, size)),
    pluginNodes(...nodes),
  );
  expect(plan.verdict).toBe('does-not-fit');
  expect(plan.reason).toMatch(reason);
});

test('pieces are counted on a thousand nodes too', () => {
  const cluster = pluginNodes(...Array(1000).fill(8));
  const verdictOf = (twos) =>
    planningOf({
      'apps.yaml': documents(limited('seven', 900, 7), limited('two', twos, 2)),
      'cluster.yaml': documents(cluster),
    }).plan['judgement'].verdict;
  expect([verdictOf(400), verdictOf(401)]).toEqual(['order-dependent', 'does-not-fit']);
});

test('pods without devices take CPU from those with', () => {
  const web = app('web', 2, { resourceClaims: [], limits: { cpu: '6' } });
  const plan = planOf([web, app('chat', 2, limits(1, { cpu: '4' }))], pluginNodes(4, 4));
  expect(plan).toMatchObject({ verdict: 'does-not-fit', reason: 'web and chat need 20 CPUs, and 16 are free.' });
});

test('where no one workload can give up enough, all are lowered', () => {
  const plan = planOf(
    ['a', 'b', 'c'].map((name) => limited(name, 4, 1)),
    pluginNodes(3, 3),
  );
  expect(remediesIn(plan)).toEqual(['Scale a to 2, b to 2 and c to 2.', 'Add 2 nodes like n1.']);
});

test('two workloads that name one ResourceClaim share its devices', () => {
  const shared = { resourceClaims: [{ name: 'c', resourceClaimName: 'wish' }] };
  const claim = { ...template(), kind: 'ResourceClaim', spec: template([request({ count: 2 })]).spec.spec };
  const plan = planOf([app('a', 2, shared), app('b', 2, shared), claim], draNodes(2));
  expect(plan).toMatchObject({
    verdict: 'fits',
    left: expect.arrayContaining([expect.objectContaining({ free: '0', total: '2' })]),
  });
});

test('a gang starts whole or not at all, and is not scaled below its minCount', () => {
  const plan = planOf(
    [limited('chat', 2, 2), job('train', 3, 2, IN_GANG), gang(3)],
    pluginNodes(4, 4),
    {},
    { '.kubefit.yaml': GANG_CONFIG },
  );
  expect(placedIn(plan)).toBe('chat 2/2, train 0/3');
  expect(remediesIn(plan)).toEqual(['Lower replicas of Deployment chat to 1.', 'Add 1 node like n1.']);
});

test('a gang that is scaled below its minCount never starts', () => {
  const plan = planOf(
    [job('train', 3, 1, IN_GANG), gang(3)],
    pluginNodes(4),
    { scale: [{ workload: 'job/train', count: 2 }] },
    { '.kubefit.yaml': GANG_CONFIG },
  );
  expect(plan.verdict).toBe('does-not-fit');
  expect(plan.reason).toMatch(/waits for 3 pods and has only 2/);
});

test('a DaemonSet wants a pod on each node', () => {
  const agent = app('agent', undefined, limits(1), 'DaemonSet');
  const plan = planOf([agent, limited('chat', 2, 3)], pluginNodes(4, 4));
  expect([plan.verdict, placedIn(plan)]).toEqual(['fits', 'agent 2/2, chat 2/2']);
  expect(planOf([agent, limited('chat', 1, 4)], pluginNodes(4, 4)).verdict).toBe('does-not-fit');
});

const RUNNING = [...pluginNodes(4, 4), resident('small', 1, 'n1', limits(2)), resident('small', 2, 'n2', limits(2))];

test('pods that run as they are written stay, and only the missing ones are placed', () => {
  const plan = planOf([limited('small', 3, 2), limited('other', 1, 2)], RUNNING);
  expect(plan).toMatchObject({ verdict: 'fits', workloads: [{ wanted: 3, placed: 3, running: 2 }, { placed: 1 }] });
});

test.each([4, 1])('a workload that now asks for %i replaces its pods', (cards) => {
  const plan = planOf([limited('small', 2, cards)], RUNNING);
  expect(plan).toMatchObject({
    verdict: 'fits',
    workloads: [{ running: 0 }],
    left: expect.arrayContaining([expect.objectContaining({ resource: GPU, free: String(8 - 2 * cards) })]),
  });
});

test('room that needs running pods to move depends on the order', () => {
  const plan = planOf([limited('small', 2, 2), limited('large', 1, 4)], RUNNING);
  expect(plan.verdict).toBe('order-dependent');
  expect(remediesIn(plan)).toEqual(['Delete the running pods of small, and apply them in the order large, small.']);
});

test('a claim that is not in view leaves the plan unknown, unless the rest is too much already', () => {
  const lost = app('lost', 1, { resourceClaims: [{ name: 'c', resourceClaimTemplateName: 'elsewhere' }] });
  expect(planOf([lost, claiming('a', 2, 1)], draNodes(2))).toMatchObject({
    verdict: 'unknown',
    reason: expect.stringMatching(/No ResourceClaimTemplate elsewhere/),
  });
  expect(planOf([lost, claiming('a', 3, 1)], draNodes(2)).verdict).toBe('does-not-fit');
});

test('without Node objects the plan says what it did not check', () => {
  const plan = planOf([claiming('a', 1, 1), claiming('b', 1, 1)], [deviceClass(), slice('n1', 2)]);
  expect([plan.verdict, plan.unchecked.map(({ what }) => what)]).toEqual(['fits', ['taints', 'node-resources']]);
});

test('a pod that nothing allocates for never starts, on any inventory', () => {
  const plan = planningOf({ 'a.yaml': documents(pod({ nodeName: 'n1' }), template()) }).result();
  expect(plan).toMatchObject({ verdict: 'does-not-fit', inventory: null });
});

test('of two objects with one name the last counts, and a test hook does not', () => {
  const hook = { ...job('test', 1, 4), metadata: { name: 'test', annotations: { 'helm.sh/hook': 'test' } } };
  expect(placedIn(planOf([limited('a', 9, 1), hook, limited('a', 2, 1)], pluginNodes(4)))).toBe('a 2/2');
});

test('two billion replicas are refused by counting', () => {
  const plan = planningOf({
    'apps.yaml': documents(limited('a', 2e9, 1)),
    'cluster.yaml': documents(pluginNodes(4)),
  }).result();
  expect(plan.verdict).toBe('does-not-fit');
  expect(remediesIn(plan)).toEqual(['Lower replicas of Deployment a to 4.']);
});
