# Workers elect their leader with a Lease.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - access.yaml
  - network-policy.yaml

patches:
  - path: pod.yaml
    target:
      kind: Deployment
      name: worker|urgent-worker
