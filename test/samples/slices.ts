import { createHash } from 'node:crypto';

export const range = (count) => Array.from({ length: count }, (_, i) => i);
export const hex = (number) => number.toString(16).padStart(2, '0');
export const version = (text) => ({ version: text });

const mapValues = (map, change) => Object.fromEntries(Object.entries(map).map(([k, v]) => [k, change(v)]));

/** Spells every key with its domain, as some drivers do. */
export const inDomain = (domain, map) => Object.fromEntries(Object.entries(map).map(([k, v]) => [`${domain}/${k}`, v]));

export const standard = (map) => inDomain('resource.kubernetes.io', map);

/** The same ID for the same parts, on every run. */
export function uuid(...parts) {
  const digest = createHash('sha256').update(parts.join('/')).digest('hex');
  return digest.replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');
}

/** Each slot of a node has a PCIe root of its own, with room for several functions under it. */
export function pci(slot, position = 0) {
  const bus = (0x10 * (slot + 1)) % 0x100;
  return { pcieRoot: `pci0000:${hex(bus)}`, pciBusID: `0000:${hex(bus + 1 + position)}:00.0` };
}

/** `0000:11:00.0` as part of a device name. */
export const dashed = (address) => address.replace(/[:.]/g, '-');

const ATTRIBUTE_TYPES = { string: 'string', number: 'int', boolean: 'bool' };
const attribute = (value) => (typeof value === 'object' ? value : { [ATTRIBUTE_TYPES[typeof value]]: value });
export const amounts = (map) => mapValues(map, (value) => (typeof value === 'object' ? value : { value: `${value}` }));

export function device(name, attributes, capacity?, rest?) {
  return { name, attributes: mapValues(attributes, attribute), capacity: capacity && amounts(capacity), ...rest };
}

export const SHAREABLE = { allowMultipleAllocations: true };

/** A capacity that claims take in steps. */
export function stepped(value, fallback, min, step) {
  return { value, requestPolicy: { default: fallback, validRange: { min, max: value, step } } };
}

/** A node's pool, with one slice for each of `contents`. */
export function pool(driver, node, ...contents) {
  return contents.map((content, i) => ({
    apiVersion: 'resource.k8s.io/v1',
    kind: 'ResourceSlice',
    metadata: { name: `${node}-${driver}-${i}` },
    spec: {
      driver,
      nodeName: node,
      pool: { name: node, generation: 1, resourceSliceCount: contents.length },
      ...(Array.isArray(content) ? { devices: content } : content),
    },
  }));
}

/** The slices of `count` like nodes: `h100-a`, `h100-b` and so on. */
export function nodes(prefix, count, slicesOf) {
  return range(count).flatMap((i) => slicesOf(`${prefix}-${String.fromCharCode(97 + i)}`));
}
