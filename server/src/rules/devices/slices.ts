import type { KubeObject } from '../../manifest/objects';

/** A slice that came out of a cluster states facts, whatever a schema says. */
export function isHandWritten({ root }: KubeObject): boolean {
  const marks = ['uid', 'resourceVersion', 'creationTimestamp', 'ownerReferences', 'generateName'];
  return !marks.some((key) => root.at('metadata', key).isSet);
}

/** A slice for the manual, with one device that has `rest`. */
export function sliceExample(node: string, pool: string, rest = ''): string {
  return `apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata:
  name: ${node}-gpus
spec:
  driver: gpu.nvidia.com
  nodeName: ${node}
  pool: { ${pool}, resourceSliceCount: 1 }
  devices:
    - name: gpu-0
${rest}`;
}
