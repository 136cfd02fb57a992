apiVersion: scheduling.k8s.io/v1alpha2
kind: Workload
metadata: { name: train, namespace: ml }
spec:
  controllerRef: { apiGroup: batch, kind: Job, name: train }
  podGroupTemplates:
    - name: workers
      schedulingPolicy: { gang: { minCount: 4 } }
      schedulingConstraints: { topology: [{ key: example.com/rack }] }
      disruptionMode: PodGroup
      priorityClassName: high
      priority: 1000
      resourceClaims:
        - { name: fabric, resourceClaimTemplateName: fabric }
    - name: driver
      schedulingPolicy: { basic: {} }
---
apiVersion: scheduling.k8s.io/v1alpha2
kind: PodGroup
metadata: { name: train-workers }
spec:
  podGroupTemplateRef:
    workload: { workloadName: train, podGroupTemplateName: workers }
  schedulingPolicy: { gang: { minCount: 4 } }
  schedulingConstraints: { topology: [{ key: example.com/rack }] }
  disruptionMode: PodGroup
  priorityClassName: high
  priority: 1000
  resourceClaims:
    - { name: fabric, resourceClaimTemplateName: fabric }
    - { name: license, resourceClaimName: license }
---
apiVersion: scheduling.k8s.io/v1alpha2
kind: PodGroup
metadata: { name: loose }
spec:
  schedulingPolicy: { basic: {} }
  disruptionMode: Pod
---
apiVersion: v1
kind: Pod
metadata: { name: member }
spec:
  schedulingGroup: { podGroupName: train-workers }
  resourceClaims:
    - { name: gpu, resourceClaimTemplateName: any-gpu }
    - { name: fabric, resourceClaimName: fabric }
  containers:
    - name: main
      image: trainer
      resources:
        claims: [{ name: gpu, request: gpu }, { name: fabric }]
