/** A Deployment and its claim template: 60 lines, two objects. */
export function application(index) {
  return `apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: gpu-${index}
  namespace: team-${index % 20}
spec:
  spec:
    devices:
      requests:
        - name: gpu
          exactly:
            deviceClassName: gpu.nvidia.com
            count: ${1 + (index % 4)}
            selectors:
              - cel:
                  expression: device.capacity["gpu.nvidia.com"].memory.compareTo(quantity("${10 + (index % 60)}Gi")) >= 0
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: serve-${index}
  namespace: team-${index % 20}
  labels:
    app: serve-${index}
spec:
  replicas: 2
  selector:
    matchLabels:
      app: serve-${index}
  template:
    metadata:
      labels:
        app: serve-${index}
    spec:
      hostUsers: false
      resourceClaims:
        - name: gpu
          resourceClaimTemplateName: gpu-${index}
      containers:
        - name: main
          image: registry.example/serve:${index}
          args: ["--port", "8080"]
          env:
            - name: MODEL
              value: model-${index}
          ports:
            - name: http
              containerPort: 8080
          readinessProbe:
            httpGet:
              path: /ready
              port: http
          resources:
            requests:
              cpu: 500m
            limits:
              memory: 16Gi
            claims:
              - name: gpu
`;
}

/** One file of at least this many lines. */
export function applications(lines) {
  return Array.from({ length: Math.ceil(lines / 60) }, (_, index) => application(index)).join('---\n');
}

export function applicationFiles(count) {
  return Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`team-${index % 20}/serve-${index}.yaml`, application(index)]),
  );
}
