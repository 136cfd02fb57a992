import { deviceGroups, gaudi, intelGpus, mi300x, neuron, qat, sharedIntelGpus, tpu } from './accelerators';
import { exampleGpus, partitionedExampleGpus, sharedExampleDevices } from './example';
import { cpusByNumaNode, efas, individualCpus, nics, virtualFunctions } from './hosts';
import {
  A100,
  H100,
  L4,
  computeDomain,
  dynamicMig,
  gpus,
  gpusSharedByCount,
  gpusSharedByMemory,
  passthrough,
  staticMig,
} from './nvidia';
import { nodes } from './slices';

const h100Node = (node, count = 8) => [...gpus(H100, node, count), ...computeDomain(node)];

/** Name, title and slices, in the order in which samples are tried. */
const SAMPLES = [
  ['nvidia-h100', '2 nodes of 8 NVIDIA H100 80GB', nodes('h100', 2, h100Node)],
  ['nvidia-a100', '1 node of 8 NVIDIA A100 40GB', gpus(A100, 'a100-a', 8)],
  ['nvidia-l4', '2 nodes of 4 NVIDIA L4', nodes('l4', 2, (node) => gpus(L4, node, 4))],
  ['nvidia-a100-mig', '1 node of 4 NVIDIA A100 40GB with dynamic MIG', dynamicMig(A100, 'a100-a', 4)],
  ['nvidia-h100-mig', '1 node of 2 NVIDIA H100 80GB with dynamic MIG', dynamicMig(H100, 'h100-a', 2)],
  ['nvidia-h100-static-mig', '1 node of 1 NVIDIA H100 NVL in 7 static MIG instances', staticMig('h100-a')],
  ['nvidia-h100-shared', '1 node of 2 NVIDIA H100 80GB, shared by memory', gpusSharedByMemory(H100, 'h100-a', 2)],
  ['nvidia-h100-shares', '1 node of 2 NVIDIA H100 80GB with 4 shares each', gpusSharedByCount(H100, 'h100-a', 2, 4)],
  [
    'nvidia-h100-rdma',
    '2 nodes of 8 NVIDIA H100 80GB, each beside an RDMA NIC',
    nodes('h100', 2, (node) => [...h100Node(node), ...nics(node)]),
  ],
  [
    'nvidia-h100-imex',
    '4 nodes of 4 NVIDIA H100 80GB, each node with an IMEX channel',
    nodes('h100', 4, (node) => h100Node(node, 4)),
  ],
  ['nvidia-a100-vfio', '1 node of 8 NVIDIA A100 40GB for passthrough', passthrough('a100-a')],
  [
    'nvidia-a100-efa',
    '2 nodes of 8 NVIDIA A100 40GB and 4 AWS Elastic Fabric Adapters',
    nodes('a100', 2, (node) => [...gpus(A100, node, 8), ...efas(node, 4)]),
  ],
  ['amd-mi300x', '2 nodes of 8 AMD MI300X', nodes('mi300x', 2, (node) => mi300x(node, 8, 'whole'))],
  ['amd-mi300x-partitioned', '1 node of 2 AMD MI300X in 8 partitions each', mi300x('mi300x-a', 2, 'partitioned')],
  [
    'intel',
    '1 node of 2 Intel Arc Pro B60, 8 Gaudi 2 and 4 QuickAssist functions',
    [intelGpus, gaudi, qat].flatMap((slices) => slices('intel-a')),
  ],
  ['intel-shares', '1 node of 2 Intel Arc Pro B60 with 4 shares each', sharedIntelGpus('intel-a')],
  ['google-tpu', '2 nodes of 4 Google TPU v6e chips', nodes('tpu', 2, tpu)],
  ['aws-neuron', '1 node of 16 AWS Trainium2 devices', neuron('trn2-a')],
  [
    'aws-neuron-efa',
    '1 node of 16 AWS Trainium2 devices, each beside an Elastic Fabric Adapter',
    [...neuron('trn2-a'), ...efas('trn2-a', 16, (slot) => deviceGroups('trn2-a', slot))],
  ],
  ['sriov', '1 node of 2 NICs with 4 virtual functions each', virtualFunctions('sriov-a')],
  ['cpu-numa', '1 node of 2 NUMA nodes with 64 CPUs each', cpusByNumaNode('cpu-a')],
  ['cpu-individual', '1 node of 24 single CPUs, 16 of them on performance cores', individualCpus('cpu-a')],
  ['example', '1 node of 8 example GPUs', exampleGpus('worker-a')],
  [
    'example-shared',
    '1 node of 8 GPUs, 8 NICs and 2 NUMA nodes of the example driver, all shareable',
    sharedExampleDevices('worker-a'),
  ],
  ['example-partitioned', '1 node of 2 example GPUs in 4 partitions each', partitionedExampleGpus('worker-a')],
];

/** JSON with one line for each value at `depth`: small, and still readable in a diff. */
function lines(value, depth, indent = '') {
  if (depth === 0 || typeof value !== 'object') return JSON.stringify(value);
  const inner = `${indent} `;
  const entry = ([key, child]) => `${inner}${Array.isArray(value) ? '' : `"${key}":`}${lines(child, depth - 1, inner)}`;
  const [open, close] = Array.isArray(value) ? '[]' : '{}';
  return `${open}\n${Object.entries(value).map(entry).join(',\n')}\n${indent}${close}`;
}

/** The text of each file in schemas/samples, by name. */
export function sampleFiles() {
  const samples = SAMPLES.map(([name, title, slices]) => ({
    name,
    title,
    drivers: [...new Set(slices.map(({ spec }) => spec.driver))],
    shareable: slices.some(({ spec }) => spec.devices?.some((device) => device.allowMultipleAllocations)),
  }));
  return Object.fromEntries([
    ['index.json', `${lines({ formatVersion: 1, samples }, 2)}\n`],
    ...SAMPLES.map(([name, , items]) => [`${name}.json`, `${lines({ apiVersion: 'v1', kind: 'List', items }, 5)}\n`]),
  ]);
}
