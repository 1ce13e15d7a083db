"""The feed's form: keys, word rules, and working out a mapping."""

import pytest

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
