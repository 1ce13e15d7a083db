"""What a format declares, and what it is told."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from importer.publish.channels import links
from importer.publish.channels.models import Channel

# A listing as `Channel.view` gives it.
Record = dict[str, Any]


class Masthead(NamedTuple):
    """What a file says of itself."""

    channel: Channel
    # Gives the address of any of the channel's files, as this reader may fetch it.
    address_of: Callable[[str], str]
    changed_at: datetime

    @property
    def title(self) -> str:
        return self.channel.title or self.channel.name

    @property
    def description(self) -> str:
        return f"Job listings: {self.title}"

    @property
    def site(self) -> str | None:
        return links.site_of(self.channel.page_template)


@dataclass(frozen=True)
class Layout:
    """A file is its head, its items and its tail. Without the tail, no parser takes it for whole."""

    content_type: str
    head: Callable[[Masthead], str]
    item: Callable[[Record], str]
    tail: str
    between_items: str = ""
    # What follows the last item of a file that could not be finished.
    broken_tail: str = ""
    # If a format reads only some fields, naming them spares the database the descriptions.
    fields: tuple[str, ...] | None = None
    encode: Callable[[str], bytes] = str.encode
