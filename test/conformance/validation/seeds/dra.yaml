apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: { name: gpu.example.com, labels: { tier: fast } }
spec:
  extendedResourceName: example.com/gpu
  selectors:
    - cel: { expression: 'device.driver == "gpu.example.com"' }
  config:
    - opaque: { driver: gpu.example.com, parameters: { mode: shared } }
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: { name: pair, namespace: ml }
spec:
  devices:
    requests:
      - name: gpu
        exactly:
          deviceClassName: gpu.example.com
          allocationMode: ExactCount
          count: 2
          selectors:
            - cel: { expression: 'device.attributes["gpu.example.com"].model == "H100"' }
          capacity:
            requests: { gpu.example.com/memory: 40Gi }
      - name: nic
        exactly:
          deviceClassName: nic.example.com
          allocationMode: All
          adminAccess: true
          tolerations:
            - { key: example.com/hot, operator: Equal, value: very, effect: NoExecute, tolerationSeconds: 60 }
            - { operator: Exists }
    constraints:
      - { requests: [gpu, nic], matchAttribute: resource.kubernetes.io/pcieRoot }
      - { requests: [gpu], distinctAttribute: gpu.example.com/uuid }
    config:
      - requests: [gpu]
        opaque: { driver: gpu.example.com, parameters: { mode: shared } }
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: { name: any-gpu }
spec:
  metadata:
    labels: { team: ml }
    annotations: { example.com/note: first come }
  spec:
    devices:
      requests:
        - name: gpu
          firstAvailable:
            - name: large
              deviceClassName: gpu.example.com
              allocationMode: ExactCount
              count: 1
              selectors:
                - cel: { expression: 'device.driver != ""' }
              tolerations:
                - { key: hot, operator: Exists, effect: NoSchedule }
              capacity:
                requests: { memory: 10Gi }
            - { name: small, deviceClassName: mig.example.com, allocationMode: All }
        - name: nic
          exactly: { deviceClassName: nic.example.com }
      constraints:
        - { requests: [gpu/large, nic], matchAttribute: example.com/numa }
      config:
        - requests: [gpu/small]
          opaque: { driver: gpu.example.com, parameters: { mode: solo } }
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: { generateName: node-a-gpu- }
spec:
  driver: gpu.example.com
  nodeName: node-a
  pool: { name: rack-1/node-a, generation: 1, resourceSliceCount: 2 }
  devices:
    - name: gpu-0
      attributes:
        model: { string: H100 }
        index: { int: 0 }
        example.com/healthy: { bool: true }
        driverVersion: { version: 1.2.3 }
      capacity:
        memory: { value: 80Gi }
      taints:
        - { key: example.com/hot, value: very, effect: NoSchedule, timeAdded: '2026-01-01T00:00:00Z' }
    - name: gpu-1
      bindsToNode: true
      bindingConditions: [example.com/attached]
      bindingFailureConditions: [example.com/failed]
      consumesCounters:
        - counterSet: gpu-1-parts
          counters: { slices: { value: '2' } }
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: { name: shared }
spec:
  driver: nic.example.com
  allNodes: true
  pool: { name: fabric, resourceSliceCount: 1 }
  devices:
    - name: nic-0
      allowMultipleAllocations: true
      capacity:
        bandwidth:
          value: '100'
          requestPolicy: { default: '10', validRange: { min: '2', max: '50', step: '4' } }
        queues:
          value: '16'
          requestPolicy: { default: '2', validValues: ['1', '2', '8'] }
        memory:
          value: 4Gi
          requestPolicy: { default: 1Gi, validRange: { min: 512Mi } }
        lanes:
          value: '4'
          requestPolicy: { default: '1' }
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: { name: counters }
spec:
  driver: gpu.example.com
  nodeSelector:
    nodeSelectorTerms:
      - matchExpressions:
          - { key: example.com/rack, operator: In, values: [one] }
  pool: { name: rack-1, generation: 0, resourceSliceCount: 2 }
  sharedCounters:
    - name: gpu-1-parts
      counters: { slices: { value: '7' }, memory: { value: 80Gi } }
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: { name: per-device }
spec:
  driver: tpu.example.com
  perDeviceNodeSelection: true
  pool: { name: tpus, generation: 3, resourceSliceCount: 1 }
  devices:
    - { name: here, nodeName: node-a }
    - { name: everywhere, allNodes: true }
    - name: some
      nodeSelector:
        nodeSelectorTerms:
          - matchFields:
              - { key: metadata.name, operator: In, values: [node-b] }
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: { name: cpus }
spec:
  driver: cpu.example.com
  nodeName: node-a
  pool: { name: node-a, resourceSliceCount: 1 }
  devices:
    - name: socket-0
      capacity:
        cores: { value: '32' }
      nodeAllocatableResourceMappings:
        cpu: { capacityKey: cores, allocationMultiplier: '2' }
        memory: { allocationMultiplier: 1Gi }
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: { name: lists }
spec:
  driver: gpu.example.com
  nodeName: node-a
  pool: { name: node-a, resourceSliceCount: 1 }
  devices:
    - name: gpu-0
      attributes:
        archs: { strings: [sm_80, sm_90] }
        numa: { ints: [0, 1] }
        links: { bools: [true] }
        cuda: { versions: [12.4.0] }
---
apiVersion: resource.k8s.io/v1beta2
kind: DeviceTaintRule
metadata: { name: drain }
spec:
  deviceSelector: { driver: gpu.example.com, pool: node-a, device: gpu-0 }
  taint: { key: example.com/drain, value: soon, effect: NoExecute }
---
apiVersion: resource.k8s.io/v1alpha3
kind: DeviceTaintRule
metadata: { name: note }
spec:
  deviceSelector: { driver: gpu.example.com }
  taint: { key: note, effect: None }
---
apiVersion: resource.k8s.io/v1alpha3
kind: ResourcePoolStatusRequest
metadata: { name: free-gpus }
spec: { driver: gpu.example.com, poolName: node-a, limit: 10 }
