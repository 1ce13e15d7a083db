"""Adding many pasted addresses."""

from lxml.html import fromstring

from dashboard.admin.sections.sources import pasting
from importer.feeds.models import Feed
from tests.dashboard.admin.records import imported_feed, rss

PASTE = "/admin/feeds/feed/paste/"


def ticked(answer):
    page = fromstring(answer.text)
    return {
        "report": page.xpath("//input[@name='report']/@value"),
        "take": page.xpath("//input[@checked]/@value"),
    }


def verdicts(answer):
    return [row["finding"].verdict for row in answer.context["rows"]]


def test_each_address_gets_a_report_and_only_the_ticked_are_added(operator, server):
    server.serve("/linked.rss", rss("Smith"))
    lines = {
        server.serve("/keyed", rss("Baker")) + "?api_key=s3cret": "feed",
        "jobs.lever.co/crumbs": "board",
        server.serve("/careers", '<html><a href="/linked.rss">Feed</a></html>'): "page",
        imported_feed(server, "old", "Cook").url: "known",
        "https://jobs.lever.co/crumbs/": "repeated",
        server.url("/nothing"): "failed",
        server.serve("/odd", '[{"role": "Baker"}]'): "unmapped",
        "<img src=x> s3cret": "mistake",
    }
    answer = operator.post(PASTE, {"addresses": "\r\n".join(lines)})
    assert verdicts(answer) == list(lines.values())
    assert "s3cret" not in answer.text
    assert Feed.objects.count() == 1

    form = ticked(answer) | {"paused": "on"}
    form["take"].remove("1.0")
    assert "Added 2 feeds." in operator.post(PASTE, form, follow=True).text
    added = set(Feed.objects.filter(paused=True).values_list("url", flat=True))
    assert added == {server.url("/keyed?api_key=s3cret"), server.url("/linked.rss")}
    assert "s3cret" not in str(dict(operator.session))
    assert "no longer kept" in operator.post(PASTE, form, follow=True).text


def test_what_there_was_no_time_for_is_not_ticked_until_it_is_checked(operator, server, monkeypatch):
    with monkeypatch.context() as hurried:
        hurried.setattr(pasting, "SECONDS", 0)
        answer = operator.post(PASTE, {"addresses": server.serve("/feed", rss("Baker"))})
    assert (verdicts(answer), ticked(answer)["take"], server.requests) == (["unchecked"], [], [])
    answer = operator.post(PASTE, ticked(answer) | {"more": ""})
    assert (verdicts(answer), ticked(answer)["take"]) == (["feed"], ["0.0"])


def test_a_feed_that_was_added_meanwhile_is_not_added_twice(operator, server):
    answer = operator.post(PASTE, {"addresses": server.serve("/first", rss("Baker"))})
    imported_feed(server, "first", "Baker")
    assert "Line 1: It is read by first already." in operator.post(PASTE, ticked(answer), follow=True).text
    assert Feed.objects.count() == 1


def test_too_many_addresses_are_refused_before_any_is_asked(operator, server):
    lines = (server.url(f"/{number}?api_key=s3cret") for number in range(pasting.MOST_ADDRESSES + 1))
    html = operator.post(PASTE, {"addresses": "\n".join(lines)}).text
    assert "the limit is 500" in html
    assert "s3cret" not in html
    assert not server.requests
