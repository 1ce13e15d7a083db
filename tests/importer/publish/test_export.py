import csv
import io
import json
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from django.core.management import CommandError, call_command

from importer.listings import corrections
from importer.publish import exports
from tests.listings import store

pytestmark = pytest.mark.django_db


def exported(*arguments):
    call_command("export_listings", *arguments, stdout=(output := io.StringIO(newline="")))
    return output.getvalue()


def rows():
    text = exported("--format", "csv")
    assert text.startswith("\ufeff_id,title,")
    return list(csv.DictReader(io.StringIO(text[1:], newline="")))


def test_every_visible_listing_is_written_once_with_its_corrections(monkeypatch):
    monkeypatch.setattr(exports, "BATCH", 2)
    store("Closed", expires_at=datetime(2020, 1, 1, tzinfo=UTC), salary_min=Decimal("12.50"))
    corrections.set_hidden([store("Hidden").pk], True)
    corrections.correct(store("Tpyo").pk, {"title": "Typo"})
    store("Plain")
    closed, *others = map(json.loads, exported().splitlines())
    assert (closed["isActive"], closed["expiresAt"], closed["salaryMin"]) == (
        False,
        "2020-01-01T00:00:00Z",
        12.5,
    )
    assert [listing["title"] for listing in others] == ["Typo", "Plain"]
    assert list(rows()[0]) == list(closed)


def test_a_source_is_any_feed_that_carries_the_listing():
    store("Own", feed="first")
    for feed in ("first", "second"):
        store("Shared", feed=feed, link="https://careers.example/1")
    assert json.loads(exported("--source", "second"))["sources"] == ["first", "second"]
    with pytest.raises(CommandError, match="No feed is named 'third'"):
        exported("--source", "third")


def test_cells_stay_text_and_fit_a_spreadsheet():
    formulas = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1"]
    for formula in formulas:
        store(formula)
    store('Café, "crème"', description="line\r\nline" + "😀" * 20_000, remote=True)
    *guarded, long = rows()
    assert [row["title"] for row in guarded] == [f"'{formula}" for formula in formulas]
    assert (long["title"], long["remote"], long["company"]) == ('Café, "crème"', "true", "")
    assert long["description"] == "line\r\nline" + "😀" * 16_378


@pytest.mark.django_db(transaction=True)
def test_the_file_is_utf_8_in_any_locale(jobmill):
    store("Łódź")
    assert ",Łódź," in jobmill.run("export_listings", "--format", "csv", PYTHONIOENCODING="latin-1").stdout
