"""CSV that needs no mapping, and what spreadsheets and broken downloads do to any CSV."""

from datetime import UTC, datetime
from io import BytesIO

import pytest

from importer.http.limits import Limits
from importer.reading.detection import read_page
from importer.reading.document import Document
from tests.importer.reading.helpers import items, only, read, refusal, titles

SNAPSHOT = {"format": "csv", "snapshot": True, "fields": {"id": "Ref", "title": "Role", "location": "Town"}}


@pytest.mark.parametrize(
    "header",
    [
        "Job Title,Company,Apply URL",
        "title,company_name,url",
        "Position,Employer,Link",
        "JobTitle,CompanyName,JobURL",
        "Openings in March,,\n,,\nTitre,Société,Lien",
    ],
)
def test_ordinary_headers_need_no_mapping(header):
    result = read(f"{header}\nCook,Osprey,https://example.com/1\n")
    (listing,) = result.listings
    assert (listing.title, listing.company, listing.link) == ("Cook", "Osprey", "https://example.com/1")
    assert (result.format_name, result.is_snapshot) == ("CSV", False)


@pytest.mark.parametrize("stray", ["Total,,101000.50", "```"])
def test_a_row_of_totals_or_a_remark_is_no_job(stray):
    cook, other = items(f"Title,Company,Salary\nCook,Osprey,101000.50\n{stray}\n")
    assert (cook.raw.fault, bool(other.raw.fault)) == ("", True)


def test_a_location_is_made_of_its_parts():
    assert only("Title;City;State;Country\nCook;Erie;PA;US\n").location == "Erie, PA, US"


@pytest.mark.parametrize("header", ["Title,Author", "Name,Company", "Service unavailable"])
def test_a_table_of_something_else_is_not_taken_for_jobs(header):
    assert "give it a mapping" in str(refusal(read, f"{header}\na,b\n"))


@pytest.mark.parametrize("feed", ['{\n"tags": ["a", "b"]}', '<?xml version="1.0"?><rss/>'])
def test_text_before_a_feed_is_named(feed):
    assert 'text before its XML or JSON ("Warning: slow")' in str(refusal(read, f"Warning: slow\n\n{feed}"))


def test_a_mapping_may_give_only_settings():
    mapping = {"format": "csv", "snapshot": True, "dateFormat": "%d/%m/%Y", "encoding": "cp1252"}
    result = read("Title,Company,Posted\nCook,Café,01/02/2026\n".encode("cp1252"), mapping=mapping)
    (listing,) = result.listings
    assert (listing.company, listing.posted_date) == ("Café", datetime(2026, 2, 1, tzinfo=UTC))
    assert result.is_snapshot


@pytest.mark.parametrize("written", ["7.0", "7,0", "7.00"])
def test_an_id_saved_as_a_number_is_the_same_id(written):
    before, after = (
        items(f"Ref;Role;Town\n{ref};Cook;Vigo\n", mapping=SNAPSHOT)[0] for ref in ("7", written)
    )
    assert (after.source_id, after.key) == ("7", before.key)


def test_ids_that_differ_after_the_point_stay_apart():
    assert read("Ref,Role,Town\n7.1,A,\n7.10,B,\n7,C,\n7.000,D,\n", mapping=SNAPSHOT).counts == {"kept": 4}


def test_an_id_that_a_spreadsheet_rounded_is_refused():
    (failed,) = read("Ref,Role,Town\n4.01235E+15,Cook,Vigo\n", mapping=SNAPSHOT).failed
    assert "save that column as text" in failed.reason


def test_a_csv_that_ends_inside_a_row_is_incomplete_and_that_row_is_not_stored():
    result = read("Ref,Role,Town\n1,Cook,Vigo\n2,Bak", mapping=SNAPSHOT)
    assert (titles(result), result.complete) == (["Cook"], False)
    assert "middle of a row, on line 3" in result.failed[0].reason


def test_a_csv_that_ends_inside_a_character_is_cut_short():
    assert "cut short" in str(refusal(read, "Ref,Role,Town\n1,Café".encode()[:-1], mapping=SNAPSHOT))


@pytest.mark.parametrize("rows", ["1,Cook,Vigo\n2,Baker,Porto", "1,Cook,Vigo\n2,Baker\n", "1,Cook\n2,Baker"])
def test_a_whole_csv_needs_neither_a_final_line_break_nor_its_empty_cells(rows):
    result = read(f"Ref,Role,Town\n{rows}", mapping=SNAPSHOT)
    assert (titles(result), result.complete) == (["Cook", "Baker"], True)


@pytest.mark.parametrize(("end", "has_gap"), [("Po", True), ("Porto\r\n", False)])
def test_with_no_stated_length_only_a_line_break_shows_that_the_last_cell_is_whole(end, has_gap):
    document = Document(BytesIO(f"Title,Location\nCook,{end}".encode()), Limits())
    document.may_be_cut = True
    page = read_page(document, None)
    assert len(list(page.listings)) == 1
    assert bool(page.evidence.gap) is has_gap
