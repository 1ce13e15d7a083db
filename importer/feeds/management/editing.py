"""Turns what was typed on the command line into a feed's settings."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from importer.feeds import operations
from importer.feeds.management.options import board_advice, feed_options, is_file, parse_words
from importer.feeds.models import Feed
from importer.http.secrets import redact_url
from importer.reading.platforms.boards import resolve_board

_KINDS = ("include", "exclude")


def locate(source: str, or_else: str = "") -> tuple[str, bool]:
    """A source as it is stored, and whether it is a file."""
    if not is_file(source):
        return resolve_board(source.strip()), False
    path = Path(source).expanduser().absolute()
    if not path.exists():
        raise CommandError(
            f"There is no file {redact_url(source)}{or_else}. An address starts with https://."
        )
    return str(path.resolve() if path.is_file() else path), True


def apply_options(feed: Feed, options: Mapping[str, Any]) -> None:
    """--include and --exclude replace the feed's rules of that kind. --add-include and --add-exclude append."""
    given = feed_options(options)
    feed.headers = given.get("headers", feed.headers)
    feed.mapping = given.get("mapping", feed.mapping)
    feed.rules = {kind: words for kind, words in (feed.rules | given.get("rules", {})).items() if words}
    feed.default_company = given.get("default_company", feed.default_company) or ""
    feed.default_country = given.get("default_country", feed.default_country) or ""
    feed.platform = given.get("platform", feed.platform) or ""
    feed.priority = given.get("priority", feed.priority)
    for kind in _KINDS:
        if added := options.get(f"add_{kind}"):
            try:
                words = parse_words(kind, list(dict.fromkeys([*_written(feed.rules, kind), *added])))
            except ValueError as error:
                raise CommandError(str(error)) from None
            feed.rules = feed.rules | ({kind: words} if words else {})


def dropped_rules(before: Mapping[str, Any], feed: Feed) -> list[str]:
    """A sentence for each kind of rule that has lost words, so that none is erased unnoticed."""
    sentences = []
    for kind in _KINDS:
        if dropped := [rule for rule in _written(before, kind) if rule not in _written(feed.rules, kind)]:
            sentences.append(
                f"--{kind} replaced the earlier rules, so these no longer apply: {', '.join(dropped)}. "
                f"`jobmill feeds edit {feed.name} --add-{kind} FIELD:WORD` appends a rule."
            )
    return sentences


def remarks_on_address(feed: Feed) -> list[str]:
    """What the user may not have meant by this address."""
    remarks = []
    if others := operations.same_address(feed):
        remarks.append(f"The same address is also read by: {', '.join(others)}.")
    return remarks if feed.is_file else [*remarks, *board_advice(feed.url)]


def _written(rules: Mapping[str, Any], kind: str) -> list[str]:
    """Rules as they are typed."""
    return [
        f"{field}:{word}"
        for field, words in rules.get(kind, {}).items()
        for word in ([words] if isinstance(words, str) else words)
    ]
