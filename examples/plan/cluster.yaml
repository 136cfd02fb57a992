# Four nodes of four GPUs, served by a device plugin.
apiVersion: v1
kind: Node
metadata:
  name: gpu-1
  labels: { kubernetes.io/hostname: gpu-1 }
status:
  allocatable: { cpu: 48, memory: 256Gi, pods: 110, nvidia.com/gpu: 4 }
---
apiVersion: v1
kind: Node
metadata:
  name: gpu-2
  labels: { kubernetes.io/hostname: gpu-2 }
status:
  allocatable: { cpu: 48, memory: 256Gi, pods: 110, nvidia.com/gpu: 4 }
---
apiVersion: v1
kind: Node
metadata:
  name: gpu-3
  labels: { kubernetes.io/hostname: gpu-3 }
status:
  allocatable: { cpu: 48, memory: 256Gi, pods: 110, nvidia.com/gpu: 4 }
---
apiVersion: v1
kind: Node
metadata:
  name: gpu-4
  labels: { kubernetes.io/hostname: gpu-4 }
status:
  allocatable: { cpu: 48, memory: 256Gi, pods: 110, nvidia.com/gpu: 4 }
