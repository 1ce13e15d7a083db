"""What a user needs in order to write a mapping: a sample item, a proposed mapping, and warnings.

`sample.py` and `coverage.py` work on a document. `inspect_feed` fetches one, and masks the feed's secrets.
"""

from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace

from importer.errors import FeedError
from importer.http.limits import Limits
from importer.http.secrets import find_secrets, mask_secrets
from importer.reading.document import Document
from importer.reading.inspection.coverage import mapping_warnings
from importer.reading.inspection.sample import Sample, propose_mapping, sample_of
from importer.reading.mapping import FeedMapping
from importer.reading.source import Source
from importer.reading.text.plain import one_line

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
    secrets = () if source.is_file else find_secrets(source.location, source.headers)

    def shown(text: str, length: int = 1000) -> str:
        return one_line(mask_secrets(text, secrets), length)

    try:
        with ExitStack() as files:
            found = inspect_document(_first_page(source, limits, files), dict(source.mapping))
    except FeedError as error:
        error.args = (shown(str(error)),)
        raise
    values = {path: shown(text, _SHOWN_LENGTH) for path, text in found.sample.values.items()}
    return Inspection(replace(found.sample, values=values), found.proposal, list(map(shown, found.warnings)))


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


def _first_page(source: Source, limits: Limits, files: ExitStack) -> Document:
    if not source.is_file:
        from importer.reading.fetcher import Fetcher

        return Fetcher(source.location, source.headers, limits, files).get(source.location.strip())
    try:
        return Document(files.enter_context(open(source.location, "rb")), limits)  # noqa: PTH123
    except OSError as error:
        raise FeedError(f"The file cannot be read: {error.strerror}.") from None
