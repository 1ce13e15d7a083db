"""How much size and time a feed may take."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from importer.http.pace import Allowance

MB = 1_000_000
DEFAULT_HOST_RATES = {"*": Allowance(300, 60)}


@dataclass(frozen=True, slots=True)
class Limits:
    """Each limit can be set in the environment as JOBMILL_FEED_ and its name in capitals."""

    allow_private: bool = False
    max_bytes: int = 10_000 * MB
    max_json_bytes: int = 100 * MB
    max_item_bytes: int = 2 * MB
    max_pages: int = 500
    window_pages: int = 20
    max_redirects: int = 10
    connect_seconds: float = 10
    read_seconds: float = 30
    response_seconds: float = 60
    download_seconds: float = 3600
    import_seconds: float = 4 * 3600
    platform_pages: int = 2500
    detail_days: float = 7
    detail_seconds: float = 3600
    # By host, domain or platform, and "*" for any other host. JOBMILL_HOST_RATES sets these.
    host_rates: Mapping[str, Allowance] = field(default_factory=DEFAULT_HOST_RATES.copy, hash=False)

    @classmethod
    def from_settings(cls) -> Self:
        from django.conf import settings

        return cls(
            allow_private=settings.JOBMILL_ALLOW_PRIVATE_FEEDS,
            host_rates=DEFAULT_HOST_RATES | settings.JOBMILL_HOST_RATES,
            **settings.JOBMILL_FEED_LIMITS,
        )

    def describe(self, name: str) -> str:
        """A limit's value and the variable that raises it, for a message."""
        value = getattr(self, name)
        if name.endswith("bytes"):
            amount = f"{value / MB:,g} MB" if value >= MB else f"{value:,} bytes"
        else:
            amount = f"{value:g} {name.rpartition('_')[2]}"
        return f"the limit of {amount} (JOBMILL_FEED_{name.upper()})"
