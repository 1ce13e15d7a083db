"""One entry of a feed as the publisher wrote it, with its identity and its hash."""

from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from django.utils.functional import cached_property

from importer.fields import camel_case
from importer.http.secrets import mask_echoes, mask_secrets
from importer.reading.raw import RawListing
from importer.reading.text.description import clean_description
from importer.reading.text.links import absolute_link, canonical_untracked, without_tracking
from importer.reading.text.plain import one_line

__all__ = ["Context", "Item", "RawListing"]

_EXCERPT_LENGTH = 200


@dataclass(frozen=True, slots=True)
class Context:
    """What the items of one page share."""

    fingerprint: str = ""
    base_url: str = ""
    default_company: str | None = None
    date_format: str | None = None
    secrets: tuple[str, ...] = ()
    default_country: str | None = None


class Item:
    """An entry that is cheap to recognise. It is normalised only if it is new or has changed."""

    def __init__(self, raw: RawListing, context: Context) -> None:
        self.raw = raw
        self.context = context
        self.link = absolute_link(raw.link, context.base_url)
        given_id, link = without_tracking(raw.id), without_tracking(self.link)
        identity = canonical_untracked(given_id or link) or "\x1f".join(
            (raw.title, raw.company, raw.location, raw.description)
        )
        content = _encode("\x1f".join((context.fingerprint, given_id, link, *raw[2:])))
        self.key = sha256(_encode(identity)).digest()[:16]
        self.digest = sha256(content).digest()[:16]
        self.size = len(content)

    def __getstate__(self) -> tuple[Any, ...]:
        """An import pickles each item for its helper process, and plain tuples take half the time."""
        return tuple(self.raw), self.context, self.link, self.key, self.digest, self.size

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        values, self.context, self.link, self.key, self.digest, self.size = state
        self.raw = RawListing._make(values)

    @property
    def source_id(self) -> str:
        """The publisher's id, else the link, else a hash of the content."""
        return one_line(mask_echoes(self.raw.id or self.link, self.context.secrets)) or self.key.hex()

    @property
    def key_without_id(self) -> bytes:
        """The key that it had if its feed was once read without ids."""
        return Item(self.raw._replace(id=""), self.context).key

    @cached_property
    def description(self) -> str | None:
        """Safe HTML. Raises BadItem if it is past a limit."""
        if self.raw.fault:
            return None
        return clean_description(
            mask_echoes(self.raw.description, self.context.secrets), self.context.base_url
        )

    def excerpt(self) -> dict[str, str]:
        """The start of each field, to show beside the reason for a failure."""
        return {
            camel_case(name): one_line(mask_secrets(value, self.context.secrets), _EXCERPT_LENGTH)
            for name, value in self.raw._asdict().items()
            if value and name != "fault"
        }


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
