import type { Notes } from './note';

export const CLAIM_NOTES: Notes = {
  'resource.ResourceClaim': {
    text: 'Asks for devices. Every pod that names it uses the same ones.',
    gate: 'DynamicResourceAllocation',
  },
  'resource.ResourceClaim.spec': {
    text: 'The devices to allocate.',
    pitfall: 'It cannot be changed: delete the claim and create it again.',
  },
  'resource.ResourceClaimTemplate': {
    text: 'Gives each pod that names it a claim, and so devices, of its own.',
    gate: 'DynamicResourceAllocation',
  },
  'resource.ResourceClaimTemplate.spec': {
    text: 'The `metadata` and `spec` of the claims made from this template.',
    pitfall: '`devices` goes under `spec.spec`. A template cannot be changed once it is created.',
  },
  'resource.ResourceClaimTemplateSpec.metadata': {
    text: 'Labels and annotations for each claim made from this template.',
  },
  'resource.ResourceClaimTemplateSpec.spec': { text: 'What each claim made from this template asks for.' },
  'resource.ResourceClaimSpec.devices': {
    text: 'The requests for devices, the constraints between them, and their configuration.',
  },
  'resource.DeviceClaim.requests': { text: 'Up to 32 requests, which must all be met on one node.' },
  'resource.DeviceClaim.constraints': {
    text: 'Conditions between the devices of this claim, such as a common PCIe root.',
    pitfall: 'A constraint cannot reach into another claim: put the requests in one.',
  },
  'resource.DeviceClaim.config': { text: 'Settings for the drivers. They play no part in choosing devices.' },
  'resource.DeviceRequest.name': {
    text: 'What constraints, configuration and containers call this request. A DNS label.',
  },
  'resource.DeviceRequest.exactly': {
    text: 'Asks for devices of one class, with no fallback.',
    pitfall: 'In `v1beta1` these fields stand directly in the request.',
    insteadOf: ['firstAvailable'],
  },
  'resource.DeviceRequest.firstAvailable': {
    text: 'Up to 8 alternatives. The first that can be met is used.',
    pitfall: 'A missing DeviceClass in any alternative stops the allocation, even if an earlier one would do.',
    gate: 'DRAPrioritizedList',
    insteadOf: ['exactly', 'deviceClassName'],
  },
  'resource.DeviceSubRequest.name': {
    text: 'Constraints and configuration call this alternative `request/name`. A DNS label.',
  },
  'resource.ExactDeviceRequest.deviceClassName': {
    text: "The DeviceClass to pick from. Its selectors and configuration apply along with the claim's.",
  },
  'resource.ExactDeviceRequest.selectors': {
    text: 'Up to 32 CEL filters. A device must pass them all.',
    pitfall: 'A selector only filters: the request still takes the whole device. Use `capacity` for a part.',
  },
  'resource.ExactDeviceRequest.allocationMode': {
    text: '`ExactCount`, the default, takes `count` devices. `All` takes every one on the node that matches.',
    pitfall: '`All` fails if no device matches, or if one that matches is in use. It allows no `count`.',
  },
  'resource.ExactDeviceRequest.count': {
    text: 'How many different devices to take; 1 by default.',
    pitfall: 'A claim holds 32 devices at most. The API accepts more, and the pod then stays Pending.',
  },
  'resource.ExactDeviceRequest.adminAccess': {
    text: 'Reaches devices that other claims hold, for monitoring and upkeep.',
    pitfall: 'The namespace needs the label `resource.kubernetes.io/admin-access: "true"`.',
    gate: 'DRAAdminAccess',
  },
  'resource.ExactDeviceRequest.tolerations': {
    text: 'The device taints that this request puts up with.',
    pitfall: "The pod's own `tolerations` are for nodes, and do nothing for devices.",
    gate: 'DRADeviceTaints',
  },
  'resource.ExactDeviceRequest.capacity': {
    text: 'Takes a part of a device that has `allowMultipleAllocations`.',
    pitfall: 'On any other device it is only a filter, and the whole device is taken.',
    gate: 'DRAConsumableCapacity',
  },
  'resource.CapacityRequirements.requests': {
    text: "How much of each capacity to take. The device's `requestPolicy` may round it up.",
    pitfall:
      'Spell each key as the slice does, with or without a domain. A capacity that is left out costs its default, or else all of it.',
  },
  'resource.DeviceSelector.cel': { text: 'A filter written in CEL.' },
  'resource.CELDeviceSelector.expression': {
    text: 'Must be `true` for a device to match. Reads `device.driver`, `device.attributes[DOMAIN].NAME` and `device.capacity[DOMAIN].NAME`.',
    pitfall:
      'Reading a name that a device lacks stops the whole allocation. Test `device.driver` or use `has()` first.',
  },
  'resource.DeviceConstraint.requests': {
    text: 'The requests to constrain, as `request` or `request/alternative`; all of them if omitted.',
  },
  'resource.DeviceConstraint.matchAttribute': {
    text: 'All the devices must have this attribute, with the same type and value.',
    pitfall: 'Write it with its domain. A device that lacks it is never chosen.',
    insteadOf: ['distinctAttribute'],
  },
  'resource.DeviceConstraint.distinctAttribute': {
    text: 'Each device must have a different value of this attribute. Keeps shares off the same device.',
    pitfall: 'Write it with its domain. A device that lacks it is never chosen.',
    gate: 'DRAConsumableCapacity',
    insteadOf: ['matchAttribute'],
  },
  'resource.DeviceClaimConfiguration.requests': {
    text: 'The requests to configure, as `request` or `request/alternative`; all of them if omitted.',
  },
  'resource.DeviceClaimConfiguration.opaque': { text: "Settings in one driver's own format." },
  'resource.OpaqueDeviceConfiguration.driver': {
    text: 'The driver that reads these parameters.',
    pitfall: "This is the driver's name, which need not be the class's.",
  },
  'resource.OpaqueDeviceConfiguration.parameters': {
    text: "The driver's settings, 10 KiB at most.",
    pitfall: 'The API server does not look inside, so a mistake shows only when the pod starts.',
  },
  'resource.DeviceToleration.key': { text: "The taint's key. If omitted, with `operator: Exists`, any key." },
  'resource.DeviceToleration.operator': { text: '`Equal`, the default, compares `value`. `Exists` accepts any value.' },
  'resource.DeviceToleration.value': { text: "The taint's value, for `operator: Equal`." },
  'resource.DeviceToleration.effect': { text: 'The effect to tolerate; all of them if omitted.' },
  'resource.DeviceToleration.tolerationSeconds': {
    text: 'How long pods keep running once a `NoExecute` taint appears; for ever if omitted.',
  },
  'core.PodSpec.resourceClaims': {
    text: 'The claims that must be allocated before this pod starts.',
    pitfall: 'A container gets the devices only if it also lists the entry under `resources.claims`.',
    gate: 'DynamicResourceAllocation',
  },
  'core.PodResourceClaim.name': { text: "What this pod's containers call the claim in `resources.claims`." },
  'core.PodResourceClaim.resourceClaimName': {
    text: "A ResourceClaim in the pod's namespace.",
    pitfall: 'All replicas share its devices. Use a template to give each its own.',
    insteadOf: ['resourceClaimTemplateName'],
  },
  'core.PodResourceClaim.resourceClaimTemplateName': {
    text: "A ResourceClaimTemplate in the pod's namespace. The pod gets a claim of its own, which is deleted with it.",
    insteadOf: ['resourceClaimName'],
  },
  'core.ResourceRequirements.claims': {
    text: "The entries of the pod's `resourceClaims` whose devices this container gets.",
    gate: 'DynamicResourceAllocation',
  },
  'core.ResourceClaim.name': {
    text: "An entry of the pod's `resourceClaims`.",
    pitfall: "This is the entry's `name`, not that of the claim or template.",
  },
  'core.ResourceClaim.request': {
    text: 'Gives the container the devices of this one request; of all requests if omitted.',
  },
};
