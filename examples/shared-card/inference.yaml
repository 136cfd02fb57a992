# Each replica claims 40Gi of a shareable 80Gi card, so both land on the same one.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: inference
spec:
  replicas: 2
  selector:
    matchLabels: { app: inference }
  template:
    metadata:
      labels: { app: inference }
    spec:
      resourceClaims:
        - name: gpu
          resourceClaimTemplateName: half-a-card
      containers:
        - name: server
          image: example.com/inference:1.0
          resources:
            claims:
              - name: gpu
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: half-a-card
spec:
  spec:
    devices:
      requests:
        - name: gpu
          exactly:
            deviceClassName: gpu.example.com
            capacity:
              requests:
                memory: 40Gi
                compute: "50"
