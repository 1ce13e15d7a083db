"""What RSS, Atom and Indeed's XML state beyond their usual elements."""

from datetime import UTC, datetime

import pytest

from tests.importer.reading.helpers import item, items, only, read, rss, titles


def source(*jobs, end=""):
    entries = (item(**job).replace("item>", "job>") for job in jobs)
    return f"<source>{''.join(entries)}{end}</source>"


def atom(entry, title="Jobs"):
    start = '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:x="urn:x">'
    return f"{start}<title>{title}</title><entry>{entry}</entry></feed>"


@pytest.mark.parametrize("declared", ['<item xmlns:x="urn:x">', "<item>"])
def test_an_element_of_another_namespace_does_not_beat_the_formats_own(declared):
    foreign = "<x:title>No</x:title><x:description>No</x:description><x:link>/no</x:link><x:id>9</x:id>"
    own = "<title>Cook</title><description>Yes</description><link>https://example.com/1</link><guid>1</guid>"
    listing = only(rss(f"{declared}{foreign}{own}</item>"))
    assert (listing.title, listing.description) == ("Cook", "<p>Yes</p>")
    assert (listing.link, listing.external_id) == ("https://example.com/1", "1")


def test_atoms_summary_beats_a_foreign_content():
    assert (
        only(atom("<title>Cook</title><x:content>No</x:content><summary>Yes</summary>")).description
        == "<p>Yes</p>"
    )


def test_a_foreign_element_still_fills_a_gap():
    assert only(rss(item(**{"dc:description": "Yes"}))).description == "<p>Yes</p>"


@pytest.mark.parametrize("name", ["issued", "created", "modified"])
@pytest.mark.parametrize(
    "valid", ["2126-02-01T12:00:00Z", "start=2026-01-01; end=2126-02-01T12:00Z; scheme=W3C-DTF"]
)
def test_dublin_core_dates(name, valid):
    listing = only(rss(item(**{f"dcterms:{name}": "2026-01-03", "dcterms:valid": valid})))
    assert listing.posted_date == datetime(2026, 1, 3, tzinfo=UTC)
    assert listing.expires_at == datetime(2126, 2, 1, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    "body",
    [
        '<body xmlns="http://www.w3.org/1999/xhtml"><p>The <b>whole</b> text</p></body>',
        "<xhtml:body><xhtml:p>The <xhtml:b>whole</xhtml:b> text</xhtml:p></xhtml:body>",
    ],
)
def test_an_xhtml_body_replaces_the_summary(body):
    feed = rss(f"<item><title>Cook</title><description>Short</description>{body}</item>")
    assert only(feed).description == "<p>The <b>whole</b> text</p>"


def test_a_summary_of_labelled_lines_gives_its_fields():
    card = '<img src="https://example.com/o.png"/><p><b>Salary:</b> 900 - 1200 eur<br/>\n<b>Location:</b> Vigo</p>'
    entry = f"<title>Cook @Osprey</title><author><name>Osprey</name></author><summary><![CDATA[{card}]]></summary>"
    listing = only(atom(entry, "Just Join IT"))
    assert (listing.title, listing.company, listing.location) == ("Cook", "Osprey", "Vigo")
    assert (listing.salary_min, listing.salary_max, listing.salary_currency) == (900, 1200, "EUR")
    assert listing.company_logo == "https://example.com/o.png"


@pytest.mark.parametrize("text", ["Location: Vigo Salary: 900", "Location: Vigo or […]", "Location:\nVigo"])
def test_a_label_without_a_clear_value_gives_nothing(text):
    assert only(rss(item(description=text))).location is None


def test_a_title_keeps_an_at_sign_that_names_no_company():
    assert only(rss(item("Tutor @Home", company="Osprey"))).title == "Tutor @Home"


@pytest.mark.parametrize(
    ("channel", "link", "deadline"),
    [
        ("StateJobsNY", "https://example.com/1", "2031-08-09"),
        ("Vacancies", "https://jobs.example.gov/1", "2031-08-09"),
        ("Vacancies", "https://jobs.example.gov.uk/1", None),
    ],
)
def test_a_deadline_is_month_first_only_from_an_american_publisher(channel, link, deadline):
    entry = item(link=link, description="ID: 7&lt;br /&gt; Deadline: 08/09/31&lt;br /&gt;")
    expiry = only(rss(entry, channel=f"<title>{channel}</title>")).expires_at
    assert (expiry and expiry.date().isoformat()) == deadline


@pytest.mark.parametrize(
    ("written", "title", "company"),
    [
        ("Developer (Django, Rust), Osprey", "Developer (Django, Rust)", "Osprey"),
        ("Engineer, Data, Osprey, Inc.", "Engineer, Data", "Osprey, Inc."),
    ],
)
def test_python_org_has_the_company_in_the_title_and_the_place_on_the_first_line(written, title, company):
    entry = item(written, description="Vigo, Spain\n&lt;p&gt;Code.&lt;/p&gt;")
    listing = only(rss(entry, channel="<link>https://www.python.org/jobs/</link>"))
    assert (listing.title, listing.company, listing.location) == (title, company, "Vigo, Spain")
    assert listing.description == "<p>Code.</p>"
    assert only(rss(entry)).title == written


def test_indeeds_remote_flag():
    assert only(source({"remote": "true"})).remote is True


@pytest.mark.parametrize("reason", ["CONFIDENTIAL_JOB", "TALENT_POOL", "OPT_OUT"])
def test_a_job_that_is_hidden_from_indeeds_search_is_left_out(reason):
    jobs = [{"title": value or "Cook", "hide_from_indeed_search": value} for value in (reason, "", "false")]
    result = read(source(*jobs))
    assert titles(result) == ["Cook", "false"]
    assert reason in result.filtered[0].reason


@pytest.mark.parametrize(("count", "complete"), [(2, True), (300, False)])
def test_a_count_after_the_jobs_shows_whether_all_came(count, complete, monkeypatch):
    monkeypatch.setattr("importer.reading.document._CHUNK_BYTES", 100)
    feed = source({"job_reference": 1}, {"job_reference": 2}, end=f"<jobs_count>{count}</jobs_count>")
    assert read(feed).complete is complete


def test_linkedins_other_places_level_and_skills():
    job = {
        "partnerJobId": 1,
        "location": "Vigo",
        "alternateLocations": "<alternateLocation>Porto</alternateLocation>",
        "experienceLevel": "ENTRY_LEVEL",
        "skills": "<skill>Grill</skill><skill>Pastry</skill>",
    }
    raw = items(source(job))[0].raw
    assert (raw.location, raw.seniority, raw.tags) == ("Vigo; Porto", "ENTRY_LEVEL", "Grill, Pastry")
