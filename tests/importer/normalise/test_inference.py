from decimal import Decimal

import pytest

from importer.fields import ListingFields
from importer.normalise.inference import infer
from importer.normalise.stated import read_stated
from importer.normalise.statement import Statement
from importer.reading.raw import RawListing

PAY_IN_TEXT = "<p>The salary is $90,000 - $110,000.</p>"


def listing(description=None, corrections=None, default_country=None, **stated):
    statement = Statement({"id": "1", "title": "Analyst", **stated}, description)
    fields = read_stated(statement, statement.raw())
    for name, value in (corrections or {}).items():
        setattr(fields, name, value)
    infer(fields, statement.raw(), default_country, corrections or {})
    return fields


def stored_long_ago(**known):
    fields = ListingFields(source_id="1", **{"title": "Analyst", **known})
    infer(fields, RawListing(), None, ())
    return fields


def pay(fields):
    return (
        fields.salary_min,
        fields.salary_max,
        fields.salary_currency,
        fields.salary_period,
        fields.salary_origin,
    )


def yearly(fields):
    return fields.salary_yearly_min, fields.salary_yearly_max


def cities(fields):
    return [(place["country"], place["city"]) for place in fields.places]


def test_a_listing_is_understood_from_its_text():
    fields = listing(PAY_IN_TEXT, title="Senior Analyst", location="Remote (Halifax, NS)")
    assert fields.places == [
        {"country": "CA", "region": "CA-NS", "city": "Halifax", "latitude": 44.64, "longitude": -63.58}
    ]
    assert (fields.workplace, fields.remote, fields.seniority) == ("remote", True, "senior")
    assert pay(fields) == (90_000, 110_000, "CAD", "year", "text")
    assert yearly(fields) == (90_000, 110_000)


def test_what_is_not_said_stays_empty():
    fields = listing("<p>Come and count things.</p>", default_country="US")
    assert (fields.places, fields.areas, fields.workplace, fields.remote, fields.seniority) == (
        [],
        [],
        *[None] * 3,
    )
    assert pay(fields) + yearly(fields) == (None,) * 7


def test_the_feeds_own_fields_beat_its_text():
    fields = listing(
        PAY_IN_TEXT + "<p>This is a remote role.</p>",
        title="Senior Analyst (Remote)",
        location="London",
        country="Canada",
        workplace="Hybrid",
        remote="true",
        seniority="Entry level",
        salary="$30 an hour",
    )
    assert cities(fields) == [("CA", "London")]
    assert (fields.workplace, fields.remote, fields.seniority) == ("hybrid", False, "entry")
    assert pay(fields) == (30, 30, "CAD", "hour", "feed")


def test_an_internship_has_an_interns_seniority():
    assert listing(job_type="Internship").seniority == "intern"


@pytest.mark.parametrize(
    ("stated", "workplace", "remote"),
    [
        ({"location": "Oslo"}, None, None),
        ({"remote": "false"}, None, False),
        ({"remote": "false", "title": "Analyst (Remote)"}, None, False),
        ({"remote": "false", "location": "Oslo (Hybrid)"}, "hybrid", False),
        ({"remote": "true", "location": "Oslo"}, "remote", True),
        ({"remote": "On-site"}, "onsite", False),
        ({"job_type": "Full-time, Remote"}, "remote", True),
        ({"title": "Analyst (Hybrid)"}, "hybrid", False),
        ({"location": "Remote Sensing Lab"}, None, None),
    ],
)
def test_remote_agrees_with_the_workplace(stated, workplace, remote):
    fields = listing(**stated)
    assert (fields.workplace, fields.remote) == (workplace, remote)


@pytest.mark.parametrize(
    ("stated", "expected", "a_year"),
    [
        ({"salary": "$20 - $25/hr", "location": "Reno, NV"}, (20, 25, "USD", "hour"), (41_600, 52_000)),
        ({"salary": "£400 a day"}, (400, 400, "GBP", "day"), (104_000, 104_000)),
        ({"salary": "Up to €900 per week"}, (None, 900, "EUR", "week"), (None, 46_800)),
        ({"salary": "€4.000 pro Monat"}, (4000, 4000, "EUR", "month"), (48_000, 48_000)),
        ({"salary": "$60,000 - $50,000"}, (50_000, 60_000, None, "year"), (50_000, 60_000)),
        ({"salary": "12-18 LPA"}, (1_200_000, 1_800_000, "INR", "year"), (1_200_000, 1_800_000)),
        ({"salary": "年収500万円〜800万円"}, (5_000_000, 8_000_000, "JPY", "year"), (5_000_000, 8_000_000)),
        ({"salary": "$2,000 bi-weekly"}, (2000, 2000, None, None), (52_000, 52_000)),
        ({"salary_min": "2000", "salary_period": "bi-week-salary"}, (2000, None, None, None), (52_000, None)),
        ({"salary": "$2,500 semi-monthly"}, (2500, 2500, None, None), (60_000, 60_000)),
        ({"salary": "$30 per task", "location": "US"}, (30, 30, "USD", None), (None, None)),
        ({"salary": "75 - 95 USD a year"}, (75, 95, "USD", "year"), (None, None)),
        ({"salary": "$999,999,999,999/hour"}, (10**12 - 1, 10**12 - 1, None, "hour"), (None, None)),
        ({"salary": "€4,000"}, (4000, 4000, "EUR", None), (None, None)),
        ({"salary": "80,000", "location": "Pune"}, (80_000, 80_000, None, None), (None, None)),
        ({"salary": "$90k", "location": "US or Canada"}, (90_000, 90_000, None, "year"), (90_000, 90_000)),
        ({"salary_min": "50000", "salary_period": "project"}, (50_000, None, None, None), (None, None)),
        (
            {"salary_min": "30", "salary_currency": "$", "country": "NZ"},
            (30, None, "NZD", "hour"),
            (62_400, None),
        ),
        ({"salary": "€999,999,999,999/hour"}, (10**12 - 1, 10**12 - 1, "EUR", "hour"), (None, None)),
    ],
)
def test_the_feeds_pay_is_completed(stated, expected, a_year):
    fields = listing(**stated)
    assert (pay(fields), yearly(fields)) == ((*expected, "feed"), a_year)


