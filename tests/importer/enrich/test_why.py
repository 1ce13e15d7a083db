import json

import pytest
from django.core.management import CommandError

from importer.listings import corrections
from tests.importer.enrich.market import close, post
from tests.publisher import item


@pytest.fixture
def why(command):
    def ask(question):
        found = [json.loads(line) for line in command("why", question, "--json").splitlines()]
        return found[0]["outcome"], " ".join(found[0]["reasons"])

    return ask


def test_a_listing_is_found_by_its_link_however_pasted_by_its_id_and_by_words(why):
    found = post("a", link="https://www.acme.example/jobs?id=7")
    post("a", "2", title="Chef", link="https://www.acme.example/jobs?id=77")
    links = ["https://www.acme.example/jobs?id=7", "<http://acme.example/jobs?utm_source=x&id=7>"]
    for question in [*links, "acme.example/jobs?id=7", found.pk, "engineers at ACME in Berlin"]:
        assert why(question)[0] == "listed", question
    assert why("https://acme.example/jobs?id=8")[0] == why("pilot at Acme")[0] == "never seen"


def test_another_link_to_the_same_posting_finds_it(why):
    post("a", link="https://boards.greenhouse.io/acme/jobs/4012345")
    assert why("https://acme.example/careers?gh_jid=4012345")[0] == "listed"


def test_every_reason_that_holds_is_told(why, command):
    corrections.set_hidden([post("a").pk], True, by="ops")
    command("rules", "add", "no-seniors", "--drop", "title:senior")
    command("companies", "block", "Acme")
    close("a", "1")
    outcome, told = why("https://a.example/1")
    assert outcome == "hidden"
    for part in ("Hidden by ops at 20", "Acme, was blocked", 'rule "no-seniors"', "Closed in a at 20"):
        assert part in told


def test_a_duplicate_names_its_leader_and_the_evidence(why):
    leader = post("a")
    post("b")
    outcome, told = why("https://b.example/1")
    assert outcome == "duplicate"
    assert leader.pk in told
    assert "the same text" in told


def test_what_an_import_closed_left_out_or_failed_on_is_explained(publisher, why):
    board = publisher(rules={"exclude": {"title": ["intern"]}})
    board.run([item(1, expires="2020-01-01"), item(2, title="Intern"), item(3, title="")])
    assert why("https://careers.example/1") == (
        "closed",
        "Closed in board at 2020-01-01 23:59 UTC, because its expiry date passed.",
    )
    assert why("https://careers.example/2")[0] == why("intern oslo")[0] == "filtered"
    assert why("https://careers.example/3")[0] == "failed"


def test_never_seen_says_which_feeds_could_not_be_read(publisher, command):
    publisher().run()
    assert command("why", "chef").splitlines()[1:] == ["The last import of these feeds failed: board."]


@pytest.mark.parametrize(
    "question", ["%", "https://x.example/%00\\", "a\0b", "' OR 1=1", "http://[", "é" * 9000]
)
def test_any_text_gets_an_answer_or_a_message(why, question):
    post("a")
    if question == "%":
        with pytest.raises(CommandError, match="Give a job's link"):
            why(question)
    else:
        assert why(question)[0] == "never seen"
