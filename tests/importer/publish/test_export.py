import csv
import io
import json
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from django.core.management import CommandError, call_command

from importer.listings import corrections
from importer.listings.models import Listing
from importer.publish import exports
from importer.search.selection import Selection
from tests.importer.search import board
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


def test_the_released_columns_keep_their_places_and_every_public_field_has_one():
    assert ",".join(exports.COLUMNS[:23]) == (
        "_id,title,description,company,location,jobType,category,salary,salaryMin,salaryMax,salaryCurrency,"
        "salaryPeriod,remote,link,sourceId,externalId,postedDate,expiresAt,source,sources,isActive,createdAt,updatedAt"
    )
    assert sorted(exports.COLUMNS) == sorted(store("Baker").as_json())


def test_lists_and_objects_fit_a_cell():
    store("Baker", location="Zürich, Switzerland", tags=["bread", "cake"], extra={"shift": "früh"})
    (row,) = rows()
    assert (row["tags"], row["extra"], row["areas"]) == ("bread, cake", '{"shift": "früh"}', "")
    assert json.loads(row["places"])[0]["country"] == "CH"


def test_no_control_character_reaches_the_file():
    text = "\x1b=1\x1b[31m\x07\x7f\x9b0m"
    Listing.objects.filter(pk=store("Baker").pk).update(title=text, tags=[text], extra={"a": text})
    for format_name in exports.CONTENT_TYPES:
        assert not set("\x1b\x07\x7f\x9b") & set(exported("--format", format_name))
    assert rows()[0]["title"] == "' =1 [31m   0m"
    assert json.loads(exported())["title"] == text


def test_where_and_distinct_choose_the_listings_and_a_bid_must_be_asked_for():
    board.fill()

    def keys(*arguments):
        return " ".join(json.loads(line)["sourceId"] for line in exported(*arguments).splitlines())

    assert keys("--where", "title:python") == "toronto nowhere closed"
    assert keys("--where", "company:acme", "--distinct") == "toronto"
    assert "bid" not in exported() + exported("--format", "csv")
    assert json.loads(exported("--where", "bid:*", "--private"))["bid"] == {"cpc": 0.5}
    with pytest.raises(CommandError) as raised:
        exported("--where", "\x1ba titel:x")
    assert str(raised.value).splitlines()[1:] == ["   a titel:x", "     ^"]


def test_a_selection_can_be_written_in_its_own_order(monkeypatch):
    monkeypatch.setattr(exports, "BATCH", 2)
    ids = board.fill()
    pieces = exports.export(
        Selection.of(sort="salary", where="salaryMin:*").listings(), "jsonl", keep_order=True
    )
    first = next(pieces)
    corrections.set_hidden([ids["berlin"]], True)
    lines = (first + "".join(pieces)).splitlines()
    assert [json.loads(line)["sourceId"] for line in lines] == ["austin", "toronto", "tokyo"]
    assert list(exports.export(Listing.objects.none(), "jsonl", keep_order=True)) == []
