import pytest
from django.http import QueryDict

from importer.search.actors import index_descriptions
from importer.search.results import ordering
from importer.search.results.coverage import coverage
from importer.search.selection import Audience, Selection, SelectionError
from tests.importer.search import board
from tests.listings import store

pytestmark = pytest.mark.django_db

EXPECTED = {
    "": "toronto austin berlin potsdam europe tokyo nowhere",
    "country=de": "berlin potsdam europe",
    "country=Canada&country=US&country=": "toronto austin",
    "country=JP": "tokyo",
    "region=US-TX&region=Ontario": "toronto austin",
    "near=Berlin": "berlin potsdam",
    "near=52.52, 13.40&radiusKm=10": "berlin",
    "near=Potsdam, Germany&radiusKm=1000&sort=distance": "potsdam berlin tokyo",
    "near=Tokyo&near=Toronto": "toronto tokyo",
    "near=90,0&radiusKm=4200": "berlin potsdam",
    "near=0,-180&radiusKm=20100": "toronto austin berlin potsdam tokyo",
    "workplace=Remote&workplace=hybrid": "toronto berlin europe",
    "seniority=senior&seniority=intern": "toronto potsdam",
    "minYearlySalary=120000": "toronto austin tokyo",
    "minYearlySalary=140000&currency=cad": "toronto austin",
    "minYearlySalary=150000&currency=CAD&country=CA": "toronto",
    "minYearlySalary=150000.01&currency=CAD&country=CA": "",
    "minYearlySalary=1&currency=KES": "",
    "where=yearlySalary:>140000&currency=CAD": "toronto austin",
    "sort=salary": "austin toronto berlin tokyo potsdam europe nowhere",
    "search=python&sort=relevance&company=acme&company=globex": "toronto austin",
    "search=baker&search=tutor": "tokyo nowhere",
    "search=?&sort=salary": "",
    "search=python&where=country:US": "austin",
    "where=title:baker&where=title:tutor": "tokyo nowhere",
    "source=other&source=none": "potsdam",
    "source=other&source=board&country=DE&distinct=true": "berlin potsdam",
    "status=closed&status=active&search=python": "toronto austin closed nowhere",
    "remote=true&remote=false&minSalary=9999999&minSalary=140000": "toronto tokyo",
    "category=data science&category=none": "berlin",
}


@pytest.fixture
def ids():
    ids = board.fill()
    index_descriptions()
    return ids


def asked(query, audience=Audience.PUBLIC):
    return Selection.from_query(QueryDict(query), audience)


def test_each_filter_selects_and_orders_what_it_says(ids):
    assert {query: board.keys(asked(query)) for query in EXPECTED} == EXPECTED


def test_a_radius_reaches_across_the_date_line():
    store("Diver", key="fiji", location="Suva, Fiji")
    assert board.keys(asked("near=-18.1,-179.9&radiusKm=200")) == "fiji"


def test_a_job_tied_to_a_place_is_not_open_to_its_whole_area():
    store("Guard", key="tied", location="Europe (On-site)")
    store("Clerk", key="unsaid", location="Europe")
    assert board.keys(asked("country=DE")) == "unsaid"


def test_a_word_in_the_title_ranks_first_and_only_the_newest_matches_are_ranked(ids, monkeypatch):
    for query in ("search=python", "where=python"):
        assert board.keys(asked(f"{query}&sort=relevance")) == "toronto nowhere austin"
    monkeypatch.setattr(ordering, "MOST_RANKED", 2)
    selection = asked("search=python&sort=relevance")
    assert board.keys(selection) == "toronto austin nowhere"
    assert selection.page(2, 1).ids == [ids["nowhere"]]


def test_only_an_operator_reaches_hidden_and_withheld_listings(ids):
    for status in ("hidden", "withheld"):
        assert board.keys(asked(f"status={status}", Audience.OPERATOR)) == status
        with pytest.raises(SelectionError, match="Invalid status"):
            asked(f"status={status}", Audience.TOKEN)
    assert asked("status=any", Audience.OPERATOR).total().count == len(ids)


def test_a_selection_can_be_held_within_another(ids):
    inner = Selection(asked("search=python&status=all").filters, within=Selection.of(where="NOT country:US"))
    assert board.keys(inner) == "toronto nowhere"


@pytest.mark.parametrize(
    "query",
    [
        *(
            "country=Narnia",
            "region=Mordor",
            "near=Nowhere at all",
            "near=91,0",
            "near=nan,nan",
            "radiusKm=5",
        ),
        *("radiusKm=nan&near=Berlin", "sort=distance", "sort=best", "currency=XYZ", "workplace=moon"),
        "&".join(["country=DE"] * 51),
    ],
    ids=lambda query: query[:30],
)
def test_a_wrong_value_is_named(query):
    with pytest.raises(SelectionError) as raised:
        asked(query)
    assert raised.value.parameter == query.partition("=")[0]


def test_what_is_ignored_or_falls_short_is_warned_of():
    assert asked("contry=DE&currency=KES&sort=relevance").warnings == [
        "KES has no reference rate, so only pay in KES is compared.",
        "There are no words to rank by, so the newest listings come first.",
        'The unknown parameter "contry" was ignored. Did you mean "country"?',
    ]


def test_each_count_of_a_facet_is_what_its_filter_finds(ids):
    store("Data Analyst", feed="other", location="Berlin, Germany (Hybrid)", link="https://jobs.example/a_1")
    counts, is_exact = asked("").facets()
    assert is_exact
    assert counts["country"] == [("DE", 3), ("FR", 2), ("CA", 1), ("JP", 1), ("US", 1)]
    assert counts["source"] == [("board", 6), ("other", 2)]
    for facet, pairs in counts.items():
        assert pairs == [(value, Selection.from_query({facet: value}).total().count) for value, _ in pairs]
        assert pairs
    assert asked("search=analyst").facets().counts["workplace"] == [("hybrid", 1)]
    assert not any(asked("search=?").facets().counts.values())


def test_coverage_is_the_share_of_a_feeds_active_listings_that_have_each_field(ids):
    assert coverage("board") == (6, {"company": 4 / 6, "place": 5 / 6, "pay": 4 / 6, "date": 1}, True)
    assert coverage("none").total == 0
