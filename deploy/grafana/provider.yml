apiVersion: 1
providers:
  - name: Jobmill
    type: file
    options:
      path: /etc/grafana/dashboards
