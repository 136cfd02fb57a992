import type { FaultRule } from '../apiserver/fault';
import { faultRule } from './faultRule';
import type { Manual, Rule } from './rule';

const MANUALS: Readonly<Partial<Record<FaultRule, Manual>>> = {
  'missing-field': {
    summary: 'A field that the API server insists on is missing or empty.',
    details:
      'This follows what the server does, not what its schema marks as required. ' +
      'It is not reported beside an unknown field that may be a slip for it, nor in a patch. ' +
      'Where a stray dash splits one entry of a list in two, there is one finding, and its fix joins them.',
    example: `apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: gpu
spec:
  devices:
    requests:
      - name: gpu
        exactly:
          count: 2
`,
  },
  'invalid-name': {
    summary: 'A name, key or label value has characters or a length that the API server refuses.',
    details: 'The fix changes this one place. Use Rename for a name that other places refer to.',
    example: `apiVersion: v1
kind: ServiceAccount
metadata:
  name: Model_Server
`,
  },
  'invalid-value': {
    summary: 'A value has the right type, but is out of range or badly formed.',
    example: `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
      image: nginx
  volumes:
    - name: keys
      secret:
        secretName: keys
        defaultMode: 644
`,
  },
  'conflicting-fields': {
    summary: 'A field is not allowed where it stands, or contradicts another.',
    example: `apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: gpus
spec:
  devices:
    requests:
      - name: gpus
        exactly:
          deviceClassName: gpu.example.com
          allocationMode: All
          count: 2
`,
  },
  'duplicate-entry': {
    summary: 'Two entries of a list share a name, port or path that must be unique.',
    example: `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  initContainers:
    - name: web
      image: busybox
  containers:
    - name: web
      image: nginx
`,
  },
  'limit-exceeded': {
    summary: 'A list, map or block of data is larger than the API server allows.',
    example: `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
      image: nginx
  dnsConfig:
    nameservers: [10.0.0.1, 10.0.0.2, 10.0.0.3, 10.0.0.4]
`,
  },
  'undeclared-name': {
    summary: 'A name refers to a volume, claim, request, capacity or container that the same object does not declare.',
    details:
      'In the pod spec of a custom resource, only claims are checked, and the finding is a warning: ' +
      'the server accepts the object, then refuses its pods.',
    example: `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
      image: nginx
      volumeMounts:
        - name: cahce
          mountPath: /cache
  volumes:
    - name: cache
      emptyDir: {}
`,
  },
  'invalid-resources': {
    summary: 'Requests and limits name a resource that does not exist, or do not add up.',
    details:
      'A request cannot be above its limit. For huge pages and extended resources such as `nvidia.com/gpu`, it must ' +
      "equal the limit. A pod's own `resources` must hold what its containers ask for.",
    example: `apiVersion: v1
kind: Pod
metadata:
  name: train
spec:
  containers:
    - name: train
      image: trainer
      resources:
        requests:
          memory: 8Gi
        limits:
          memory: 4Gi
`,
  },
  'selector-mismatch': {
    summary: "A controller's selector does not match the labels of its own pod template.",
    example: `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: site
    spec:
      containers:
        - name: web
          image: nginx
`,
  },
  'user-namespace-conflict': {
    summary: 'A pod combines `hostUsers` with a setting that the API server refuses.',
    details:
      '`hostUsers: false` rules out `hostPID`, `hostIPC` and `volumeDevices`, and `hostNetwork` unless the gate ' +
      '`UserNamespacesHostNetworkSupport` is listed as on. `procMount: Unmasked` needs it. A Windows pod cannot have ' +
      '`hostUsers` at all. In a custom resource, the finding is a warning.',
    example: `apiVersion: v1
kind: Pod
metadata:
  name: build
spec:
  hostUsers: false
  hostPID: true
  containers:
    - name: build
      image: builder
`,
  },
};

export const validationRules = Object.entries(MANUALS).map(([name, manual]): Rule => ({
  ...faultRule(name as FaultRule),
  manual,
}));
