# PostgreSQL, the broker and MongoDB are yours to run. docs/kubernetes.md has the steps.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: jobmill

images:
  - name: jobmill
    newName: example.com/jobmill
    newTag: 0.1.0

configMapGenerator:
  - name: jobmill
    literals:
      - ALLOWED_HOSTS=jobmill.example.com
      - BEHIND_TLS=true
      - LOG_FORMAT=json
      - WORKER_PROCESSES=1

# namespace.yaml is applied apart, so that deleting these never takes your secrets and servers with them.
resources:
  - migrate.yaml
  - web.yaml
  - workers.yaml
  - scheduler.yaml
  - deliveries.yaml
  - network-policy.yaml
  - autoscaling.yaml  # Needs KEDA. Without it, remove this line and scale `worker` by hand.

components:
  # - cron-tick       # A CronJob sends the ticks, in place of the scheduler's Deployment.
  # - lease-election  # Workers elect their leader with a Lease, rather than in PostgreSQL alone.

patches:
  - path: pod.yaml
    target:
      kind: Deployment|Job
