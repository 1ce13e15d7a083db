"""Each file is held to the rules of its own specification, and read by a parser that is not Jobmill's."""

import csv
import io
import json
import re
from datetime import datetime
from email.utils import parsedate_to_datetime

import pytest
from lxml import etree

from importer.listings.models import Listing
from importer.publish.channels import operations
from importer.publish.files import sitemap
from tests.dashboard.channels.listings import AWKWARD, FILES, OF_LISTINGS, awkward, bare, full
from tests.listings import store

RFC_822 = re.compile(r"[A-Z][a-z]{2}, \d\d [A-Z][a-z]{2} \d{4} \d\d:\d\d:\d\d GMT")
RFC_3339 = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)")
_FIELD = r'(?:"(?:[^"]|"")*"|[^",\r\n]*)'
RFC_4180 = re.compile(rf"(?:{_FIELD}(?:,{_FIELD})*\r\n)+")
SITEMAPS = "{http://www.sitemaps.org/schemas/sitemap/0.9}"


def texts(element):
    return {etree.QName(child).localname: child.text for child in element}


def rows(body):
    return list(csv.DictReader(io.StringIO(body.decode("utf-8-sig"), newline=""), strict=True))


def test_rss_2(fetch):
    listings = [full(), bare(), awkward()]
    root = etree.fromstring(fetch("rss.xml"))
    (about,) = root
    assert (root.tag, root.get("version")) == ("rss", "2.0")
    assert all(about.findtext(required) for required in ("title", "link", "description"))
    assert RFC_822.fullmatch(about.findtext("lastBuildDate"))
    itself = about.find("{http://www.w3.org/2005/Atom}link")
    assert (itself.get("rel"), itself.get("href")) == ("self", "http://testserver/channels/cooks/rss.xml")

    items = about.findall("item")
    assert [item.findtext("guid") for item in items] == [listing.pk for listing in reversed(listings)]
    # Any element that the specification does not name must have a namespace.
    named = {
        "title",
        "link",
        "description",
        "author",
        "category",
        "comments",
        "enclosure",
        "guid",
        "pubDate",
        "source",
    }
    for item in items:
        assert {child.tag for child in item if "}" not in child.tag} <= named
        assert item.find("guid").get("isPermaLink") == "false"
        assert RFC_822.fullmatch(item.findtext("pubDate"))
        assert item.findtext("link").startswith("https://")

    first = texts(items[-1])
    assert parsedate_to_datetime(first["pubDate"]) == listings[0].posted_date
    assert (first["description"], first["link"]) == (listings[0].description, listings[0].link)
    assert (first["company"], first["location"], first["salary_min"]) == (
        "Marrow & Finch",
        "Austin, TX (Hybrid)",
        "25.5",
    )
    assert (first["source"], items[-1].find("source").get("url")) == ("board", "https://marrow.example/")
    assert items[0].findtext("title") == AWKWARD


def test_json_feed_1_1(fetch):
    listing = full()
    bare()
    awkward()
    feed = json.loads(fetch("feed.json"))
    assert next(iter(feed.items())) == ("version", "https://jsonfeed.org/version/1.1")
    assert (feed["title"], feed["feed_url"]) == ("cooks", "http://testserver/channels/cooks/feed.json")
    named = {
        "id",
        "url",
        "title",
        "content_html",
        "content_text",
        "date_published",
        "date_modified",
        "authors",
        "tags",
    }
    for item in feed["items"]:
        assert item.keys() <= named | {"_jobmill"}
        assert None not in item.values()
        assert isinstance(item["id"], str)
        assert item.keys() & {"content_html", "content_text"}
        assert all(RFC_3339.fullmatch(item[date]) for date in ("date_published", "date_modified"))
        assert all(member.isalnum() for member in item["_jobmill"])
    first = feed["items"][-1]
    assert (first["id"], first["content_html"], first["tags"]) == (
        listing.pk,
        listing.description,
        ["soup", "stew"],
    )
    assert first["authors"] == [{"name": "Marrow & Finch", "avatar": "https://marrow.example/logo.png"}]
    assert (first["_jobmill"]["salaryMin"], first["_jobmill"]["attribution"]["name"]) == (25.5, "board")
    assert feed["items"][0]["title"] == AWKWARD


