"""How the scheduler tells the layers above it what happens."""

from django.dispatch import Signal

# Sent once by each worker and scheduler process before it starts its work, with the `queues` that it serves.
process_started = Signal()
# Sent inside the transaction that saves a schedule, with `schedule` and `now`.
schedule_saved = Signal()
