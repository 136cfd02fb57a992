const NO_EQUIVALENT = '1.36 has no equivalent.';
const NODE_RESOURCES = '1.36 has `nodeAllocatableResourceMappings`, with another shape.';
const WORKLOAD_VERSION = 'scheduling.k8s.io/v1alpha2';

/** What the release after the default one adds: advice by type and field, and the `apiVersion` to use for a later one. */
export const NEXT: { name: string; fields: Record<string, string>; versions: Record<string, string> } = {
  name: '1.37',
  fields: {
    'batch.JobSpec scheduling': 'In 1.36, create a PodGroup and name it in `schedulingGroup` of the pod template.',
    'resource.Device nodeAllocatableResources': NODE_RESOURCES,
    'resource.BasicDevice nodeAllocatableResources': NODE_RESOURCES,
    'scheduling.WorkloadSpec compositePodGroupTemplates': NO_EQUIVALENT,
    'scheduling.PodGroupSpec preemptionPolicy': NO_EQUIVALENT,
    'scheduling.PodGroupTemplate preemptionPolicy': NO_EQUIVALENT,
    'scheduling.PodGroupSpec workloadRef': 'In 1.36 it is `podGroupTemplateRef.workload`, with `podGroupTemplateName`.',
  },
  versions: {
    'resource.k8s.io/v1 DeviceTaintRule': 'resource.k8s.io/v1beta2',
    'scheduling.k8s.io/v1alpha3 Workload': WORKLOAD_VERSION,
    'scheduling.k8s.io/v1alpha3 PodGroup': WORKLOAD_VERSION,
    'scheduling.k8s.io/v1beta1 Workload': WORKLOAD_VERSION,
    'scheduling.k8s.io/v1beta1 PodGroup': WORKLOAD_VERSION,
  },
};
