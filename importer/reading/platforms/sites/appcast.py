"""Appcast's XML: a paid feed, with a bid for each click or application."""

from importer.reading.formats import indeed
from importer.reading.platforms.declaration import Checked, Entry, Kind, ListPage, Platform
from importer.reading.platforms.exchange import Answer


def _read_list(answer: Answer) -> ListPage | None:
    page = indeed.read(answer.document, answer.xml)
    if page is None:
        return None
    return ListPage(map(Entry, page.listings), evidence=page.evidence, home_url=page.home_url)


PLATFORM = Platform(
    name="appcast",
    title="Appcast",
    shown_as="Appcast XML",
    example="https://example.com/feed.xml.gz",
    kind=Kind.SITE,
    checked=Checked.REAL,
    read_list=_read_list,
    remark="Give the feed's address, which Appcast issues to each publisher. Its bids are kept.",
)
