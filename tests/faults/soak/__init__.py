"""The parts of the soak: tasks, imports, deliveries and pushes under faults. `make soak` runs it at full size."""
