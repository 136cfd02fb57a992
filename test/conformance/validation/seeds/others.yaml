apiVersion: v1
kind: ConfigMap
metadata: { name: settings, labels: { app: web } }
data: { app.yaml: text }
binaryData: { logo.png: aGk= }
---
apiVersion: v1
kind: Secret
metadata: { name: tls }
type: kubernetes.io/tls
data: { tls.crt: aGk= }
stringData: { tls.key: text }
---
apiVersion: v1
kind: Namespace
metadata:
  name: fresh
  labels: { pod-security.kubernetes.io/enforce: baseline, pod-security.kubernetes.io/enforce-version: v1.35 }
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: app, annotations: { example.com/role: reader } }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: data }
spec:
  accessModes: [ReadWriteOnce]
  dataSourceRef: { apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly }
  resources: { requests: { storage: 1Gi } }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: 'app:reader' }
rules: [{ apiGroups: [''], resources: [pods], verbs: [get] }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: 'app:reader' }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view }
subjects: [{ kind: ServiceAccount, name: app, namespace: shop }]
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: { name: high }
value: 1000
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: web }
spec: { minAvailable: 1, selector: { matchLabels: { app: web } } }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: web, annotations: { kubernetes.io/ingress.class: public } }
spec:
  ingressClassName: public
  tls: [{ hosts: ['*.example.com'], secretName: tls }]
  defaultBackend: { service: { name: web, port: { name: http } } }
  rules:
    - host: shop.example.com
      http:
        paths: [{ path: /cart, pathType: Prefix, backend: { service: { name: cart, port: { number: 80 } } } }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: web }
spec:
  podSelector: { matchLabels: { app: web } }
  policyTypes: [Ingress, Egress]
  ingress: [{ from: [{ podSelector: { matchLabels: { app: proxy } } }], ports: [{ port: http }] }]
  egress: [{ to: [{ ipBlock: { cidr: 10.0.0.0/8, except: [10.1.0.0/16] } }], ports: [{ port: 80, endPort: 90 }] }]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: web }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }
  minReplicas: 2
  maxReplicas: 10
  metrics: [{ type: Resource, resource: { name: cpu, target: { type: Utilization, averageUtilization: 70 } } }]
---
apiVersion: v1
kind: Secret
metadata: { name: registry }
type: kubernetes.io/dockerconfigjson
stringData: { .dockerconfigjson: '{"auths": {}}' }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: monitoring }
aggregationRule: { clusterRoleSelectors: [{ matchLabels: { monitoring: 'true' } }] }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: queue }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: worker }
  maxReplicas: 10
  behavior:
    scaleDown:
      stabilizationWindowSeconds: 300
      selectPolicy: Min
      tolerance: 50m
      policies: [{ type: Percent, value: 10, periodSeconds: 60 }]
  metrics:
    - type: External
      external: { metric: { name: depth, selector: { matchLabels: { queue: a } } }, target: { type: Value, value: 30 } }
    - { type: Pods, pods: { metric: { name: rate }, target: { type: AverageValue, averageValue: 1k } } }
    - type: Object
      object:
        describedObject: { apiVersion: networking.k8s.io/v1, kind: Ingress, name: web }
        metric: { name: hits }
        target: { type: Value, value: 2k }
    - type: ContainerResource
      containerResource: { name: cpu, container: main, target: { type: Utilization, averageUtilization: 60 } }
