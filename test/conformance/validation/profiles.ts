import type { Profile } from '../../referee/protocol';

const EVERY_VERSION = { 'api/all': true };

/** Every gate that the checks depend on and that can be switched off, and the few that rest on those. */
export const OFF_BY_CHOICE = [
  'ContainerRestartRules',
  'DRAConsumableCapacity',
  'DRADeviceBindingConditions',
  'DRADeviceTaints',
  'DRAExtendedResource',
  'DRAPartitionableDevices',
  'DRAPrioritizedList',
  'EnvFiles',
  'HostnameOverride',
  'InPlacePodLevelResourcesVerticalScaling',
  'MatchLabelKeysInPodTopologySpread',
  'MatchLabelKeysInPodTopologySpreadSelectorMerge',
  'PodDeletionCost',
  'PodLevelResources',
  'RelaxedServiceNameValidation',
  'RestartAllContainersOnContainerExits',
  'StrictIPCIDRValidation',
];

/** Each is given to the referee as flags, and to Kubefit as settings with `stock: true`. */
export const PROFILES = {
  stock: {},
  'all on': { featureGates: { AllAlpha: true, AllBeta: true }, runtimeConfig: EVERY_VERSION },
  'betas off': {
    featureGates: { GenericWorkload: true, ...Object.fromEntries(OFF_BY_CHOICE.map((gate) => [gate, false])) },
    runtimeConfig: EVERY_VERSION,
  },
} satisfies Record<string, Profile>;

export type ProfileName = keyof typeof PROFILES;
export const PROFILE_NAMES = Object.keys(PROFILES) as ProfileName[];
