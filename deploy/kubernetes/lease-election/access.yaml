apiVersion: v1
kind: ServiceAccount
metadata:
  name: worker
---
# One Lease, and nothing else. Workers create it with a PUT, so even `create` is held to its name.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: election
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [jobmill-leader]
    verbs: [get, create, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: election
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: election}
subjects:
  - {kind: ServiceAccount, name: worker}
