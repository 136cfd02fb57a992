import { describe, expect, test } from 'vitest';
import {
  allocated,
  at,
  claim,
  deployment,
  documents,
  pod,
  request,
  resultsOf,
  selectors,
  slice,
  template,
} from '../preview/fixtures';
import { checkFindings, checkFix, findingsOf, hoverOf } from '../support/check';
import { inScratch, kubefit } from '../support/scratch';

const TPU = 'tpu.google.com';
const chips = (exactly = {}, name = 'chips') => request({ deviceClassName: TPU, ...exactly }, name);
const host = (name, count) => slice(name, Array(count).fill({ attributes: { chipCount: { int: count } } }), TPU);
const on = (hosts, ...objects) => ({ 'a.yaml': documents(...objects), 'cluster.yaml': documents(hosts) });
const verdicts = (files) => resultsOf(files).map(({ verdict }) => verdict);

describe("a driver that takes only all of a node's devices", () => {
  test('refuses fewer on a sample, in every verdict and hover', () => {
    const text = documents(template([chips({ count: 1 })]), pod(), deployment(2));
    expect(resultsOf(text)).toMatchObject(
      Array(3).fill({
        verdict: 'does-not-fit',
        isFailure: false,
        nodes: [],
        reason: expect.stringContaining('gets 1 of 4'),
      }),
    );
    for (const word of ['wish', 'chips', 'many']) {
      expect(hoverOf(at(word, text))).toContain('the driver refuses');
      expect(hoverOf(at(word, text))).not.toMatch(/Fits/);
    }
    checkFindings(text, []);
  });

  test.each([
    [[chips({ count: 4 })], 'fits'],
    [[chips({ allocationMode: 'All' })], 'fits'],
    [[chips({ count: 3 }), chips({}, 'last')], 'fits'],
    [[chips({ count: 2 }), chips({}, 'last')], 'does-not-fit'],
    [[chips({ allocationMode: 'All', selectors: selectors(`device.attributes["${TPU}"].index < 2`) })], 'does-not-fit'],
  ])('counts what a whole claim gets: %j', (requests, verdict) => {
    const text = documents(claim(requests));
    expect(verdicts(text)).toEqual([verdict]);
    expect(/Fits/.test(hoverOf(at('chips', text)))).toBe(verdict === 'fits');
  });

  test('counts each claim of a pod apart, and a limit as a claim', () => {
    const resourceClaims = ['a', 'b'].map((name) => ({ name, resourceClaimTemplateName: 'wish' }));
    expect(verdicts(documents(pod({ resourceClaims }), template([chips({ count: 2 })])))[0]).toBe('does-not-fit');
    const limited = (count) => documents(pod({ resourceClaims: [], limits: { 'google.com/tpu': count } }));
    expect([1, 4].flatMap((count) => verdicts(limited(count)))).toEqual(['does-not-fit', 'fits']);
  });

  test('takes one chip on a node that has one', () => {
    expect(verdicts(on([host('a', 1)], claim([chips()])))).toEqual(['fits']);
  });

  test('is one warning on your own inventory, with a fix that fits', () => {
    const files = on([host('a', 4)], template([chips({ count: 2 })]), pod());
    checkFindings(files, [['part-of-node', '2']]);
    expect(resultsOf(files)[0].isFailure).toBe(true);
    const written = (exactly) => `apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: { name: wish }
spec:
  devices:
    requests:
      - name: chips
        exactly:
          deviceClassName: ${TPU}
          ${exactly}
`;
    checkFix({ ...files, 'a.yaml': written('count: 2') }, written('allocationMode: All'), { title: /all of/ });
    expect(verdicts({ ...files, 'a.yaml': written('allocationMode: All') })).toEqual(['fits']);
  });

  test('may refuse where nodes differ, since the scheduler can choose a larger one', () => {
    const hosts = [host('small', 4), host('large', 8)];
    expect(resultsOf(on(hosts, claim([chips({ count: 4 })])))[0].reason).toContain('on large this one gets 4 of 8');
    const sized = selectors(`device.attributes["${TPU}"].chipCount == 4`);
    expect(verdicts(on(hosts, claim([chips({ count: 4, selectors: sized })])))).toEqual(['fits']);
  });

  const holding = (name, ...devices) => {
    const held = JSON.parse(JSON.stringify(allocated(name, 'a', ...devices)).replaceAll('cards.example.org', TPU));
    return { ...held, spec: claim([chips({ count: devices.length }, 'card')]).spec };
  };

  test('counts the chips that another claim holds', () => {
    expect(verdicts(on([host('a', 4), holding('stuck', 'card-0')], claim([chips({ count: 3 })])))).toEqual([
      'does-not-fit',
    ]);
  });

  test('refuses a claim that has been allocated too few', () => {
    const user = pod({ resourceClaims: [{ name: 'c', resourceClaimName: 'stuck' }] });
    expect(resultsOf(on([host('a', 2), holding('stuck', 'card-0')], user))[0].reason).toContain('gets 1 of 2');
    expect(verdicts(on([host('a', 2), holding('stuck', 'card-0', 'card-1')], user))).toEqual(['fits']);
  });

  test('is never told to ask for fewer chips so that more pods fit', () => {
    const files = on([host('a', 4), host('b', 4)], deployment(3), template([chips({ count: 4 })]));
    const [finding] = findingsOf(files);
    expect(finding.message).toContain('Only 2 of 3 pods fit');
    expect(finding.fixes().map(({ title }) => title)).toEqual([expect.stringContaining('replicas')]);
  });
});

