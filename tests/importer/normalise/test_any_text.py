"""Whatever a feed writes, inference raises nothing and its fields agree with one another."""

import random

from importer.fields import SALARY_PERIODS, SENIORITIES, WORKPLACES, ListingFields
from importer.normalise.inference import infer
from importer.reading.raw import RawListing

PIECES = [
    *("San Jose", "Ontario", "Georgia", "CA", "US", "OR", "in", "Europe", "Anywhere", "東京都", "Mobile", "except"),
    *("remote", "hybrid", "office", "3 days a week", "This role is", "Location:", "Senior", "Lead", "Jr."),
    *("Salary", "bonus", "$", "€", "kr", "USD", "k", "万", "LPA", "per hour", "biweekly", "up to", "and"),
    *("0", "7", "45", "90,000", "1.234", "999999999999", "٣٤", "²", "401k"),
    *(",", ";", "-", "/", "(", ")", ".", ":", "+", "<p>", "<br>", "<b>", "&amp;", "\u0301", "\u202f", "ǅ", "İ"),
]  # fmt: skip


def test_random_text_gives_consistent_fields():
    chance = random.Random(15)

    def text(most):
        return "".join(
            chance.choice(PIECES) + chance.choice(("", " ", " ")) for _ in range(chance.randint(0, most))
        )

    with_pay = with_places = 0
    for _ in range(1000):
        fields = ListingFields("1", text(5), description=text(40), location=text(8), salary=text(4))
        raw = RawListing(title="x", country=text(1), workplace=text(1), seniority=text(1))
        infer(fields, raw, chance.choice((None, "US", "MX")), chance.choice(((), ("salary",), ("location",))))
        amounts = [amount for amount in (fields.salary_min, fields.salary_max) if amount is not None]
        assert amounts == sorted(amounts)
        assert all(0 < amount < 10**12 for amount in amounts)
        assert bool(amounts) == bool(fields.salary_origin)
        assert fields.salary_period in (None, *SALARY_PERIODS)
        assert fields.seniority in (None, *SENIORITIES)
        assert fields.workplace in (None, *WORKPLACES)
        assert fields.workplace is None or fields.remote == (fields.workplace == "remote")
        assert all(
            (place["region"] or place["country"]).startswith(place["country"]) for place in fields.places
        )
        with_pay += bool(amounts)
        with_places += bool(fields.places)
    assert min(with_pay, with_places) > 20
