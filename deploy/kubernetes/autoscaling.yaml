# KEDA reads the number of due tasks straight from /metrics, so this needs no Prometheus.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: worker
spec:
  scaleTargetRef: {name: worker}
  minReplicaCount: 1
  maxReplicaCount: 10
  triggers:
    - name: due
      type: metrics-api
      metadata:
        url: http://web.jobmill:8000/metrics
        format: prometheus
        valueLocation: jobmill_due_tasks{pool="bulk"}
        authMode: bearer
      authenticationRef: {name: metrics-token}
  advanced:
    # The number of pods is multiplied by this: doubled above 100 due tasks, and halved below 20.
    scalingModifiers:
      formula: "due > 100 ? 2.0 : (due < 20 ? 0.5 : 1.0)"
      metricType: Value
      target: "1"
    horizontalPodAutoscalerConfig:
      behavior:
        scaleUp:
          policies:
            - {type: Percent, value: 100, periodSeconds: 60}
        scaleDown:
          stabilizationWindowSeconds: 300
          policies:
            - {type: Pods, value: 1, periodSeconds: 60}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: metrics-token
spec:
  secretTargetRef:
    - {parameter: token, name: jobmill, key: METRICS_TOKEN}
