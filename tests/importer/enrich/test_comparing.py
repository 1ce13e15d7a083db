import pytest

from tests.importer.enrich.accuracy import ALTERATIONS, TRAPS, are_grouped
from tests.importer.enrich.market import advert, prose

PARAGRAPHS = "\n".join(f"{prose(number, 25)} Some experience and care." for number in range(20))
ORIGINAL = advert("Senior Manager, Data", location="Munich, Germany", description=PARAGRAPHS)


@pytest.mark.parametrize("name", ALTERATIONS)
def test_a_boards_copy_is_recognised(name):
    copy = ALTERATIONS[name](ORIGINAL)
    assert are_grouped(ORIGINAL, copy)
    assert are_grouped(copy, ORIGINAL)


@pytest.mark.parametrize("name", TRAPS)
def test_another_opening_is_kept_apart(name):
    one, other = TRAPS[name](ORIGINAL, advert(description=prose("stranger", 400)))
    assert not are_grouped(one, other)
    assert not are_grouped(other, one)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"title": "Buyer - Berlin II"}, {"title": "Buyer - Berlin III"}),
        ({"title": "Buyer - Berlin Payments"}, {"title": "Buyer - Berlin Search"}),
        ({"title": "Buyer - Germany"}, {"title": "Buyer - EMEA"}),
        ({"job_type": "Full-time"}, {"job_type": "Part-time"}),
        ({"postal_code": "10115"}, {"postal_code": "12043"}),
        ({"description": ""}, {"description": ""}),
        ({"description": prose("one", 30)}, {"description": prose("other", 30)}),
        ({"location": ""}, {"description": prose("the role", 40)}),
    ],
)
def test_too_little_or_contrary_evidence_makes_no_group(one, other):
    assert not are_grouped(advert(**one), advert(**other))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"title": "Editor (Contract)"}, {"title": "Editor", "job_type": "Contract"}),
        ({"title": "Front-End Developer II"}, {"title": "Frontend Dev 2"}),
        (
            {"description": f"{prose(1, 60)} We are looking for a Senior Engineer to join us. {prose(2)}"},
            {
                "description": f"They are looking for a Senior Engineer to join us. {prose(3, 12)} {prose(1, 40)}…"
            },
        ),
        ({"location": "Berlin; Munich"}, {"location": "Berlin"}),
        (
            {"description": "東京で働くエンジニアを募集しています"},
            {"description": "東京で働くエンジニアを募集して…"},
        ),
        (
            {"link": "https://jobs.lever.co/acme/0a1b2c3d-0000-4000-8000-0123456789ab"},
            {"title": "Other", "company": None, "description": ""}
            | {
                "link": "https://b.example/go?to=https%3A%2F%2Fjobs.lever.co%2Facme%2F0a1b2c3d-0000-4000-8000-0123456789ab"
            },
        ),
    ],
)
def test_other_ways_to_say_the_same(one, other):
    assert are_grouped(advert(**one), advert(**other))
