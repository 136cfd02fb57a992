apiVersion: example.com/v1
kind: Shape
metadata: { name: plain, namespace: ml, labels: { app: a }, annotations: { note: a }, finalizers: [keep] }
spec:
  replicas: 2
  model: llama
  mode: Exact
  tier: 1
  note: a
  level: low
  small: 5
  large: 4
  share: 0.5
  paused: true
  port: http
status: { phase: Ready, replicas: 2 }
---
apiVersion: example.com/v1
kind: Shape
metadata: { generateName: lists- }
spec:
  model: llama
  limits: { cpu: 2, memory: 1Gi }
  flags: { a: 1 }
  weights: [1, 2]
  gaps: [a, null]
  zones: [a, b]
  pairs: [{ a: 1, b: 2 }, { b: 1, a: 2 }]
  ports: [{ number: 80 }, { number: 80, protocol: UDP, name: dns }]
  tuning: { batch: 4, status: { seen: 1 } }
---
apiVersion: example.com/v1
kind: Shape
metadata: { name: open }
spec:
  model: llama
  extra: { free: { a: 1 }, closed: { known: a } }
  anything: [1, { a: b }]
  rows: [{ a: 1 }]
  child: { apiVersion: v1, kind: ConfigMap, metadata: { name: a, namespace: ml, labels: { a: b } }, data: { a: b } }
---
apiVersion: example.com/v1
kind: Shape
metadata: { name: forms }
spec:
  model: llama
  source: { url: a, secret: b }
  address: { type: IP, value: 10.0.0.1 }
  window: { from: 1, to: 2 }
---
apiVersion: example.com/v1beta1
kind: Shape
metadata: { name: old }
spec: { any: thing }
---
apiVersion: example.com/v1alpha1
kind: Shape
metadata: { name: gone }
---
apiVersion: example.com/v1
kind: Service
metadata: { name: 1.formats }
status: { phase: Ready }
spec:
  bsonobjectid: 507f1f77bcf86cd799439011
  byte: YWJj
  cidr: 10.0.0.0/8
  creditcard: 4111 1111 1111 1111
  date: '2026-02-28'
  datetime: '2026-04-22T09:30:00Z'
  duration: 1h30m
  email: a.b@example.com
  hexcolor: '#76b900'
  hostname: gpu-1.example.com
  ipv4: 10.0.0.1
  ipv6: fd00::1
  isbn: 0-321-75104-3
  isbn10: '0321751043'
  isbn13: 978-0321751041
  longname: a.b-c
  shortname: a-b
  mac: 00:1a:2b:3c:4d:5e
  password: a
  rgbcolor: rgb(118, 185, 0)
  ssn: 123-45-6789
  uri: https://example.com/a?b=c
  uuid: 123e4567-e89b-12d3-a456-426614174000
  uuid3: 123e4567-e89b-32d3-a456-426614174000
  uuid4: 123e4567-e89b-42d3-a456-426614174000
  uuid5: 123e4567-e89b-52d3-a456-426614174000
  madeup: a
---
apiVersion: example.com/v1
kind: Pool
metadata: { name: scalars }
spec:
  min: 1
  max: 3
  namespace: ml
  x-ray: true
  team: tuning
  start: '2026-04-22T09:30:00Z'
  day: '2026-04-22'
  lease: 2 days
  key: YWJj
  ratio: 1
  surge: 25%
  memory: 40Gi
---
apiVersion: example.com/v1
kind: Pool
metadata: { name: collections }
spec:
  owner: a
  zones: [a, b, c]
  limits: { gpu: 8, nic: 2 }
  members: [{ name: a, leads: true, weight: 60 }, { name: b, after: a }]
  child: { apiVersion: v1, kind: ConfigMap, metadata: { name: a } }
