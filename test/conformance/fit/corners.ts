import type { ValueMap } from '../../../server/src/kube/value';
import { claimOf, selectorsOf } from './claims';
import type { Part } from './clusters';
import { GPU } from './devices';
import { onOneNode, type Scenario } from './scenario';

const SHAREABLE = { allowMultipleAllocations: true, capacity: { memory: { value: '16Gi' } } };
const DISTINCT = [{ distinctAttribute: `${GPU}/root` }];

function gpus(roots: string, more: ValueMap = {}): Part {
  const devices = [...roots].map((root, i) => ({
    name: `gpu-${i}`,
    attributes: { root: { string: root }, index: { int: i } },
    ...more,
  }));
  return { devices };
}

function request(name: string, more: ValueMap = {}, test?: string): ValueMap {
  const selectors = selectorsOf(...(test ? [`device.attributes["${GPU}"].${test}`] : []));
  return { name, exactly: { deviceClassName: 'gpu', selectors, ...more } };
}

const counted = (value: string): ValueMap => ({ memory: { value } });

/** Behaviour that generated scenarios hit only once in thousands. */
export const CORNERS: Record<string, Scenario> = {
  'a request for several distinct devices can repeat a value': onOneNode(
    [gpus('ABA')],
    [claimOf(0, [request('r', { count: 3 })], DISTINCT)],
  ),
  'a later request may have any value of an earlier one but its last': onOneNode(
    [gpus('ABA')],
    [claimOf(0, [request('a', { count: 2 }), request('b', {}, 'root == "A"')], DISTINCT)],
  ),
  'All fails a constraint before it runs out of capacity': onOneNode(
    [gpus('AA', SHAREABLE)],
    [claimOf(0, [request('r', {}, 'index == 1')], []), claimOf(1, [request('r', { allocationMode: 'All' })], DISTINCT)],
  ),
  'a share without capacity needs room in the counters again': onOneNode(
    [
      { sharedCounters: [{ name: 'card', counters: counted('6Gi') }] },
      gpus('A', {
        allowMultipleAllocations: true,
        consumesCounters: [{ counterSet: 'card', counters: counted('4Gi') }],
      }),
    ],
    [claimOf(0, [request('a'), request('b')], [])],
  ),
  'a taint rule without a selector taints every device': {
    ...onOneNode([gpus('A')], [claimOf(0, [request('r')], [])]),
    taintRules: [
      {
        apiVersion: 'resource.k8s.io/v1beta2',
        kind: 'DeviceTaintRule',
        metadata: { name: 'rule' },
        spec: { taint: { key: 'example.com/reserved', effect: 'NoSchedule' } },
      },
    ],
  },
};
