import { SHAREABLE, dashed, device, hex, inDomain, pci, pool, range, standard, uuid } from './slices';

function nic(node, { pcieRoot, pciBusID }, particulars) {
  const attributes = inDomain('dra.net', {
    mac: `02${uuid(node, pciBusID).slice(-10).replace(/../g, ':$&')}`,
    encapsulation: 'ether',
    alias: '',
    state: 'up',
    type: 'device',
    mtu: 9000,
    ebpf: false,
    sriov: false,
    virtual: false,
    pciAddress: pciBusID,
    pciVendor: 'Mellanox Technologies',
    pciDevice: 'CX8 Family [ConnectX-8]',
    ...particulars,
  });
  return device(`pci-${dashed(pciBusID)}`, { ...attributes, ...standard({ pcieRoot }) });
}

/** An RDMA NIC under the root of each of 8 GPUs, and a plain NIC under a root with no GPU. */
export function nics(node) {
  const rdma = range(8).map((slot) =>
    nic(node, pci(slot, 1), {
      ifName: `gpu${slot}rdma0`,
      rdma: true,
      rdmaDevice: `mlx5_${slot}`,
      numaNode: Math.floor(slot / 4),
    }),
  );
  return pool('dra.net', node, [...rdma, nic(node, pci(8), { ifName: 'eth1', rdma: false, numaNode: 0 })]);
}

/** An EFA has no network interface. Each is under the root of one accelerator. */
export function efas(node, count, more = (_slot) => ({})) {
  const devices = range(count).map((slot) => {
    const { pcieRoot, pciBusID } = pci(slot, 1);
    const attributes = inDomain('dra.net', {
      numaNode: Math.floor((2 * slot) / count),
      pciAddress: pciBusID,
      pciDevice: 'Elastic Fabric Adapter (EFA)',
      pciVendor: 'Amazon.com, Inc.',
      rdma: true,
      rdmaDevice: `rdmap${16 * (slot + 1)}s0`,
    });
    return device(`pci-${dashed(pciBusID)}`, { ...attributes, ...standard({ pcieRoot }), ...more(slot) });
  });
  return pool('dra.net', node, devices);
}

export function virtualFunctions(node) {
  const driver = 'sriovnetwork.k8snetworkplumbingwg.io';
  const devices = range(8).map((i) => {
    const [slot, vfID] = [Math.floor(i / 4), i % 4];
    const { pcieRoot, pciBusID: pfPciAddress } = pci(slot);
    const pciAddress = pfPciAddress.replace('00.0', `${hex(1)}.${vfID}`);
    const ids = { vendor: '15b3', deviceID: '101e', pfDeviceID: '101d', pciAddress, pfPciAddress, vfID };
    const link = { PFName: `ens${slot + 1}f0`, EswitchMode: 'legacy', linkType: 'ethernet', rdmaCapable: true };
    return device(dashed(pciAddress), {
      ...inDomain(driver, { ...ids, ...link }),
      'k8s.cni.cncf.io/deviceID': pciAddress,
      'dra.net/numaNode': slot,
      ...standard({ pcieRoot, pciBusID: pciAddress }),
    });
  });
  return pool(driver, node, devices);
}

function cpuAttributes(numaNode, particulars) {
  return {
    ...inDomain('dra.cpu', { smtEnabled: true, socketID: numaNode, numaNodeID: numaNode, ...particulars }),
    'dra.net/numaNode': numaNode,
    ...standard({ numaNode }),
  };
}

export function cpusByNumaNode(node) {
  const devices = range(2).map((i) =>
    device(`cpudevnuma00${i}`, cpuAttributes(i, { numCPUs: 64 }), { 'dra.cpu/cpu': 64 }, SHAREABLE),
  );
  return pool('dra.cpu', node, devices);
}

/** One hybrid processor: 8 performance cores of two threads, then 8 efficiency cores. */
export function individualCpus(node) {
  const devices = range(24).map((cpuID) => {
    const core =
      cpuID < 16 ? { coreID: Math.floor(cpuID / 2), coreType: 'p-core' } : { coreID: cpuID - 8, coreType: 'e-core' };
    return device(`cpudev${`${cpuID}`.padStart(3, '0')}`, cpuAttributes(0, { cpuID, cacheL3ID: 0, ...core }));
  });
  return pool('dra.cpu', node, devices);
}
