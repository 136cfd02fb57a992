import type { Target } from '../../../kube/target';
import type { Typing } from '../../../manifest/typing';
import { podGroupVersion } from '../../../rules/migrations/gangObjects';
import { codeBlock } from '../../markdown';
import type { Completion } from '../../provider';

interface Snippet {
  readonly label: string;
  readonly detail: string;
  /** More words to find it by. */
  readonly words: string;
  readonly body: string;
}

const CLAIM = `apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: \${1:gpu}
spec:
  devices:
    requests:
      - name: \${2:gpu}
        exactly:
          deviceClassName: \${3:gpu.nvidia.com}
          count: \${4:1}
`;

const POD_WITH_GPU = `apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: \${1:one-gpu}
spec:
  spec:
    devices:
      requests:
        - name: gpu
          exactly:
            deviceClassName: \${2:gpu.nvidia.com}
---
apiVersion: v1
kind: Pod
metadata:
  name: \${3:app}
spec:
  resourceClaims:
    - name: gpu
      resourceClaimTemplateName: \${1:one-gpu}
  containers:
    - name: main
      image: \${4:ubuntu:24.04}
      resources:
        claims:
          - name: gpu
`;

const SHARED_GPU = `apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: \${1:shared-gpu}
spec:
  devices:
    requests:
      - name: gpu
        exactly:
          deviceClassName: \${2:gpu.nvidia.com}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: \${3:inference}
spec:
  replicas: \${4:2}
  selector:
    matchLabels:
      app: \${3:inference}
  template:
    metadata:
      labels:
        app: \${3:inference}
    spec:
      resourceClaims:
        - name: gpu
          resourceClaimName: \${1:shared-gpu}
      containers:
        - name: main
          image: \${5:ubuntu:24.04}
          resources:
            claims:
              - name: gpu
`;

const PARTIAL_GPU = `apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: \${1:partial-gpu}
spec:
  spec:
    devices:
      requests:
        - name: gpu
          exactly:
            deviceClassName: \${2:gpu.nvidia.com}
            capacity:
              requests:
                \${3:memory}: \${4:20Gi}
`;

const USER_NAMESPACE_POD = `apiVersion: v1
kind: Pod
metadata:
  name: \${1:app}
spec:
  hostUsers: false
  containers:
    - name: main
      image: \${2:ubuntu:24.04}
`;

const GANG_JOB = `apiVersion: VERSION
kind: Workload
metadata:
  name: \${1:train}
spec:
  podGroupTemplates:
    - name: workers
      schedulingPolicy:
        gang:
          minCount: \${2:4}
---
apiVersion: VERSION
kind: PodGroup
metadata:
  name: \${1:train}-workers
spec:
  LINK
  schedulingPolicy:
    gang:
      minCount: \${2:4}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: \${1:train}
spec:
  completionMode: Indexed
  completions: \${2:4}
  parallelism: \${2:4}
  template:
    spec:
      schedulingGroup:
        podGroupName: \${1:train}-workers
      restartPolicy: Never
      containers:
        - name: worker
          image: \${3:ubuntu:24.04}
`;

/** `undefined` for a release that has no PodGroup. */
function gangJob(target: Target): string | undefined {
  const apiVersion = podGroupVersion(target);
  const link = target.schemas.hasField('scheduling.PodGroupSpec', 'workloadRef')
    ? 'workloadRef:\n    workloadName: ${1:train}\n    templateName: workers'
    : 'podGroupTemplateRef:\n    workload:\n      workloadName: ${1:train}\n      podGroupTemplateName: workers';
  return apiVersion && GANG_JOB.replaceAll('VERSION', apiVersion).replace('LINK', () => link);
}

const SNIPPETS: readonly Snippet[] = [
  { label: 'claim', detail: 'A ResourceClaim for devices of one class', words: 'ResourceClaim dra', body: CLAIM },
  { label: 'gpu-pod', detail: 'A pod with a GPU of its own', words: 'ResourceClaimTemplate dra', body: POD_WITH_GPU },
  { label: 'shared-gpu', detail: 'One GPU that all replicas use', words: 'ResourceClaim dra', body: SHARED_GPU },
  { label: 'partial-gpu', detail: "A claim template for a part of a GPU's memory", words: 'share capacity dra', body: PARTIAL_GPU },
  { label: 'user-namespace-pod', detail: 'A pod whose root is not root on the node', words: 'userns hostUsers', body: USER_NAMESPACE_POD },
]; // prettier-ignore

/** Whole manifests, for an empty document. */
export function snippetCompletions({ span, style }: Typing, target: Target): Completion[] {
  const gang = gangJob(target);
  const ofRelease = gang
    ? [
        {
          label: 'gang-job',
          detail: 'A Job whose pods start together or not at all',
          words: 'Workload PodGroup',
          body: gang,
        },
      ]
    : [];
  return [...SNIPPETS, ...ofRelease].map(({ label, detail, words, body }) => ({
    label,
    kind: 'snippet',
    detail,
    documentation: codeBlock(body.replace(/\$\{\d+:([^}]*)\}/g, '$1'), 'yaml'),
    filterText: `${label} ${words}`,
    edit: { ...span, text: body.trimEnd().replaceAll('\n', style.lineBreak) },
    isSnippet: true,
  }));
}
