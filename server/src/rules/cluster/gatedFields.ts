import type { Value } from '../../kube/value';

/** A bare gate means that the server discards the field while the gate is off. */
export type Guard =
  | string
  | {
      readonly gate: string;
      readonly otherwise: 'dropped' | 'refused' | 'ignored';
      readonly when?: (value: Value) => boolean;
    };

type FieldGates = Readonly<Record<string, Guard>>;

const PER_DEVICE: FieldGates = {
  allNodes: 'DRAPartitionableDevices',
  nodeName: 'DRAPartitionableDevices',
  nodeSelector: 'DRAPartitionableDevices',
  consumesCounters: 'DRAPartitionableDevices',
  taints: 'DRADeviceTaints',
  bindsToNode: 'DRADeviceBindingConditions',
  bindingConditions: 'DRADeviceBindingConditions',
  bindingFailureConditions: 'DRADeviceBindingConditions',
  allowMultipleAllocations: 'DRAConsumableCapacity',
  nodeAllocatableResourceMappings: 'DRANodeAllocatableResources',
};

const PER_REQUEST: FieldGates = { tolerations: 'DRADeviceTaints', capacity: 'DRAConsumableCapacity' };

const PER_POD_GROUP: FieldGates = {
  schedulingConstraints: 'TopologyAwareWorkloadScheduling',
  disruptionMode: 'WorkloadAwarePreemption',
  priority: 'WorkloadAwarePreemption',
  priorityClassName: 'WorkloadAwarePreemption',
  resourceClaims: 'DRAWorkloadResourceClaims',
};

/** The fields, or values of fields, that rest on a gate, by type. Locked gates are left out. */
export const GATED_FIELDS: Readonly<Record<string, FieldGates>> = {
  'core.PodSpec': {
    schedulingGroup: 'GenericWorkload',
    resources: 'PodLevelResources',
    hostnameOverride: 'HostnameOverride',
  },
  'core.Container': {
    restartPolicy: {
      gate: 'ContainerRestartRules',
      otherwise: 'dropped',
      when: (value) => value === 'Never' || value === 'OnFailure',
    },
    restartPolicyRules: 'ContainerRestartRules',
  },
  'core.Toleration': {
    operator: {
      gate: 'TaintTolerationComparisonOperators',
      otherwise: 'refused',
      when: (value) => value === 'Gt' || value === 'Lt',
    },
  },
  'core.PodSecurityContext': {
    seLinuxChangePolicy: { gate: 'SELinuxMount', otherwise: 'refused', when: (value) => value === 'MountOption' },
  },
  'core.Lifecycle': { stopSignal: 'ContainerStopSignals' },
  'core.EnvVarSource': { fileKeyRef: 'EnvFiles' },
  'core.TopologySpreadConstraint': { matchLabelKeys: 'MatchLabelKeysInPodTopologySpread' },
  'core.VolumeProjection': {
    clusterTrustBundle: 'ClusterTrustBundleProjection',
    podCertificate: 'PodCertificateRequest',
  },
  'apps.RollingUpdateStatefulSetStrategy': { maxUnavailable: 'MaxUnavailableStatefulSet' },
  'autoscaling.HorizontalPodAutoscalerSpec': {
    minReplicas: { gate: 'HPAScaleToZero', otherwise: 'refused', when: (value) => value === 0 },
  },
  'autoscaling.HPAScalingRules': { tolerance: 'HPAConfigurableTolerance' },
  'resource.DeviceClassSpec': { extendedResourceName: 'DRAExtendedResource' },
  'resource.DeviceRequest': { ...PER_REQUEST, firstAvailable: 'DRAPrioritizedList' },
  'resource.ExactDeviceRequest': PER_REQUEST,
  'resource.DeviceSubRequest': PER_REQUEST,
  'resource.DeviceConstraint': { distinctAttribute: 'DRAConsumableCapacity' },
  'resource.ResourceSliceSpec': {
    sharedCounters: 'DRAPartitionableDevices',
    perDeviceNodeSelection: 'DRAPartitionableDevices',
  },
  'resource.Device': PER_DEVICE,
  'resource.BasicDevice': PER_DEVICE,
  'resource.DeviceCapacity': { requestPolicy: 'DRAConsumableCapacity' },
  'resource.DeviceAttribute': {
    bools: 'DRAListTypeAttributes',
    ints: 'DRAListTypeAttributes',
    strings: 'DRAListTypeAttributes',
    versions: 'DRAListTypeAttributes',
  },
  'scheduling.PodGroupSchedulingPolicy': { gang: { gate: 'GangScheduling', otherwise: 'ignored' } },
  'scheduling.PodGroupSpec': {
    ...PER_POD_GROUP,
    // `Pod` is the default, which comes back after the field is dropped.
    disruptionMode: { gate: 'WorkloadAwarePreemption', otherwise: 'dropped', when: (value) => value !== 'Pod' },
  },
  'scheduling.PodGroupTemplate': PER_POD_GROUP,
};

/** The kinds that are served only with a gate on, besides their version. */
export const GATED_KINDS: Readonly<Record<string, string>> = {
  Workload: 'GenericWorkload',
  PodGroup: 'GenericWorkload',
  ClusterTrustBundle: 'ClusterTrustBundle',
  PodCertificateRequest: 'PodCertificateRequest',
  LeaseCandidate: 'CoordinatedLeaderElection',
  StorageVersion: 'StorageVersionAPI',
  StorageVersionMigration: 'StorageVersionMigrator',
};

/** The kinds that are stored whatever the gate says, but that nothing acts on while it is off. */
export const IDLE_KINDS: Readonly<Record<string, string>> = {
  DeviceTaintRule: 'DRADeviceTaintRules',
  ResourcePoolStatusRequest: 'DRAResourcePoolStatus',
};
