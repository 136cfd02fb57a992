import { SHAREABLE, dashed, device, inDomain, pci, pool, range, standard, stepped, uuid, version } from './slices';

const MI300X = {
  whole: {
    type: 'amdgpu',
    profile: 'spx_nps1',
    parts: 1,
    capacity: { memory: '196592Mi', computeUnits: 304, simdUnits: 1216 },
  },
  partitioned: {
    type: 'amdgpu-partition',
    profile: 'cpx_nps1',
    parts: 8,
    capacity: { memory: '24574Mi', computeUnits: 38, simdUnits: 152 },
  },
};

export function mi300x(node, cards, mode) {
  const { type, profile, parts, capacity } = MI300X[mode];
  const devices = range(cards * parts).map((i) => {
    const slot = Math.floor(i / parts);
    const attributes = {
      type,
      productName: 'AMD_Instinct_MI300X_OAM',
      deviceID: '0x74a1',
      driverVersion: version('6.12.12'),
      driverVersionFull: '6.12.12',
      partitionProfile: profile,
      numaNode: Math.floor(slot / 4),
      ...standard(pci(slot)),
    };
    return device(`gpu-${i}-${128 + i}`, attributes, capacity);
  });
  return pool('gpu.amd.com', node, devices);
}

const busOf = ({ pcieRoot }) => pcieRoot.slice(-2);

export function intelGpus(node, capacity: object = { memory: '24480Mi', millicores: '1k' }, rest = {}) {
  const devices = range(2).map((slot) => {
    const model = { family: 'Arc Pro B-Series', model: 'B60', pciId: '0xe211' };
    const state = {
      type: 'gpu',
      driver: 'xe',
      health: 'Healthy',
      sriov: true,
      pciAddress: pci(slot).pciBusID,
      pciRoot: busOf(pci(slot)),
    };
    return device(
      `${dashed(pci(slot).pciBusID)}-0xe211`,
      { ...model, ...state, ...standard(pci(slot)) },
      capacity,
      rest,
    );
  });
  return pool('gpu.intel.com', node, devices);
}

/** A claim takes one share, and nothing else unless it asks. */
export function sharedIntelGpus(node) {
  const capacity = {
    memory: stepped('24480Mi', '0', '0', '1Mi'),
    millicores: stepped('1k', '0', '0', undefined),
    shares: stepped('4', '1', '1', '1'),
  };
  return intelGpus(node, capacity, SHAREABLE);
}

export function gaudi(node) {
  const devices = range(8).map((slot) => {
    const { pcieRoot, pciBusID } = pci(slot, 1);
    const attributes = {
      model: 'Gaudi2',
      serial: `AN0000000${slot}`,
      healthy: true,
      pciRoot: busOf({ pcieRoot }),
      ...standard({ pcieRoot }),
    };
    return device(`${dashed(pciBusID)}-0x1020`, attributes);
  });
  return pool('gaudi.intel.com', node, devices);
}

export function qat(node) {
  const devices = ['sym;asym', 'sym;asym', 'dc', 'dc'].map((services, i) =>
    device(`qatvf-0000-4b-00-${i + 1}`, { services }),
  );
  return pool('qat.intel.com', node, devices);
}

export function tpu(node) {
  const chip = {
    uuid: uuid(node),
    tpuGen: 'v6e',
    brand: 'Google',
    chipCount: 4,
    accelerator: 'tpu-v6e-slice',
    topology: '2x4',
  };
  return pool(
    'tpu.google.com',
    node,
    range(4).map((index) => device(`accel${index}`, { index, ...chip })),
  );
}

/** What a Neuron device has in common with its neighbours, and with its EFA. */
export function deviceGroups(node, i) {
  const groups = [1, 4, 8, 16].map((size) => [
    `devicegroup${size}_id`,
    uuid(node, size, Math.floor(i / size)).slice(0, 8),
  ]);
  return inDomain('resource.aws.com', Object.fromEntries(groups));
}

export function neuron(node) {
  const devices = range(16).map((i) => {
    return device(`neuron-device-${i}`, {
      deviceId: i,
      instanceType: 'trn2.48xlarge',
      neuronDriverVersion: '2.25.4.0',
      draDriverVersion: version('1.0.0'),
      resourceType: 'neuron_device',
      ...Object.fromEntries([1, 2, 3].map((layer) => [`networkNodeLayer${layer}`, `nn-${layer}`])),
      topology_x: Math.floor(i / 4),
      topology_y: i % 4,
      topology4_id: Math.floor(i / 4),
      topology8_id: Math.floor(i / 8),
      ...deviceGroups(node, i),
    });
  });
  return pool('neuron.aws.com', node, devices);
}
