apiVersion: resource.k8s.io/v1
kind: DeviceTaintRule
metadata: { name: drain }
spec:
  deviceSelector: { driver: gpu.example.com, pool: node-a, device: gpu-0 }
  taint: { key: example.com/drain, value: now, effect: NoExecute }
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: { name: derived }
spec:
  devices:
    requests:
      - name: gpu
        exactly:
          deviceClassName: gpu.example.com
          derivedAttributes: [{ name: example.com/numa, expression: 'device.attributes["gpu.example.com"].numa' }]
      - name: nic
        firstAvailable:
          - name: fast
            deviceClassName: nic.example.com
            derivedAttributes: [{ name: example.com/numa, expression: 'int(device.attributes["nic.example.com"].socket)' }]
    constraints: [{ requests: [gpu, nic/fast], matchAttribute: example.com/numa }]
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: { name: typed-partitions }
spec:
  driver: gpu.example.com
  nodeName: node-a
  pool: { name: node-a, generation: 1, resourceSliceCount: 2 }
  partitionTypeAttribute: gpu.example.com/profile
  skipNodeOperations: [NodePrepareResources, NodeUnprepareResources]
  devices:
    - name: half
      attributes: { profile: { string: half } }
      consumesCounters:
        - { counterSet: card-0, compatibilityGroups: [mig, vgpu], counters: { memory: { value: 40Gi } } }
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: { name: cores }
spec:
  driver: cpu.example.com
  nodeName: node-a
  pool: { name: node-a, generation: 1, resourceSliceCount: 1 }
  devices:
    - name: socket-0
      allowMultipleAllocations: true
      capacity:
        cores:
          value: '64'
          requestPolicy: { default: 500m, validRange: { min: 250m, step: 250m, max: '8' } }
      nodeAllocatableResources:
        cpu: { mapping: { capacityKey: cores, capacityMultiplier: '2' } }
        memory: { mapping: { deviceMultiplier: 1Gi }, overhead: { perPod: 10Mi, perContainer: 1Mi } }
