/** The devices of the manual's examples. */
export const SLICES = `apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata:
  name: node-a-gpus
spec:
  driver: gpu.example.com
  nodeName: node-a
  pool: { name: node-a, generation: 1, resourceSliceCount: 1 }
  devices:
    - name: gpu-0
      attributes:
        index: { int: 0 }
    - name: gpu-1
      attributes:
        index: { int: 1 }
`;
