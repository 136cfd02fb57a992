apiVersion: v1
kind: Pod
metadata:
  name: web
  namespace: shop
  labels: { example.com/tier: front }
  annotations: { example.com/note: any text, controller.kubernetes.io/pod-deletion-cost: '10' }
  finalizers: [example.com/keep]
  ownerReferences:
    - { apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: 0a1b, controller: true }
spec:
  serviceAccountName: web
  serviceAccount: web
  priorityClassName: high
  runtimeClassName: sandbox
  schedulerName: default-scheduler
  preemptionPolicy: Never
  terminationGracePeriodSeconds: 10
  imagePullSecrets: [{ name: registry }]
  readinessGates: [{ conditionType: example.com/ready }]
  containers:
    - name: web
      image: web:1
      imagePullPolicy: IfNotPresent
      command: [serve]
      args: [--fast]
      workingDir: /srv
      terminationMessagePolicy: File
      ports:
        - { name: http, containerPort: 8080, protocol: TCP }
        - { name: dns, containerPort: 53, hostPort: 53, hostIP: 10.0.0.1, protocol: UDP }
    - name: proxy
      image: proxy:1
      ports: [{ name: admin, containerPort: 9000, hostPort: 9000 }]
---
apiVersion: v1
kind: Pod
metadata: { generateName: env- }
spec:
  volumes: [{ name: settings, emptyDir: {} }]
  containers:
    - name: main
      image: app
      envFrom:
        - { prefix: APP_, configMapRef: { name: settings, optional: true } }
        - { secretRef: { name: keys } }
      env:
        - { name: MODE, value: fast }
        - { name: POD, valueFrom: { fieldRef: { apiVersion: v1, fieldPath: metadata.name } } }
        - { name: TEAM, valueFrom: { fieldRef: { fieldPath: "metadata.labels['team']" } } }
        - { name: CPUS, valueFrom: { resourceFieldRef: { containerName: main, resource: limits.cpu, divisor: 1m } } }
        - { name: BYTES, valueFrom: { resourceFieldRef: { resource: requests.memory, divisor: 1Mi } } }
        - { name: LEVEL, valueFrom: { configMapKeyRef: { name: settings, key: log.level } } }
        - { name: KEY, valueFrom: { secretKeyRef: { name: keys, key: api-key } } }
        - { name: FILE, valueFrom: { fileKeyRef: { volumeName: settings, path: app.env, key: FILE } } }
---
apiVersion: v1
kind: Pod
metadata: { name: resources }
spec:
  containers:
    - name: main
      image: app
      resizePolicy:
        - { resourceName: cpu, restartPolicy: NotRequired }
        - { resourceName: memory, restartPolicy: RestartContainer }
      resources:
        requests: { cpu: 500m, memory: 1Gi, example.com/gpu: 1, hugepages-2Mi: 4Mi }
        limits: { cpu: 2, memory: 2Gi, ephemeral-storage: 1Gi, example.com/gpu: 1, hugepages-2Mi: 4Mi }
---
apiVersion: v1
kind: Pod
metadata: { name: pod-resources }
spec:
  resources:
    requests: { cpu: 2, memory: 2Gi }
    limits: { cpu: 4, memory: 4Gi, hugepages-2Mi: 8Mi }
  initContainers:
    - { name: sidecar, image: app, restartPolicy: Always, resources: { requests: { cpu: 500m } } }
    - { name: setup, image: app, resources: { requests: { cpu: 1 }, limits: { memory: 1Gi } } }
  containers:
    - { name: main, image: app, resources: { requests: { cpu: 1 }, limits: { cpu: 3, hugepages-2Mi: 4Mi } } }
    - { name: helper, image: app, resources: { limits: { memory: 1Gi } } }
---
apiVersion: v1
kind: Pod
metadata: { name: probes }
spec:
  containers:
    - name: main
      image: app
      livenessProbe:
        httpGet: { path: /live, port: http, scheme: HTTPS, httpHeaders: [{ name: X-Probe, value: live }] }
        initialDelaySeconds: 5
        timeoutSeconds: 2
        periodSeconds: 10
        successThreshold: 1
        failureThreshold: 3
        terminationGracePeriodSeconds: 5
      readinessProbe: { tcpSocket: { port: 8080 }, successThreshold: 2 }
      startupProbe: { grpc: { port: 9090, service: health } }
      lifecycle:
        postStart: { exec: { command: [warm] } }
        preStop: { sleep: { seconds: 5 } }
---
apiVersion: v1
kind: Pod
metadata: { name: init }
spec:
  os: { name: linux }
  terminationGracePeriodSeconds: 20
  initContainers:
    - name: sidecar
      image: proxy
      restartPolicy: Always
      startupProbe: { exec: { command: [ready] } }
      lifecycle: { preStop: { httpGet: { port: 80 } }, stopSignal: SIGINT }
    - name: setup
      image: tools
      ports: [{ containerPort: 80, hostPort: 80 }]
      restartPolicy: Never
      restartPolicyRules:
        - { action: Restart, exitCodes: { operator: In, values: [42] } }
  containers:
    - { name: main, image: app, restartPolicy: OnFailure }
