"""What a process's settings say about delivery, in a form that one process can store and another can read."""

from dataclasses import dataclass
from typing import Self, TypedDict

from django.conf import settings

WHOLE_DAY = [0, 24]


class PaceValues(TypedDict):
    warmup: list[int]  # Each day's quota. An empty list means no quota.
    window: list[int]  # The hours at which sending starts and stops.
    timezone: str
    jitter: list[float]  # The least and the most seconds of random delay.
    max_per_minute: float
    concurrency: int


@dataclass(frozen=True)
class Environment:
    url: str
    folders: list[str]
    pace: PaceValues

    @classmethod
    def own(cls) -> Self:
        is_warming = settings.WARMUP_ENABLED
        return cls(
            url=f"{settings.API_BASE_URL}{settings.API_ENDPOINT}",
            folders=[str(settings.PENDING_DIR), str(settings.PROCESSED_DIR), str(settings.FAILED_DIR)],
            pace=PaceValues(
                warmup=list(settings.WARMUP_SCHEDULE) if is_warming else [],
                window=[settings.WARMUP_START_HOUR, settings.WARMUP_END_HOUR] if is_warming else WHOLE_DAY,
                timezone=settings.TIME_ZONE,
                jitter=[settings.JITTER_MIN_SECONDS, settings.JITTER_MAX_SECONDS],
                max_per_minute=settings.DELIVERY_MAX_PER_MINUTE,
                concurrency=settings.DELIVERY_CONCURRENCY,
            ),
        )
