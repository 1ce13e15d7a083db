"""Any XML, JSON or CSV, read as its mapping says."""

import json
import re
from collections.abc import Iterator
from typing import Any

from importer.reading.document import Document
from importer.reading.item import RawListing
from importer.reading.mapping import FeedMapping
from importer.reading.mapping.csvrecords import CsvRecords
from importer.reading.mapping.names import EXTRA, public_name
from importer.reading.mapping.records import Records
from importer.reading.mapping.xmlrecords import XmlRecords
from importer.reading.page import Page
from importer.reading.text.description import section
from importer.reading.text.joining import joined

# A spreadsheet takes a column of digits for numbers, and may write 7 as 7.0, or a long one as 1.23457E+15.
_WHOLE_NUMBER = re.compile(r"(\d+)[.,]00?")
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d{1,5}E\+\d\d")


def read(document: Document, mapping: FeedMapping) -> Page:
    records = records_of(document, mapping)
    name = f"Custom {mapping.format.upper()}"
    return Page(
        document, name, _listings(records), mapping.is_snapshot, records.next_url, evidence=records.evidence
    )


def records_of(document: Document, mapping: FeedMapping) -> Records[Any]:
    if mapping.format == "json":
        # Only JSON needs jmespath, which takes a while to load.
        from importer.reading.mapping.jsonrecords import JsonRecords

        return JsonRecords(document, mapping)
    return XmlRecords(document, mapping) if mapping.format == "xml" else CsvRecords(document, mapping)


def _listings(records: Records[Any]) -> Iterator[RawListing]:
    mapping = records.mapping
    extras = [name for name in {**mapping.fields, **mapping.constants} if name.startswith(EXTRA)]
    for record, fault in records:
        values = {**mapping.constants, "fault": fault}
        for name, paths in mapping.fields.items():
            try:
                values[name] = _value(records, record, name, paths) or values.get(name, "")
            except ValueError:
                values["fault"] = (
                    f"The mapping's expression for {public_name(name)} cannot be applied to this item."
                )
        if extra := {name.removeprefix(EXTRA): text for name in extras if (text := values.pop(name, ""))}:
            values["extra"] = json.dumps(extra, ensure_ascii=False)
        yield RawListing(**_without_number_formats(values))


def _value(records: Records[Any], record: object, field: str, paths: list[str]) -> str:
    if len(paths) == 1:
        return records.text(record, paths[0], field)
    parts = [records.text(record, path, field) for path in paths]
    return "".join(section("", part) for part in parts) if field == "description" else joined(*parts)


def _without_number_formats(values: dict[str, str]) -> dict[str, str]:
    for name in ("id", "postal_code"):
        if whole := _WHOLE_NUMBER.fullmatch(values.get(name, "")):
            values[name] = whole[1]
    if _ROUNDED_NUMBER.fullmatch(values.get("id", "")):
        values["fault"] = f"A spreadsheet has rounded the id to {values['id']}: save that column as text."
    return values
