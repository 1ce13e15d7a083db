"""Which items are the same listing, and which changes make one be read again."""

import pytest

from importer.reading.rules import Rules
from tests.importer.reading.helpers import item, items, only, read, rss


def one(**fields):
    return items(rss(item(**fields)))[0]


@pytest.mark.parametrize("field", ["guid", "link"])
@pytest.mark.parametrize(
    "later",
    [
        "https://example.com/a?id=1&amp;in=fr",
        "http://EXAMPLE.com/a/?in=fr&amp;id=1",
        "http://example.com/a?id=1&amp;utm_source=mail&amp;in=fr&amp;gclid=7",
        "<![CDATA[http://example.com/a?id=1&amp;in=fr&amp;utm_medium=rss]]>",
    ],
)
def test_an_address_written_another_way_is_the_same_listing(field, later):
    assert one(**{field: "http://example.com/a?id=1&amp;in=fr"}).key == one(**{field: later}).key


@pytest.mark.parametrize("tail", ["?gh_jid=", "?JobCode=", "#/opening/", "/"])
def test_links_that_differ_in_what_matters_are_different_listings(tail):
    assert read(rss(*(item(link=f"https://example.com/a{tail}{n}") for n in (1, 2)))).counts == {"kept": 2}


@pytest.mark.parametrize("guid", ["", "  ", "<![CDATA[ ]]>"])
def test_an_empty_guid_falls_back_to_the_link(guid):
    listing = only(rss(item(guid=guid, link="https://example.com/1")))
    assert (listing.source_id, listing.external_id) == ("https://example.com/1", None)


def test_with_no_id_and_no_link_the_content_is_the_identity():
    assert read(rss(item("Cook"), item("Baker"), item("Cook"))).counts == {"kept": 2, "duplicate": 1}


def test_two_ids_on_one_link_stay_two_listings():
    assert read(rss(*(item(guid=n, link="https://example.com/apply") for n in (1, 2)))).counts == {"kept": 2}


def test_the_hash_follows_the_content_and_not_the_tracking():
    link = "https://example.com/1?utm_campaign="
    first = one(link=f"{link}monday")
    assert one(link=f"{link}tuesday").digest == first.digest
    assert one(link=f"{link}monday", salary="£9").digest != first.digest


@pytest.mark.parametrize(
    "change",
    [
        {"default_company": "Osprey"},
        {"rules": Rules.parse({"exclude": {"title": ["baker"]}})},
        {"mapping": {"format": "xml", "items": "item", "fields": {"title": "title"}}},
        {},
    ],
    ids=["company", "rules", "mapping", "parser"],
)
def test_a_new_way_of_reading_changes_every_hash(change, monkeypatch):
    (before,) = items(rss(item()))
    assert items(rss(item()))[0].digest == before.digest
    if not change:
        monkeypatch.setattr("importer.reading.source.PARSER_VERSION", -1)
    (after,) = items(rss(item()), **change)
    assert after.key == before.key
    assert after.digest != before.digest
