apiVersion: apps/v1
kind: StatefulSet
metadata: { name: recreated }
spec:
  updateStrategy: { type: Recreate }
  selector: { matchLabels: { app: a } }
  template:
    metadata: { labels: { app: a } }
    spec:
      containers: [{ name: main, image: server }]
