"""A manifest's feeds. It is read on the server, so unlike the API it may name files and variables."""

import os
import re
from functools import cached_property
from pathlib import Path
from typing import Any

from django.utils.text import slugify

from importer.enrich.models import Rule
from importer.feeds import operations, uploads
from importer.feeds.adding import addresses, declared
from importer.feeds.management.options import board_advice
from importer.feeds.models import Feed
from importer.feeds.removal import remove_with_listings
from importer.manifest.errors import Mistake
from importer.manifest.files import Entry
from importer.manifest.sections.section import Section, settings_of

# A file may come from someone else, so it must not be able to send just any variable to its own host.
KEY_PREFIX = "JOBMILL_KEY_"


class FeedEntry(declared.FeedSettings):
    file: str | None = None


class Feeds(Section[Feed]):
    key, noun = "feeds", "feed"

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._removed: list[Feed] = []

    def stored(self) -> dict[str, Feed]:
        return {feed.name: feed for feed in Feed.objects.filter(is_sample=False)}

    def written(self, record: Feed) -> dict[str, Any]:
        file = {"file": record.url} if record.is_file else {}
        return {"name": record.name, **file, **declared.declaration_of(record)}

    def compared(self, record: Feed) -> dict[str, Any]:
        return self.written(record) | {"url": record.url, "headers": dict(record.headers)}

    def names_for(self, entry: Entry) -> list[str]:
        if names := super().names_for(entry):
            return names
        url, file = entry.settings.get("url"), entry.settings.get("file")
        if isinstance(file, str) and file.isprintable():
            names = list(Feed.objects.filter(url=self._location(file)).values_list("name", flat=True))
        elif isinstance(url, str) and url.isprintable():
            url = url if entry.is_address else _with_variables(url)
            names = self._names_by_address.get(addresses.address_key(url.strip()), [])
        if len(names) > 1 and not entry.is_address:
            raise Mistake(f"The feeds {' and '.join(names)} have this address, so give a name.")
        return names

    def put(self, entry: Entry, record: Feed | None) -> Feed:
        feed, given = record or Feed(), settings_of(FeedEntry, entry.settings)
        if bool(given.url) == bool(given.file):
            raise Mistake('A feed needs either "url" or "file".')
        if given.file:
            self._point_at_file(feed, given.file)
        if not entry.is_address and given.url != feed.safe_url:
            given.url = _with_variables(given.url) if given.url else None
        if isinstance(given.headers, dict):
            given.headers = {name: _with_variables(value) for name, value in given.headers.items()}
        given.name = given.name or _name_from(entry.title)
        declared.save(feed, given)
        if not record:
            self._names_by_address.setdefault(addresses.address_key(feed.url), []).append(feed.name)
        return feed

    def remark(self, record: Feed, *, is_removed: bool) -> str:
        if is_removed:
            return f"open listings: {record.open_listings:,}" if record.open_listings else ""
        return record.safe_url if record.is_file else " ".join([record.safe_url, *board_advice(record.url)])

    def remove(self, record: Feed) -> None:
        """Removing listings would hold up every import until the commit. So the commit holds only a task."""
        if rule := Rule.objects.filter(feeds__contains=[record.name]).first():
            raise Mistake(f"The rule {rule.name} names it.")
        operations.remove(record, in_background=True)
        self._removed.append(record)

    def finish(self) -> None:
        """If this is cut short, the tasks do the rest."""
        for feed in self._removed:
            remove_with_listings(feed)

    @cached_property
    def _names_by_address(self) -> dict[str, list[str]]:
        return addresses.names_by_address()

    def _location(self, file: str) -> str:
        return file if uploads.is_upload(file) else os.path.normpath(self.folder / os.path.expanduser(file))  # noqa: PTH111

    def _point_at_file(self, feed: Feed, file: str) -> None:
        location = self._location(file) if file.isprintable() else ""
        if feed.is_file and location == feed.url:
            return
        if uploads.is_upload(location):
            if not uploads.exists(location):
                raise Mistake("file: It is not stored here. Upload the same file in the dashboard first.")
        elif not os.path.isfile(location):  # noqa: PTH113 (pathlib raises for a name that is too long)
            raise Mistake('file: There is no such file. An address goes under "url".')
        feed.url, feed.is_file = location, True


def _with_variables(text: str) -> str:
    def value(found: re.Match[str]) -> str:
        if not found[1].startswith(KEY_PREFIX):
            raise Mistake(f"{found[0]:.60} cannot be used: a variable's name must start with {KEY_PREFIX}.")
        if not (secret := os.environ.get(found[1], "").strip()):
            raise Mistake(f"The variable {found[1]:.60} is not set.")
        return secret

    return re.sub(r"\$\{(\w+)\}", value, text)


def _name_from(title: str) -> str | None:
    """None leaves the name to be made from the address, which some readers write in place of a title."""
    name = "" if re.search(r"://|[?=]", title) else slugify(title)[:60].strip("_-")
    return name if name and not Feed.objects.filter(name=name).exists() else None