def test_biweekly_pay_in_the_description():
    assert yearly(listing("<p>Salary: $2,100 - $2,400 every two weeks</p>")) == (54_600, 62_400)


def test_a_salary_text_with_no_amount_lets_the_description_speak():
    assert pay(listing(PAY_IN_TEXT, salary="Competitive", default_country="AU"))[2:] == (
        "AUD",
        "year",
        "text",
    )


@pytest.mark.parametrize(
    ("corrections", "expected"),
    [
        ({"salary": "£70,000 - £80,000"}, (70_000, 80_000, "GBP", "year")),
        ({"salary": "70 - 80"}, (70, 80, "EUR", "hour")),
        ({"salary": "90k"}, (90_000, 90_000, "EUR", "year")),
        ({"salary": "£70,000", "salary_max": Decimal(75_000)}, (70_000, 75_000, "GBP", "year")),
        ({"salary_min": Decimal(45)}, (45, 50, "EUR", "hour")),
        ({"salary_min": Decimal(60)}, (60, None, "EUR", "hour")),
        ({"salary_period": None}, (40, 50, "EUR", None)),
        ({"salary_currency": "CHF"}, (40, 50, "CHF", "hour")),
    ],
)
def test_corrected_pay(corrections, expected):
    assert pay(listing(PAY_IN_TEXT, corrections, salary="€40 - €50 per hour")) == (*expected, "correction")


@pytest.mark.parametrize(
    "corrections", [{"salary": "Competitive"}, {"salary": None}, {"salary_min": None, "salary_max": None}]
)
@pytest.mark.parametrize("stated", [{"salary": "€40 per hour"}, {}])
def test_pay_that_an_operator_cleared_is_not_read_again(corrections, stated):
    fields = listing(PAY_IN_TEXT, corrections, **stated)
    assert (fields.salary_min, fields.salary_max, fields.salary_origin, *yearly(fields)) == (None,) * 5


def test_one_corrected_amount_leaves_the_other_as_the_text_gives_it():
    fields = listing(PAY_IN_TEXT, {"salary_max": Decimal(120_000)}, location="Reno, NV")
    assert pay(fields) == (90_000, 120_000, "USD", "year", "correction")


def test_a_corrected_location_gives_new_places_and_a_new_workplace():
    fields = listing(corrections={"location": "Lyon"}, location="Remote, Europe", country="DE")
    assert (cities(fields), fields.areas, fields.workplace, fields.remote) == (
        [("FR", "Lyon")],
        [],
        None,
        None,
    )


@pytest.mark.parametrize(
    ("corrections", "workplace", "remote"),
    [
        ({"remote": False}, None, False),
        ({"workplace": "hybrid"}, "hybrid", False),
        ({"workplace": "onsite", "remote": True}, "onsite", True),
    ],
)
def test_a_corrected_workplace_or_remote_leads_the_other(corrections, workplace, remote):
    fields = listing(corrections=corrections, location="Remote", workplace="remote")
    assert (fields.workplace, fields.remote) == (workplace, remote)


def test_corrected_fields_are_left_alone():
    fields = listing(corrections={"places": [], "seniority": None}, title="Senior Analyst", location="Lyon")
    assert (fields.places, fields.seniority) == ([], None)


def test_a_listing_whose_text_was_never_kept_gains_the_fields():
    fields = stored_long_ago(
        title="Lead Analyst",
        location="Reno, NV",
        remote=True,
        salary="$50/hr",
        salary_min=50,
        salary_period="hour",
    )
    assert (cities(fields), fields.workplace, fields.seniority) == ([("US", "Reno")], "remote", "lead")
    assert pay(fields) + yearly(fields) == (50, None, "USD", "hour", "feed", 104_000, None)
    assert stored_long_ago(salary="年収500万円").salary_yearly_min == 5_000_000
    assert stored_long_ago(description=PAY_IN_TEXT).salary_origin == "text"
    assert stored_long_ago(location="Remote Sensing Lab", remote=True).remote is None