def test_indeeds_xml(fetch):
    listing = full()
    awkward()
    body = fetch("indeed.xml")
    assert body.startswith(b'<?xml version="1.0" encoding="utf-8"?>')
    # Indeed takes no entity, so all text stands in CDATA sections.
    assert not re.sub(rb"<!\[CDATA\[.*?]]>|<[^>]*>|\s", b"", body, flags=re.DOTALL)
    root = etree.fromstring(body)
    other, job = map(texts, root.findall("job"))
    assert root.tag == "source"
    expected = {
        "title": "Head Cook",
        "date": "2020-03-04T09:30:00Z",
        "referencenumber": listing.pk,
        "requisitionid": listing.pk,
        "url": listing.link,
        "company": "Marrow & Finch",
        "sourcename": "Marrow & Finch",
        "city": "Austin",
        "state": "TX",
        "country": "US",
        "postalcode": "78701",
        "description": listing.description,
        "salary": "25.50 - 30 USD per hour",
        "jobtype": "fulltime",
        "expirationdate": "2099-01-02T12:00:00Z",
        "remotetype": "Hybrid remote",
    }
    assert {name: job[name] for name in expected} == expected
    assert other["title"] == AWKWARD


def test_csv_as_rfc_4180_has_it_with_no_formula(fetch):
    listing = full()
    awkward()
    body = fetch("jobs.csv")
    assert RFC_4180.fullmatch(body.decode("utf-8-sig"))
    other, row = rows(body)
    assert None not in (*row, *row.values(), *other, *other.values())  # Each row is as long as the header.
    assert (row["description"], row["salaryMin"], row["attribution"]) == (
        listing.description,
        "25.5",
        "board",
    )
    assert (other["title"], other["company"]) == (AWKWARD, "'=1+1")


def test_a_sitemap_has_each_page_as_an_escaped_address(fetch):
    operations.edit("cooks", page_template="https://board.example/köche/{slug}?id={id}&x=1")
    listing = awkward()
    root = etree.fromstring(fetch("sitemap.xml"))
    (url,) = root
    assert [root.tag, url.tag, *(child.tag for child in url)] == [
        SITEMAPS + name for name in ("urlset", "url", "loc", "lastmod")
    ]
    assert url[0].text == f"https://board.example/k%C3%B6che/cook-zoe-a-b-c?id={listing.pk}&x=1"
    assert datetime.fromisoformat(url[1].text) == listing.updated_at.replace(microsecond=0)


def test_past_the_protocols_limit_a_sitemap_is_an_index_of_parts(fetch, client, monkeypatch):
    assert sitemap.MOST_ADDRESSES == 50_000
    monkeypatch.setattr(sitemap, "MOST_ADDRESSES", 2)
    ids = [store(f"Cook {number}").pk for number in range(2)]
    assert etree.fromstring(fetch("sitemap.xml")).tag == f"{SITEMAPS}urlset"

    ids.append(store("Cook 2").pk)
    index = etree.fromstring(fetch("sitemap.xml"))
    assert (index.tag, index[0].tag) == (f"{SITEMAPS}sitemapindex", f"{SITEMAPS}sitemap")
    parts = [etree.fromstring(client.get(part.text).getvalue()) for part in index.iter(f"{SITEMAPS}loc")]
    assert [[url[0].text[-24:] for url in part] for part in parts] == [ids[:2], ids[2:]]
    assert client.get("/channels/cooks/sitemap-3.xml").status_code == 404


def test_without_a_page_template_there_is_no_sitemap(client, channel):
    operations.edit("cooks", page_template="")
    response = client.get("/channels/cooks/sitemap.xml")
    assert (response.status_code, "page template" in response.text) == (404, True)


@pytest.mark.parametrize("name", FILES)
def test_an_empty_channel_gives_a_whole_file(fetch, name):
    body = fetch(name)
    if name.endswith(".xml"):
        assert not etree.fromstring(body).xpath("//item | //job | //*[local-name() = 'url']")
    else:
        assert (rows(body) if name == "jobs.csv" else json.loads(body)["items"]) == []


@pytest.mark.parametrize("name", ["rss.xml", "indeed.xml"])
def test_a_character_that_xml_forbids_breaks_no_file(fetch, name):
    Listing.objects.filter(pk=bare().pk).update(company="a\x0bb\uffffc ]]\x01>")
    assert etree.fromstring(fetch(name)).xpath("string(//*[local-name() = 'company'])") == "a b c ]] >"


@pytest.mark.parametrize("name", OF_LISTINGS)
def test_links_are_tracked_and_the_bid_is_never_published(fetch, name):
    operations.edit("cooks", tracking={"utm_source": "my board", "a": "9"})
    full()
    text = fetch(name).decode().replace("&amp;", "&")
    assert "https://marrow.example/jobs/1?a=1&b=2&utm_source=my%20board" in text
    assert "https://marrow.example/apply/1?a=9&utm_source=my%20board" in text
    assert "0.4242" not in text


def test_feeds_hold_the_newest_and_the_other_files_all(fetch):
    operations.edit("cooks", newest=2)
    ids = [store(f"Cook {number}").pk for number in range(3)]
    held = {name: [pk for pk in ids if pk.encode() in fetch(name)] for name in FILES}
    assert held == {name: ids[1:] if name in ("rss.xml", "feed.json") else ids for name in FILES}
