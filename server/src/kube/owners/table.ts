import { daemonSet, deployment, job, replicaSet, scheduled, single, statefulSet } from './builtIn';
import { jobSet } from './jobSet';
import { mpiJob, trainingJob } from './kubeflow';
import { GENERATED } from './labels';
import { disaggregatedSet, leaderWorkerSet } from './leaderWorkerSet';
import { rayCluster, rayCronJob, rayJob, rayService } from './ray';
import {
  dynamoComponent,
  dynamoGraph,
  inferenceService,
  llmInferenceService,
  nimPipeline,
  nimService,
} from './serving';
import { type ReadTemplates, within } from './template';
import { runtimeTemplates, TRAINER_GROUP } from './trainer';
import { volcanoJob } from './volcano';

/** A kind that holds pods. */
export interface PodOwner {
  readonly group: string;
  readonly kind: string;
  readonly read: ReadTemplates;
  readonly builtIn?: boolean;
  /** It has a `spec.suspend`. */
  readonly suspends?: boolean;
  /** It may hold more pods than `read` finds. */
  readonly holdsOthers?: boolean;
}

/** Its pods take the name of a TrainJob. */
const trainingRuntime: ReadTemplates = (spec) => runtimeTemplates(spec, undefined);

const rollout: ReadTemplates = (spec, name) =>
  within({ added: { 'rollouts-pod-template-hash': GENERATED } }, replicaSet(spec, name));

export const POD_OWNERS: readonly PodOwner[] = [
  { group: '', kind: 'Pod', read: (spec) => single(spec.parent), builtIn: true },
  { group: '', kind: 'PodTemplate', read: (spec) => single(spec.parent?.get('template')), builtIn: true },
  { group: '', kind: 'ReplicationController', read: replicaSet, builtIn: true },
  { group: 'apps', kind: 'Deployment', read: deployment, builtIn: true },
  { group: 'apps', kind: 'ReplicaSet', read: replicaSet, builtIn: true },
  { group: 'apps', kind: 'StatefulSet', read: statefulSet, builtIn: true },
  { group: 'apps', kind: 'DaemonSet', read: daemonSet, builtIn: true },
  { group: 'batch', kind: 'Job', read: job, builtIn: true, suspends: true },
  { group: 'batch', kind: 'CronJob', read: scheduled(job), builtIn: true, suspends: true },
  { group: 'extensions', kind: 'Deployment', read: deployment, builtIn: true },
  { group: 'extensions', kind: 'ReplicaSet', read: replicaSet, builtIn: true },
  { group: 'extensions', kind: 'DaemonSet', read: daemonSet, builtIn: true },
  { group: 'extensions', kind: 'Job', read: job, builtIn: true },
  { group: 'jobset.x-k8s.io', kind: 'JobSet', read: jobSet, suspends: true },
  { group: 'leaderworkerset.x-k8s.io', kind: 'LeaderWorkerSet', read: leaderWorkerSet },
  { group: 'disaggregatedset.x-k8s.io', kind: 'DisaggregatedSet', read: disaggregatedSet },
  { group: 'ray.io', kind: 'RayCluster', read: rayCluster, suspends: true },
  { group: 'ray.io', kind: 'RayJob', read: rayJob, suspends: true },
  { group: 'ray.io', kind: 'RayCronJob', read: rayCronJob, suspends: true },
  { group: 'ray.io', kind: 'RayService', read: rayService, suspends: true },
  { group: 'batch.volcano.sh', kind: 'Job', read: volcanoJob },
  { group: 'batch.volcano.sh', kind: 'CronJob', read: scheduled(volcanoJob), suspends: true },
  { group: 'kubeflow.org', kind: 'PyTorchJob', read: trainingJob('pytorchReplicaSpecs', 'pytorchjob-controller') },
  { group: 'kubeflow.org', kind: 'TFJob', read: trainingJob('tfReplicaSpecs', 'tfjob-controller') },
  { group: 'kubeflow.org', kind: 'MPIJob', read: mpiJob },
  { group: 'kubeflow.org', kind: 'XGBoostJob', read: trainingJob('xgbReplicaSpecs', 'xgboostjob-controller') },
  { group: 'kubeflow.org', kind: 'PaddleJob', read: trainingJob('paddleReplicaSpecs', 'paddlejob-controller') },
  { group: 'kubeflow.org', kind: 'JAXJob', read: trainingJob('jaxReplicaSpecs', 'jaxjob-controller') },
  { group: 'kubeflow.org', kind: 'MXJob', read: trainingJob('mxReplicaSpecs', 'mxjob-controller') },
  { group: 'argoproj.io', kind: 'Rollout', read: rollout },
  { group: 'serving.kserve.io', kind: 'InferenceService', read: inferenceService, holdsOthers: true },
  { group: 'serving.kserve.io', kind: 'LLMInferenceService', read: llmInferenceService, holdsOthers: true },
  { group: 'apps.nvidia.com', kind: 'NIMService', read: nimService },
  { group: 'apps.nvidia.com', kind: 'NIMPipeline', read: nimPipeline },
  { group: 'nvidia.com', kind: 'DynamoGraphDeployment', read: dynamoGraph, holdsOthers: true },
  { group: 'nvidia.com', kind: 'DynamoComponentDeployment', read: dynamoComponent, holdsOthers: true },
  { group: TRAINER_GROUP, kind: 'TrainingRuntime', read: trainingRuntime },
  { group: TRAINER_GROUP, kind: 'ClusterTrainingRuntime', read: trainingRuntime },
  // Its pods are its runtime's. It writes no pod spec of its own, only changes to those.
  { group: TRAINER_GROUP, kind: 'TrainJob', read: () => [] },
];
