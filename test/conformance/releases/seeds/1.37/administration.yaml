apiVersion: v1
kind: Node
metadata: { name: resizing }
spec:
  podPreemptionPolicy: { disableResizePreemption: [example.com/autoscaler] }
