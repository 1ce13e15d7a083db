"""The tasks that run followers."""

from datetime import timedelta

import dramatiq

from importer.listings.followers.registry import active_followers


@dramatiq.actor
def follow_changes(name: str) -> int:
    follower = active_followers().get(name)
    return follower.work() if follower else 0


@dramatiq.actor(queue_name="system", schedule=timedelta(minutes=1))
def check_followers() -> None:
    """Wake each follower that is behind. A crash can lose the signal that should have woken it."""
    for follower in active_followers().values():
        if follower.backlog(most=1).due:
            follower.send_task()
