apiVersion: v1
kind: Service
metadata:
  name: web
  annotations: { service.kubernetes.io/topology-mode: Auto, service.kubernetes.io/topology-aware-hints: Auto }
spec:
  selector: { app: web }
  externalIPs: [192.0.2.1]
  internalTrafficPolicy: Local
  trafficDistribution: PreferSameZone
  sessionAffinity: ClientIP
  sessionAffinityConfig: { clientIP: { timeoutSeconds: 600 } }
  ports:
    - { name: http, port: 80, targetPort: http, appProtocol: kubernetes.io/h2c }
    - { name: dns, port: 53, targetPort: 5353, protocol: UDP }
---
apiVersion: v1
kind: Service
metadata: { name: headless }
spec:
  type: ClusterIP
  clusterIP: None
  clusterIPs: [None]
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  publishNotReadyAddresses: true
  selector: { app: db }
---
apiVersion: v1
kind: Service
metadata: { name: public }
spec:
  type: LoadBalancer
  loadBalancerClass: example.com/fast
  loadBalancerSourceRanges: [192.0.2.0/24]
  allocateLoadBalancerNodePorts: true
  externalTrafficPolicy: Local
  healthCheckNodePort: 30100
  ports: [{ port: 443, nodePort: 30443 }]
---
apiVersion: v1
kind: Service
metadata: { name: on-nodes }
spec:
  type: NodePort
  clusterIP: 10.96.0.20
  ports: [{ port: 80, nodePort: 30080 }]
---
apiVersion: v1
kind: Service
metadata: { name: elsewhere }
spec: { type: ExternalName, externalName: db.example.com }