---
apiVersion: v1
kind: Pod
metadata: { name: files }
spec:
  containers:
    - name: main
      image: app
      securityContext: { privileged: true }
      volumeMounts:
        - { name: settings, mountPath: /etc/app, subPath: app.yaml, readOnly: true, recursiveReadOnly: Enabled }
        - { name: scratch, mountPath: /tmp, subPathExpr: $(POD) }
        - { name: host, mountPath: /host, mountPropagation: Bidirectional }
        - { name: model, mountPath: /model }
      volumeDevices: [{ name: data, devicePath: /dev/data }]
  volumes:
    - name: settings
      configMap: { name: settings, defaultMode: 420, items: [{ key: app, path: app.yaml, mode: 256 }] }
    - { name: keys, secret: { secretName: keys, defaultMode: 256, items: [{ key: tls, path: tls/key }] } }
    - { name: scratch, emptyDir: { medium: Memory, sizeLimit: 1Gi } }
    - { name: host, hostPath: { path: /var/lib, type: Directory } }
    - { name: data, persistentVolumeClaim: { claimName: data } }
    - { name: model, image: { reference: model:1, pullPolicy: Always } }
    - { name: share, nfs: { server: files.example.com, path: /exports } }
    - name: vault
      csi: { driver: vault.example.com, volumeAttributes: { role: app }, nodePublishSecretRef: { name: vault } }
---
apiVersion: v1
kind: Pod
metadata: { name: projections }
spec:
  serviceAccountName: app
  containers: [{ name: main, image: app }]
  volumes:
    - name: about
      downwardAPI:
        defaultMode: 420
        items:
          - { path: labels, mode: 256, fieldRef: { fieldPath: metadata.labels } }
          - { path: cpus, resourceFieldRef: { containerName: main, resource: limits.cpu } }
    - name: all
      projected:
        defaultMode: 420
        sources:
          - serviceAccountToken: { path: token, audience: vault, expirationSeconds: 3600 }
          - configMap: { name: roots, items: [{ key: ca, path: ca.crt }] }
          - secret: { name: keys, items: [{ key: key, path: key }] }
          - downwardAPI: { items: [{ path: namespace, fieldRef: { fieldPath: metadata.namespace } }] }
---
apiVersion: v1
kind: Pod
metadata: { name: certificates }
spec:
  serviceAccountName: app
  containers: [{ name: main, image: app }]
  volumes:
    - name: trust
      projected:
        sources:
          - clusterTrustBundle: { name: roots, path: named.pem }
          - clusterTrustBundle: { signerName: example.com/ca, labelSelector: { matchLabels: { live: x } }, path: ca.pem }
          - podCertificate:
              signerName: example.com/ca
              keyType: ED25519
              maxExpirationSeconds: 7200
              keyPath: key.pem
              certificateChainPath: chain.pem
              userAnnotations: { example.com/use: server }
---
apiVersion: v1
kind: Pod
metadata: { name: ephemeral }
spec:
  containers: [{ name: main, image: app }]
  volumes:
    - name: scratch
      ephemeral:
        volumeClaimTemplate:
          metadata: { labels: { use: scratch } }
          spec:
            accessModes: [ReadWriteOnce, ReadOnlyMany]
            storageClassName: fast
            volumeAttributesClassName: gold
            volumeMode: Filesystem
            selector: { matchLabels: { disk: ssd } }
            dataSource: { kind: PersistentVolumeClaim, name: seed }
            dataSourceRef: { kind: PersistentVolumeClaim, name: seed }
            resources: { requests: { storage: 1Gi } }
---
apiVersion: v1
kind: Pod
metadata: { name: old-volumes }
spec:
  containers: [{ name: main, image: app }]
  volumes:
    - { name: aws, awsElasticBlockStore: { volumeID: vol-1, partition: 1 } }
    - { name: gce, gcePersistentDisk: { pdName: disk, partition: 1 } }
    - { name: azure-disk, azureDisk: { diskName: disk, diskURI: /subscriptions/1/disk, kind: Managed } }
    - { name: azure-file, azureFile: { secretName: keys, shareName: share } }
    - { name: cephfs, cephfs: { monitors: [ceph] } }
    - { name: rbd, rbd: { monitors: [ceph], image: disk } }
    - { name: cinder, cinder: { volumeID: disk, secretRef: { name: keys } } }
    - { name: fc, fc: { targetWWNs: [500a], lun: 1 } }
    - { name: flex, flexVolume: { driver: example.com/flex, options: { size: big } } }
    - { name: flocker, flocker: { datasetName: data } }
    - { name: git, gitRepo: { repository: repo, directory: src } }
    - { name: gluster, glusterfs: { endpoints: gluster, path: data } }
    - { name: iscsi, iscsi: { targetPortal: portal, iqn: 'iqn.2026-01.com.example:disk', lun: 0 } }
    - { name: photon, photonPersistentDisk: { pdID: disk } }
    - { name: portworx, portworxVolume: { volumeID: disk } }
    - { name: quobyte, quobyte: { registry: 'registry:7861', volume: data } }
    - { name: scaleio, scaleIO: { gateway: gateway, system: one, volumeName: data } }
    - { name: storageos, storageos: { volumeName: data, volumeNamespace: shop } }
    - { name: vsphere, vsphereVolume: { volumePath: disk.vmdk } }
