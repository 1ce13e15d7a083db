# The pending, processed and failed folders. Every pod must see the same ones.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: deliveries
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 5Gi}
