import type { Notes } from './note';

export const GANG_NOTES: Notes = {
  'scheduling.Workload': {
    text: "Holds the templates of an application's pod groups.",
    pitfall: 'It creates no pods and no groups: it takes a PodGroup, and pods that name it.',
    gate: 'GenericWorkload',
  },
  'scheduling.Workload.spec': { text: 'The pod group templates, and the object that they belong to.' },
  'scheduling.WorkloadSpec.podGroupTemplates': {
    text: '1 to 8 templates for PodGroups. They cannot be changed later.',
    pitfall: 'A template holds a policy, not a pod.',
  },
  'scheduling.WorkloadSpec.controllerRef': {
    text: 'The object that runs this workload, such as a Job, for tools to show.',
  },
  'scheduling.TypedLocalObjectReference.apiGroup': {
    text: 'Its API group, without a version; omitted for the core group.',
  },
  'scheduling.TypedLocalObjectReference.kind': { text: 'Its kind.' },
  'scheduling.TypedLocalObjectReference.name': { text: "Its name, in the Workload's namespace." },
  'scheduling.PodGroupTemplate.name': { text: 'The name by which a PodGroup refers to it. A DNS label.' },
  'scheduling.PodGroup': {
    text: 'Pods that are scheduled together. They join it through `schedulingGroup.podGroupName`.',
    gate: 'GenericWorkload',
  },
  'scheduling.PodGroup.spec': { text: "How the group's pods are scheduled." },
  'scheduling.PodGroupSpec.podGroupTemplateRef': {
    text: 'The template that this group comes from. Optional.',
    pitfall: 'Nothing is inherited: the group needs its own `schedulingPolicy`.',
  },
  'scheduling.PodGroupTemplateReference.workload': { text: 'A template in a Workload.' },
  'scheduling.WorkloadPodGroupTemplateReference.workloadName': {
    text: 'A Workload in the same namespace.',
    pitfall: 'Create it first, or the PodGroup is refused.',
  },
  'scheduling.WorkloadPodGroupTemplateReference.podGroupTemplateName': {
    text: "An entry of that Workload's `podGroupTemplates`.",
  },
  'scheduling.PodGroupSpec.schedulingPolicy': {
    text: 'Exactly one of `gang` and `basic`. It cannot be changed later.',
  },
  'scheduling.PodGroupSchedulingPolicy.basic': {
    text: 'Each pod is scheduled by itself. Written `basic: {}`.',
    insteadOf: ['gang'],
  },
  'scheduling.PodGroupSchedulingPolicy.gang': {
    text: 'No pod is bound until `minCount` of them can be.',
    pitfall: 'Where it has a gate of its own and that is off, the field is accepted and not enforced.',
    gate: 'GangScheduling',
    insteadOf: ['basic'],
  },
  'scheduling.GangSchedulingPolicy.minCount': {
    text: 'How many pods must fit at once; 1 or more.',
    pitfall: 'If fewer pods than this ever exist together, as with a lower `parallelism`, all stay Pending.',
  },
  'scheduling.PodGroupSpec.schedulingConstraints': {
    text: "Keeps the group's pods together, in one rack for example.",
    gate: 'TopologyAwareWorkloadScheduling',
  },
  'scheduling.PodGroupSchedulingConstraints.topology': {
    text: 'The domain that must hold all the pods. One entry at most.',
  },
  'scheduling.TopologyConstraint.key': { text: 'A node label. All the pods go to nodes with the same value of it.' },
  'scheduling.PodGroupSpec.disruptionMode': {
    text: 'Whether preemption takes single pods or the whole group: `Pod` or `PodGroup` in 1.36, and `single: {}` or `all: {}` from 1.37.',
    gate: 'WorkloadAwarePreemption',
  },
  'scheduling.PodGroupSpec.priorityClassName': {
    text: 'The PriorityClass of the group as a whole.',
    pitfall: 'A PodGroup is refused if the class is missing, or is a `system-` one.',
    gate: 'WorkloadAwarePreemption',
  },
  'scheduling.PodGroupSpec.priority': {
    text: 'The number behind `priorityClassName`.',
    pitfall: 'Leave it out: on a PodGroup the API server fills it in, and refuses another value.',
    gate: 'WorkloadAwarePreemption',
  },
  'scheduling.PodGroupSpec.resourceClaims': {
    text: "Up to 4 claims that the group's pods share.",
    pitfall:
      'A pod shares one only if its own entry has the same `name` and the same claim or template. Otherwise it silently gets its own.',
    gate: 'DRAWorkloadResourceClaims',
  },
  'scheduling.PodGroupResourceClaim.name': { text: "Must equal the `name` in each pod's `resourceClaims`." },
  'scheduling.PodGroupResourceClaim.resourceClaimName': {
    text: 'A ResourceClaim in the same namespace, reserved for the group as a whole.',
    insteadOf: ['resourceClaimTemplateName'],
  },
  'scheduling.PodGroupResourceClaim.resourceClaimTemplateName': {
    text: 'A ResourceClaimTemplate in the same namespace. It yields one claim for the whole group.',
    insteadOf: ['resourceClaimName'],
  },
  'scheduling.PodGroupSpec.workloadRef': {
    text: 'The Workload, and the template in it, that this group comes from. Optional.',
    pitfall: 'Nothing is inherited: the group needs its own `schedulingPolicy`.',
  },
  'scheduling.WorkloadReference.workloadName': { text: 'A Workload in the same namespace.' },
  'scheduling.WorkloadReference.templateName': { text: "One of that Workload's templates, at any depth." },
  'scheduling.DisruptionMode.single': {
    text: 'Preemption may take single pods. Written `single: {}`.',
    insteadOf: ['all'],
  },
  'scheduling.DisruptionMode.all': {
    text: 'Preemption takes all the pods or none. Written `all: {}`.',
    insteadOf: ['single'],
  },
  'scheduling.PodGroupSpec.preemptionPolicy': { text: 'Whether the group may preempt pods of lower priority.' },
  'scheduling.PodGroupSpec.parentCompositePodGroupName': {
    text: 'The CompositePodGroup that this group is scheduled with. It needs `workloadRef` too.',
  },
  'scheduling.WorkloadSpec.compositePodGroupTemplates': {
    text: 'Templates for groups of groups, up to 4 levels deep.',
    insteadOf: ['podGroupTemplates'],
  },
  'scheduling.CompositePodGroup': { text: 'PodGroups that are scheduled together.', gate: 'CompositePodGroup' },
  'scheduling.CompositeGangSchedulingPolicy.minGroupCount': {
    text: 'How many of its groups must fit at once; 1 or more.',
  },
  'batch.JobSpec.scheduling': {
    text: "Has the Job's controller make a Workload and a PodGroup for its pods, with these settings.",
    pitfall: 'It has no effect if the pods name a `schedulingGroup`, or in a Job that a CronJob makes.',
    gate: 'WorkloadWithJob',
  },
  'batch.JobSchedulingConfiguration.schedulingPolicy': { text: 'One of `gang` and `basic`, which is the default.' },
  'batch.JobSchedulingConfiguration.schedulingConstraints': {
    text: "Keeps the Job's pods together, in one rack for example.",
  },
  'batch.JobSchedulingConfiguration.disruptionMode': {
    text: 'Whether preemption takes `single` pods or `all`, which needs a gang.',
  },
  'batch.JobSchedulingConfiguration.resourceClaims': {
    text: "Up to 4 claims that the Job's pods share.",
    pitfall: 'A pod shares one only if its own entry is the same in every field.',
  },
  'scheduling.WorkloadPodGroupGangSchedulingPolicy.minCount': {
    text: 'How many pods must fit at once: from 1 to `parallelism`, which is the default.',
  },
  'scheduling.WorkloadSpec.podGroups': {
    text: '1 to 8 groups, each with a name and a policy. Pods join one through `workloadRef`.',
  },
  'core.PodSpec.workloadRef': {
    text: 'Makes the pod a member of a group of a Workload. From 1.36, `schedulingGroup` does that.',
  },
  'core.PodSpec.schedulingGroup': {
    text: 'Makes the pod a member of a PodGroup. It cannot be changed later.',
    pitfall: 'With the gate off, the field is silently dropped and the pod is scheduled alone.',
    gate: 'GenericWorkload',
  },
  'core.PodSchedulingGroup.podGroupName': {
    text: "A PodGroup in the pod's namespace.",
    pitfall: 'The pod is accepted if the group is missing, and stays Pending.',
  },
};
