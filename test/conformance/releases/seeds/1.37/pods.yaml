apiVersion: v1
kind: Pod
metadata: { name: owners }
spec:
  serviceAccountName: runner
  evictionResponders: [{ name: example.com/checkpoint, priority: 5000 }]
  containers:
    - name: main
      image: server
      livenessProbe: { httpGet: { port: 8080, protocol: HTTP2 } }
      readinessProbe: { grpc: { port: 9090, mode: TLS } }
      volumeMounts:
        - { name: scratch, mountPath: /tmp, bindMountOptions: [noexec, nosuid] }
  volumes:
    - { name: scratch, emptyDir: { mode: 1023 } }
    - { name: settings, configMap: { name: settings, defaultUser: 1000, items: [{ key: a, path: a, user: 1001 }] } }
    - { name: keys, secret: { secretName: keys, defaultUser: 1000 } }
    - name: about
      downwardAPI: { defaultUser: 1000, items: [{ path: name, user: 1001, fieldRef: { fieldPath: metadata.name } }] }
    - name: token
      projected: { defaultUser: 1000, sources: [{ serviceAccountToken: { path: token, user: 1001 } }] }
