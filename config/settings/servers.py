"""Where PostgreSQL, the broker and MongoDB are: the user's own, or the embedded ones."""

from collections.abc import Callable
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from psycopg import ProgrammingError
from psycopg.conninfo import conninfo_to_dict

from config import env
from config.local.home import Home
from config.settings.core import JOBMILL_HOME
from scheduler.broker import address as _address

_home = Home(JOBMILL_HOME)


def _url(name: str, *schemes: str, parse: Callable[[str], object] = urlsplit) -> str:
    def check(value: str) -> str:
        if value.partition("://")[0] not in schemes:
            raise ValueError
        parse(value)
        return value

    return env.parsed(name, "", check, f"a URL that starts with {schemes[0]}://", secret=True)


def _libpq_options(url: str) -> dict[str, object]:
    try:
        return dict(conninfo_to_dict(url))
    except ProgrammingError:
        raise ValueError from None


_database_url = _url("DATABASE_URL", "postgresql", "postgres", parse=_libpq_options)
EMBEDDED = not _database_url

_options = _libpq_options(_database_url or _home.database_url)
if "dbname" not in _options:
    raise ImproperlyConfigured("DATABASE_URL must name a database, as in postgresql://user@host/jobmill.")
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": _options.pop("dbname"),
        **{name.upper(): _options.pop(name, "") for name in ("user", "password", "host", "port")},
        # Each thread keeps its connection, and tests it before a task or request first uses it.
        "CONN_MAX_AGE": 600,
        "CONN_HEALTH_CHECKS": True,
        # They outlive transactions, which PgBouncer's transaction mode does not allow.
        "DISABLE_SERVER_SIDE_CURSORS": True,
        "OPTIONS": {
            "application_name": "jobmill",
            "connect_timeout": 5,
            # A server that vanishes without closing its sockets must not hold a thread for long.
            "keepalives_idle": 10,
            "keepalives_interval": 5,
            "keepalives_count": 3,
            "tcp_user_timeout": 25_000,
        }
        | _options,
    }
}


def _sentinels(text: str) -> list[tuple[str, int]]:
    addresses = [urlsplit(f"//{address}") for address in text.replace(",", " ").split()]
    if any(not address.hostname or address.path or "@" in address.netloc for address in addresses):
        raise ValueError
    return [(str(address.hostname), address.port or 26379) for address in addresses]


# What wakes the workers. Empty means the Redis of REDIS_URL, or the embedded one.
BROKER_URL = env.text("BROKER_URL")
_broker = _address.parse(BROKER_URL or "redis://")
_address.require_client(_broker.kind)
if _broker.kind == _address.POSTGRES and _broker.url:
    _url("BROKER_URL", "postgresql", "postgres", parse=_libpq_options)
EMBEDDED_REDIS = EMBEDDED and not BROKER_URL

# The Sentinels to ask for the master, as host:port. With these, the host and port of REDIS_URL are unused.
REDIS_SENTINELS: list[tuple[str, int]] = []
# The master's name in sentinel.conf, and the Sentinels' own user name and password if they have them.
REDIS_SENTINEL_MASTER = env.text("REDIS_SENTINEL_MASTER", "mymaster")
REDIS_SENTINEL_USERNAME = env.text("REDIS_SENTINEL_USERNAME")
REDIS_SENTINEL_PASSWORD = env.text("REDIS_SENTINEL_PASSWORD")
# Whether REDIS_URL names a node of a Redis Cluster.
REDIS_CLUSTER = not EMBEDDED_REDIS and env.flag("REDIS_CLUSTER", False)

if EMBEDDED_REDIS:
    # A stray REDIS_URL is ignored: two databases that share queues would take each other's wake-ups.
    REDIS_URL = _home.redis_url
elif _broker.kind != _address.REDIS:
    REDIS_URL = ""
else:
    from redis.connection import parse_url  # Only here, since it slows the start of every command.

    _name = "BROKER_URL" if BROKER_URL else "REDIS_URL"
    REDIS_SENTINELS = env.parsed("REDIS_SENTINELS", [], _sentinels, "a list of host:port", secret=True)
    REDIS_URL = _url(_name, *_address.REDIS.schemes, parse=parse_url)
    if REDIS_SENTINELS and REDIS_CLUSTER:
        raise ImproperlyConfigured("Set REDIS_SENTINELS or REDIS_CLUSTER, not both.")
    if not REDIS_URL and not REDIS_SENTINELS:
        raise ImproperlyConfigured(
            "REDIS_URL is required when DATABASE_URL is set, unless BROKER_URL names a broker, such as postgres."
        )
    REDIS_URL = REDIS_URL or "redis://"
    if (REDIS_SENTINELS or REDIS_CLUSTER) and REDIS_URL.startswith("unix:"):
        raise ImproperlyConfigured(f"With Sentinel or Cluster, {_name} cannot name a Unix socket.")
    if REDIS_CLUSTER and parse_url(REDIS_URL).get("db"):
        raise ImproperlyConfigured(f"{_name} names a database, but a Redis Cluster has only database 0.")

_mirror_off = env.text("MONGODB_URI").lower() == "off"
_mongodb_uri = "" if _mirror_off else _url("MONGODB_URI", "mongodb", "mongodb+srv")
EMBEDDED_MONGODB = EMBEDDED and not _mirror_off and not _mongodb_uri
MONGODB_URI = _home.mongodb_uri if EMBEDDED_MONGODB else _mongodb_uri
MONGODB_DB = env.text("MONGODB_DB", "jobmill")
