# Two nodes of four GPUs, and a claim that holds one of them.
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata:
  name: node-a-gpus
spec:
  driver: gpu.example.com
  nodeName: node-a
  pool: { name: node-a, generation: 1, resourceSliceCount: 1 }
  devices: [{ name: gpu-0 }, { name: gpu-1 }, { name: gpu-2 }, { name: gpu-3 }]
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata:
  name: node-b-gpus
spec:
  driver: gpu.example.com
  nodeName: node-b
  pool: { name: node-b, generation: 1, resourceSliceCount: 1 }
  devices: [{ name: gpu-0 }, { name: gpu-1 }, { name: gpu-2 }, { name: gpu-3 }]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: notebook
spec:
  devices:
    requests:
      - name: gpu
        exactly:
          deviceClassName: gpu.example.com
status:
  allocation:
    devices:
      results:
        - { request: gpu, driver: gpu.example.com, pool: node-b, device: gpu-2 }
    nodeSelector:
      nodeSelectorTerms:
        - matchFields:
            - { key: metadata.name, operator: In, values: [node-b] }
