"""A long run of tasks, imports, deliveries and pushes under faults. `python -m benchmarks.soak` runs it."""
