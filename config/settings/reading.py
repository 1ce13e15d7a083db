"""What a feed may take, and where it may live."""

from dataclasses import fields
from typing import Any

from config import env
from importer.http.limits import Limits

JOBMILL_ALLOW_PRIVATE_FEEDS = env.flag("JOBMILL_ALLOW_PRIVATE_FEEDS", False)
JOBMILL_FEED_LIMITS: dict[str, Any] = {
    limit.name: env.number(
        f"JOBMILL_FEED_{limit.name.upper()}",
        float(default) if limit.type is float else int(default),
        least=0.01 if limit.type is float else 1,
    )
    for limit in fields(Limits)
    if not isinstance(default := getattr(Limits(), limit.name), bool)
}
