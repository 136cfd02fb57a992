import { SHAREABLE, amounts, device, pci, pool, range, standard, stepped, uuid, version } from './slices';

const DRIVER = 'gpu.nvidia.com';

/** Where each MIG profile can start, and how many of a card's 8 memory slices it covers. */
const PLACEMENTS = [
  { id: 19, size: 1, starts: range(7) },
  { id: 20, size: 1, starts: range(7) },
  { id: 15, size: 2, starts: [0, 2, 4, 6] },
  { id: 14, size: 2, starts: [0, 2, 4] },
  { id: 9, size: 4, starts: [0, 4] },
  { id: 5, size: 4, starts: [0] },
  { id: 0, size: 8, starts: [0] },
];

// A profile is: name, memory, multiprocessors, copy engines, decoders, JPEG engines, OFA engines.
export const H100 = {
  productName: 'NVIDIA H100 80GB HBM3',
  architecture: 'Hopper',
  capability: '9.0.0',
  addressingMode: 'HMM',
  memory: '81559Mi',
  profiles: [
    ['1g.10gb', '9984Mi', 16, 1, 1, 1, 0],
    ['1g.10gb+me', '9984Mi', 16, 1, 1, 1, 1],
    ['1g.20gb', '20096Mi', 26, 1, 1, 1, 0],
    ['2g.20gb', '20096Mi', 32, 2, 2, 2, 0],
    ['3g.40gb', '40448Mi', 60, 3, 3, 3, 0],
    ['4g.40gb', '40448Mi', 64, 4, 4, 4, 0],
    ['7g.80gb', '81152Mi', 132, 8, 7, 7, 1],
  ],
};

export const A100 = {
  productName: 'NVIDIA A100-SXM4-40GB',
  architecture: 'Ampere',
  capability: '8.0.0',
  addressingMode: 'None',
  memory: '40Gi',
  profiles: [
    ['1g.5gb', '4864Mi', 14, 1, 0, 0, 0],
    ['1g.5gb+me', '4864Mi', 14, 1, 1, 1, 1],
    ['1g.10gb', '9856Mi', 14, 1, 1, 0, 0],
    ['2g.10gb', '9856Mi', 28, 2, 1, 0, 0],
    ['3g.20gb', '19968Mi', 42, 3, 2, 0, 0],
    ['4g.20gb', '19968Mi', 56, 4, 2, 0, 0],
    ['7g.40gb', '40192Mi', 98, 7, 5, 1, 1],
  ],
};

export const L4 = { productName: 'NVIDIA L4', architecture: 'Ada Lovelace', capability: '8.9.0', memory: '23034Mi' };

function cardAttributes(card, slot) {
  return {
    productName: card.productName,
    brand: 'Nvidia',
    architecture: card.architecture,
    cudaComputeCapability: version(card.capability),
    driverVersion: version('580.105.8'),
    cudaDriverVersion: version('13.0.0'),
    ...(card.addressingMode && { addressingMode: card.addressingMode }),
    ...standard(pci(slot)),
  };
}

const cardId = (node, slot) => `GPU-${uuid(node, slot)}`;

function gpu(card, node, slot, capacity, rest) {
  return device(
    `gpu-${slot}`,
    { type: 'gpu', uuid: cardId(node, slot), ...cardAttributes(card, slot) },
    capacity,
    rest,
  );
}

export function gpus(card, node, count, capacity = { memory: card.memory }, rest = {}) {
  return pool(
    DRIVER,
    node,
    range(count).map((slot) => gpu(card, node, slot, capacity, rest)),
  );
}

/** A claim takes the memory that it asks for, or else the whole card. */
export function gpusSharedByMemory(card, node, count) {
  return gpus(card, node, count, { memory: stepped(card.memory, card.memory, '1Mi', '1Mi') }, SHAREABLE);
}

