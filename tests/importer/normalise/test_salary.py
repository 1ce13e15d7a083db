from decimal import Decimal

import pytest

from importer.normalise.pay.salary import read_salary
from tests.importer.reading.helpers import item, only, rss

NOTHING = (None, None, None, None)


@pytest.mark.parametrize(
    ("text", "salary"),
    [
        ("$18 - $22/hr", (18, 22, None, "hour")),
        ("€50.000–60.000 p.a.", (50_000, 60_000, "EUR", "year")),
        ("120k-150k USD", (120_000, 150_000, "USD", None)),
        ("100-120k", (100_000, 120_000, None, None)),
        ("$42,5k- $60k", (42_500, 60_000, None, None)),
        ("$25.50/hr - $30.75/hr", (Decimal("25.5"), Decimal("30.75"), None, "hour")),
        ("£30,000 - £35,000 per annum + benefits", (30_000, 35_000, "GBP", "year")),
        ("Band 5: £29,970 to £36,483 a year", (29_970, 36_483, "GBP", "year")),
        ("Up to £45k", (None, 45_000, "GBP", None)),
        ("From $20 an hour", (20, None, None, "hour")),
        ("$80,000+ per year", (80_000, None, None, "year")),
        ("CHF 100'000 - 120'000", (100_000, 120_000, "CHF", None)),
        ("10 000 - 15 000 zł/mies.", (10_000, 15_000, "PLN", "month")),
        ("€2.500,- tot €3.000,- per maand", (2500, 3000, "EUR", "month")),
        ("R$ 5.000,00", (5000, 5000, "BRL", None)),
        ("₹12-18 LPA", (1_200_000, 1_800_000, "INR", "year")),
        ("＄３０/hour", (30, 30, None, "hour")),
        ("6 month contract, £400/day", (400, 400, "GBP", "day")),
        ("$5,000 sign-on bonus, $30/hr", (30, 30, None, "hour")),
        ("$2,000 bi-weekly", (2000, 2000, None, None)),
        ("$70,000 - 5 days a week", (70_000, 70_000, None, None)),
        ("£28,000 - 37.5 hours per week", (28_000, 28_000, "GBP", None)),
        ("$80k plus annual bonus", (80_000, 80_000, None, None)),
        ("$50,000 TOP pay", (50_000, 50_000, None, None)),
        ("$90,000 ALL inclusive", (90_000, 90_000, None, None)),
        ("$15.125/hr", NOTHING),
        ("Negotiable", NOTHING),
        ("Competitive + 401k", NOTHING),
        ("Grade 7", NOTHING),
        ("20-25 hours per week", NOTHING),
        ("0.1% - 0.5% equity", NOTHING),
        ("Commission on 5 M&A deals", NOTHING),
        ("$0 - $0", NOTHING),
        ("$" + "9" * 40, NOTHING),
    ],
)
def test_salary_text(text, salary):
    assert read_salary(text, "", "", "", "") == salary


@pytest.mark.parametrize(
    ("fields", "salary"),
    [
        (("80000.00", "100000.00", "eur", "yearly"), (80_000, 100_000, "EUR", "year")),
        (("1.2E5", "", "", "1 YEAR"), (120_000, None, None, "year")),
        (("30", "20", "$", "per-hour-wage"), (20, 30, None, "hour")),
        (("2000", "", "Dollars", "bi-week-salary"), (2000, None, None, None)),
        (("900", "", "ＣＡＤ.", "Week"), (900, None, "CAD", "week")),
        (("0", "0", "USD", "year"), NOTHING),
        (("ask", "us", "USD", "year"), NOTHING),
    ],
)
def test_salary_fields(fields, salary):
    assert read_salary(None, *fields) == salary


def test_fields_win_and_the_text_fills_their_gaps():
    assert read_salary("£10 - £12 per hour", "11", "13", "", "") == (11, 13, "GBP", "hour")


def test_unreadable_text_is_kept_with_its_listing():
    listing = only(rss(item(salary="Negotiable")))
    assert (listing.salary, listing.salary_min, listing.salary_max) == ("Negotiable", None, None)
