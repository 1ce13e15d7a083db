# Workers have no liveness probe: they restart their own processes, and wait out a server's outage.

# Imports and your own actors. autoscaling.yaml sets the number of pods.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  selector:
    matchLabels: {app: worker}
  template:
    metadata:
      labels: {app: worker}
    spec:
      containers:
        - name: jobmill
          args: [rundramatiq, --exclude-queues, system, delivery]
          startupProbe:
            exec:
              command: [jobmill, healthcheck, worker]
            timeoutSeconds: 20
            failureThreshold: 30
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {memory: 2Gi}
---
# Ticks, deliveries and the mirror, which must not wait behind imports.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: urgent-worker
spec:
  replicas: 2
  selector:
    matchLabels: {app: urgent-worker}
  template:
    metadata:
      labels: {app: urgent-worker}
    spec:
      containers:
        - name: jobmill
          args: [rundramatiq, --processes, "1", --queues, system, delivery]
          startupProbe:
            exec:
              command: [jobmill, healthcheck, worker]
            timeoutSeconds: 20
            failureThreshold: 30
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 2Gi}
