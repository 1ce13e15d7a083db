"""A list that may lack open jobs says so, since only a complete one closes listings."""

import pytest

from importer.reading.platforms import registry
from importer.reading.source import Source, open_feed
from tests.feedserver import Reply
from tests.importer.reading.helpers import fetch, loopback, read, refusal, titles
from tests.importer.reading.platforms.helpers import serve


@pytest.mark.parametrize("named", [True, False], ids=["named", "recognised"])
@pytest.mark.parametrize(
    ("name", "parameter", "complete"),
    [
        ("lever", "skip=0", True),
        ("lever", "limit=5", False),
        ("lever", "skip=2", False),
        ("remotive", "category=food", True),
        ("remotive", "limit=5", False),
        ("teamtailor", "offset=0", True),
        ("teamtailor", "offset=2", False),
        ("workable_account", "state=published", True),
        ("workable_account", "since_id=2", False),
        ("workable_account", "updated_after=1772582400", False),
    ],
)
def test_an_address_that_asks_for_a_part_of_the_board(server, name, parameter, complete, named):
    _, address = serve(server, name)
    options = {"platform": name.partition("_")[0]} if named else {}
    result = fetch(f"{address}{'&' if '?' in address else '?'}{parameter}", **options)
    assert titles(result)[-1] == "Baker 5"
    assert (result.is_snapshot, result.complete) == (True, complete)


@pytest.mark.parametrize(("served", "complete"), [(None, True), (2, False)])
def test_smartrecruiters_is_held_to_its_total_on_any_host(server, served, complete):
    serve(server, "smartrecruiters", served=served)
    assert fetch(server.url("/v1/companies/Osprey/postings")).complete is complete


def test_workables_drafts_are_filtered(server):
    _, address = serve(server, "workable_account")
    assert {entry.reason for entry in fetch(address).filtered} == {
        "The job is not published: its state is draft."
    }


def test_a_saved_page_of_a_longer_list_is_incomplete(server):
    board, address = serve(server, "workable_account")
    fetch(address)
    assert [read(page).complete for page in board.lists] == [False, False, True]


@pytest.mark.parametrize(
    ("name", "total", "capped"), [("workday", 2000, True), ("workday", 1999, False), ("oracle", 10_001, True)]
)
def test_a_capped_list_says_what_to_do(server, name, total, capped):
    _, address = serve(server, name, size=total, served=2)
    with open_feed(Source(address, platform=name), loopback()) as reading:
        assert ("filter the board" in reading.pages[-1].evidence.gap) is capped


def test_recruitee_explains_its_refusal_and_is_sent_the_token(server):
    header = "X-Careers-Sites-Token"
    server.serve(
        "/api/offers/", lambda request: '{"offers": []}' if request.headers[header] else Reply(status=401)
    )
    assert header in str(refusal(fetch, server.url(), platform="recruitee"))
    assert fetch(server.url(), platform="recruitee", headers={header: "t0ken"}).complete


def test_an_unknown_platform_is_refused_with_the_known_ones():
    assert "workday" in str(refusal(registry.named, "wokday"))


def test_adzunas_predicted_pay_is_left_out(server):
    _, address = serve(server, "adzuna")
    assert [job.salary_min for job in fetch(address, platform="adzuna").listings[:2]] == [30000, None]


@pytest.mark.parametrize("name", ["lever", "ashby"])
def test_the_stated_country_settles_a_city_with_namesakes(server, name):
    _, address = serve(server, name)
    assert [place["country"] for place in fetch(address).listings[0].places] == ["CA"]
