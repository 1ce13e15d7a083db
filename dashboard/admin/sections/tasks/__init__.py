"""Background work: tasks, queues, workers and schedules."""
