"""Ways in which a format's real files differ from its fixture."""

import json

import pytest

from tests.importer.reading.helpers import FIXTURES, item, only, read, refusal, rss, titles


def test_workable_repeats_a_role_for_each_location():
    roles = [{"shortcode": "A", "title": "Cook", "city": city} for city in ("Porto", "Vigo", "Porto")]
    assert only(json.dumps({"name": "Osprey", "jobs": roles})).location == "Porto; Vigo"


def test_recruitee_names_further_locations_in_a_list():
    places = [{"city": "Porto", "country": "Portugal"}, {"city": "Vigo", "country": "Spain"}]
    offer = {
        "careers_url": "",
        "title": "Cook",
        "location": "Porto, PT",
        "city": "Porto",
        "locations": places,
    }
    assert only(json.dumps({"offers": [offer]})).location == "Porto, PT; Vigo, Spain"


@pytest.mark.parametrize("cents", [2550, 2550.0, "2550"])
def test_greenhouse_counts_in_cents(cents):
    role = {"absolute_url": "", "title": "Cook", "pay_input_ranges": [{"min_cents": cents}]}
    assert only(json.dumps({"jobs": [role]})).salary_min == 25.5


def test_ashby_keeps_unlisted_roles_private():
    roles = [{"jobUrl": "", "title": str(listed), "isListed": listed} for listed in (True, False)]
    assert titles(read(json.dumps({"jobs": roles}))) == ["True"]


def test_higheredjobs_has_brackets_in_the_name_of_an_institution():
    link = "https://example.com/details.cfm?JobCode=1"
    listing = only(rss(item(link=link, description="Fernhollow College (North) (Erie, PA)")))
    assert (listing.company, listing.location) == ("Fernhollow College (North)", "Erie, PA")


def test_only_we_work_remotely_puts_the_company_before_a_colon():
    entry = item("Osprey: Editor: Video")
    listing = only(rss(entry, channel="<title>We Work Remotely</title>"))
    assert (listing.company, listing.title) == ("Osprey", "Editor: Video")
    assert only(rss(entry)).title == "Osprey: Editor: Video"


def test_a_feed_is_not_remote_for_naming_the_himalayas():
    assert only(rss(item(), channel="<title>Guides for the Himalayas</title>")).remote is None


def test_a_long_list_of_countries_is_kept_whole():
    countries = [f"Country {n}" for n in range(200)]
    fields = "".join(f"<h:locationRestriction>{name}</h:locationRestriction>" for name in countries)
    assert only(rss(f"<item><title>Tutor</title>{fields}</item>")).location == ", ".join(countries)


def test_a_picture_does_not_lend_its_title():
    assert only(rss("<item><media:title>Logo</media:title><title>Cook</title></item>")).title == "Cook"


def test_a_blank_body_gives_way_to_the_summary():
    fields = {"description": "Cook.", "content:encoded": f"<![CDATA[{' ' * 600}]]>"}
    assert only(rss(item(**fields))).description == "<p>Cook.</p>"


@pytest.mark.parametrize(
    ("content", "is_snapshot"),
    [
        (rss(), False),
        ('<feed xmlns="http://www.w3.org/2005/Atom"/>', False),
        ("<source><publisher>Osprey</publisher></source>", True),
        ("<workzag-jobs/>", True),
        ("[]", True),
        ('[{"legal": "Please link back."}]', False),
        ('{"jobs": [], "meta": {"total": 0}}', True),
        ('{"jobs": [], "job-count": 0}', True),
        ('{"jobs": [], "apiVersion": "2.0", "jobCount": 0}', False),
        ('{"content": [], "totalFound": 0}', True),
    ],
)
def test_a_board_with_no_openings_is_a_feed_of_its_own_kind(content, is_snapshot):
    result = read(content)
    assert (result.entries, result.is_snapshot) == ([], is_snapshot)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (" \n", "The feed is empty"),
        ("<!DOCTYPE html><title>Just a moment</title>", 'an HTML page ("Just a moment")'),
        ('<html><link type="application/rss+xml" href="/all.rss">', "points to a feed at /all.rss"),
        (b"PK\x03\x04", "a zip archive or a workbook"),
        (
            '<all><ad ref="1"><role>A</role></ad></all>',
            "unknown format (XML whose <ad> has the fields: @ref, role)",
        ),
        ('{"data": {"ads": [{"ref": 1, "role": "A"}]}}', "items at data.ads that have the fields: ref, role"),
        ('{"error": "Not found"}', "unknown format (JSON with the fields: error)"),
        ("Ref;Role\n1;Cook", "unknown format (text or CSV that starts with: Ref, Role)"),
        ((FIXTURES / "lever.json").read_bytes()[:200], "cut short"),
        ('{"jobs": [,]}', "not valid JSON at line 1, column 11"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_what_is_not_a_known_feed_is_refused_with_the_cause(content, message):
    assert message in str(refusal(read, content))
