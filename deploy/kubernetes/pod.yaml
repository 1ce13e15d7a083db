# What every pod has in common. kustomization.yaml merges it into each workload.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: every-workload
spec:
  template:
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40  # Running tasks get TASK_DRAIN_SECONDS to end.
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: jobmill
          image: jobmill
          envFrom:
            - configMapRef: {name: jobmill}
            - secretRef: {name: jobmill}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: deliveries, mountPath: /var/lib/jobmill/data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: deliveries
          persistentVolumeClaim: {claimName: deliveries}
        - name: tmp
          emptyDir: {}
