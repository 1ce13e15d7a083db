from decimal import Decimal

import pytest

from importer.normalise.pay.advert import pay_in_advert
from importer.normalise.prose import Prose
from importer.reading.text.description import clean_description


def pay(description="", country="US", title="Analyst"):
    offer = pay_in_advert(title, Prose(clean_description(description, "") or ""), country)
    return offer and offer[:4]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The salary range is $90,000 - $110,000.", (90_000, 110_000, "USD", "year")),
        ("Salary: $60,000 - $50,000", (50_000, 60_000, "USD", "year")),
        ("We offer $95-120k base, plus equity.", (95_000, 120_000, "USD", "year")),
        ("Pay: $21.50/hour", (Decimal("21.5"), Decimal("21.5"), "USD", "hour")),
        ("The wage is $19 to $23.", (19, 23, "USD", "hour")),
        ("You will earn $28 per hour.", (28, 28, "USD", "hour")),
        ("Base salary starts at $77,000 a year.", (77_000, None, "USD", "year")),
        ("Salary of up to $64k", (None, 64_000, "USD", "year")),
        ("Salary: $4,000 - $5,000", (4000, 5000, "USD", None)),
        ("Salary: 70,000 - 80,000", (70_000, 80_000, "USD", "year")),
        ("Compensation\n\n$140K – $165K + Equity", (140_000, 165_000, "USD", "year")),
        ("Compensation & Equity\n- $140,000", (140_000, 140_000, "USD", "year")),
        ("What you get\n- $24 - $29 per hour\n- Free boots", (24, 29, "USD", "hour")),
        ("The salary, excluding bonus and equity, is $88,000.", (88_000, 88_000, "USD", "year")),
        ("$5,000 signing bonus and a salary of $70,000", (70_000, 70_000, "USD", "year")),
        ("Salary: $70,000 plus a $20,000 bonus", (70_000, 70_000, "USD", "year")),
        ("Salary: $70,000 and $90,000 in stock", (70_000, 70_000, "USD", "year")),
        ("Base salary: $80k-$90k\nOTE: $160k-$180k", (80_000, 90_000, "USD", "year")),
        ("Base: $70k / OTE: $140k", (70_000, 70_000, "USD", "year")),
        ("Competitive salary and equity: $120k - $160k", (120_000, 160_000, "USD", "year")),
        ("Denver: $90k - $110k", (90_000, 110_000, "USD", "year")),
        ("$160k-$180k OTE", (160_000, 180_000, "USD", "year")),
        ("We raised $40M. Salary: $100k-$130k. Learning budget: $2,000.", (100_000, 130_000, "USD", "year")),
        ("Salary range: $52,000 - $58,000, paid biweekly", (52_000, 58_000, "USD", "year")),
        ("Minimum salary: $61,000\nMaximum salary: $83,000", (61_000, 83_000, "USD", "year")),
        ("Pay range: $25 - $30 per hour\nAnnual salary: $52,000 - $62,400", (25, 30, "USD", "hour")),
        (
            "Base pay:\nZone 1: $150,000 - $180,000\nZone 2: $135,000 - $160,000\nZone 3: $120,000 - $140,000",
            (120_000, 180_000, "USD", "year"),
        ),
        (
            "The salary is $150,000-$170,000 in Boston, and $130,000-$150,000 elsewhere.",
            (130_000, 170_000, "USD", "year"),
        ),
        (
            "<div>Base Salary</div><div><span>$131,600</span><span>&mdash;</span><span>$282,000 USD</span></div>",
            (131_600, 282_000, "USD", "year"),
        ),
        (
            "<table><tr><td>Salary</td><td>$45,000&nbsp;-&nbsp;$55,000</td></tr></table>",
            (45_000, 55_000, "USD", "year"),
        ),
    ],
)
def test_pay_in_english(text, expected):
    assert pay(text) == expected


