apiVersion: scheduling.k8s.io/v1beta1
kind: Workload
metadata: { name: train, namespace: ml }
spec:
  controllerRef: { apiGroup: batch, kind: Job, name: train }
  podGroupTemplates:
    - name: workers
      schedulingPolicy: { gang: { minCount: 4 } }
      schedulingConstraints: { topology: [{ key: example.com/rack }] }
      disruptionMode: { all: {} }
      preemptionPolicy: Never
      priorityClassName: high
      resourceClaims: [{ name: fabric, resourceClaimTemplateName: fabric }]
    - { name: driver, schedulingPolicy: { basic: {} }, priorityClassName: high }
---
apiVersion: scheduling.k8s.io/v1beta1
kind: Workload
metadata: { name: nested }
spec:
  compositePodGroupTemplates:
    - name: all
      schedulingPolicy: { gang: { minGroupCount: 2 } }
      schedulingConstraints: { topology: [{ key: example.com/block }] }
      disruptionMode: { all: {} }
      podGroupTemplates: [{ name: leader, schedulingPolicy: { basic: {} } }]
      compositePodGroupTemplates:
        - name: racks
          schedulingPolicy: { basic: {} }
          podGroupTemplates: [{ name: workers, schedulingPolicy: { gang: { minCount: 2 } } }]
---
apiVersion: scheduling.k8s.io/v1beta1
kind: PodGroup
metadata: { name: train-workers }
spec:
  parentCompositePodGroupName: train
  workloadRef: { workloadName: train, templateName: workers }
  schedulingPolicy: { gang: { minCount: 4 } }
  schedulingConstraints: { topology: [{ key: example.com/rack }] }
  disruptionMode: { all: {} }
  preemptionPolicy: Never
  priorityClassName: high
  priority: 1000
  resourceClaims:
    - { name: fabric, resourceClaimTemplateName: fabric }
    - { name: license, resourceClaimName: license }
---
apiVersion: scheduling.k8s.io/v1alpha3
kind: CompositePodGroup
metadata: { name: train }
spec:
  workloadRef: { workloadName: nested, templateName: all }
  schedulingPolicy: { gang: { minGroupCount: 2 } }
  disruptionMode: { single: {} }
---
apiVersion: batch/v1
kind: Job
metadata: { name: gang }
spec:
  parallelism: 4
  scheduling:
    schedulingPolicy: { gang: { minCount: 3 } }
    schedulingConstraints: { topology: [{ key: example.com/rack }] }
    disruptionMode: { all: {} }
    resourceClaims: [{ name: fabric, resourceClaimTemplateName: fabric }]
  template:
    spec:
      restartPolicy: Never
      containers: [{ name: main, image: trainer }]
