# A minute gets one tick however many pods send it, so a run that is repeated or overlaps does no harm.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: tick
spec:
  schedule: "* * * * *"
  concurrencyPolicy: Allow  # A pod that is slow to start must not cost the next minute its tick.
  startingDeadlineSeconds: 50
  successfulJobsHistoryLimit: 1
  failedJobsHistoryLimit: 3
  jobTemplate:
    spec:
      activeDeadlineSeconds: 180
      backoffLimit: 2
      # It is confined like the pods of ../pod.yaml, but mounts no delivery folder.
      template:
        metadata:
          labels: {app: scheduler}
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: jobmill
              image: jobmill
              args: [tick]
              envFrom:
                - configMapRef: {name: jobmill}
                - secretRef: {name: jobmill}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              resources:
                requests: {cpu: 100m, memory: 128Mi}
                limits: {memory: 512Mi}
