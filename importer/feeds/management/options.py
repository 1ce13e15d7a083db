"""The options that say how to read a feed, shared by every command that takes one."""

import json
import re
from argparse import ArgumentParser
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypedDict

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError

from importer.errors import FeedError
from importer.feeds import validators
from importer.http.secrets import redact_url
from importer.reading.mapping import check_mapping
from importer.reading.platforms import registry
from importer.reading.platforms.boards import resolve_board
from importer.reading.rules import RULE_FIELDS, Rules


class FeedOptions(TypedDict, total=False):
    """Only what was given, so that an edit can leave the rest alone. An option given as "" is cleared."""

    headers: dict[str, str]
    mapping: dict[str, object]
    rules: dict[str, dict[str, list[str]]]
    default_company: str | None
    default_country: str | None
    platform: str | None
    priority: int | None


def add_feed_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--header",
        action="append",
        metavar="'K: V'",
        help="a request header, such as an API key (repeatable)",
    )
    parser.add_argument("--mapping", help="how to read a custom format: JSON, or a file that holds it")
    for name, effect in (("include", "keep only"), ("exclude", "leave out")):
        parser.add_argument(
            f"--{name}",
            action="append",
            metavar="FIELD:WORD",
            help=f"{effect} listings with this word in their {', '.join(RULE_FIELDS)} (repeatable)",
        )
    parser.add_argument("--company", help="the company of listings that name none")
    parser.add_argument(
        "--country", metavar="CODE", help="the country that settles unclear places, such as CA or Canada"
    )
    parser.add_argument(
        "--platform", metavar="NAME", help="read it as this platform, on any host (see `jobmill platforms`)"
    )
    parser.add_argument(
        "--priority", metavar="N", help="among duplicates, the listing of the feed with the highest one leads"
    )


def feed_options(options: Mapping[str, Any]) -> FeedOptions:
    """The checked values of the options that `add_feed_options` declares. Raises CommandError."""
    given: FeedOptions = {}
    try:
        if options["header"] is not None:
            given["headers"] = dict(map(parse_header, filter(None, options["header"])))
        if options["mapping"] is not None:
            given["mapping"] = _read_mapping(options["mapping"])
        kinds = [kind for kind in ("include", "exclude") if options[kind] is not None]
        if kinds:
            given["rules"] = {kind: parse_words(kind, options[kind]) for kind in kinds}
        if (country := options.get("country")) is not None:
            given["default_country"] = validators.country_code(country) if country.strip() else None
        if (platform := options.get("platform")) is not None:
            given["platform"] = registry.named(platform).name if platform.strip() else None
        if (priority := options.get("priority")) is not None:
            given["priority"] = _read_priority(str(priority).strip())
    except ValidationError as error:
        raise CommandError(" ".join(error.messages)) from None
    except (ValueError, FeedError) as error:
        raise CommandError(str(error)) from None
    if options["company"] is not None:
        given["default_company"] = options["company"].strip() or None
    return given


def is_file(source: str) -> bool:
    """Whether what was typed names a local file, and not an address."""
    return "://" not in source and resolve_board(source) == source


def board_advice(address: str) -> list[str]:
    """A sentence that offers the board, if this is the address of one of a platform's jobs."""
    board = None if registry.for_address(address) else registry.board_of(address)
    return [f"This is the address of one job. Its whole board is at {redact_url(board)}"] if board else []


def parse_header(line: str) -> tuple[str, str]:
    found = re.fullmatch(r"\s*([\w!#$%&'*+.^`|~-]+)\s*:[ \t]*([ -~]*?)\s*", line, re.ASCII)
    if not found:
        # The line is not quoted, since it holds a key.
        raise ValueError("A header is written 'Name: value', on one line and in ASCII.")
    return found[1], found[2]


def _read_mapping(value: str) -> dict[str, object]:
    try:
        is_inline = not value or value.lstrip().startswith(("{", "["))
        mapping: dict[str, object] = json.loads((value or "{}") if is_inline else Path(value).read_bytes())
    except OSError as error:
        raise ValueError(f"The mapping file {value} cannot be read: {error.strerror}.") from None
    except ValueError as error:
        raise ValueError(f"The mapping is not valid JSON: {error}.") from None
    check_mapping(mapping)
    return mapping


def _read_priority(text: str) -> int | None:
    if text and not re.fullmatch(r"[+-]?\d{1,9}", text):
        raise ValueError("--priority takes a whole number of up to nine digits, such as 10.")
    return int(text) if text else None


def parse_words(kind: str, rules: list[str]) -> dict[str, list[str]]:
    """The words of each field, from the values of --include or --exclude. Raises ValueError."""
    words: dict[str, list[str]] = {}
    for rule in filter(None, rules):
        field, colon, word = rule.partition(":")
        if not colon:
            raise ValueError(f'--{kind} takes FIELD:WORD, as in "title:{rule}".')
        words.setdefault(field.strip().lower(), []).append(word.strip())
    Rules.parse({kind: words})
    return words
