global:
  scrape_interval: 30s
  evaluation_interval: 30s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: jobmill
    authorization:
      credentials_file: /run/secrets/metrics_token
    static_configs:
      - targets: ["web:8000"]
