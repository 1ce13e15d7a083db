"""The rows of a CSV file, in which a path is a column's name."""

from collections.abc import Iterator

from importer.reading.document import Document
from importer.reading.mapping import FeedMapping
from importer.reading.mapping.records import Records
from importer.reading.syntax.csvstream import column_key, read_rows


class CsvRecords(Records[dict[str, str]]):
    def __init__(self, document: Document, mapping: FeedMapping) -> None:
        super().__init__(document, mapping)
        self._rows = read_rows(
            document, [column for several in mapping.fields.values() for column in several]
        )

    def __iter__(self) -> Iterator[tuple[dict[str, str], str]]:
        yield from self._rows
        self.evidence.gap = self._rows.gap

    def text(self, record: dict[str, str], path: str, field: str) -> str:
        return record.get(column_key(path), "")

    def paths(self, record: dict[str, str]) -> Iterator[str]:
        return (name.strip() for name in self._rows.header.names if column_key(name))
