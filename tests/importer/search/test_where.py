from contextlib import suppress
from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from importer.listings import corrections
from importer.listings.models import Listing
from importer.search.actors import index_descriptions
from importer.search.selection import Audience, Selection, SelectionError
from importer.search.where.fields import comparers
from tests.importer.search import board

pytestmark = pytest.mark.django_db

EXPECTED = {
    'title:(python OR django) AND country:(CA OR US) AND workplace:remote AND NOT company:"Globex"'
    " AND age:<30d AND yearlySalary:>=120000": "toronto",
    "python": "toronto austin nowhere",
    "title:python": "toronto nowhere",
    "TITLE: developers": "toronto",
    "description:python": "austin",
    "description:(kubernetes marketing)": "toronto",
    'description:"on call" OR title:c++': "austin potsdam",
    'description:"call on"': "",
    "title:“data analyst”": "berlin",
    'company:"Acme, Inc."': "toronto",
    "company:acme": "toronto europe",
    "company:acm*": "toronto europe",
    "python NOT company:acme": "austin nowhere",
    "python -description:kubernetes": "austin nowhere",
    "title:(-python -c++ -baker) AND NOT workplace:remote": "austin berlin",
    "title:devop*": "austin",
    "title:analy*": "berlin",
    "marketi*": "toronto europe",
    "comp*": "",
    r"title:data\ an*": "berlin",
    "location:germany": "berlin potsdam",
    "category:science": "berlin",
    "title:baker OR title:python country:CA": "toronto",
    "title:baker OR title:python -country:JP": "toronto nowhere",
    "title:baker OR title:python AND country:CA": "toronto tokyo",
    "country:Deutschland": "berlin potsdam europe",
    "country:Europe": "berlin potsdam europe tokyo",
    "areas:europe": "europe",
    "region:(Texas OR CA-ON)": "toronto austin",
    "places.city:paris": "tokyo",
    "near:Berlin": "berlin potsdam",
    'near:"52.52,13.4"~10': "berlin",
    "NOT places:*": "europe nowhere",
    "city:* AND NOT company:*": "potsdam tokyo",
    "job_type:fulltime": "austin",
    "workplace:on-site OR seniority:intern": "austin potsdam",
    "remote:true": "toronto europe",
    "salaryMin:[50000 TO 110000}": "berlin",
    "salaryMax:[150k TO *]": "toronto tokyo",
    "salaryCurrency:eur": "berlin",
    "yearlySalary:55,000": "berlin",
    "yearlySalary:>=120000CAD": "toronto austin",
    "NOT yearlySalary:<50000USD": "toronto austin berlin potsdam europe nowhere",
    "age:>45d": "tokyo nowhere",
    "age:[1w TO 25d]": "austin berlin",
    "postedDate:2020-01-31": "nowhere",
    "postedDate:<=2020-01-31": "nowhere",
    "postedDate:{2020-01-31 TO 2020-12-31]": "",
    'postedDate:<"2020-01-31T13:01+01:00"': "nowhere",
    "postedDate:>now-2d": "toronto",
    "tags:django": "toronto",
    "tags:dj*": "toronto",
    "extra.team:risk": "berlin",
    "postalCode:14*": "potsdam",
    'link:"https://jobs.example/a_1"': "berlin",
    "link:*example/__1": "",
    "source:other OR sourceId:tokyo": "potsdam tokyo",
    "sources:oth*": "potsdam",
    "duplicateOf:*": "europe",
    "alsoAt:*europe": "toronto",
    "isActive:false OR title:(hidden OR withheld)": "",
    "title:\"x'); DROP TABLE feeds_listing; -- %s\" OR extra.%s':1": "",
}
MISTAKES = {
    "python AND titel:x": (11, 'there is no field "titel". Did you mean "title"?'),
    "workplace:remot": (10, 'Did you mean "remote"?'),
    "title:(a OR b": (6, "this bracket is never closed"),
    'title:"data': (6, "never closed"),
    "title:a AND": (11, "something must follow"),
    "a ) b": (2, '")" was not expected'),
    "python or java": (7, "write OR in capitals"),
    "country:(CA, US)": (9, "join several values with OR"),
    "company:Acme, Inc.": (8, "one that has a comma"),
    "country=CA": (0, "field:value"),
    "country:Narnia": (8, "is not a country"),
    "title:*thon": (6, "only at the end"),
    "title:>5": (6, "such as yearlySalary"),
    "title:???": (6, "no letter or digit"),
    "age:30d": (4, "needs a comparison"),
    "age:<30m": (4, "such as 12h"),
    "salaryMin:>1e999999": (10, "is not an amount"),
    "salaryMin:>50.000": (10, "could be thousands"),
    "postedDate:>01/02/2026": (11, "is not a time"),
    "link:https://jobs.example/1": (5, "a value with a colon"),
    "python~2": (0, "not supported"),
    'near:"Berlin"~1.5': (13, "a whole number"),
    "a\0": (1, "NUL"),
    "bid:*": (0, "private"),
    "NOT BID.cpc:>0": (4, "private"),
    "hidden:true": (0, "there is no field"),
    "(" * 1000 + "a" + ")" * 1000: (21, "nested more than 20 deep"),
    "a " * 201: (None, "more than 200 terms"),
    "a" * 4001: (None, "more than 4,000 characters"),
}


