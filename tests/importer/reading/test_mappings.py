import json
import re
import subprocess
import sys

import pytest

from importer.reading.mapping import check_mapping
from tests.importer.reading.helpers import only, read, refusal, titles

CSV = {"format": "csv", "fields": {"title": "Role name", "salaryMin": "Pay"}}
XML = {"format": "xml", "items": "ad", "fields": {"title": "role"}}
JSON = {"format": "json", "items": "ads", "fields": {"title": "role"}}


@pytest.mark.parametrize(
    "content",
    [
        'Role name,Pay\nCafé Cook,"2,450.50"',
        "Role name;Pay\r\nCafé Cook;2.450,50\r\n;\r\n",
        "Role name\tPay\rCafé Cook\t2450,5\r",
        "sep=;\nPay;Role name\n2450.5;Café Cook\n",
        "Open roles, March\n\n ROLE_NAME , pay ,\n\n Café Cook , 2450.5 ,\n",
        "Role name,Pay\nCafé Cook,2450.5\nRole name,Pay\n",
    ],
)
def test_csv_as_spreadsheets_save_it(content):
    listing = only(content, mapping=CSV)
    assert (listing.title, listing.salary_min) == ("Café Cook", 2450.5)


def test_csv_in_a_legacy_encoding_needs_it_named():
    content = "Role name,Pay\nCafé Cook,1\n".encode("cp1252")
    assert 'set "encoding"' in str(refusal(read, content, mapping=CSV))
    assert only(content, mapping=CSV | {"encoding": "cp1252"}).title == "Café Cook"


def test_a_row_with_too_many_cells_fails_alone():
    result = read("Role name,Pay\nCook, Head,1\nBaker,2\n", mapping=CSV)
    assert titles(result) == ["Baker"]
    assert result.failed[0].reason.startswith("Line 2 has more cells")


def test_xml_names_are_written_without_their_prefix():
    assert (
        only('<h:all xmlns:h="urn:h"><h:ad><h:role>Cook</h:role></h:ad></h:all>', mapping=XML).title == "Cook"
    )


def test_an_expression_that_fails_on_one_item_fails_only_that_item():
    mapping = JSON | {"fields": {"title": "join(' ', role)"}}
    result = read('{"ads": [{"role": 1}, {"role": ["Head", "Cook"]}]}', mapping=mapping)
    assert (titles(result), len(result.failed)) == (["Head Cook"], 1)


@pytest.mark.parametrize(
    ("content", "mapping", "message"),
    [
        ("Title,Pay\nCook,1", CSV, "no column Role name; its columns are Title, Pay"),
        ("Role name,Pay,Pay\nCook,1,2", CSV, "more than one column Pay"),
        ('Role name,Pay\n"Cook,1', CSV, "cut short"),
        ("<all><post><role>Cook</role><pay/></post></all>", XML, "matches nothing; try /all/post"),
        ('{"data": [{"role": "Cook"}]}', JSON, "does not give a list; there is one at data"),
        ("<html><title>Sign in</title>", CSV, 'an HTML page ("Sign in"), not CSV'),
    ],
)
def test_a_feed_that_does_not_fit_its_mapping(content, mapping, message):
    assert message in str(refusal(read, content, mapping=mapping))


@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        ([], "A mapping is a JSON object"),
        (CSV | {"format": "xlsx"}, '"format" must be'),
        (CSV | {"columns": {}}, 'no key "columns"'),
        (CSV | {"fields": {"company": "Firm"}}, 'where the "title" is'),
        (CSV | {"fields": {"name": "Role"}}, 'no field "name"'),
        ({"format": "csv"}, 'where the "title" is'),
        (
            {"fromat": "csv"},
            'no key "fromat": choose from format, items, fields, constants, snapshot, next, dateF',
        ),
        (CSV | {"snapshot": "yes"}, "must be true or false"),
        (CSV | {"encoding": 7}, '"encoding" must be text'),
        (CSV | {"constants": []}, '"constants" must be an object'),
        (CSV | {"fields": {"title": ["Role", " "]}}, '"fields.title" must be text, or a list'),
        (CSV | {"fields": {"title": "Role", "extra": "Shift"}}, '"extra" must be an object'),
        (CSV | {"fields": {"title": "Role", "extra": {"$a": "Shift"}}}, "must start with a letter"),
        (CSV | {"next": "next"}, "Only a JSON mapping"),
        (CSV | {"dateFormat": "%d/%m"}, "a day, a month and a year"),
        (CSV | {"encoding": "klingon"}, "is unknown"),
        (XML | {"items": "ad[@open]"}, "a plain path"),
        (XML | {"fields": {"title": "h:role"}}, "without their prefix"),
        (JSON | {"fields": {"title": "role name"}}, "needs double quotes"),
    ],
)
def test_a_faulty_mapping_says_what_to_mend(mapping, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        check_mapping(mapping)


def test_a_mapping_fills_the_newer_fields_and_those_that_it_names_itself():
    fields = {"title": "role", "cpc": "bid", "tags": "skills", "postalCode": "zip", "companyLogo": "logo"}
    mapping = JSON | {
        "fields": fields | {"extra": {"shift": "hours.shift", "latitude": "lat", "absent": "no"}},
        "constants": {"workplace": "hybrid", "extra": {"partner": "Osprey"}},
    }
    ad = {"role": "Cook", "bid": 0.125, "skills": ["grill", "pastry"], "zip": "36201", "lat": 42.2406}
    listing = only(json.dumps({"ads": [ad | {"hours": {"shift": "Nights"}}]}), mapping=mapping)
    assert (listing.bid, listing.tags, listing.postal_code) == ({"cpc": 0.125}, ["grill", "pastry"], "36201")
    assert listing.extra == {"shift": "Nights", "latitude": "42.2406", "partner": "Osprey"}


@pytest.mark.slow
def test_reading_a_feed_with_no_mapping_and_no_rules_loads_no_heavy_library():
    heavy = "{'pydantic', 'extruct', 'ijson', 'babel', 'ftfy', 'jmespath', 'markdown_it'}"
    code = (
        "import sys, importer.feeds.preview, importer.reading.rules as rules; rules.Rules.parse({});"
        f"print({heavy} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
