import json

import pytest
from django.core.management import CommandError, call_command

from importer.fields import WIRE_NAMES
from tests.harness import Jobmill
from tests.importer.reading.helpers import FIXTURES, item, rss

FEED = rss(item("Cook", salary="£12/hr", location="Leeds"), item("Baker"), item("", guid="3"))


@pytest.mark.slow
def test_it_prints_only_json_and_starts_no_server(tmp_path, server):
    with Jobmill(tmp_path, JOBMILL_HOME=str(tmp_path / "unused")) as jobmill:
        done = jobmill.run("preview_feed", server.serve("/", FEED), "--json")
    cook, baker = map(json.loads, done.stdout.splitlines())
    assert list(cook) == list(WIRE_NAMES.values())
    assert (cook["salaryMin"], baker["salaryMin"]) == (12, None)
    assert done.stderr == "failed: 3: The item has no title.\nRSS (window): 2 listings, 1 failed.\n"
    assert not (tmp_path / "unused").exists()


def test_it_shows_the_effect_of_the_options(server, capsys):
    options = ["--exclude", "title:baker", "--company", "Osprey", "--header", "X-Key: k", "--limit", "2"]
    call_command("preview_feed", server.serve("/", FEED), *options)
    assert capsys.readouterr() == (
        "Cook | Osprey | Leeds [Leeds, GB-ENG, GB] | £12/hr\n",
        'filtered: Baker: The title has the excluded word "baker".\nRSS (window): 1 listing, 1 filtered.\n',
    )
    assert server.requests[0].headers["X-Key"] == "k"


def test_it_shows_what_is_worked_out_with_the_feeds_country(server, capsys):
    role = item("Senior Cook (Hybrid)", location="London", description="The salary is $80,000 a year.")
    call_command("preview_feed", server.serve("/", rss(role)), "--country", "CA")
    assert capsys.readouterr().out == (
        "Senior Cook (Hybrid) | London [London, CA-ON, CA] | hybrid | senior"
        " | 80,000 CAD per year (from the text)\n"
    )


def test_a_mapping_is_a_file_or_json(capsys):
    path = FIXTURES / "custom.csv.mapping"
    for mapping in (str(path), path.read_text()):
        call_command("preview_feed", str(FIXTURES / "custom.csv"), "--mapping", mapping)
        assert "Portugal [Porto, PT-13, PT] | 1,800 EUR per month | 2026-03-04\n" in capsys.readouterr().out


def test_it_warns_of_a_path_that_matches_nothing(server, capsys):
    mapping = json.dumps({"format": "json", "fields": {"title": "role", "company": "emplyer"}})
    call_command(
        "preview_feed", server.serve("/", '[{"role": "Cook", "employer": "Osprey"}]'), "--mapping", mapping
    )
    printed = capsys.readouterr()
    assert (printed.out, len(server.requests)) == ("Cook\n", 1)
    assert 'for company matches nothing in the only item. Did you mean "employer"?' in printed.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.xml"], "The file missing.xml cannot be read: No such file or directory."),
        (
            ["example.com/?key=abcd"],
            "example.com/?key=*** cannot be read: No such file or directory (an address",
        ),
        (["feed.xml", "--include", "cook"], '--include takes FIELD:WORD, as in "title:cook".'),
        (["feed.xml", "--header", "abcd"], "A header is written 'Name: value'"),
        (["feed.xml", "--mapping", "{title"], "The mapping is not valid JSON"),
    ],
)
def test_a_mistake_gets_one_clear_message(arguments, message):
    with pytest.raises(CommandError) as raised:
        call_command("preview_feed", *arguments)
    assert message in str(raised.value)


def test_a_feed_with_no_readable_item_fails(server):
    with pytest.raises(CommandError, match="None of the feed's 2 items could be read"):
        call_command("preview_feed", server.serve("/", rss(item("", guid=1), item("", guid=2))))