/** A claim takes one share, and no memory unless it asks. */
export function gpusSharedByCount(card, node, count, shares) {
  const capacity = { memory: stepped(card.memory, '0', '0', '1Mi'), shares: stepped(`${shares}`, '1', '1', '1') };
  return gpus(card, node, count, capacity, SHAREABLE);
}

function capacityOf([, memory, multiprocessors, copyEngines, decoders, jpegEngines, ofaEngines]) {
  return { memory, multiprocessors, copyEngines, decoders, encoders: 0, jpegEngines, ofaEngines };
}

function countersOf(profile, start, size) {
  const dash = (name) => name.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`);
  const engines = Object.entries(capacityOf(profile)).map(([name, amount]) => [dash(name), amount]);
  return amounts(Object.fromEntries([...engines, ...range(size).map((i) => [`memory-slice-${start + i}`, 1])]));
}

/** Each card whole and in every MIG placement, all drawing on the card's counters. */
export function dynamicMig(card, node, count) {
  const largest = card.profiles.at(-1);
  const counterSet = (slot) => `gpu-${slot}-counter-set`;
  const consumes = (slot, ...cover) => ({
    consumesCounters: [{ counterSet: counterSet(slot), counters: countersOf(...cover) }],
  });
  const instances = (slot) =>
    PLACEMENTS.flatMap(({ id, size, starts }, i) => {
      const profile = card.profiles[i];
      const name = `gpu-${slot}-mig-${profile[0].replace('.', '').replace('+', '-')}-${id}`;
      const attributes = {
        type: 'mig',
        profile: profile[0],
        parentUUID: cardId(node, slot),
        ...cardAttributes(card, slot),
      };
      return starts.map((start) =>
        device(`${name}-${start}`, attributes, capacityOf(profile), consumes(slot, profile, start, size)),
      );
    });
  const sharedCounters = range(count).map((slot) => ({ name: counterSet(slot), counters: countersOf(largest, 0, 8) }));
  const whole = (slot) => gpu(card, node, slot, capacityOf(largest), consumes(slot, largest, 0, 8));
  return pool(DRIVER, node, { sharedCounters }, ...range(count).map((slot) => [whole(slot), ...instances(slot)]));
}

/** An H100 NVL in MIG mode publishes the instances that it has, and not itself. */
export function staticMig(node) {
  const profile = ['1g.12gb', '11008Mi', 16, 1, 1, 1, 0];
  const card = cardAttributes({ ...H100, productName: 'NVIDIA H100 NVL' }, 0);
  const devices = range(7).map((start) => {
    const attributes = {
      type: 'mig',
      uuid: `MIG-${uuid(node, 0, start)}`,
      profile: profile[0],
      parentUUID: cardId(node, 0),
      ...card,
    };
    return device(`gpu-0-mig-1g12gb-19-${start}`, attributes, { ...capacityOf(profile), [`memorySlice${start}`]: 1 });
  });
  return pool(DRIVER, node, devices);
}

/** Eight A100s for passthrough. Fabric partitions are numbered from the one of 8 GPUs down to those of 1. */
export function passthrough(node) {
  const devices = range(8).map((slot) => {
    const partitions = [8, 4, 2, 1].map((size) => [`partition${size}`, 8 / size - 1 + Math.floor(slot / size)]);
    const attributes = {
      type: 'vfio',
      uuid: cardId(node, slot),
      productName: 'GA100 [A100 SXM4 40GB]',
      deviceID: '0x20b0',
      vendorID: '0x10de',
      iommuFDEnabled: true,
      gpuModuleID: slot + 1,
      ...Object.fromEntries(partitions),
      ...standard({ ...pci(slot), numaNode: Math.floor(slot / 4) }),
    };
    return device(`gpu-vfio-${slot}`, attributes, { addressableMemory: '64Gi' });
  });
  return pool(DRIVER, node, devices);
}

export function computeDomain(node) {
  const devices = ['channel', 'daemon'].map((type) => device(`${type}-0`, { type, id: 0 }));
  return pool('compute-domain.nvidia.com', node, devices);
}
