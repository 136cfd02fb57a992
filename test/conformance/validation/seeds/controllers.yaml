apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  replicas: 3
  minReadySeconds: 10
  progressDeadlineSeconds: 300
  revisionHistoryLimit: 2
  paused: false
  strategy: { type: RollingUpdate, rollingUpdate: { maxSurge: 25%, maxUnavailable: 0 } }
  selector:
    matchLabels: { app: web }
    matchExpressions: [{ key: tier, operator: In, values: [front] }]
  template:
    metadata: { labels: { app: web, tier: front }, annotations: { note: text } }
    spec: { restartPolicy: Always, containers: [{ name: main, image: app }] }
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: { name: web }
spec:
  replicas: 3
  minReadySeconds: 10
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec: { containers: [{ name: main, image: app }] }
---
apiVersion: v1
kind: ReplicationController
metadata: { name: web }
spec:
  replicas: 3
  minReadySeconds: 10
  selector: { app: web }
  template:
    metadata: { labels: { app: web } }
    spec: { containers: [{ name: main, image: app }] }
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: agent }
spec:
  minReadySeconds: 10
  revisionHistoryLimit: 2
  updateStrategy: { type: RollingUpdate, rollingUpdate: { maxSurge: 0, maxUnavailable: 10% } }
  selector: { matchLabels: { app: agent } }
  template:
    metadata: { labels: { app: agent } }
    spec: { containers: [{ name: main, image: app }] }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: db }
spec:
  serviceName: db
  replicas: 3
  minReadySeconds: 10
  revisionHistoryLimit: 2
  podManagementPolicy: Parallel
  ordinals: { start: 1 }
  persistentVolumeClaimRetentionPolicy: { whenDeleted: Delete, whenScaled: Retain }
  updateStrategy: { type: RollingUpdate, rollingUpdate: { partition: 1, maxUnavailable: 2 } }
  selector: { matchLabels: { app: db } }
  template:
    metadata: { labels: { app: db } }
    spec:
      containers: [{ name: main, image: app, volumeMounts: [{ name: data, mountPath: /data }] }]
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOncePod], resources: { requests: { storage: 1Gi } } }
---
apiVersion: batch/v1
kind: Job
metadata: { name: train }
spec:
  completionMode: Indexed
  completions: 8
  parallelism: 4
  backoffLimitPerIndex: 1
  maxFailedIndexes: 2
  activeDeadlineSeconds: 600
  ttlSecondsAfterFinished: 60
  managedBy: example.com/queue
  podReplacementPolicy: Failed
  successPolicy:
    rules: [{ succeededIndexes: '0,2-4', succeededCount: 2 }]
  podFailurePolicy:
    rules:
      - { action: FailIndex, onExitCodes: { containerName: main, operator: In, values: [1, 42] } }
      - { action: Ignore, onPodConditions: [{ type: DisruptionTarget, status: 'True' }] }
  template:
    spec: { restartPolicy: Never, containers: [{ name: main, image: app }] }
---
apiVersion: batch/v1
kind: Job
metadata: { name: manual }
spec:
  manualSelector: true
  backoffLimit: 3
  suspend: true
  selector: { matchLabels: { job: manual } }
  template:
    metadata: { labels: { job: manual } }
    spec: { restartPolicy: OnFailure, containers: [{ name: main, image: app }] }
---
apiVersion: batch/v1
kind: CronJob
metadata: { name: nightly }
spec:
  schedule: '*/15 2-4 * JAN,JUN MON-FRI'
  timeZone: Europe/Paris
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 60
  successfulJobsHistoryLimit: 1
  failedJobsHistoryLimit: 1
  jobTemplate:
    metadata: { labels: { job: nightly } }
    spec:
      completions: 2
      template:
        spec: { restartPolicy: OnFailure, containers: [{ name: main, image: app }] }
---
apiVersion: v1
kind: PodTemplate
metadata: { name: plain }
template:
  metadata: { labels: { app: plain } }
  spec: { containers: [{ name: main, image: app }] }
