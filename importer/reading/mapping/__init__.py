"""A mapping: a user's description of an XML, JSON or CSV feed in a format of its own.

`schema.py` checks one, `proposal.py` suggests one from a feed's names, and `records.py` applies its paths.
"""

from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class FeedMapping:
    format: str
    items: str
    # The keys of both are RawListing's names, or "extra." and a name of the user's own.
    # A field with several expressions joins their values.
    fields: dict[str, list[str]]
    constants: dict[str, str]
    is_snapshot: bool
    next_page: str | None
    date_format: str | None
    encoding: str | None

    @classmethod
    def parse(cls, data: object) -> Self:
        """Raises ValueError, with a sentence that says what to mend."""
        # pydantic is slow to load, and most feeds have no mapping.
        from importer.reading.mapping.schema import MappingSchema

        given = MappingSchema.check(data)
        return cls(
            format=given.format,
            items=given.items or "",
            fields=given.fields,
            constants={name: ", ".join(texts) for name, texts in given.constants.items()},
            is_snapshot=given.snapshot,
            next_page=given.next,
            date_format=given.date_format,
            encoding=given.encoding,
        )


def check_mapping(data: object) -> None:
    """Raises ValueError if the mapping could not be used. An empty one means "detect the format"."""
    if data != {}:
        FeedMapping.parse(data)
