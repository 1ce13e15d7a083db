"""Reads BROKER_URL. The settings import this, so it imports no client and needs no setting."""

from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured


class Kind(NamedTuple):
    # Its module in `scheduler.broker.waking`, its extra, and its label in the metrics.
    key: str
    name: str
    schemes: tuple[str, ...]
    # The module of its client.
    client: str
    # What may follow the "?". With None, the client judges that.
    options: tuple[str, ...] | None = None


REDIS = Kind("redis", "Redis", ("redis", "rediss", "unix"), "redis")
AMQP = Kind("amqp", "RabbitMQ", ("amqp", "amqps"), "pika", ("cacertfile", "certfile", "keyfile", "heartbeat"))
SQS = Kind("sqs", "Amazon SQS", ("sqs",), "boto3", ("region", "prefix", "endpoint"))
KAFKA = Kind("kafka", "Kafka", ("kafka",), "confluent_kafka")
POSTGRES = Kind("postgres", "PostgreSQL", ("postgres", "postgresql"), "psycopg")
KINDS = (REDIS, AMQP, SQS, KAFKA, POSTGRES)

EXPECTED = (
    "postgres, or a URL that starts with redis://, amqp://, amqps://, sqs://, kafka:// or postgresql://"
)
SECRET_OPTIONS = ("password", "secret", "token", "passphrase", "pem")


@dataclass(frozen=True)
class Address:
    kind: Kind
    url: str = field(default="", repr=False)
    scheme: str = ""
    # One host or several, with their ports, as they were written.
    hosts: str = field(default="", repr=False)
    path: str = field(default="", repr=False)
    user: str = field(default="", repr=False)
    password: str = field(default="", repr=False)
    options: dict[str, str] = field(default_factory=dict, repr=False)

    @property
    def shown(self) -> str:
        """Without the user, the password and the options, any of which may be a secret."""
        # All before the last "@" goes, since a password that was not encoded may look like a host and a path.
        before, _, place = self.url.partition("://")[2].rpartition("@")
        if (
            "?" in before and "=" in before
        ):  # That "@" may be in an option, so what follows may be a secret too.
            return ""
        place = place.partition("?")[0]
        return f"{self.scheme}://{place}" if place.strip("/") else ""

    def without_secrets(self, text: str) -> str:
        secrets = [value for name, value in self.options.items() if name.endswith(SECRET_OPTIONS)]
        for secret in filter(None, (self.url, self.password, *secrets)):
            text = text.replace(secret, "***")
        return text


def parse(url: str) -> Address:
    """No message repeats any of the URL, since a mistyped one may have its password anywhere."""
    if url.lower() in POSTGRES.schemes:
        return Address(POSTGRES)
    scheme, has_scheme, _ = url.lower().partition("://")
    if not has_scheme or not (kind := next((kind for kind in KINDS if scheme in kind.schemes), None)):
        raise _wrong(f"must be {EXPECTED}")
    try:
        parts = urlsplit(url, allow_fragments=False)
    except ValueError:
        raise _wrong("has a host or a password that cannot be read") from None
    address = Address(
        kind,
        scheme + url[len(scheme) :],
        scheme,
        parts.netloc.rpartition("@")[2],
        parts.path,
        unquote(parts.username or ""),
        unquote(parts.password or ""),
        # A "+" stays itself, as keys in base64 need.
        dict(parse_qsl(parts.query.replace("+", "%2B"), keep_blank_values=True)),
    )
    # Redis and PostgreSQL have URLs of their own, which their clients check.
    if kind not in (REDIS, POSTGRES):
        if "@" in parts.path + parts.query or "#" in url:
            raise _wrong("needs @, /, ? and # in a password or an option written as %40, %2F, %3F and %23")
        _check(address)
    return address


def require_client(kind: Kind) -> None:
    if not find_spec(kind.client):
        raise _wrong(
            f"names {kind.name}, whose client is not installed. Install Jobmill's extra `{kind.key}`, "
            f"or run `pip install {kind.client.replace('_', '-')}`"
        )


def _check(address: Address) -> None:
    kind = address.kind
    if kind.options and set(address.options) - set(kind.options):
        raise _wrong(f"has an unknown option. Those of {kind.name} are {', '.join(kind.options)}")
    if kind == SQS:
        if address.hosts or address.path.strip("/"):
            raise _wrong(
                "takes no host for Amazon SQS. Write sqs://?region=eu-west-1, and perhaps &endpoint=URL"
            )
        return
    hosts = address.hosts.split(",")
    if not all(map(_is_host, hosts)):
        raise _wrong(f"must name a host, as in {address.scheme}://host:port")
    if kind == AMQP and len(hosts) > 1:
        raise _wrong("takes one host for RabbitMQ. Name a cluster by its load balancer")
    if kind == AMQP and not address.options.get("heartbeat", "0").isdecimal():
        raise _wrong("must give heartbeat as a whole number of seconds")
    if address.scheme == "amqp" and any(name.endswith("file") for name in address.options):
        raise _wrong("names a certificate, so it must start with amqps://")


def _is_host(text: str) -> bool:
    try:
        parts = urlsplit(f"//{text}")
        return bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _wrong(fault: str) -> ImproperlyConfigured:
    return ImproperlyConfigured(f"BROKER_URL {fault}.")
