"""The plans for a million listings, brought down to a few thousand."""

import re
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.http import QueryDict
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from importer.listings.changes import backlog_after, changes_after, last_sequence
from importer.listings.models import Listing
from importer.search import plan
from importer.search.conditions import words
from importer.search.results import facets, matches
from importer.search.results.coverage import coverage
from importer.search.selection import Selection
from tests.filled import large_database

LISTINGS = 2_000
BROAD = [
    *("distinct=true", "country=US&country=DE", "sort=salary", "sort=salary&currency=EUR&minYearlySalary=1"),
    *("near=New York&sort=distance", "near=48,8&radiusKm=1500&sort=distance", "search=the&sort=relevance"),
    *("where=NOT title:engineer", "where=description:the AND age:<60d"),
]
# Each selects a few listings, and must find them through this index.
NARROW = {
    "country=IS": "listing_places",
    "region=US-NJ": "listing_places",
    "near=Oslo&sort=distance": "listing_places",
    "workplace=onsite&seniority=entry": "listing_work",
    "minYearlySalary=295000&salaryCurrency=USD": "listing_yearly_pay",
    "where=title:(haskell nurse)": "listing_heading",
    "where=company:company7 OR country:NO": "listing_heading",
    "where=description:ref77 OR title:(haskell nurse)": "feeds_listing_pkey",
    "where=age:<2d": "listing_newest",
    f"where=postedDate:{timezone.localdate() - timedelta(days=9)}": "listing_newest",
}

pytestmark = pytest.mark.django_db


@pytest.fixture(scope="module", autouse=True)
def filled(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), transaction.atomic(), pytest.MonkeyPatch.context() as patch:
        patch.setattr(large_database, "DESCRIPTIONS", 20)
        # A sample takes whole pages, so the dead rows of earlier tests would change it.
        connection.cursor().execute("TRUNCATE feeds_listing, search_document CASCADE")
        large_database.fill(listings=LISTINGS, logs=1, tasks=1)
        connection.cursor().execute("ANALYZE feeds_listing, search_document")
        yield
        transaction.set_rollback(True)


@pytest.fixture
def sampled(monkeypatch):
    monkeypatch.setattr(matches, "SAMPLE_SIZE", 150)
    monkeypatch.setattr(matches, "SAMPLE_SIZE_WITH_WORDS", 150)
    monkeypatch.setattr(facets, "EXACT_TIME_LIMIT", "60s")


def asked(query):
    return Selection.from_query(QueryDict(query))


def plans_of(action):
    with CaptureQueriesContext(connection) as queries:
        action()
    with connection.cursor() as cursor:
        explained = [
            cursor.execute(f"EXPLAIN {query['sql']}").fetchall() for query in queries.captured_queries
        ]
    return "\n".join(line for lines in explained for (line,) in lines)


def reads_the_table(plans):
    return re.search(r"Seq Scan on (feeds_listing|search_document)\b", plans)


@pytest.mark.parametrize("query", BROAD)
def test_a_sample_changes_no_page_and_its_estimate_is_near(query, request):
    ids = list(asked(query).listings().values_list("pk", flat=True))
    request.getfixturevalue("sampled")
    for offset in (0, 40, len(ids) - 5, 10**30):
        assert asked(query).page(offset, 20).ids == ids[offset : offset + 20]
    total = asked(query).total()
    assert total.count == pytest.approx(len(ids), rel=0 if total.is_exact else 0.5)


def test_estimates_say_that_they_are_estimates(sampled):
    counts, is_exact = asked("").facets()
    assert not is_exact
    assert dict(counts["country"])["US"] == pytest.approx(
        Listing.objects.active().filter(places__contains=[{"country": "US"}]).count(), rel=0.5
    )
    assert str(asked("distinct=true").total()).startswith("about 1,")
    assert asked("").total() == matches.Total(Listing.objects.active().count())
    busiest, _ = counts["source"][0]
    assert coverage(busiest).shares["company"] == 1


def test_facets_that_are_slow_to_count_are_estimated_and_later_queries_keep_their_time(sampled, monkeypatch):
    def dawdle(execute, sql, *arguments):
        is_exact_count = "MATERIALIZED" in sql and "TABLESAMPLE" not in sql
        return execute(f"SELECT pg_sleep(30); {sql}" if is_exact_count else sql, *arguments)

    assert asked("country=IS").facets().is_exact
    monkeypatch.setattr(facets, "EXACT_TIME_LIMIT", "300ms")
    with connection.execute_wrapper(dawdle):
        assert not asked("country=IS").facets().is_exact
    assert connection.cursor().execute("SHOW statement_timeout").fetchone() == ("0",)


@pytest.mark.parametrize("query", NARROW, ids=lambda query: re.sub(r"\d{4}-.*", "DAY", query))
def test_a_few_matches_are_found_by_index_and_counted_exactly(query, sampled):
    plans = plans_of(lambda: asked(query).page(0, 20))
    assert NARROW[query] in plans
    assert not reads_the_table(plans), plans
    expected = asked(query).among(Listing.objects.values_list("pk", flat=True))
    page = asked(query).page(0, LISTINGS)
    assert (set(page.ids), page.total) == (expected, matches.Total(len(expected)))
    assert expected


def test_words_give_the_same_listings_however_many_candidates_are_expected(monkeypatch):
    where = "where=(description:ref77 OR haskell) AND NOT country:US"
    expected = asked(where).page(0, LISTINGS)
    monkeypatch.setattr(plan, "FEW", 0)
    monkeypatch.setattr(words, "FEW", -1)
    for many in (-1, LISTINGS):
        monkeypatch.setattr(words, "MANY", many)
        assert asked(where).page(0, LISTINGS) == expected


def test_following_the_changes_never_reads_the_table():
    cursor = last_sequence() - 50
    plans = plans_of(lambda: (changes_after(cursor, 20), backlog_after(cursor), last_sequence()))
    assert "feeds_listing_sequence_key" in plans
    assert not reads_the_table(plans), plans
