"""How much size and time a feed may take."""

from dataclasses import dataclass
from typing import Self

MB = 1_000_000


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

    @classmethod
    def from_settings(cls) -> Self:
        from django.conf import settings

        return cls(allow_private=settings.JOBMILL_ALLOW_PRIVATE_FEEDS, **settings.JOBMILL_FEED_LIMITS)

    def describe(self, name: str) -> str:
        """A limit's value and the variable that raises it, for a message."""
        value = getattr(self, name)
        if name.endswith("bytes"):
            amount = f"{value / MB:,g} MB" if value >= MB else f"{value:,} bytes"
        else:
            amount = f"{value:g} {name.rpartition('_')[2]}"
        return f"the limit of {amount} (JOBMILL_FEED_{name.upper()})"
