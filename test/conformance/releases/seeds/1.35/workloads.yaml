apiVersion: scheduling.k8s.io/v1alpha1
kind: Workload
metadata: { name: train, namespace: ml }
spec:
  controllerRef: { apiGroup: batch, kind: Job, name: train }
  podGroups:
    - { name: workers, policy: { gang: { minCount: 4 } } }
    - { name: driver, policy: { basic: {} } }
---
apiVersion: v1
kind: Pod
metadata: { name: worker }
spec:
  workloadRef: { name: train, podGroup: workers, podGroupReplicaKey: a }
  containers: [{ name: main, image: trainer }]
