"""Pages of a site: robots.txt, and finding what a careers page leads to."""

import json

import pytest
from django.core.management import CommandError, call_command

from importer.reading.platforms import registry
from importer.reading.source import discover
from tests.feedserver import Reply
from tests.importer.reading.helpers import fetch, item, loopback, refusal, rss, titles
from tests.importer.reading.platforms.helpers import serve

BOARD = "https://osprey.wd3.myworkdayjobs.com/Careers"


def html(body=""):
    return f"<!doctype html><html><head><title>Work with us</title></head><body>{body}</body></html>"


def job_page(title):
    posting = json.dumps({"@type": "JobPosting", "title": title})
    return html(f'<script type="application/ld+json">{posting}</script>')


def sitemap(server, *paths):
    urls = "".join(f"<url><loc>{server.url(path)}</loc></url>" for path in paths)
    return server.serve(
        "/sitemap.xml", f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{urls}</urlset>'
    )


def paths(server):
    return [request.path for request in server.requests]


def test_a_sitemaps_pages_are_fetched_as_robots_txt_allows(server):
    server.serve("/robots.txt", "User-agent: *\nDisallow: /\n\nUser-agent: jobmill\nDisallow: /jobs/hidden")
    server.serve("/jobs/1", job_page("Cook"))
    server.serve("/jobs/2", Reply(status=302, headers={"Location": "/jobs/hidden-2"}))
    server.serve("/jobs/3", html("No job here."))
    result = fetch(sitemap(server, "/jobs/1", "/jobs/hidden", "/jobs/2", "/jobs/3", "/jobs/gone"))
    assert (titles(result), result.failed) == (["Cook"], [])
    assert paths(server) == ["/sitemap.xml", "/robots.txt", "/jobs/1", "/jobs/2", "/jobs/3", "/jobs/gone"]


def test_no_page_is_fetched_while_robots_txt_is_out_of_reach(server):
    server.serve("/robots.txt", Reply(status=500))
    result = fetch(sitemap(server, "/jobs/1", "/jobs/2"))
    assert (result.counts, paths(server)) == ({"failed": 2}, ["/sitemap.xml", "/robots.txt"])


def test_robots_txt_governs_a_page_and_not_a_feed(server):
    server.serve("/robots.txt", "User-agent: *\nDisallow: /")
    assert titles(fetch(server.serve("/feed", rss(item())))) == ["Cook"]
    assert "robots.txt does not allow" in str(refusal(fetch, server.serve("/job", job_page("Cook"))))


@pytest.mark.parametrize(
    "markup",
    [
        f'<a href="{BOARD}">Open roles</a>',
        f'<iframe src="{BOARD.removeprefix("https:")}"></iframe>',
        f'<a href="{BOARD}/job/Oslo/Cook_R1">Cook</a> <a href="{BOARD}/job/Oslo/Baker_R2">Baker</a>',
        f"<script>load({json.dumps(BOARD)})</script>".replace("://", ":\\/\\/"),
    ],
    ids=["a link", "a frame", "its jobs", "a script"],
)
def test_a_careers_page_offers_its_board(server, markup):
    url = server.serve("/careers", html(markup))
    assert discover(url, loopback()) == [(BOARD, "Workday board")]
    assert f"Try instead: {BOARD} (Workday board)" in str(refusal(fetch, url))


def test_a_careers_page_offers_its_feeds_and_the_sitemap_of_its_jobs(server):
    server.serve("/robots.txt", f"Sitemap: {server.url('/posts.xml')}\nSitemap: {server.url('/jobs.xml')}")
    url = server.serve("/careers", html('<link rel="alternate" type="application/rss+xml" href="/roles">'))
    assert discover(url, loopback()) == [(server.url("/roles"), "feed"), (server.url("/jobs.xml"), "sitemap")]


def test_a_sitemap_is_looked_for_in_its_usual_place(server):
    url = server.serve("/careers", html())
    assert "no JobPosting" in str(refusal(discover, url, loopback()))
    usual = sitemap(server, "/jobs/1")
    assert discover(url, loopback()) == [(usual, "sitemap")]


def test_a_board_on_an_employers_domain_gets_its_pages_and_details(server):
    _, address = serve(server, "successfactors", size=5)
    known = fetch(address, platform="successfactors")
    recognised = fetch(server.url(next(path for path in paths(server) if "search" in path)))
    assert (recognised.listings, recognised.complete) == (known.listings, True)
    assert [bool(listing.description) for listing in recognised.listings] == [True] * 5


def test_the_command_offers_a_jobs_board_with_no_request(capsys):
    call_command("platforms", f"{BOARD}/job/Oslo/Cook_R1", "--json")
    assert json.loads(capsys.readouterr().out) == {"url": BOARD, "what": "Workday board"}


def test_the_command_lists_every_platform(capsys):
    call_command("platforms", "--json")
    assert tuple(json.loads(line)["name"] for line in capsys.readouterr().out.splitlines()) == registry.NAMES
    call_command("platforms")
    assert "None has been tried live" in capsys.readouterr().out


def test_an_unknown_platform_gets_the_list_of_names():
    with pytest.raises(CommandError, match=r'no platform "workdy".*workday'):
        call_command("preview_feed", "feed.json", "--platform", "workdy")
