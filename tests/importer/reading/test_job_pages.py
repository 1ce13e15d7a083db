"""JobPostings in web pages, and the sitemaps that lead to them."""

import json

import pytest

from importer.reading.engine.memory import Memory
from importer.reading.source import Source, open_feed
from tests.importer.reading.helpers import fetch, loopback, only, read, refusal, titles


def script(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


def page(*others, title="Cook", **posting):
    return "<!DOCTYPE html>" + "".join(
        map(script, [{"@type": "JobPosting", "title": title, **posting}, *others])
    )


def sitemap(*urls, changed="2026-01-01", root="urlset", tag="url"):
    entries = "".join(f"<{tag}><loc> {url} </loc><lastmod>{changed}</lastmod></{tag}>" for url in urls)
    return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'


@pytest.mark.parametrize(
    ("written", "description"),
    [
        ("Cook&amp;#xa;R&amp;amp;D &amp;#39;25", "<p>Cook<br>R&amp;D '25</p>"),
        ("<p>Cook&amp;#xa;Chef&amp;#39;s</p>", "<p>Cook\nChef's</p>"),
        ("&lt;p&gt;Cook&amp;amp;#xa;&amp;lt;b&amp;gt;&lt;/p&gt;", "<p>Cook\n&lt;b&gt;</p>"),
    ],
)
def test_a_description_that_is_escaped_once_too_often(written, description):
    assert only(page(description=written)).description == description


@pytest.mark.parametrize("reference", [{"@id": "/#us"}, {"@type": "Organization", "@id": "/#us"}, "/#us"])
def test_parts_that_are_given_by_their_id(reference):
    graph = [
        {"@type": "WebSite", "publisher": {"@id": "/#us", "name": "Osprey", "logo": {"@id": "#logo"}}},
        {"@id": "#logo", "url": "https://example.com/logo.png"},
        {"@id": "#hq", "address": {"addressLocality": "Vigo"}},
    ]
    listing = only(page({"@graph": graph}, hiringOrganization=reference, jobLocation=[{"@id": "#hq"}]))
    assert (listing.company, listing.location) == ("Osprey", "Vigo")
    assert listing.company_logo == "https://example.com/logo.png"


def test_a_placeholder_is_no_part_of_an_address():
    address = {"addressLocality": "Vigo", "addressRegion": "UNAVAILABLE", "postalCode": "UNAVAILABLE"}
    listing = only(page(jobLocation={"address": address | {"addressCountry": "ES"}}))
    assert (listing.location, listing.postal_code) == ("Vigo, ES", None)


def test_an_address_that_has_only_a_street_address_is_the_location():
    assert only(page(jobLocation={"address": {"streetAddress": "Vigo, ES"}})).location == "Vigo, ES"


def test_a_damaged_posting_fails_the_page():
    assert "damaged or cut short" in str(refusal(read, page()[:-15]))


def test_a_sitemap_gives_the_pages_that_are_jobs(server):
    urls = [
        server.serve("/about", "<html><title>About</title>"),
        server.serve("/jobs/1", page()),
        server.serve("/jobs", page({"@type": "JobPosting", "title": "Baker"})),
        server.serve("/p/2", page({"@type": "JobPosting", "title": "Baker", "url": "/p/2"}, url="/jobs/1")),
        server.url("/jobs/terms.pdf"),
    ]
    result = fetch(server.serve("/sitemap.xml", sitemap(*urls)))
    assert [(one.title, one.link) for one in result.listings] == [("Cook", urls[1]), ("Baker", urls[3])]
    assert (result.format_name, result.is_snapshot, result.complete) == ("Sitemap", True, True)
    assert (result.failed, result.listings[0].posted_date) == ([], None)


def test_an_index_leads_to_each_of_its_sitemaps(server):
    parts = [
        server.serve(f"/{n}.xml", sitemap(server.serve(f"/{n}", page(title=n)))) for n in ("A", "B", "C")
    ]
    inner = server.serve("/inner.xml", sitemap(*parts[1:], root="sitemapindex", tag="sitemap"))
    result = fetch(server.serve("/index.xml", sitemap(parts[0], inner, root="sitemapindex", tag="sitemap")))
    assert (titles(result), result.complete) == (["A", "B", "C"], True)


def test_a_page_is_fetched_again_only_when_its_date_changes(server):
    class Lasting(Memory):
        kept = {}

        def stamps(self):
            return self.kept

    memory = Lasting()

    def title(now, changed):
        url = server.serve("/sitemap.xml", sitemap(server.serve("/1", page(title=now)), changed=changed))
        with open_feed(Source(url), loopback(), memory=memory) as reading:
            return next(reading.batches(9))[0].raw.title

    assert title("Cook", "2026-01-01") == "Cook"
    assert title("Baker", "2026-01-01") == "Cook"
    assert title("Baker", "2026-01-02") == "Baker"


def test_a_sitemap_of_a_whole_large_site_is_refused(monkeypatch):
    monkeypatch.setattr("importer.reading.platforms.sites.sitemap._MOST_PAGES", 2)
    assert "lists only jobs" in str(refusal(read, sitemap(*(f"https://example.com/{n}" for n in range(3)))))
