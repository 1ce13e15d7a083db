"""The options that say how to read a feed, shared by every command that takes one."""

import json
import re
from argparse import ArgumentParser
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypedDict

from django.core.management.base import CommandError

from importer.reading.mapping import check_mapping
from importer.reading.platforms.boards import resolve_board
from importer.reading.rules import RULE_FIELDS, Rules


class FeedOptions(TypedDict, total=False):
    """Only what was given, so that an edit can leave the rest alone. An option given as "" is cleared."""

    headers: dict[str, str]
    mapping: dict[str, object]
    rules: dict[str, dict[str, list[str]]]
    default_company: str | None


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
            given["rules"] = {kind: _parse_words(kind, options[kind]) for kind in kinds}
            Rules.parse(given["rules"])
    except ValueError as error:
        raise CommandError(str(error)) from None
    if options["company"] is not None:
        given["default_company"] = options["company"].strip() or None
    return given


def is_file(source: str) -> bool:
    """Whether what was typed names a local file, and not an address."""
    return "://" not in source and resolve_board(source) == source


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


def _parse_words(kind: str, rules: list[str]) -> dict[str, list[str]]:
    words: dict[str, list[str]] = {}
    for rule in filter(None, rules):
        field, colon, word = rule.partition(":")
        if not colon:
            raise ValueError(f'--{kind} takes FIELD:WORD, as in "title:{rule}".')
        words.setdefault(field.strip().lower(), []).append(word.strip())
    return words
