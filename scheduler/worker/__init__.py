"""The inside of a worker process."""
