"""What probes and Prometheus ask of the web server."""
