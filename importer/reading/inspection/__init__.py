"""What a user needs in order to write a mapping: a sample item, a proposed mapping, and warnings.

`sample.py` and `coverage.py` work on a document. `inspect_feed` fetches one, and masks the feed's secrets.
"""

from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace

from importer.errors import FeedError
from importer.http.limits import Limits
from importer.reading.document import Document
from importer.reading.inspection.coverage import mapping_warnings
from importer.reading.inspection.sample import Sample, propose_mapping, sample_of
from importer.reading.mapping import FeedMapping
from importer.reading.source import Source, errors_without_secrets, without_secrets

_SHOWN_LENGTH = 200


@dataclass(frozen=True)
class Inspection:
    sample: Sample
    # A mapping as its JSON is written, proposed from the names in the sample.
    proposal: dict[str, object]
    # A sentence for each fault of the source's own mapping, such as a path that matches nothing.
    warnings: list[str]


def inspect_feed(source: Source, limits: Limits) -> Inspection:
    """Looks at a feed's first page. Its mapping may be empty, or unfinished. Raises FeedError."""
    with ExitStack() as files:
        return inspect_page(source, first_page(source, limits, files))


def inspect_page(source: Source, document: Document) -> Inspection:
    """Like `inspect_feed`, for a first page that has been fetched already."""
    with errors_without_secrets(source):
        found = inspect_document(document, dict(source.mapping))
    values = {
        path: without_secrets(text, source, _SHOWN_LENGTH) for path, text in found.sample.values.items()
    }
    warnings = [without_secrets(warning, source) for warning in found.warnings]
    return Inspection(replace(found.sample, values=values), found.proposal, warnings)


def page_warnings(source: Source, document: Document) -> list[str]:
    """A sentence for each path of the source's valid mapping that matches nothing on this page."""
    if not source.mapping.get("fields"):
        return []
    return [
        without_secrets(each, source)
        for each in mapping_warnings(document, FeedMapping.parse(source.mapping))
    ]


def inspect_document(document: Document, mapping: dict[str, object]) -> Inspection:
    items, encoding = (
        value if isinstance(value := mapping.get(key), str) else "" for key in ("items", "encoding")
    )
    document.chosen_encoding = encoding or None
    sample = _sample(document, items)
    try:
        parsed = FeedMapping.parse(mapping) if mapping else None
    except ValueError as error:
        return Inspection(sample, propose_mapping(sample), [str(error)])
    return Inspection(sample, propose_mapping(sample), mapping_warnings(document, parsed) if parsed else [])


def _sample(document: Document, items: str) -> Sample:
    """If there are no items at the user's path, the warnings say so, and the sample shows the likeliest ones."""
    with suppress(FeedError):
        if items and (chosen := sample_of(document, items)).values:
            return chosen
    return sample_of(document)


def first_page(source: Source, limits: Limits, files: ExitStack) -> Document:
    """Raises FeedError."""
    if not source.is_file:
        from importer.reading.fetcher import Fetcher

        with errors_without_secrets(source):
            return Fetcher(source.location, source.headers, limits, files).get(source.location.strip())
    try:
        return Document(files.enter_context(source.open_file()), limits)
    except OSError as error:
        raise FeedError(f"The file cannot be read: {error.strerror}.") from None
