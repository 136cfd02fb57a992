import type { ValueMap } from '../../../server/src/kube/value';

export type Device = ValueMap & { driver: string };

const GPU: Device = {
  driver: 'gpu.example.com',
  name: 'gpu-0',
  attributes: {
    model: { string: 'H100 80GB' },
    type: { string: 'gpu' },
    index: { int: 3 },
    healthy: { bool: true },
    driverVersion: { version: '550.54.15' },
    'net.example.com/address': { string: '10.1.2.3' },
    'net.example.com/speed': { int: 9223372036854775807n },
  },
  capacity: { memory: { value: '80Gi' }, cores: { value: '132' }, 'net.example.com/bandwidth': { value: '1.5G' } },
};

const PARTITION: Device = {
  driver: 'gpu.example.com',
  name: 'gpu-1',
  allowMultipleAllocations: true,
  attributes: {
    model: { string: 'a100' },
    type: { string: '' },
    index: { int: 0 },
    healthy: { bool: false },
    driverVersion: { version: '1.2.3-rc.1+build5' },
  },
  capacity: { memory: { value: '9856Mi' }, cores: { value: '500m' } },
};

/** Uses the same names with other types. */
const NIC: Device = {
  driver: 'net.example.com',
  name: 'nic-0',
  attributes: {
    address: { string: 'fe80::1' },
    speed: { int: -1 },
    'gpu.example.com/model': { int: 7 },
    'gpu.example.com/index': { string: '2' },
    'gpu.example.com/driverVersion': { string: '1.2.3' },
  },
  capacity: { bandwidth: { value: '100G' } },
};

const LISTS: ValueMap = {
  modes: { strings: ['gpu', 'a', 'mig'] },
  nodes: { ints: [3, 0, 1] },
  flags: { bools: [true, false] },
  versions: { versions: ['1.2.3', '2.0.0'] },
};

export function devicesFor(listAttributes: boolean): Device[] {
  const gpu = listAttributes ? { ...GPU, attributes: { ...(GPU.attributes as ValueMap), ...LISTS } } : GPU;
  return [gpu, PARTITION, NIC];
}
