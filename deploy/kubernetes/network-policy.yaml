# No pod can be called, and each may call only DNS, the servers' ports and the public internet.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: every-pod
spec:
  podSelector:
    matchExpressions:
      - {key: app, operator: In, values: [migrate, scheduler, urgent-worker, web, worker]}
  policyTypes: [Ingress, Egress]
  egress:
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53}
        - {port: 5432}   # PostgreSQL
        - {port: 6432}   # PgBouncer
        - {port: 6379}   # Redis
        - {port: 26379}  # Redis Sentinel
        - {port: 5671, endPort: 5672}  # RabbitMQ
        - {port: 9092, endPort: 9096}  # Kafka
        - {port: 27017}  # MongoDB
    # Feeds, the delivery's API, mail and SQS. One of these on a private address needs a rule of its own.
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
        - ipBlock:
            cidr: 2000::/3
---
# The exception: the namespaces of your ingress controller, KEDA and Prometheus may call the web pods.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: web
spec:
  podSelector:
    matchLabels: {app: web}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchExpressions:
              - {key: kubernetes.io/metadata.name, operator: In, values: [ingress, keda, monitoring]}
      ports:
        - {port: http}