test("parameters that need a driver's gate do not fit once it is listed as off", () => {
  const parameters = { apiVersion: 'resource.nvidia.com/v1beta1', kind: 'GpuConfig', sharing: { strategy: 'MPS' } };
  const { spec, ...head } = claim([request({ deviceClassName: 'gpu.nvidia.com' })]);
  const config = [{ opaque: { driver: 'gpu.nvidia.com', parameters } }];
  const text = documents({ ...head, spec: { devices: { ...spec.devices, config } } });
  expect(verdicts(text)).toEqual(['fits']);
  expect(
    resultsOf({ 'a.yaml': text, '.kubefit.yaml': 'featureGates: { gpu.nvidia.com/MPSSupport: false }' }),
  ).toMatchObject([{ verdict: 'does-not-fit', reason: expect.stringContaining('MPSSupport off') }]);
});

describe('a sample', () => {
  const [NIC, GPU] = ["device.attributes['dra.net']", "device.attributes['gpu.nvidia.com']"];

  test.each([
    ['mrdma.google.com', `${NIC}.ifName == 'rdma7'`, 'unknown'],
    ['mrdma.google.com', `${NIC}.addedByWebhook == 'a'`, 'unknown'],
    ['mrdma.google.com', "has(device.attributes['gce.dra.net'].block)", 'unknown'],
    ['gpu.nvidia.com', "device.attributes['resource.kubernetes.io'].pciBusID == '0001:00:00.0'", 'unknown'],
    ['gpu.nvidia.com', `${GPU}.gpuModuleID == 1`, 'unknown'],
    ['dra.cpu', "device.attributes['dra.cpu'].cpuIDs == '0-7'", 'unknown'],
    ['mrdma.google.com', `${NIC}.ifName == 'gpu0rdma0'`, 'fits'],
    ['gpu.nvidia.com', `${GPU}.productName == 'NVIDIA B200'`, 'does-not-fit'],
    ['mrdma.google.com', `${NIC}.ifname == 'eth1'`, 'error'],
    ['gpu.nvidia.com', `${GPU}.index == 0`, 'error'],
    ['gpu.nvidia.com', `${GPU}.profile == '1g.5gb'`, 'error'],
  ])('refutes only what it can know: on %s, %s is %s', (deviceClassName, expression, verdict) => {
    expect(verdicts(documents(claim([request({ deviceClassName, selectors: selectors(expression) })])))).toEqual([
      verdict,
    ]);
  });

  test("leaves the same test to the user's own devices", () => {
    const wish = claim([
      request({ deviceClassName: 'gpu.nvidia.com', selectors: selectors(`${GPU}.uuid == 'GPU-2'`) }),
    ]);
    const card = { attributes: { type: { string: 'gpu' }, uuid: { string: 'GPU-1' } } };
    expect(verdicts(on([slice('a', [card], 'gpu.nvidia.com')], wish))).toEqual(['does-not-fit']);
  });
});

test("a dump whose owners' IDs were cut out is still an inventory", () => {
  const one = host('a', 1);
  const cut = {
    ...one,
    metadata: { ...one.metadata, ownerReferences: [{ apiVersion: 'v1', kind: 'Node', name: 'a' }] },
  };
  expect(verdicts(on([cut], claim([chips()])))).toEqual(['fits']);
});

test('a plan sees what a driver refuses, and what a sample cannot know', () => {
  const named = request({
    deviceClassName: 'mrdma.google.com',
    selectors: selectors("device.attributes['dra.net'].ifName == 'x'"),
  });
  const files = {
    'part.yaml': documents(pod(), template([chips()])),
    'whole.yaml': documents(pod(), template([chips({ count: 4 })])),
    'named.yaml': documents(pod(), template([named])),
  };
  return inScratch(files, (folder) => {
    const plans = Object.keys(files).map((name) =>
      JSON.parse(kubefit(folder, ['plan', name, '--format', 'json']).stdout),
    );
    expect(plans).toMatchObject([
      { verdict: 'does-not-fit', reason: expect.stringContaining('gets 1 of 4') },
      { verdict: 'fits' },
      { verdict: 'unknown', reason: expect.stringContaining('ifName') },
    ]);
  });
});
