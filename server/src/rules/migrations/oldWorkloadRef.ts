import { POD_KINDS, podsOf } from '../../kube/podSpecs';
import { GANG_FILES } from '../gangs/example';
import type { Rule } from '../rule';
import { podGroupVersion } from './gangObjects';
import { joinPodGroup } from './podGroups';
import { reportWith } from './rewrite';

export const oldWorkloadRef: Rule = {
  name: 'old-workload-ref',
  severity: 'error',
  kinds: POD_KINDS,
  foreign: true,
  evidence: 'value',
  manual: {
    summary: 'A pod that joins a group with the `workloadRef` of 1.35.',
    details:
      'From 1.36 a pod names a PodGroup. The fix creates one for each Workload, group and replica key, right after the Workload, whichever file that is in.',
    example: `apiVersion: v1
kind: Pod
metadata:
  name: worker-0
spec:
  workloadRef:
    name: train
    podGroup: workers
  containers:
    - name: main
      image: registry.example/train:1
`,
    files: {
      ...GANG_FILES,
      'workload.yaml': `apiVersion: scheduling.k8s.io/v1alpha2
kind: Workload
metadata:
  name: train
spec:
  podGroupTemplates:
    - name: workers
      schedulingPolicy:
        gang:
          minCount: 1
`,
    },
  },
  check(object, context) {
    if (!object.document.text.includes('workloadRef') || !podGroupVersion(context.target)) return;
    for (const { spec, builtIn } of podsOf(object)) {
      if (!spec.has('workloadRef')) continue;
      const field = spec.get('workloadRef');
      const { rewrite, name, workload, podGroup } = joinPodGroup(object, spec, context.scope);
      const joining = podGroup ? `Create the PodGroup ${name} and join it` : `Join the PodGroup ${name}`;
      reportWith(
        context,
        field,
        '`workloadRef` was removed in 1.36. A pod now names a PodGroup in `schedulingGroup.podGroupName`.',
        {
          on: 'key',
          severity: builtIn ? 'error' : 'warning',
          deprecated: true,
          covers: [field],
          rewrite,
          title: name === undefined ? 'Remove workloadRef' : joining,
          elsewhere: workload &&
            podGroup && [{ document: workload.document, edits: [{ op: 'add-document', value: podGroup }] }],
        },
      );
    }
  },
};
