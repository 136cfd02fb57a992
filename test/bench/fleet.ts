import type { ValueMap } from '../../server/src/kube/value';
import { Random } from '../conformance/random';

const V1 = 'resource.k8s.io/v1';
const DRIVER = 'gpu.nvidia.com';
const GPUS_PER_NODE = 8;

const MODELS = [
  { productName: 'NVIDIA H100 80GB HBM3', architecture: 'Hopper', capability: '9.0.0', memory: '81559Mi' },
  { productName: 'NVIDIA A100-SXM4-40GB', architecture: 'Ampere', capability: '8.0.0', memory: '40Gi' },
];

export interface Fleet {
  classes: ValueMap[];
  slices: ValueMap[];
  nodes: ValueMap[];
  /** One claim for each GPU in use. */
  allocated: ValueMap[];
}

function gpu(random: Random, node: number, index: number): ValueMap {
  const { productName, architecture, capability, memory } = MODELS[node % 4 === 3 ? 1 : 0]!;
  const hex = (digits: number): string => Array.from({ length: digits }, () => random.int(0, 15).toString(16)).join('');
  const bus = (0x18 + 0x10 * index).toString(16);
  return {
    name: `gpu-${index}`,
    attributes: {
      type: { string: 'gpu' },
      uuid: { string: `GPU-${[8, 4, 4, 4, 12].map(hex).join('-')}` },
      productName: { string: productName },
      brand: { string: 'Nvidia' },
      architecture: { string: architecture },
      cudaComputeCapability: { version: capability },
      driverVersion: { version: node % 3 === 0 ? '570.172.8' : '580.105.8' },
      cudaDriverVersion: { version: '13.0.0' },
      'resource.kubernetes.io/pciBusID': { string: `0000:${bus}:00.0` },
      'resource.kubernetes.io/pcieRoot': { string: `pci0000:${index >> 1}0` },
    },
    capacity: { memory: { value: memory } },
  };
}

function allocation(node: string, device: string): ValueMap {
  const results = [{ request: 'gpu', driver: DRIVER, pool: node, device }];
  const byName = { key: 'metadata.name', operator: 'In', values: [node] };
  return {
    apiVersion: V1,
    kind: 'ResourceClaim',
    metadata: { name: `${node}-${device}`, namespace: 'ml' },
    spec: { devices: { requests: [{ name: 'gpu', exactly: { deviceClassName: DRIVER } }] } },
    status: { allocation: { devices: { results }, nodeSelector: { nodeSelectorTerms: [{ matchFields: [byName] }] } } },
  };
}

/**
 * Nodes of 8 GPUs, the same on every run: three in four have H100s and the rest A100s, and every GPU has its own UUID.
 * `busy` is the chance that a GPU is allocated.
 */
export function fleet(size: number, busy = 0): Fleet {
  const random = new Random('fleet');
  const names = Array.from({ length: size }, (_, i) => `node-${String(i).padStart(5, '0')}`);
  const devices = names.map((_, node) =>
    Array.from({ length: GPUS_PER_NODE }, (__, index) => gpu(random, node, index)),
  );
  const expression = `device.driver == '${DRIVER}' && device.attributes['${DRIVER}'].type == 'gpu'`;
  return {
    classes: [
      {
        apiVersion: V1,
        kind: 'DeviceClass',
        metadata: { name: DRIVER },
        spec: { selectors: [{ cel: { expression } }] },
      },
    ],
    slices: names.map((name, node) => ({
      apiVersion: V1,
      kind: 'ResourceSlice',
      metadata: { name: `${name}-${DRIVER}` },
      spec: {
        driver: DRIVER,
        nodeName: name,
        pool: { name, generation: 1, resourceSliceCount: 1 },
        devices: devices[node]!,
      },
    })),
    nodes: names.map((name, node) => {
      const labels = { 'kubernetes.io/hostname': name, 'example.com/rack': `rack-${node >> 4}` };
      return { apiVersion: 'v1', kind: 'Node', metadata: { name, labels } };
    }),
    allocated: names.flatMap((name, node) =>
      devices[node]!.filter(() => random.chance(busy)).map((device) => allocation(name, device.name as string)),
    ),
  };
}

/** As the items of a `kubectl get` dump. */
export function fleetObjects({ classes, slices, nodes, allocated }: Fleet): ValueMap[] {
  return [...classes, ...slices, ...nodes, ...allocated];
}

/** Two GPUs with at least this much memory. `70Gi` fits on the H100 nodes, and `80Gi` on none. */
export function fleetClaim(memory: string): ValueMap {
  const expression = `device.capacity['${DRIVER}'].memory.compareTo(quantity('${memory}')) >= 0`;
  const exactly = { deviceClassName: DRIVER, count: 2, selectors: [{ cel: { expression } }] };
  const spec = { devices: { requests: [{ name: 'gpu', exactly }] } };
  return { apiVersion: V1, kind: 'ResourceClaim', metadata: { name: 'train', namespace: 'ml' }, spec };
}
