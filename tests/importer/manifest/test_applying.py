"""`feeds export` and `feeds apply`. Every feed here is paused or on loopback."""

import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from importer.enrich.models import Rule
from importer.feeds.models import Feed
from importer.listings.models import Listing
from importer.publish.channels.models import Channel
from scheduler.models import Task
from tests.harness import work_off
from tests.publisher import items, rss

pytestmark = pytest.mark.usefixtures("transactional_db", "redis")

WHOLE = """\
feeds:
  - name: board
    url: https://board.example/feed?api_key=${JOBMILL_KEY_BOARD}
    headers: {X-Key: s3cret-header}
    mapping: {format: csv, snapshot: true, fields: {title: Role, id: 007}}
    rules: {exclude: {title: [no, 2026]}}
    defaultCountry: NO
    priority: 0
    interval: 90 minutes
    paused: yes
  - url: https://jobs.lever.co/crumbs
    paused: true
rules:
  - name: No interns
    drop: title:intern
    feeds: [board]
channels:
  - name: norway
    where: country:NO
    public: true
    tracking: {utm_source: mill}
"""


def run(*arguments):
    output = StringIO()
    call_command("feeds", *map(str, arguments), stdout=output, stderr=StringIO())
    return output.getvalue()


def stored():
    return [list(model.objects.values()) for model in (Feed, Rule, Channel, Task)]


@pytest.fixture
def apply(tmp_path, monkeypatch):
    monkeypatch.setenv("JOBMILL_KEY_BOARD", "s3cret-query")

    def apply_text(text, *options):
        (tmp_path / "feeds.yaml").write_text(text)
        return run("apply", tmp_path / "feeds.yaml", *options)

    return apply_text


def test_a_file_makes_feeds_rules_and_channels(apply):
    assert "s3cret" not in apply(WHOLE)
    feed = Feed.objects.get(name="board")
    assert (feed.url[-12:], feed.default_country, feed.interval.seconds) == ("s3cret-query", "NO", 5400)
    assert (feed.rules, feed.mapping["fields"]["id"]) == ({"exclude": {"title": ["no", "2026"]}}, "007")
    assert Rule.objects.values_list("effect", "where", "feeds").get() == ("drop", "title:intern", ["board"])
    assert Channel.objects.values_list("where", "public", "newest").get() == ("country:NO", True, 100)
    assert "0 added, 0 changed, 0 removed, 4 unchanged." in apply(WHOLE, "--prune")


def test_an_export_has_no_secret_and_changes_nothing_when_it_is_applied(apply):
    apply(WHOLE)
    before, exported = stored(), run("export")
    assert "s3cret" not in exported
    assert Channel.objects.get().secret not in exported
    assert "4 unchanged" in apply(exported, "--prune")
    assert stored() == before


def test_an_export_makes_the_same_installation_once_its_keys_are_filled_in(apply):
    apply(WHOLE)
    exported = run("export")
    apply("feeds: []\nrules: []\nchannels: []", "--prune")
    assert stored()[:3] == [[], [], []]
    with pytest.raises(CommandError, match="No stored key"):
        apply(exported)
    apply(exported.replace("***", "${JOBMILL_KEY_BOARD}"))
    assert run("export") == exported


def test_a_setting_that_is_left_out_takes_its_default(apply):
    apply(WHOLE)
    shorter = (
        WHOLE.replace("    priority: 0\n", "").replace("    public: true\n", "").replace("drop:", "keep:")
    )
    changes = map(json.loads, apply(shorter, "--json").splitlines())
    assert {each["name"]: each["settings"] for each in changes if each["action"] == "change"} == {
        "board": ["priority"],
        "No interns": ["keep", "drop"],
        "norway": ["public"],
    }
    assert (Feed.objects.get(name="board").priority, Channel.objects.get().public) == (None, False)


def test_a_dry_run_tells_the_changes_and_makes_none(apply, server):
    apply(WHOLE)
    before = stored()
    told = apply(f"feeds:\n  - name: new\n    url: {server.url()}\nrules: []", "--dry-run", "--prune")
    for line in ("Would add feed new", "Would remove feed board", "Would remove rule No interns"):
        assert line in told
    assert stored() == before


@pytest.mark.parametrize(
    ("right", "wrong", "told"),
    [
        ("where: country:NO", "where: contry:NO", r"line 18: where: .*country"),
        ("priority", "priorty", r'line 2: .*Did you mean "priority"'),
        ("feeds: [board]", "feeds: [bord]", r"line 14: feeds: .*board"),
        ("drop: title:intern", "drop: a\n    keep: b", 'either "drop" or "keep"'),
        ("JOBMILL_KEY_BOARD", "HOME", "must start with JOBMILL_KEY_"),
        ("JOBMILL_KEY_BOARD", "JOBMILL_KEY_OTHER", "is not set"),
        ("- url: https://jobs", "- name: board\n    url: https://jobs", "Line 2 has this feed already"),
        ("channels:", "chanels:", 'no section "chanels"'),
        ("{X-Key: s3cret-header}", "{X-Key: s3cret-header", "not valid YAML"),
    ],
)
def test_one_mistake_changes_nothing(apply, right, wrong, told):
    with pytest.raises(CommandError, match=told) as caught:
        apply(WHOLE.replace(right, wrong))
    assert "s3cret" not in str(caught.value)
    assert stored() == [[], [], [], []]


def test_pruning_removes_listings_and_leaves_the_sections_that_the_file_lacks(apply, server):
    first, second = (server.serve(f"/{n}", rss(items(n))) for n in (1, 2))
    apply(f"feeds: [{first}, {second}]\nchannels: [{{name: all}}]")
    work_off()
    assert "0 removed" in apply(second)
    assert "open listings: 1" in apply(second, "--prune")
    assert (Listing.objects.get().title, Feed.objects.get().url, Channel.objects.count()) == (
        "Role 2",
        second,
        1,
    )


def test_a_feed_that_a_rule_names_is_not_pruned(apply):
    apply(WHOLE)
    with pytest.raises(CommandError, match="board cannot be removed: The rule No interns"):
        apply("feeds: []", "--prune")
    assert Feed.objects.count() == 2


def test_a_bare_address_leaves_its_feeds_settings_alone(apply):
    apply(WHOLE)
    before = stored()
    assert "1 unchanged" in apply("jobs.lever.co/crumbs/\nhttps://jobs.lever.co/crumbs")
    assert stored() == before


def test_opml_names_its_feeds_and_a_file_is_found_beside_the_manifest(apply, server, tmp_path):
    apply(f'<opml><body><outline text="Our Bakers" xmlUrl="{server.url()}"/></body></opml>')
    (tmp_path / "local.xml").write_text(rss(items(1)))
    apply("feeds:\n  - file: local.xml")
    assert dict(Feed.objects.values_list("name", "url")) == {
        "our-bakers": server.url(),
        "local": str(tmp_path / "local.xml"),
    }


def test_the_id_of_a_public_board_is_exported_whole(apply):
    board = "https://workforcenow.adp.com/mascsr/default/mdf/recruitment/recruitment.html"
    apply(f"- url: {board}?cid=3f2b8c1e-9a4d-4e7b-b6c5-1d2e3f4a5b6c\n  paused: true")
    assert "cid=3f2b8c1e-9a4d-4e7b-b6c5-1d2e3f4a5b6c" in run("export")
