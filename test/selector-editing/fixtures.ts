export const GPU = 'device.attributes["gpu.nvidia.com"]';
export const ACME = 'device.attributes["acme.io"]';

/** A claim whose one selector is `scalar`, as YAML writes it. */
export function claim(scalar, className = 'gpu.nvidia.com') {
  return `apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: { name: claim }
spec:
  devices:
    requests:
    - name: one
      exactly:
        deviceClassName: ${className}
        selectors:
        - cel:
            expression: ${scalar.replaceAll('\n', '\n              ')}
        count: 1
`;
}

export const CLUSTER = `apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: { name: acme }
spec:
  selectors:
  - cel: { expression: 'device.driver == "acme.io"' }
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: { name: node-a }
spec:
  driver: acme.io
  nodeName: node-a
  pool: { name: node-a, generation: 1, resourceSliceCount: 1 }
  devices:
  - name: a
    attributes: { model: { string: "it's: #1" }, lanes: { int: 8 }, firmware: { version: 1.2.3 } }
    capacity: { memory: { value: 16Gi } }
  - name: b
    attributes: { model: { string: small }, lanes: { int: 4 }, other.io/in: { bool: true } }
    capacity: { memory: { value: 8Gi } }
  - name: c
    attributes: { model: { string: small } }
    capacity: { memory: { value: 8Gi } }
`;

/** A claim for the devices of `CLUSTER`. */
export function acme(scalar) {
  return { 'claim.yaml': claim(scalar, 'acme'), 'cluster.yaml': CLUSTER };
}