@pytest.mark.parametrize(
    ("country", "text", "expected"),
    [
        ("GB", "Salary: £32,000 – £38,000 per annum, pro rata", (32_000, 38_000, "GBP", "year")),
        ("GB", "Day rate: £450-£500 outside IR35", (450, 500, "GBP", "day")),
        (
            "DE",
            "Das Jahresgehalt liegt zwischen 55.000 € und 65.000 € brutto.",
            (55_000, 65_000, "EUR", "year"),
        ),
        ("DE", "Vergütung: 15,50 € pro Stunde", (Decimal("15.5"), Decimal("15.5"), "EUR", "hour")),
        ("AT", "Mindestgehalt ab EUR 3.200,- brutto pro Monat", (3200, None, "EUR", "month")),
        ("CH", "Lohn: CHF 95'000 - 110'000", (95_000, 110_000, "CHF", "year")),
        ("FR", "Rémunération : entre 42 000 et 48 000 € brut annuel", (42_000, 48_000, "EUR", "year")),
        ("FR", "Salaire : 45-55K€", (45_000, 55_000, "EUR", "year")),
        ("ES", "Salario: 28.000 - 32.000 € brutos anuales", (28_000, 32_000, "EUR", "year")),
        ("IT", "RAL 30.000 - 35.000 €", (30_000, 35_000, "EUR", "year")),
        ("NL", "Een salaris tussen € 3.100 en € 4.200 per maand", (3100, 4200, "EUR", "month")),
        ("PL", "Wynagrodzenie: 14 000 - 19 000 zł miesięcznie", (14_000, 19_000, "PLN", "month")),
        ("SE", "Lön: 42 000 - 48 000 kr/månad", (42_000, 48_000, "SEK", "month")),
        ("BR", "Salário: R$ 6.500,00 por mês", (6500, 6500, "BRL", "month")),
        ("MX", "Sueldo: $25,000 - $30,000 mensuales", (25_000, 30_000, "MXN", "month")),
        ("MX", "Sueldo: $35,000 - $45,000", (35_000, 45_000, "MXN", None)),
        ("IN", "CTC: 12-18 LPA", (1_200_000, 1_800_000, "INR", "year")),
        ("IN", "We offer 12-18 LPA.", (1_200_000, 1_800_000, "INR", "year")),
        ("IN", "Salary: Rs. 40,000 - 55,000 per month", (40_000, 55_000, "INR", "month")),
        ("IN", "Salary: ₹8,00,000 - ₹12,00,000", (800_000, 1_200_000, "INR", "year")),
        ("JP", "年収500万円〜800万円", (5_000_000, 8_000_000, "JPY", "year")),
        ("JP", "給与：月給２５万５０００円～", (255_000, None, "JPY", "month")),
        ("JP", "時給1,200円", (1200, 1200, "JPY", "hour")),
        ("CN", "月薪15000-25000元", (15_000, 25_000, "CNY", "month")),
        ("KR", "연봉 4,000만원 ~ 5,000만원", (40_000_000, 50_000_000, "KRW", "year")),
    ],
)
def test_pay_in_other_languages_and_currencies(country, text, expected):
    assert pay(text, country) == expected


@pytest.mark.parametrize(
    ("country", "text", "currency"),
    [
        ("CA", "Salary: $90,000 - $110,000", "CAD"),
        ("AU", "Salary: $90,000 - $110,000 + super", "AUD"),
        ("CA", "Salary: $90,000 - $110,000 USD", "USD"),
        ("CA", "Salary: US$70,000 - US$80,000, or CA$90,000 - CA$110,000", "CAD"),
        ("DE", "Salary: $90,000 - $110,000", None),
        ("MX", "Salary: $90,000 - $110,000 a year", None),
        (None, "Salary: $90,000 - $110,000. COME AND JOIN US", None),
        (None, "Salary: $90,000 - $110,000, and a 401(k)", "USD"),
        (None, "Salary: $90,000 - $110,000, and a 401(k) or an RRSP", None),
    ],
)
def test_which_dollar_is_meant(country, text, currency):
    assert pay(text, country)[:3] == (90_000, 110_000, currency)


@pytest.mark.parametrize(
    "text",
    [
        "We have raised $750,000 in seed funding.",
        "We grew revenue from $200k to $900k a year.",
        "You will manage an annual budget of $250,000.",
        "You have closed deals of $50,000 - $150,000.",
        "Competitive salary and a $10,000 signing bonus.",
        "Competitive salary, with an annual bonus of $15,000 - $25,000.",
        "Compensation and benefits\n- $1,500 a year for books\n- $50,000 life insurance\n- $100/month for your phone",
        "Compensation and benefits\n- Up to $30,000 toward starting a family",
        "Relocation package: $10,000 - $30,000",
        "Annual bonus:\n$20,000 - $30,000",
        "A monthly stipend of $2,000",
        "Our customers pay $30,000 - $90,000 per year.",
        "Plans cost $49 per month.",
        "Night shift differential of $3.50 per hour",
        "We process salaries for 50,000 workers.",
        "We run payroll and pay out $90,000 in wages every minute.",
        "Competitive salary + 401k",
        "The salary is reviewed in 2027, and you work 37.5 hours per week.",
        "Pay: $45 per visit",
        "Life insurance of 2x salary up to $300,000",
        "Company-paid life insurance (1x annual salary up to $50,000)",
        "Parental leave is paid at up to $2,000 per week",
        "$50k–$120k ACV",
        "Book of business: $100k-$200k",
        "Contract values range from $50k to $120k.",
        "Wir bieten ein gutes Gehalt und ein Weiterbildungsbudget von 2.000 € pro Jahr.",
        "資本金5000万円",
    ],
)
def test_other_money_is_not_pay(text):
    assert pay(text) is None


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Stock Clerk - $19/hr", (19, 19, "USD", "hour")),
        ("Engineer (£60k-£70k)", (60_000, 70_000, "GBP", "year")),
        ("Nurse | $2,400 per week", (2400, 2400, "USD", "week")),
        ("Driver - $30,000 Sign-On Bonus", None),
        ("Account Executive ($900k quota)", None),
        ("Controller for a $50M business", None),
        ("401k Administrator, 2nd shift", None),
    ],
)
def test_pay_in_the_title(title, expected):
    assert pay(title=title) == expected
