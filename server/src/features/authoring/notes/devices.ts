import type { Notes } from './note';

export const DEVICE_NOTES: Notes = {
  'resource.DeviceClass': {
    text: 'A named set of devices that claims pick from. Drivers usually install their own.',
    gate: 'DynamicResourceAllocation',
  },
  'resource.DeviceClass.spec': {
    text: 'Which devices are in the class, and how they are configured.',
    pitfall: 'A change does not affect claims that are already allocated.',
  },
  'resource.DeviceClassSpec.selectors': {
    text: 'Up to 32 CEL filters. A device must pass them all.',
    pitfall: 'Without a test of `device.driver`, the devices of every driver are tried.',
  },
  'resource.DeviceClassSpec.config': {
    text: 'Settings for the driver of each device that is allocated through this class.',
  },
  'resource.DeviceClassSpec.extendedResourceName': {
    text: 'Lets a container ask for these devices in `resources.limits`, as with a device plugin, without a claim.',
    pitfall: 'If several classes give the same name, the newest is used.',
    gate: 'DRAExtendedResource',
  },
  'resource.ResourceSlice': {
    text: 'Lists devices that a driver offers. The driver publishes it.',
    gate: 'DynamicResourceAllocation',
  },
  'resource.ResourceSlice.spec': {
    text: 'The devices, their pool, and the nodes that reach them.',
    pitfall: 'It needs exactly one of `nodeName`, `nodeSelector`, `allNodes` and `perDeviceNodeSelection`.',
  },
  'resource.ResourceSliceSpec.driver': {
    text: "The driver's name. It is also the domain of each attribute and capacity that is written without one.",
  },
  'resource.ResourceSliceSpec.pool': {
    text: 'The pool that this slice is a part of. A device is known by its driver, pool and name.',
  },
  'resource.ResourceSliceSpec.nodeName': {
    text: 'The one node that reaches these devices.',
    insteadOf: ['nodeSelector', 'allNodes', 'perDeviceNodeSelection'],
  },
  'resource.ResourceSliceSpec.nodeSelector': {
    text: 'The nodes that reach these devices. It takes exactly one term.',
    insteadOf: ['nodeName', 'allNodes', 'perDeviceNodeSelection'],
  },
  'resource.ResourceSliceSpec.allNodes': {
    text: 'Every node reaches these devices.',
    pitfall: 'Leave it out instead of writing `false`, which `v1` refuses.',
    insteadOf: ['nodeName', 'nodeSelector', 'perDeviceNodeSelection'],
  },
  'resource.ResourceSliceSpec.perDeviceNodeSelection': {
    text: 'Each device says for itself which nodes reach it.',
    gate: 'DRAPartitionableDevices',
    insteadOf: ['nodeName', 'nodeSelector', 'allNodes'],
  },
  'resource.ResourceSliceSpec.devices': {
    text: 'Up to 128 devices; 64 if any has taints, counters or list attributes.',
    insteadOf: ['sharedCounters'],
  },
  'resource.ResourceSliceSpec.sharedCounters': {
    text: "Up to 8 sets of counters, which the pool's devices draw on, as partitions do on one GPU.",
    pitfall: 'They need a slice of their own, with no `devices`. Count it in `resourceSliceCount`.',
    gate: 'DRAPartitionableDevices',
    insteadOf: ['devices'],
  },
  'resource.ResourcePool.name': {
    text: "Unique among the driver's pools.",
    pitfall:
      "Name a node's pool after the node. Under one name, the devices of different nodes are taken for the same.",
  },
  'resource.ResourcePool.generation': {
    text: "Raised in all the pool's slices when it changes. Only the highest generation counts.",
  },
  'resource.ResourcePool.resourceSliceCount': {
    text: 'How many slices this generation of the pool has.',
    pitfall: 'Unless exactly that many exist, the pool offers no devices.',
  },
  'resource.CounterSet.name': { text: 'What devices call this set in `consumesCounters`. Unique in the pool.' },
  'resource.CounterSet.counters': { text: 'Up to 32 totals, by name.' },
  'resource.Counter.value': { text: 'The amount, as a quantity.' },
  'resource.Device.name': { text: 'A DNS label, unique in the pool.' },
  'resource.Device.basic': { text: "The device's properties. From `v1beta2` on they stand directly in the device." },
  'resource.Device.attributes': {
    text: 'Facts that selectors and constraints read, by name: `model: {string: H100}`.',
    pitfall:
      'It is a map, not a list. A name has no dashes, and a device has at most 32 attributes and capacities together.',
  },
  'resource.Device.capacity': {
    text: 'Amounts that the device has, by name: `memory: {value: 80Gi}`.',
    pitfall: 'Selectors see the total, not what is left.',
  },
  'resource.Device.allowMultipleAllocations': {
    text: 'Lets several requests share the device, each taking a part of its `capacity`.',
    pitfall: 'A request is charged all of any capacity that it leaves out, unless that has a `requestPolicy.default`.',
    gate: 'DRAConsumableCapacity',
  },
  'resource.Device.consumesCounters': {
    text: "What the device takes from the pool's `sharedCounters` when it is allocated; from 2 sets at most.",
    pitfall: 'An unknown set or counter makes the whole pool unusable.',
    gate: 'DRAPartitionableDevices',
  },
  'resource.Device.nodeName': {
    text: "The one node that reaches this device. Needs the slice's `perDeviceNodeSelection`.",
    gate: 'DRAPartitionableDevices',
    insteadOf: ['nodeSelector', 'allNodes'],
  },
  'resource.Device.nodeSelector': {
    text: "The nodes that reach this device. Needs the slice's `perDeviceNodeSelection`.",
    gate: 'DRAPartitionableDevices',
    insteadOf: ['nodeName', 'allNodes'],
  },
  'resource.Device.allNodes': {
    text: "Every node reaches this device. Needs the slice's `perDeviceNodeSelection`.",
    gate: 'DRAPartitionableDevices',
    insteadOf: ['nodeName', 'nodeSelector'],
  },
  'resource.Device.taints': {
    text: 'Up to 16 marks that keep away requests which do not tolerate them.',
    gate: 'DRADeviceTaints',
  },
  'resource.Device.bindsToNode': {
    text: 'Ties an allocation to the node that was chosen, even if others reach the device.',
    gate: 'DRADeviceBindingConditions',
  },
  'resource.Device.bindingConditions': {
    text: 'Up to 4 conditions that the driver must report as true before the pod is bound.',
    pitfall: 'It needs `bindingFailureConditions` too. The scheduler waits 10 minutes by default.',
    gate: 'DRADeviceBindingConditions',
  },
  'resource.Device.bindingFailureConditions': {
    text: 'Up to 4 conditions. If one is true, the pod is not bound with this allocation.',
    pitfall: 'It needs `bindingConditions` too.',
    gate: 'DRADeviceBindingConditions',
  },
  'resource.Device.nodeAllocatableResourceMappings': {
    text: "How much of the node's own `cpu`, `memory` and the like this device uses up, by resource.",
    pitfall: 'Extended resources are not allowed as keys.',
    gate: 'DRANodeAllocatableResources',
  },
  'resource.NodeAllocatableResourceMapping.capacityKey': {
    text: 'The capacity whose consumed amount is charged to the node. If omitted, the number of devices is.',
  },
  'resource.NodeAllocatableResourceMapping.allocationMultiplier': {
    text: 'What that amount or number is multiplied by.',
  },
  'resource.DeviceAttribute.string': { text: 'Text of at most 64 bytes. An attribute has exactly one kind of value.' },
  'resource.DeviceAttribute.int': { text: 'A 64-bit integer. An attribute has exactly one kind of value.' },
  'resource.DeviceAttribute.bool': { text: '`true` or `false`. An attribute has exactly one kind of value.' },
  'resource.DeviceAttribute.version': {
    text: 'A semantic version, such as `1.2.0`.',
    pitfall: 'It needs all three numbers, and no `v` in front.',
  },
  'resource.DeviceAttribute.strings': {
    text: 'Several strings. A selector tests them with `.includes()`.',
    gate: 'DRAListTypeAttributes',
  },
  'resource.DeviceAttribute.ints': {
    text: 'Several integers. A selector tests them with `.includes()`.',
    gate: 'DRAListTypeAttributes',
  },
  'resource.DeviceAttribute.bools': {
    text: 'Several booleans. A selector tests them with `.includes()`.',
    gate: 'DRAListTypeAttributes',
  },
  'resource.DeviceAttribute.versions': {
    text: 'Several semantic versions. A selector tests them with `.includes()`.',
    gate: 'DRAListTypeAttributes',
  },
  'resource.DeviceCapacity.value': { text: 'The total, as a quantity.' },
  'resource.DeviceCapacity.requestPolicy': {
    text: 'The amounts in which this capacity is handed out.',
    pitfall: 'The device needs `allowMultipleAllocations: true`.',
    gate: 'DRAConsumableCapacity',
  },
  'resource.CapacityRequestPolicy.default': {
    text: 'What a request is charged if it leaves this capacity out. A range or a list of values needs it.',
  },
  'resource.CapacityRequestPolicy.validRange': {
    text: 'A request is rounded up into this range.',
    insteadOf: ['validValues'],
  },
  'resource.CapacityRequestPolicy.validValues': {
    text: 'Up to 10 amounts, in rising order. A request is rounded up to the next; one above the last does not fit.',
    insteadOf: ['validRange'],
  },
  'resource.CapacityRequestPolicyRange.min': { text: 'A smaller request is rounded up to this.' },
  'resource.CapacityRequestPolicyRange.max': { text: 'A larger request does not fit this device.' },
  'resource.CapacityRequestPolicyRange.step': {
    text: 'A request is rounded up to `min` plus a whole number of steps.',
    pitfall: 'It must not be 0.',
  },
  'resource.DeviceCounterConsumption.counterSet': {
    text: 'A set in the `sharedCounters` of a slice of the same pool.',
  },
  'resource.DeviceCounterConsumption.counters': { text: 'How much the device takes of each counter, by name.' },
  'resource.DeviceTaint.key': { text: 'What a toleration names. It has the form of a label key.' },
  'resource.DeviceTaint.value': { text: 'What a toleration with `operator: Equal` must match.' },
  'resource.DeviceTaint.effect': {
    text: '`NoSchedule` blocks new allocations. `NoExecute` also evicts the pods that use the device. `None` only informs.',
  },
  'resource.DeviceTaint.timeAdded': {
    text: 'When the taint was added; `tolerationSeconds` count from here. The API server fills it in.',
  },
  'resource.DeviceTaintRule': {
    text: 'Taints devices without a change to their slices.',
    pitfall: 'With the gate off, the rule is stored and does nothing.',
    gate: 'DRADeviceTaintRules',
  },
  'resource.DeviceTaintRule.spec': { text: 'The taint, and the devices that get it.' },
  'resource.DeviceTaintRuleSpec.deviceSelector': {
    text: 'The devices to taint. Each field that is set must match.',
    pitfall: '`{}` taints every device in the cluster; leaving it out taints none.',
  },
  'resource.DeviceTaintRuleSpec.taint': { text: 'The taint that the selected devices get.' },
  'resource.DeviceTaintSelector.driver': { text: 'Only the devices of this driver.' },
  'resource.DeviceTaintSelector.pool': { text: "Only the devices in pools of this name, which is often a node's." },
  'resource.DeviceTaintSelector.device': {
    text: 'Only the devices of this name.',
    pitfall: 'Names repeat from pool to pool: set `driver` and `pool` too.',
  },
  'resource.ResourcePoolStatusRequest': {
    text: "Asks how many devices of a driver's pools are free. The answer appears in `status`.",
    pitfall: 'With the gate off, nothing answers.',
    gate: 'DRAResourcePoolStatus',
  },
  'resource.ResourcePoolStatusRequest.spec': { text: 'The pools to report on.' },
  'resource.ResourcePoolStatusRequestSpec.driver': { text: 'The driver whose pools to report on.' },
  'resource.ResourcePoolStatusRequestSpec.poolName': { text: 'Only this pool.' },
  'resource.ResourcePoolStatusRequestSpec.limit': { text: 'The most pools to report on.' },
};
