apiVersion: v1
kind: Pod
metadata: { name: isolated }
spec:
  hostUsers: false
  hostNetwork: false
  hostPID: false
  hostIPC: false
  os: { name: linux }
  initContainers:
    - { name: setup, image: tools, securityContext: { procMount: Default } }
  containers:
    - { name: build, image: builder, securityContext: { procMount: Unmasked, privileged: true } }
---
apiVersion: v1
kind: Pod
metadata: { name: on-the-host }
spec:
  hostUsers: true
  hostNetwork: true
  hostPID: true
  hostIPC: true
  volumes:
    - { name: disk, persistentVolumeClaim: { claimName: disk } }
  containers:
    - name: agent
      image: agent
      securityContext: { procMount: Default }
      volumeDevices: [{ name: disk, devicePath: /dev/disk }]
