apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: { name: partitions }
spec:
  driver: gpu.example.com
  nodeName: node-a
  pool: { name: node-a, generation: 1, resourceSliceCount: 1 }
  sharedCounters:
    - { name: card-0, counters: { memory: { value: 80Gi }, engines: { value: '7' } } }
    - { name: card-1, counters: { memory: { value: 80Gi } } }
  devices:
    - name: half
      taints: [{ key: example.com/worn, effect: NoSchedule }]
      consumesCounters:
        - { counterSet: card-0, counters: { memory: { value: 40Gi }, engines: { value: '3' } } }
        - { counterSet: card-1, counters: { memory: { value: 1Gi } } }
    - name: plain
---
apiVersion: resource.k8s.io/v1alpha3
kind: DeviceTaintRule
metadata: { name: by-selector }
spec:
  deviceSelector:
    deviceClassName: gpu.example.com
    driver: gpu.example.com
    selectors: [{ cel: { expression: 'device.driver == "gpu.example.com"' } }]
  taint: { key: example.com/drain, effect: NoExecute }
