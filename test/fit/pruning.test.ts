import { describe, expect, test } from 'vitest';
import { fleet, fleetObjects } from '../bench/fleet';
import { cutCards } from '../conformance/fit/devices';
import * as c from './cases';
import { A, GPU, asking, claim, gpus, inventoryOf, pod, request, slice, times } from './cases';

/** A small part of the default budget. Trying every combination would take from millions to trillions of steps. */
const FEW_STEPS = { steps: 150_000 };

const verdictOf = (objects, ...claims) => c.place(inventoryOf(objects), pod(claims), 1, FEW_STEPS).verdict;
const sized = (name, count, test) => request(name, count, `${A}.size ${test}`);
const sameRoot = (requests?) => ({ matchAttribute: `${GPU}/root`, ...(requests && { requests }) });

describe('searches that explode without pruning', () => {
  const twoKinds = slice(
    'a',
    gpus(32, (i) => ({ root: i < 20 ? 'x' : 'y', index: i })),
  );
  const cards = c.countedPool('a', cutCards(8));

  test('21 alike among 20 of one kind and 12 of another', () => {
    expect(verdictOf(twoKinds, claim(request('gpu', 21), [sameRoot()]))).toBe('does-not-fit');
  });

  test('an early request that must leave the first devices to a later one', () => {
    const result = c.place(
      inventoryOf(twoKinds),
      pod([claim([request('any', 16), request('low', 16, `${A}.index < 16`)])]),
      1,
      FEW_STEPS,
    );
    expect([result.allocation[0].device, result.allocation[16].device]).toEqual(['gpu-16', 'gpu-0']);
  });

  test('one request more than there are devices, or values', () => {
    const singles = (count) => times(count, (i) => request(`r${i}`, 1, `${A}.index != ${i}`));
    expect(
      verdictOf(
        slice(
          'a',
          gpus(20, (index) => ({ index })),
        ),
        claim(singles(21)),
      ),
    ).toBe('does-not-fit');
    const pairs = slice(
      'a',
      gpus(30, (index) => ({ index, root: index >> 1 })),
    );
    expect(verdictOf(pairs, claim(singles(16), [{ distinctAttribute: `${GPU}/root` }]))).toBe('does-not-fit');
  });

  test('16 pairs on roots of which one lacks a partner', () => {
    const roots = slice(
      'a',
      gpus(32, (i) => ({ size: i % 2, root: i === 31 ? 99 : i >> 1 })),
    );
    const requests = times(16, (i) => [sized(`gpu${i}`, 1, '== 0'), sized(`nic${i}`, 1, '== 1')]).flat();
    expect(
      verdictOf(
        roots,
        claim(
          requests,
          times(16, (i) => sameRoot([`gpu${i}`, `nic${i}`])),
        ),
      ),
    ).toBe('does-not-fit');
  });

  test.each([
    ['does-not-fit', [sized('a', 25, '== 1')]],
    ['does-not-fit', [sized('a', 10, '== 1'), sized('b', 5, '== 4')]],
    ['fits', [sized('a', 9, '<= 2'), sized('b', 5, '== 4')]],
    ['does-not-fit', [sized('a', 8, '== 1'), sized('b', 7, '== 2'), sized('c', 3, '== 4'), sized('d', 1, '<= 2')]],
    ['fits', [sized('a', 16, '== 1'), sized('b', 8, '== 2')]],
  ])('dense partitions: %s %#', (verdict, requests) => {
    expect(verdictOf(cards, claim(requests))).toBe(verdict);
  });

  test('shares that add up, but do not pack', () => {
    const shared = slice(
      'a',
      gpus(8, (index) => ({ index }), c.shareable('80Gi')),
    );
    expect(verdictOf(shared, claim(times(17, (i) => request(`r${i}`, 1, undefined, asking('30Gi')))))).toBe(
      'does-not-fit',
    );
  });

  test('a hopeless search still ends at a device on which a selector fails', () => {
    const ragged = slice(
      'a',
      gpus(31, (i) => (i < 30 ? { root: i % 2, size: 1 } : { root: 0 })),
    );
    expect(verdictOf(ragged, claim(sized('gpu', 20, '== 1'), [sameRoot()]))).toBe('error');
  });

  test('past the budget the answer is unknown', () => {
    const result = c.place(inventoryOf(cards), pod([claim(sized('a', 25, '== 1'))]), 1, { steps: 10 });
    expect(result).toMatchObject({ verdict: 'unknown', trouble: { kind: 'over-budget' } });
  });
});

test('nodes that are alike cost no further steps', () => {
  const inventory = inventoryOf(fleetObjects(fleet(400)));
  const pods = pod([
    claim(request('gpu', 2, undefined, { deviceClassName: 'gpu.nvidia.com' }), [
      { distinctAttribute: 'gpu.nvidia.com/uuid' },
    ]),
  ]);
  expect(c.place(inventory, pods, 1, { steps: 200 }).copies()).toMatchObject({ count: 1600, isLowerBound: false });
});
