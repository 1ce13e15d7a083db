from datetime import UTC, datetime

import pytest

from importer.normalise.dates import parse_date, parse_expiry
from tests.importer.reading.helpers import item, read, rss


@pytest.mark.parametrize(
    "text",
    [
        "Fri, 13 Mar 2026 21:30:00 GMT",
        "Fri, 13 Mar 2026 17:30:00 EDT",
        "Fri, 13 Mar 2026 16:30 EST",
        "Sat, 14 Mar 2026 03:00:00 +0530",
        "13 Mar 26 14:30 PDT",
        "Friday, March 13, 2026 - 21:30",
        "Fri Mar 13 2026 22:30:00 GMT+0100 (Central European Standard Time)",
        "2026-03-13T22:30:00.1234567+01:00",
        "2026-03-13 21:30:00",
        "2026-03-13 21:30:00 UTC",
        "2026-03-13 22:30:00 CET",
        "13.03.2026 21:30",
        "13/03/2026 21:30",
        "3/13/26 9:30 PM",
        "1773437400",
        "1773437400000",
        "/Date(1773437400000)/",
        "\\/Date(1773437400000+0100)\\/",
        "46094.8958333333",
        "vendredi 13 mars 2026 à 21h30",
        "Freitag, 13. März 2026, 22:30 MEZ",
        "13. März 2026 um 21.30 Uhr",
        "vie., 13 mar. 2026 22:30:00 +0100",
        "2026年3月13日 21:30",
    ],
)
def test_ways_to_write_one_moment(text):
    assert parse_date(text) == datetime(2026, 3, 13, 21, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        "yesterday",
        "March 2026",
        "13 March",
        "01/02/2026",
        "26-03-13",
        "2026-02-30",
        "0000-00-00",
        "1970-01-01",
        "0",
        "12345",
        "janvier 2026",
        "30 février 2026",
        "du 3 au 5 janvier 2026",
        "3 brumaire 2026",
    ],
)
def test_what_names_no_single_day_is_not_guessed(text):
    assert parse_date(text) is None


def test_a_date_format_settles_the_order():
    assert parse_date("01/02/2026", "%d/%m/%Y") == datetime(2026, 2, 1, tzinfo=UTC)


@pytest.mark.parametrize("text", ["soon", "Thu, 01 Jan 2150 00:00:00 GMT"])
def test_an_unreadable_or_future_date_is_left_empty_with_a_note(text):
    (entry,) = read(rss(item(pubDate=text))).entries
    assert (entry.outcome, entry.fields.posted_date) == ("kept", None)
    assert entry.warnings == (f'postedDate is left empty: "{text}" is not an unambiguous date in the past.',)


@pytest.mark.parametrize(
    "text",
    [
        "1 janvier 2026",
        "1er janv. 2026",
        "1. Jänner 2026",
        "1 de enero de 2026",
        "1º de janeiro de 2026",
        "1 gennaio 2026",
        "1 stycznia 2026",
        "1 января 2026 г.",
        "2026. január 1.",
        "janvier 1, 2026",
        "46023",
        "46023.0",
        "2026-01-01",
        "20260101",
        "January 1st, 2026",
        "Thu, 01 Jan 2026",
    ],
)
def test_a_day_starts_at_midnight_and_as_an_expiry_lasts_to_its_end(text):
    assert parse_date(text) == datetime(2026, 1, 1, tzinfo=UTC)
    assert parse_expiry(text) == datetime(2026, 1, 1, 23, 59, 59, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    ["2026-01-01T00:00:00Z", "2026-01-01 09:00", "Jan 1 2026 12 am", "1767225600", "/Date(1767225600000)/"],
)
def test_an_expiry_with_a_time_keeps_it(text):
    assert parse_date(text)
    assert parse_expiry(text) == parse_date(text)
