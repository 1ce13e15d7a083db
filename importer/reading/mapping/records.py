"""A document's items as a mapping sees them: records, in which a path finds a text."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Generic, TypeVar

from importer.reading.document import Document
from importer.reading.mapping import FeedMapping
from importer.reading.page import Evidence

Record = TypeVar("Record")


class Records(ABC, Generic[Record]):
    """There is one kind for each of a mapping's formats. Raises FeedError if the document does not fit."""

    def __init__(self, document: Document, mapping: FeedMapping) -> None:
        self.document = document
        self.mapping = mapping
        self.next_url: str | None = None
        self.evidence = Evidence()

    @abstractmethod
    def __iter__(self) -> Iterator[tuple[Record, str]]:
        """Each record, with a sentence on what is wrong with it or "". It lasts until the next is asked for."""

    @abstractmethod
    def text(self, record: Record, path: str, field: str) -> str:
        """What the path finds, written as this field needs it. Raises ValueError if it cannot be applied."""

    @abstractmethod
    def paths(self, record: Record) -> Iterator[str]:
        """A path to each of the record's values."""
