"""Reads what `feeds apply` is given: YAML, OPML or a list of addresses, told apart by their content."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, cast

from lxml import etree

from importer.feeds.adding.addresses import Line, checked_address, listed_addresses, text_of, without_fences
from importer.manifest import yamltext
from importer.manifest.errors import Mistake
from importer.reading.syntax.xmlrepair import repair

MOST_ENTRIES = 20_000
_YAML = re.compile(r"""(?:\s|#.*)*+(?:---|%YAML|[{\[]|["']?[\w -]{1,100}["']? {0,20}:(?!/|\d)|- +\w+:\s)""")


@dataclass(frozen=True)
class Entry:
    line: int
    settings: dict[str, Any]
    # Only an address was given, so a feed that reads it already keeps all of its settings.
    is_address: bool = False
    # What OPML calls the feed. A new feed's name is made from it.
    title: str = ""


@dataclass(frozen=True)
class Manifest:
    # Only the sections that the file has.
    sections: dict[str, list[Entry]]
    # The paths in the file start from here.
    folder: Path = field(default_factory=Path.cwd)


def read_manifest(file: IO[bytes], folder: Path) -> Manifest:
    """Raises Mistake."""
    try:
        text = without_fences(text_of(file))
    except ValueError as error:
        raise Mistake(str(error)) from None
    if text.lstrip().startswith("<"):
        sections = {"feeds": _from_opml(text.lstrip())}
    elif _YAML.match(text):
        sections = _from_yaml(yamltext.load(text))
    else:
        sections = {"feeds": _addresses([(line, "") for line in listed_addresses(text)])}
    if sum(map(len, sections.values())) > MOST_ENTRIES:
        raise Mistake(f"The file has more than the limit of {MOST_ENTRIES:,} entries.")
    return Manifest(sections, folder)


def _from_yaml(document: Any) -> dict[str, list[Entry]]:
    if isinstance(document, list):
        document = {"feeds": document}
    if not (document and isinstance(document, dict)):
        raise Mistake('The file lists nothing. It should start with "feeds:".')
    sections = {}
    # A section of the user's own holds what several entries share, as in a Compose file.
    for key in (key for key in document if not key.startswith("x-")):
        if not isinstance(document[key], list):
            raise Mistake(
                f'"{key:.40}" must be a list, whose entries each start with "-". An empty one is [].'
            )
        sections[key] = [_entry(key, value) for value in document[key]]
    return sections


def _entry(section: str, value: Any) -> Entry:
    if isinstance(value, yamltext.Located):
        return Entry(value.line, value)
    if section == "feeds" and isinstance(value, yamltext.LocatedText):
        return _addresses([(checked_address(value.line, value.strip()), "")])[0]
    raise Mistake(f'Each entry of "{section:.40}" must have settings, as in "- name: first".')


def _from_opml(text: str) -> list[Entry]:
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, remove_comments=True)
    try:
        # Many readers write an address's & as it is.
        root = etree.fromstring(b"".join(repair([text.encode()])), parser)
    except etree.XMLSyntaxError as error:
        raise Mistake(f"line {error.lineno}: This is not valid XML, or it is cut short.") from None
    if not str(root.tag).lower().endswith("opml"):
        raise Mistake("The file is XML but not OPML. To add a feed's own file, use `jobmill feeds add FILE`.")
    found = []
    for outline in root.iter("{*}outline"):
        given = {str(name).lower(): str(value).strip() for name, value in outline.items()}
        # An outline with no address is a folder.
        if address := given.get("xmlurl") or given.get("url"):
            title = given.get("text") or given.get("title", "")
            found.append((checked_address(cast(int, outline.sourceline or 0), address), title))
    return _addresses(found)


def _addresses(found: list[tuple[Line, str]]) -> list[Entry]:
    if not found:
        raise Mistake("The file lists no address.")
    if mistakes := [f"line {line.number}: {line.mistake}" for line, _ in found if line.mistake]:
        raise Mistake(*mistakes)
    return [Entry(line.number, {"url": line.address}, is_address=True, title=title) for line, title in found]
