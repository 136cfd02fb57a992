# Three workloads that need 14 of the 16 GPUs in cluster.yaml. Each fits, and together they can hang.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: embed
spec:
  replicas: 4
  selector:
    matchLabels: { app: embed }
  template:
    metadata:
      labels: { app: embed }
    spec:
      containers:
        - name: server
          image: registry.example.com/embed:1
          resources:
            limits: { cpu: 4, memory: 16Gi, nvidia.com/gpu: 1 }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: chat
spec:
  replicas: 3
  selector:
    matchLabels: { app: chat }
  template:
    metadata:
      labels: { app: chat }
    spec:
      containers:
        - name: server
          image: registry.example.com/chat:1
          resources:
            limits: { cpu: 8, memory: 64Gi, nvidia.com/gpu: 2 }
---
apiVersion: batch/v1
kind: Job
metadata:
  name: tune
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: trainer
          image: registry.example.com/tune:1
          resources:
            limits: { cpu: 24, memory: 128Gi, nvidia.com/gpu: 4 }
