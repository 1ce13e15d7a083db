"""The feed's form: keys, word rules, and what an address leads to."""

import pytest
from lxml.html import fromstring

from dashboard.admin.sections.sources.word_rules import WordsField
from importer.feeds.models import Feed
from importer.listings.models import Listing
from tests.dashboard.admin.conftest import form_values
from tests.dashboard.admin.records import imported_feed, rss
from tests.harness import work_off
from tests.publisher import indeed, item

ADD = "/admin/feeds/feed/add/"


def test_typed_keys_are_never_shown_yet_reach_the_feed_and_are_saved(operator, server):
    url = server.serve("/feed", rss("Baker")) + "?api_key=s3cret-one"
    form = operator.form(ADD) | {"url": url, "headers": "X-Key: s3cret-two"}
    for mistake in ({"name": "two words"}, {"name": ""}, {}):
        html = operator.post(ADD, form | mistake).text
        assert "s3cret" not in html
        form = form_values(html)
    assert [(sent.query, sent.headers["X-Key"]) for sent in server.requests] == 2 * [
        ({"api_key": "s3cret-one"}, "s3cret-two")
    ]
    operator.post(ADD, form | {"save": ""})
    assert Feed.objects.values_list("url", "headers").get() == (url, {"X-Key": "s3cret-two"})
    assert "s3cret" not in str(dict(operator.session))


def test_a_key_that_replaces_a_stored_one_survives_the_preview(operator, server):
    feed = imported_feed(server, "keyed", "Baker", query="?api_key=old-key", headers={"X-Key": "old-key"})
    edit, url = f"/admin/feeds/feed/{feed.pk}/edit/", feed.url.replace("old", "new")
    previewed = operator.post(edit, operator.form(edit) | {"url": url, "headers": "X-Key: new-key"}).text
    operator.post(edit, form_values(previewed) | {"save": ""})
    assert Feed.objects.values_list("url", "headers").get() == (url, {"X-Key": "new-key"})


def test_a_typed_key_does_not_follow_the_form_to_another_host(operator, server):
    typed = {"url": server.serve("/feed", rss("Baker")), "headers": "X-Key: s3cret"}
    form = form_values(operator.post(ADD, operator.form(ADD) | typed).text)
    for _ in range(2):
        html = operator.post(ADD, form | {"url": server.url("/feed").replace("127.0.0.1", "localhost")}).text
        assert "Type the value of X-Key again" in html
        form = form_values(html)
    assert len(server.requests) == 1


def test_a_mistyped_header_is_not_echoed(operator, server):
    assert "s3cret" not in operator.post(ADD, {"url": server.url(), "headers": "Bearer s3cret"}).text


def test_excluding_a_company_with_a_comma_leaves_out_that_company_alone(operator, server):
    listed = [item(1, company="Acme, Inc."), item(2, company="Globex, Inc."), item(3, company="Acme Bakery")]
    operator.post(
        ADD, {"url": server.serve("/", indeed(listed)), "exclude": "company: Acme, Inc.", "save": ""}
    )
    work_off()
    assert {listing.company for listing in Listing.objects.active()} == {"Globex, Inc.", "Acme Bakery"}


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("location: Austin, TX\r\nLocation: Oslo", {"location": ["Austin, TX", "Oslo"]}),
        ('title: intern, "Director, Sales",', {"title": ["intern", "Director, Sales"]}),
        ('company: "Acme, Inc.", "Globex"', {"company": ["Acme, Inc.", "Globex"]}),
        ('title: 27" screen\ncompany: """Q"" Ltd"', {"title": ['27" screen'], "company": ['"Q" Ltd']}),
    ],
)
def test_rules_are_written_back_as_they_were_read(typed, words):
    field = WordsField("Rules", "")
    assert field.clean(typed) == field.clean(field.written(words)) == words


def test_an_address_that_another_feed_reads_is_pointed_out(operator, server):
    form = {"url": imported_feed(server, "bakery", "Baker").url + "/", "name": "again"}
    assert "already read by bakery" in operator.post(ADD, form).text
    assert "already read by bakery" in operator.post(ADD, form | {"save": ""}, follow=True).text


def test_the_country_the_priority_and_the_platform_are_saved_and_shown(operator, server):
    form = {
        "url": server.url(),
        "default_country": "CA",
        "priority": "0",
        "platform": "workday",
        "paused": "on",
    }
    both = operator.post(ADD, form | {"mapping": '{"format": "csv", "fields": {"title": "a"}}', "save": ""})
    assert "not by both" in both.text
    page = fromstring(operator.post(ADD, form | {"save": ""}, follow=True).text)
    facts = {term.text: term.getnext().text for term in page.xpath("//dt")}
    assert (facts["Country"], facts["Priority"], facts["Platform"]) == ("Canada", "0", "workday")


def test_a_careers_page_offers_the_feed_that_it_links_to(operator, server):
    server.serve("/jobs.rss", rss("Baker"))
    link = '<link rel="alternate" type="application/rss+xml" title="Jobs" href="/jobs.rss">'
    html = operator.post(
        ADD, {"url": server.serve("/careers", f"<!DOCTYPE html><html><head>{link}</head></html>")}
    ).text
    (offer,) = fromstring(html).xpath("//button[@name='offer']/@value")
    assert (
        operator.post(ADD, form_values(html) | {"offer": offer}).context["shown"].preview.listings[0].title
        == "Baker"
    )


def test_a_page_with_a_job_of_its_own_also_offers_its_board(operator, server):
    posting = '<script type="application/ld+json">{"@type": "JobPosting", "title": "Baker"}</script>'
    page = f'<!DOCTYPE html><html>{posting}<a href="https://jobs.lever.co/crumbs">All jobs</a></html>'
    html = operator.post(ADD, {"url": server.serve("/baker", page)}).text
    (offer,) = fromstring(html).xpath("//button[@name='offer']/..")
    assert "Baker" in html
    assert "Lever board" in offer.text_content()
