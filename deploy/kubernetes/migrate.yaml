# The other pods refuse to start on an older schema, and so restart until this has run.
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
spec:
  ttlSecondsAfterFinished: 60  # It cannot be edited, so it makes way for the next version's.
  template:
    metadata:
      labels: {app: migrate}
    spec:
      restartPolicy: OnFailure
      containers:
        - name: jobmill
          args: [migrate, --no-input]
          resources:
            requests: {cpu: 100m, memory: 256Mi}