def test_each_text_selects_what_it_says_whether_or_not_descriptions_are_indexed():
    board.fill()
    for _ in range(2):
        assert {text: board.keys(Selection.of(where=text)) for text in EXPECTED} == EXPECTED
        index_descriptions()


def test_a_description_that_changed_since_it_was_indexed_counts_as_it_is_now():
    ids = board.fill()
    index_descriptions()
    corrections.correct(ids["toronto"], {"description": "<p>Terraform</p>"})
    corrections.correct(ids["austin"], {"category": "Operations"})
    assert board.keys(Selection.of(where="terraform OR description:python")) == "toronto austin"
    assert board.keys(Selection.of(where="kubernetes")) == ""


@pytest.mark.parametrize("text", MISTAKES, ids=lambda text: repr(text[:30]))
def test_a_mistake_is_pointed_at(text):
    with pytest.raises(SelectionError) as raised:
        Selection.of(where=text)
    position, advice = MISTAKES[text]
    assert (raised.value.parameter, raised.value.position) == ("where", position)
    assert advice in raised.value.reason


def test_every_public_field_can_be_asked_for_and_a_bid_only_with_a_token():
    board.fill()
    for name in Listing.objects.first().as_json():
        stored = {
            each.source_id for each in Listing.objects.active() if each.as_json()[name] not in (None, [])
        }
        assert set(board.keys(Selection.of(where=f"{name}:*")).split()) == stored, name
    assert board.keys(Selection.of(Audience.TOKEN, where="bid.cpc:>=0.5 AND NOT bid.cpa:*")) == "austin"


def test_a_selection_tells_which_listings_time_alone_moves():
    ids = board.fill()
    now = timezone.now()
    later = Selection.of(where="NOT age:>25d", now=now + timedelta(days=5))
    assert (later.depends_on_time, board.keys(later)) == (True, "toronto austin")
    assert list(later.changing_since(now).values_list("pk", flat=True)) == [ids["berlin"]]
    fixed = Selection.of(where="postedDate:>2020-01-01")
    assert (fixed.depends_on_time, fixed.changing_since(now).exists()) == (False, False)


def test_any_text_is_answered_or_refused_and_never_reaches_what_is_not_visible():
    ids = board.fill()
    signs = [
        *"()[]{}\"'\\*~^:<>=+-/%, ",
        " AND ",
        " OR ",
        "NOT ",
        " TO ",
        "now",
        "30d",
        "2020-01-31",
        "py",
        "1",
    ]
    piece = st.sampled_from(signs) | st.text(max_size=2)
    term = st.tuples(
        st.sampled_from([f"{name}:" for name in (*comparers(), "extra.a")]), st.lists(piece, max_size=4)
    )

    @settings(max_examples=200)
    @given(st.lists(term.map(lambda parts: parts[0] + "".join(parts[1])) | piece, min_size=1, max_size=3))
    def check(pieces):
        with suppress(SelectionError):
            found = Selection.of(where=" ".join(pieces), status="all").page(0, 50).ids
            assert not {ids["hidden"], ids["withheld"]} & set(found)

    check()
