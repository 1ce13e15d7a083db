"""The APIs that Jobmill sends to."""

from pathlib import Path
from typing import NamedTuple, cast
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models

from importer.delivery.environment import WHOLE_DAY, Environment, PaceValues
from importer.delivery.errors import Refused
from importer.http.secrets import redact_url
from scheduler.periodic.pacing import Pace

DEFAULT = "default"


class Folders(NamedTuple):
    pending: Path
    processed: Path
    failed: Path


class TargetQuerySet(models.QuerySet["Target"]):
    def named(self, name: str) -> "Target":
        """Raises Refused. The target `default` exists even while it has no row."""
        if target := name.isprintable() and self.filter(name=name).first():
            return target
        if name == DEFAULT:
            return Target()
        raise Refused(f"There is no target {name}. These exist: {', '.join(map(str, self.every()))}.")

    def every(self) -> list["Target"]:
        """`default` first, and the others by name."""
        stored = {target.name: target for target in self.order_by("name")}
        return [stored.pop(DEFAULT, Target()), *stored.values()]


class Target(models.Model):
    """An API, and how to send to it. Of the target `default`, only changes to its pace are stored here."""

    name = models.TextField(primary_key=True, default=DEFAULT)
    url = models.TextField(blank=True)
    headers = models.JSONField(default=dict, blank=True)
    own_pace = models.JSONField(default=dict, blank=True, help_text="The pace's values that were set here.")
    own_folders = models.JSONField(default=dict, blank=True, help_text="The folders that were set here.")
    any_409_delivered = models.BooleanField(default=False)
    quote_key = models.BooleanField(default=False, help_text="Send the Idempotency-Key in quotes.")

    channel = models.TextField(blank=True, help_text="The channel that is pushed. Blank for files.")
    body = models.TextField(blank=True, help_text="A JMESPath expression that shapes each event.")
    secret = models.TextField(blank=True, help_text="The key that signs each event.")

    objects = TargetQuerySet.as_manager()

    # A status report sets this, to describe the target as the workers see it.
    workers_environment: Environment | None = None

    def __str__(self) -> str:
        return self.name

    @property
    def is_default(self) -> bool:
        return self.name == DEFAULT

    @property
    def unit(self) -> str:
        """The word for one thing that is sent to it."""
        return "event" if self.channel else "file"

    @property
    def environment(self) -> Environment:
        return self.workers_environment or Environment.own()

    @property
    def address(self) -> str:
        """It may hold a key. People are shown `shown_address`."""
        return self.environment.url if self.is_default else self.url

    @property
    def shown_address(self) -> str:
        return redact_url(self.address)

    @property
    def request_headers(self) -> dict[str, str]:
        return dict(settings.API_HEADERS if self.is_default else self.headers)

    @property
    def may_be_private(self) -> bool:
        """Whether the address filter lets this target be on a private or loopback address."""
        return self.is_default or settings.JOBMILL_ALLOW_PRIVATE_FEEDS

    @property
    def takes_any_409_as_delivered(self) -> bool:
        return settings.API_ANY_409_DELIVERED if self.is_default else self.any_409_delivered

    @property
    def quotes_key(self) -> bool:
        return settings.API_QUOTE_IDEMPOTENCY_KEY if self.is_default else self.quote_key

    @property
    def folders(self) -> Folders:
        defaults = Folders(*map(Path, self.environment.folders))
        if self.is_default:
            return defaults
        # This lies beside the default target's folders, on the volume that all workers already share.
        home = defaults.pending.parent / "targets" / self.name
        return Folders(*(Path(self.own_folders.get(name) or home / name) for name in Folders._fields))

    @property
    def inherited_pace(self) -> PaceValues:
        """The values that hold where none was set. Only `default` inherits a warm-up."""
        unpaced = {} if self.is_default else {"warmup": [], "window": WHOLE_DAY, "jitter": [0, 0]}
        return cast(PaceValues, {**self.environment.pace, **unpaced})

    @property
    def pace_values(self) -> PaceValues:
        return cast(PaceValues, {**self.inherited_pace, **self.own_pace})

    @property
    def pace(self) -> Pace:
        values = self.pace_values
        (start, end), (least, most) = values["window"], values["jitter"]
        return Pace(
            quotas=tuple(values["warmup"]),
            start_hour=start,
            end_hour=end,
            zone=ZoneInfo(values["timezone"]),
            jitter=(least, most),
            max_per_minute=values["max_per_minute"],
            keeps_window=values["window"] != WHOLE_DAY,
        )


# For code that needs the default target's address or folders. It lacks any stored change to the pace.
DEFAULT_TARGET = Target()
