"""The plans for a million listings, brought down to a few hundred."""

import pytest
from django.db import connection

from importer.listings import corrections
from importer.listings.models import Listing
from importer.search import plan, query
from importer.search.query import first_matches, search
from tests.filled import large_database, vocabulary

TEXTS = [
    "the",
    "engineer",
    "haskell",
    "ref8",
    "-the",
    "-senior",
    '"the and"',
    '-"of the" c++ OR rust',
    "brewer",
]


@pytest.fixture
def listings(db):
    large_database.fill(listings=300, logs=1, tasks=1)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE feeds_listing")
    corrections.correct(search(Listing.objects.active(), "haskell")[0].pk, {"title": "Brewer"})
    return Listing.objects.active().order_by("-listed_at", "-id")


def ids(listings):
    return list(listings.values_list("pk", flat=True))


def test_every_plan_gives_the_same_matches(listings, monkeypatch):
    texts = [*TEXTS, vocabulary.WORDS[500]]
    expected = {text: ids(search(listings, text)) for text in texts}
    assert [text for text in texts if not expected[text]] == ["-the"]
    monkeypatch.setattr(plan, "FEW", 5)
    monkeypatch.setattr(query, "MOST_RESULTS", 60)
    monkeypatch.setattr(query, "MOST_CHECKED", 20)
    for many in (0, 1_000):
        monkeypatch.setattr(query, "MANY", many)
        for text, matches in expected.items():
            assert ids(search(listings, text)) == matches
            for wanted in (1, 30, 500):
                found = first_matches(listings, wanted, text)
                assert found.ids == matches[: len(found.ids)]
                assert min(wanted, len(matches), 60) <= len(found.ids) <= 60
                assert not found.is_complete or found.ids == matches
