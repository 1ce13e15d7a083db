"""The rule for whether a read was complete."""

import json
from io import BytesIO

import pytest

from importer.http.limits import Limits
from importer.reading.document import Document
from importer.reading.item import RawListing
from importer.reading.page import Evidence, Page
from importer.reading.source import Reading, Source
from tests.feedserver import Reply
from tests.importer.reading.helpers import fetch
from tests.workday_board import WorkdayBoard


def page(ids, is_snapshot=True, **evidence):
    listings = [RawListing(id=letter) for letter in ids]
    return Page(Document(BytesIO(), Limits()), "Test", listings, is_snapshot, evidence=Evidence(**evidence))


def verdict(*pages):
    reading = Reading(Source("https://example.com/"), Limits(), list(pages))
    list(reading.batches(10))
    assert reading.complete is (not reading.incomplete_because)
    return reading.incomplete_because


@pytest.mark.parametrize(
    "pages",
    [
        [page("ab")],
        [page("a"), page("b", skips="It has an offset.")],
        [page(""), page("ab", total=3), page("c")],
        [page("aab", total=3)],
        [page("ab", total=3), page("bc", total=3)],
        [page("a", total=4, rows=2), page("ab", total=4, rows=2)],
        [page("ab", False, total=900), page("bc", False, total=901)],
    ],
    ids=[
        "no evidence",
        "a later page",
        "a token first",
        "a twin",
        "all there",
        "rows of one job",
        "a window",
    ],
)
def test_a_complete_read(pages):
    assert verdict(*pages) == ""


@pytest.mark.parametrize(
    ("pages", "reason"),
    [
        ([page("ab", total=300), page("", total=300)], "says that it has 300 items, but gave 2"),
        ([page("b", skips="It has an offset.")], "It has an offset."),
        ([page("", total=5)], "says that it has 5 items, but gave 0"),
        ([page("ab", total=4), page("d", total=3)], "its total went from 4 to 3"),
        ([page("ab", total=4), page("bc", total=4)], "shifted"),
        ([page("ab"), page("bc")], "shifted"),
        ([page("ab", total=2, gap="It is capped.")], "It is capped."),
        ([page("ab", False, gap="It is cut off.")], "It is cut off."),
    ],
)
def test_an_incomplete_read_says_why(pages, reason):
    assert reason in verdict(*pages)


def test_a_format_may_find_the_gap_at_its_end():
    def listings():
        yield RawListing(id="a")
        evidence.gap = "It is cut off."

    evidence = Evidence()
    streamed = Page(Document(BytesIO(), Limits()), "Test", listings(), True, evidence=evidence)
    assert verdict(streamed) == "It is cut off."


def test_a_board_whose_second_page_is_empty(server):
    board = WorkdayBoard(server, 30)
    board.page_faults[20] = [Reply(json.dumps({"total": 0, "jobPostings": []}))]
    result = fetch(board.url, platform="workday")
    assert (result.counts, result.complete) == ({"kept": 20}, False)
