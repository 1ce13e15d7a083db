"""A schedule's rule, and the times (slots) at which it is due. Pure, with the time passed in."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
SHORTEST_INTERVAL = timedelta(seconds=1)
LONGEST_INTERVAL = timedelta(days=3660)
# A slot that is later than this was missed, not merely delayed.
MISSED_AFTER = timedelta(seconds=15)
CRON_ALIASES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}


@dataclass(frozen=True)
class Rule:
    """A cron rule in a time zone, or an interval counted from 1970 so that every process agrees."""

    cron: str = ""
    interval: timedelta | None = None
    zone: str = "UTC"

    def slots_after(self, moment: datetime) -> Iterator[datetime]:
        if interval := self.interval:
            return (EPOCH + interval * step for step in count((moment - EPOCH) // interval + 1))
        slots = (slot.astimezone(UTC) for slot in self._cron_from(moment.astimezone(ZoneInfo(self.zone))))
        # Started inside the hour that a clock change repeats, cron would offer that hour's first pass.
        return (slot for slot in slots if slot > moment)

    def check(self, now: datetime) -> None:
        """Raise ValueError with the reason if the rule cannot be used."""
        if bool(self.cron) == (self.interval is not None):
            raise ValueError("Give either a cron rule or an interval.")
        if self.interval is not None and not SHORTEST_INTERVAL <= self.interval <= LONGEST_INTERVAL:
            raise ValueError("The interval must be between one second and ten years.")
        try:
            ZoneInfo(self.zone)
        except (KeyError, OSError, ValueError):
            raise ValueError(f"{self.zone!r} is not a time zone such as Europe/Paris.") from None
        try:
            next(self.slots_after(now))
        except CronSimError as error:
            raise ValueError(f"{self.cron!r} is not a cron rule: {error}.") from None
        except StopIteration:
            raise ValueError(f"{self.cron!r} never comes round.") from None

    def in_words(self) -> str:
        if self.interval:
            return f"Every {interval_in_words(self.interval).removeprefix('1 ')}"
        return f"{self._cron_from(EPOCH).explain()} ({self.zone})"

    def _cron_from(self, moment: datetime) -> CronSim:
        return CronSim(CRON_ALIASES.get(self.cron, self.cron), moment)


def interval_in_words(interval: timedelta) -> str:
    seconds = interval.total_seconds()
    units = (("day", 86_400), ("hour", 3_600), ("minute", 60))
    unit, size = next(((unit, size) for unit, size in units if seconds % size == 0), ("second", 1))
    return f"{seconds / size:g} {unit}{'' if seconds == size else 's'}"
