apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: widgets.example.com }
spec:
  group: example.com
  scope: Namespaced
  names: { plural: widgets, singular: widget, kind: Widget, shortNames: [wd] }
  versions:
    - name: v1
      served: true
      storage: true
      subresources: { status: {} }
      additionalPrinterColumns: [{ name: Size, type: integer, jsonPath: .spec.size }]
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [size]
              x-kubernetes-validations: [{ rule: self.size < 9, message: too large }]
              properties:
                size: { type: integer, minimum: 0, default: 1, enum: [1, 2] }
                port: { x-kubernetes-int-or-string: true, anyOf: [{ type: integer }, { type: string }] }
                tags: { type: array, items: { type: string }, x-kubernetes-list-type: set }
                extra: { type: object, additionalProperties: true, nullable: true, example: { a: [1] } }
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: { name: inject }
webhooks:
  - name: inject.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    reinvocationPolicy: IfNeeded
    clientConfig: { service: { name: hook, namespace: tools, path: /inject, port: 8443 }, caBundle: aGk= }
    namespaceSelector: { matchLabels: { inject: 'yes' } }
    rules: [{ apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods], scope: '*' }]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: { name: guard }
webhooks:
  - name: guard.example.com
    admissionReviewVersions: [v1, v1beta1]
    sideEffects: NoneOnDryRun
    failurePolicy: Ignore
    clientConfig: { url: 'https://guard.example.com/check' }
    matchConditions: [{ name: always, expression: 'true' }]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: replicas }
spec:
  matchConstraints:
    resourceRules: [{ apiGroups: [apps], apiVersions: ['*'], operations: ['*'], resources: [deployments] }]
  variables: [{ name: count, expression: object.spec.replicas }]
  validations: [{ expression: variables.count < 5, reason: Forbidden }]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: { name: replicas }
spec: { policyName: replicas, validationActions: [Deny, Audit], paramRef: { name: limits, parameterNotFoundAction: Deny } }
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: disk }
spec:
  capacity: { storage: 1Ti }
  accessModes: [ReadWriteOnce]
  storageClassName: local
  claimRef: { name: data, namespace: shop }
  local: { path: /mnt/disk }
  nodeAffinity: { required: { nodeSelectorTerms: [{ matchExpressions: [{ key: zone, operator: In, values: [a] }] }] } }
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: share }
spec:
  capacity: { storage: 5Gi }
  accessModes: [ReadWriteMany]
  mountOptions: [hard]
  csi: { driver: nfs.example.com, volumeHandle: share, volumeAttributes: { server: nas } }
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: fast }
provisioner: disk.example.com
reclaimPolicy: Retain
volumeBindingMode: WaitForFirstConsumer
parameters: { type: ssd }
allowedTopologies: [{ matchLabelExpressions: [{ key: zone, values: [a] }] }]
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: { name: disk.example.com }
spec: { attachRequired: false, fsGroupPolicy: File, volumeLifecycleModes: [Persistent, Ephemeral] }
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: { name: db-1, labels: { kubernetes.io/service-name: db } }
addressType: IPv4
ports: [{ name: '', port: 5432, protocol: TCP }]
endpoints: [{ addresses: [10.0.0.4], conditions: { ready: true } }]
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: { name: batch }
spec:
  priorityLevelConfiguration: { name: batch }
  distinguisherMethod: { type: ByUser }
  rules:
    - subjects: [{ kind: Group, group: { name: batch } }]
      nonResourceRules: [{ verbs: ['*'], nonResourceURLs: [/healthz] }]
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: { name: batch }
spec: { type: Limited, limited: { nominalConcurrencyShares: 5, limitResponse: { type: Reject } } }
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: { name: sandbox }
handler: runsc
overhead: { podFixed: { cpu: 250m } }
scheduling: { nodeSelector: { sandbox: 'true' }, tolerations: [{ key: sandbox, operator: Exists }] }
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: { name: public }
spec: { controller: example.com/ingress }
---
apiVersion: v1
kind: ResourceQuota
metadata: { name: team }
spec: { hard: { pods: 10, requests.example.com/gpu: 4, gpu.example.com.deviceclass.resource.k8s.io/devices: 4 } }
---
apiVersion: v1
kind: Node
metadata: { name: a }
spec: { podCIDR: 10.1.0.0/24, taints: [{ key: gpu, effect: NoSchedule }] }
