import type { FieldGate, FieldGates } from './release';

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
  nodeAllocatableResources: 'DRANodeAllocatableResources',
};

const FILE_OWNER: FieldGates = { user: 'AtomicWriteVolumeUserFields' };
const VOLUME_OWNER: FieldGates = { defaultUser: 'AtomicWriteVolumeUserFields' };

const ignored = (gate: string): FieldGate => ({ gate, otherwise: 'ignored' });

function perRequest(minor: number): FieldGates {
  return {
    adminAccess: { gate: 'DRAAdminAccess', otherwise: 'dropped', when: (value) => value === true },
    tolerations: minor >= 35 ? 'DRADeviceTaints' : ignored('DRADeviceTaints'),
    capacity: 'DRAConsumableCapacity',
    derivedAttributes: 'DRADerivedAttributes',
  };
}

function perPodGroup(minor: number): FieldGates {
  const preemption = 'WorkloadAwarePreemption';
  return {
    schedulingConstraints: 'TopologyAwareWorkloadScheduling',
    resourceClaims: 'DRAWorkloadResourceClaims',
    preemptionPolicy: 'PodGroupPreemptionPolicy',
    parentCompositePodGroupName: 'CompositePodGroup',
    ...(minor <= 36 && { disruptionMode: preemption, priority: preemption, priorityClassName: preemption }),
  };
}

/** One table serves every release, since a field that a release lacks is never looked up. */
export function gatedFieldsOf(minor: number): Record<string, FieldGates> {
  const [request, podGroup] = [perRequest(minor), perPodGroup(minor)];
  return {
    'core.PodSpec': {
      schedulingGroup: 'GenericWorkload',
      workloadRef: 'GenericWorkload',
      hostUsers: 'UserNamespacesSupport',
      evictionResponders: 'EvictionRequestAPI',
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
    'core.SecurityContext': {
      procMount: { gate: 'ProcMountType', otherwise: 'dropped', when: (value) => value !== 'Default' },
    },
    'core.HTTPGetAction': { protocol: 'H2CContainerProbe' },
    'core.GRPCAction': { mode: 'GRPCContainerProbeTLS' },
    'core.Volume': { image: 'ImageVolume' },
    'core.VolumeMount': { bindMountOptions: 'VolumeBindMountOptions' },
    'core.EmptyDirVolumeSource': { mode: 'EmptyDirVolumeMode' },
    'core.ConfigMapVolumeSource': VOLUME_OWNER,
    'core.DownwardAPIVolumeSource': VOLUME_OWNER,
    'core.ProjectedVolumeSource': VOLUME_OWNER,
    'core.SecretVolumeSource': VOLUME_OWNER,
    'core.ClusterTrustBundleProjection': FILE_OWNER,
    'core.DownwardAPIVolumeFile': FILE_OWNER,
    'core.KeyToPath': FILE_OWNER,
    'core.PodCertificateProjection': FILE_OWNER,
    'core.ServiceAccountTokenProjection': FILE_OWNER,
    'core.NodeSpec': { podPreemptionPolicy: 'InPlacePodVerticalScalingSchedulerPreemption' },
    'batch.JobSpec': { scheduling: 'WorkloadWithJob' },
    'apps.StatefulSetUpdateStrategy': {
      type: { gate: 'StatefulSetRecreateStrategy', otherwise: 'refused', when: (value) => value === 'Recreate' },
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
    'resource.DeviceRequest': { ...request, firstAvailable: 'DRAPrioritizedList' },
    'resource.ExactDeviceRequest': request,
    'resource.DeviceSubRequest': request,
    'resource.DeviceConstraint': {
      distinctAttribute: minor >= 35 ? 'DRAConsumableCapacity' : ignored('DRAConsumableCapacity'),
    },
    'resource.ResourceSliceSpec': {
      sharedCounters: 'DRAPartitionableDevices',
      perDeviceNodeSelection: 'DRAPartitionableDevices',
      partitionTypeAttribute: 'DRAPartitionableDevicesType',
      skipNodeOperations: 'DRAOptionalNodeOperations',
    },
    'resource.ResourcePoolStatusRequestSpec': { defaultPartitionTypeAttribute: 'DRAPartitionableDevicesType' },
    'resource.DeviceCounterConsumption': { compatibilityGroups: 'DRADeviceCompatibilityGroups' },
    'resource.Device': PER_DEVICE,
    'resource.BasicDevice': PER_DEVICE,
    'resource.DeviceCapacity': { requestPolicy: 'DRAConsumableCapacity' },
    'resource.DeviceAttribute': {
      bools: 'DRAListTypeAttributes',
      ints: 'DRAListTypeAttributes',
      strings: 'DRAListTypeAttributes',
      versions: 'DRAListTypeAttributes',
    },
    'scheduling.WorkloadSpec': { compositePodGroupTemplates: 'CompositePodGroup' },
    'scheduling.PodGroupPolicy': { gang: ignored('GangScheduling') },
    'scheduling.PodGroupSchedulingPolicy': minor <= 36 ? { gang: ignored('GangScheduling') } : {},
    'scheduling.PodGroupSpec': {
      ...podGroup,
      // `Pod` is the default, which comes back after the field is dropped.
      ...(minor <= 36 && {
        disruptionMode: { gate: 'WorkloadAwarePreemption', otherwise: 'dropped', when: (value) => value !== 'Pod' },
      }),
    },
    'scheduling.PodGroupTemplate': podGroup,
    'scheduling.CompositePodGroupSpec': { preemptionPolicy: 'PodGroupPreemptionPolicy' },
    'scheduling.CompositePodGroupTemplate': { preemptionPolicy: 'PodGroupPreemptionPolicy' },
  };
}

export const GATED_KINDS: Readonly<Record<string, string>> = {
  Workload: 'GenericWorkload',
  PodGroup: 'GenericWorkload',
  CompositePodGroup: 'CompositePodGroup',
  Eviction: 'EvictionRequestAPI',
  EvictionRequest: 'EvictionRequestAPI',
  ClusterTrustBundle: 'ClusterTrustBundle',
  PodCertificateRequest: 'PodCertificateRequest',
  LeaseCandidate: 'CoordinatedLeaderElection',
  StorageVersion: 'StorageVersionAPI',
  StorageVersionMigration: 'StorageVersionMigrator',
};

export function idleKindsOf(minor: number): Record<string, string> {
  return {
    DeviceTaintRule: minor >= 35 ? 'DRADeviceTaintRules' : 'DRADeviceTaints',
    ResourcePoolStatusRequest: 'DRAResourcePoolStatus',
  };
}
