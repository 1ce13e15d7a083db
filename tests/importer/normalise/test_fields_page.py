import re
from pathlib import Path

from importer.fields import FIELDS
from importer.normalise.pay.rates import SHIPPED_FILE, read_rates
from importer.normalise.places import AREA_NAMES

PAGE = (Path(__file__).parents[3] / "docs" / "fields.md").read_text(encoding="utf-8")


def test_the_table_has_every_field_with_its_choices():
    rows = re.findall(r"^\| `(\w+)` \| (.*) \| (yes|no) \|$", PAGE, re.MULTILINE)
    assert {name: answer == "yes" for name, _, answer in rows} == {
        f.public_name: f.correctable for f in FIELDS
    }
    holds = {name: text for name, text, _ in rows}
    for field in FIELDS:
        assert all(f"`{choice}`" in holds[field.public_name] for choice in field.choices)


def test_it_names_every_area():
    assert [area for area in AREA_NAMES if f"`{area}`" not in PAGE] == []


def test_it_gives_the_date_of_the_shipped_rates():
    day, per_euro = read_rates(SHIPPED_FILE)
    assert f"{day.day} {day:%B %Y} for the euro and {len(per_euro) - 1} other currencies" in PAGE