---
apiVersion: v1
kind: Pod
metadata: { name: nodes }
spec:
  containers: [{ name: main, image: app }]
  nodeSelector: { kubernetes.io/os: linux }
  schedulingGates: [{ name: example.com/quota }]
  tolerations:
    - { key: example.com/gpu, operator: Equal, value: present, effect: NoSchedule }
    - { key: unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 60 }
    - { operator: Exists }
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions:
              - { key: zone, operator: In, values: [east, west] }
              - { key: cores, operator: Gt, values: ['8'] }
            matchFields:
              - { key: metadata.name, operator: NotIn, values: [node-a] }
      preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 10
          preference:
            matchExpressions: [{ key: ssd, operator: Exists }, { key: zone, operator: NotIn, values: [north] }]
---
apiVersion: v1
kind: Pod
metadata: { name: graded }
spec:
  containers: [{ name: main, image: app }]
  nodeName: node-a
  activeDeadlineSeconds: 600
  restartPolicy: Never
  tolerations: [{ key: grade, operator: Gt, value: '3' }]
---
apiVersion: v1
kind: Pod
metadata: { name: neighbours, labels: { release: one, tenant: shop } }
spec:
  containers: [{ name: main, image: app }]
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: example.com/zone
          labelSelector: { matchLabels: { app: cache } }
          namespaces: [shop]
          matchLabelKeys: [release]
          mismatchLabelKeys: [tenant]
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 100
          podAffinityTerm:
            topologyKey: kubernetes.io/hostname
            labelSelector: { matchExpressions: [{ key: app, operator: In, values: [web] }] }
            namespaceSelector: { matchExpressions: [{ key: tenant, operator: Exists }] }
  topologySpreadConstraints:
    - maxSkew: 1
      minDomains: 2
      topologyKey: example.com/zone
      whenUnsatisfiable: DoNotSchedule
      labelSelector: { matchLabels: { app: web } }
      matchLabelKeys: [release]
      nodeAffinityPolicy: Honor
      nodeTaintsPolicy: Ignore
    - { maxSkew: 2, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway }
---
apiVersion: v1
kind: Pod
metadata: { name: dns }
spec:
  containers: [{ name: main, image: app }]
  hostname: one
  subdomain: workers
  setHostnameAsFQDN: true
  dnsPolicy: None
  dnsConfig:
    nameservers: [10.0.0.10, 'fd00::10']
    searches: [svc.example.com]
    options: [{ name: ndots, value: '2' }]
  hostAliases: [{ ip: 10.0.0.2, hostnames: [db.example.com] }]
---
apiVersion: v1
kind: Pod
metadata: { name: renamed }
spec:
  containers: [{ name: main, image: app }]
  hostnameOverride: one.example.com
  shareProcessNamespace: true
---
apiVersion: v1
kind: Pod
metadata: { name: host-network }
spec:
  hostNetwork: true
  containers:
    - { name: main, image: app, ports: [{ containerPort: 80, hostPort: 80 }, { containerPort: 443 }] }
---
apiVersion: v1
kind: Pod
metadata:
  name: confined
  annotations:
    container.apparmor.security.beta.kubernetes.io/main: localhost/app
    seccomp.security.alpha.kubernetes.io/pod: runtime/default
spec:
  securityContext:
    runAsUser: 1000
    runAsGroup: 1000
    runAsNonRoot: true
    fsGroup: 2000
    fsGroupChangePolicy: OnRootMismatch
    supplementalGroups: [3000]
    supplementalGroupsPolicy: Strict
    seLinuxChangePolicy: Recursive
    seLinuxOptions: { level: s0 }
    seccompProfile: { type: RuntimeDefault }
    appArmorProfile: { type: RuntimeDefault }
    sysctls: [{ name: net.core.somaxconn, value: '1024' }, { name: kernel.shmmax, value: '1' }]
  containers:
    - name: main
      image: app
      securityContext:
        runAsUser: 1001
        runAsGroup: 0
        privileged: false
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: { add: [NET_ADMIN], drop: [ALL] }
        seccompProfile: { type: Localhost, localhostProfile: profiles/app.json }
        appArmorProfile: { type: Localhost, localhostProfile: app }
---
apiVersion: v1
kind: Pod
metadata: { name: windows }
spec:
  os: { name: windows }
  hostNetwork: true
  securityContext:
    windowsOptions: { hostProcess: true, runAsUserName: 'NT AUTHORITY\SYSTEM' }
  containers:
    - name: main
      image: app
      securityContext:
        windowsOptions: { hostProcess: true, gmsaCredentialSpecName: web, gmsaCredentialSpec: spec }
