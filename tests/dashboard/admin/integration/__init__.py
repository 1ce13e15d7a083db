"""Jobs that start in the dashboard and end at another server, each a real one on loopback."""
