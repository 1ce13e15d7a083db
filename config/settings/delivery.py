"""Delivery: the folders, the API and the pace of the target `default`, and the limits of every target."""

import json
import re
from itertools import combinations
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from config import env
from config.settings.core import JOBMILL_HOME
from scheduler.periodic.pacing import parse_quotas

_DAY_SECONDS = 86_400


def _base_url(value: str) -> str:
    parts = urlsplit(value)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError
    if re.search(r"[\s?#]", value):
        raise ValueError
    return value.rstrip("/")


def _webhook_url(value: str) -> str:
    _base_url(value.partition("?")[0])
    return value


def _headers(value: str) -> dict[str, str]:
    if value.startswith("{"):
        pairs = list(json.loads(value).items())
    else:
        pairs = [line.split(":", 1) for line in value.splitlines() if line.strip()]
    headers = {name.strip(): str(text).strip() for name, text in pairs}
    for name, text in headers.items():
        if not (re.fullmatch(r"[\w.-]+", name, re.ASCII) and text.isascii() and text.isprintable()):
            raise ValueError
    return headers


# Files wait in the first, and end in one of the others. Every worker must see the same three.
PENDING_DIR = env.folder("PENDING_DIR", JOBMILL_HOME / "data/pending")
PROCESSED_DIR = env.folder("PROCESSED_DIR", JOBMILL_HOME / "data/processed")
FAILED_DIR = env.folder("FAILED_DIR", JOBMILL_HOME / "data/failed")
if any(one == other for one, other in combinations((PENDING_DIR, PROCESSED_DIR, FAILED_DIR), 2)):
    raise ImproperlyConfigured("PENDING_DIR, PROCESSED_DIR and FAILED_DIR must be three different folders.")

# How often the pending folder is scanned. Requests keep their own pace between scans.
TASK_INTERVAL_SECONDS = env.number("TASK_INTERVAL_SECONDS", 60.0, least=1, most=_DAY_SECONDS)
# A larger file fails unread.
DELIVERY_MAX_BYTES = env.number("DELIVERY_MAX_BYTES", 10_000_000, least=1, most=500_000_000)
# A file that is not whole JSON counts as still being copied until it has been unchanged for this long.
DELIVERY_SETTLE_SECONDS = env.number("DELIVERY_SETTLE_SECONDS", 10.0)

# Files are posted to the base followed by the endpoint.
API_BASE_URL = env.parsed(
    "API_BASE_URL", "http://localhost:3000", _base_url, "a URL such as https://api.example.com", secret=True
)
API_ENDPOINT = "/" + env.text("API_ENDPOINT", "/api/v2/website-profile").lstrip("/")
# Sent with every request, as 'Name: value' lines or a JSON object.
API_HEADERS: dict[str, str] = env.parsed(
    "API_HEADERS", {}, _headers, "'Name: value' lines or a JSON object, in ASCII", secret=True
)
# True takes every 409 as "already delivered". Otherwise its answer must say that the thing exists.
API_ANY_409_DELIVERED = env.flag("API_ANY_409_DELIVERED", False)
# True sends the Idempotency-Key in quotes, as the IETF's draft asks. Files under way keep their key.
API_QUOTE_IDEMPOTENCY_KEY = env.flag("API_QUOTE_IDEMPOTENCY_KEY", False)
# For the whole request, from connecting to the end of the answer.
API_TIMEOUT_SECONDS = env.number("API_TIMEOUT_SECONDS", 30.0, least=0.05, most=500)
# Attempts in all, the first included.
MAX_RETRIES = max(1, env.number("MAX_RETRIES", 3))
# Between attempts, unless the API names a time with Retry-After.
RETRY_DELAY_SECONDS = env.number("RETRY_DELAY_SECONDS", 300.0, most=7 * _DAY_SECONDS)

# False removes the window and the quota.
WARMUP_ENABLED = env.flag("WARMUP_ENABLED", True)
# Each day's quota of requests. The last repeats.
WARMUP_SCHEDULE: tuple[int, ...] = env.parsed(
    "WARMUP_SCHEDULE", (50, 100, 200, 400, 800), parse_quotas, "whole numbers above zero, such as 50,100,1000"
)
# In SCHEDULER_TIMEZONE. Sending stops when the end hour begins, which may be on the next day.
WARMUP_START_HOUR = env.number("WARMUP_START_HOUR", 10, most=23)
WARMUP_END_HOUR = env.number("WARMUP_END_HOUR", 12, most=24)
if WARMUP_ENABLED and WARMUP_START_HOUR == WARMUP_END_HOUR:
    raise ImproperlyConfigured(
        "WARMUP_END_HOUR must differ from WARMUP_START_HOUR: sending stops when the end hour begins. "
        "For the whole day, use 0 and 24."
    )

# The random delay between a slot and its request.
JITTER_MAX_SECONDS = env.number("JITTER_MAX_SECONDS", 60.0, most=_DAY_SECONDS)
JITTER_MIN_SECONDS = env.number("JITTER_MIN_SECONDS", min(30.0, JITTER_MAX_SECONDS))
if JITTER_MIN_SECONDS > JITTER_MAX_SECONDS:
    raise ImproperlyConfigured(
        f"JITTER_MIN_SECONDS must not be above JITTER_MAX_SECONDS, which is {JITTER_MAX_SECONDS:g}."
    )
# Holds with and without the warm-up.
DELIVERY_MAX_PER_MINUTE = env.number("DELIVERY_MAX_PER_MINUTE", 60.0, least=0.01, most=1_000_000)
# Requests that may await their answer at once, over all workers.
DELIVERY_CONCURRENCY = env.number("DELIVERY_CONCURRENCY", 4, least=1)

# What needs attention is posted here, in Slack's shape, once when it starts and once when it ends.
ALERT_WEBHOOK_URL = env.parsed(
    "ALERT_WEBHOOK_URL", "", _webhook_url, "a URL such as https://hooks.example.com/T1/B2", secret=True
)
