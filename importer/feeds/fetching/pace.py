"""The pace of requests that all workers share."""

import time

from django.db import transaction
from django.db.models.functions import Greatest
from django.utils import timezone

from importer.feeds.models import HostPace
from importer.http.pace import Allowance

# Deferring a task takes about as long as a very short wait, so a run sits out a few of those.
_LONGEST_SLEEP_SECONDS = 1.0
_ALL_SLEEPS_SECONDS = 5.0


class SharedPace:
    def __init__(self) -> None:
        self.longest_sleep = _LONGEST_SLEEP_SECONDS
        self._slept = 0.0

    def take(self, name: str, allowance: Allowance | None) -> float:
        hosts, now = HostPace.objects.filter(name=name), timezone.now().timestamp()
        if allowance is None:
            return max(0, (hosts.values_list("held_until", flat=True).first() or 0) - now)
        with transaction.atomic():
            host, _ = hosts.select_for_update().get_or_create(name=name)
            now = timezone.now().timestamp()
            wait = max(0, host.held_until - now) or allowance.take(host.recent, now)
            if wait > self.longest_sleep:
                # Imports that have to wait come back one by one at the allowed rate, and not as a crowd.
                wait = max(wait, host.queue_ends_at + allowance.seconds / allowance.requests - now)
                host.queue_ends_at = now + wait
            host.save(update_fields=["recent", "queue_ends_at"])
        return wait

    def hold(self, name: str, seconds: float) -> None:
        until = timezone.now().timestamp() + seconds
        HostPace.objects.get_or_create(name=name)
        HostPace.objects.filter(name=name).update(held_until=Greatest("held_until", until))

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)
        self._slept += seconds
        self.longest_sleep = min(_LONGEST_SLEEP_SECONDS, _ALL_SLEEPS_SECONDS - self._slept)
