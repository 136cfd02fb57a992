import { SHAREABLE, amounts, device, pool, range, stepped, uuid, version } from './slices';

const WHOLE = { memory: '80Gi', compute: '100' };
const QUARTER = { memory: '20Gi', compute: '25' };

function identity(node, prefix, index, model) {
  return { index, uuid: `${prefix}-${uuid(node, prefix, index)}`, model, driverVersion: version('1.0.0') };
}

const gpuIdentity = (node, index) => identity(node, 'gpu', index, 'LATEST-GPU-MODEL');

export function exampleGpus(node, capacity = WHOLE, rest = {}) {
  return pool(
    'gpu.example.com',
    node,
    range(8).map((i) => device(`gpu-${i}`, gpuIdentity(node, i), capacity, rest)),
  );
}

export function sharedExampleDevices(node) {
  const gpu = { memory: stepped('80Gi', '80Gi', '1Gi', '1Gi'), compute: stepped('100', '100', '1', '1') };
  const bandwidth = stepped('100G', '1G', '100M', '1M');
  const vfs = { value: '100', requestPolicy: { default: '1', validValues: ['1'] } };
  const nic = { vfs, ingressBandwidth: bandwidth, egressBandwidth: bandwidth };
  const nics = range(8).map((i) => device(`nic-${i}`, identity(node, 'nic', i, 'LATEST-NET-MODEL'), nic, SHAREABLE));
  const cpus = range(2).map((i) => device(`numa-${i}`, { numaNodeID: i }, { 'cpu.example.com/cpu': 16 }, SHAREABLE));
  return [
    ...exampleGpus(node, gpu, SHAREABLE),
    ...pool('net.example.com', node, nics),
    ...pool('cpu.example.com', node, cpus),
  ];
}

export function partitionedExampleGpus(node) {
  const sharedCounters = range(2).map((i) => ({ name: `gpu-${i}-counters`, counters: amounts(WHOLE) }));
  const devices = sharedCounters.flatMap(({ name: counterSet }, i) => {
    const part = (suffix, attributes, capacity) =>
      device(`gpu-${i}-${suffix}`, { ...gpuIdentity(node, i), partitionable: true, ...attributes }, capacity, {
        consumesCounters: [{ counterSet, counters: amounts(capacity) }],
      });
    return [
      ...range(4).map((partition) => part(`partition-${partition}`, { partition }, QUARTER)),
      part('full', { full: true }, WHOLE),
    ];
  });
  return pool('gpu.example.com', node, { sharedCounters }, devices);
}
