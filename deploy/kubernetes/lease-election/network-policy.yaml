# Workers may call the API server. `kubectl -n default get endpointslices kubernetes` gives its addresses and port.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: api-server
spec:
  podSelector:
    matchExpressions:
      - {key: app, operator: In, values: [urgent-worker, worker]}
  policyTypes: [Egress]
  egress:
    - to:
        - ipBlock: {cidr: 192.0.2.1/32}
      ports:
        - {port: 443}
        - {port: 6443}
