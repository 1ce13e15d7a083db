# A CronJob sends the ticks, in place of the scheduler's Deployment.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - tick.yaml

patches:
  - patch: |
      $patch: delete
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: scheduler
