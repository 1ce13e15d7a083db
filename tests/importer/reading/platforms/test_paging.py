"""Each platform is read from its stand-in, through the engine."""

import json

import pytest

from importer.fields import wire_fields
from importer.reading.platforms import registry
from importer.reading.platforms.declaration import Kind
from tests.importer.reading.helpers import fetch, refusal, titles
from tests.importer.reading.platforms.helpers import read_board, serve
from tests.importer.reading.platforms.standins import STAND_INS
from tests.importer.reading.platforms.standins.board import page, title

# Their lists state no total, so a board that is served short looks like a smaller board.
NO_TOTAL = {
    "ashby",
    "breezy",
    "comeet",
    "gem",
    "homerun",
    "jazzhr",
    "lever",
    "paylocity",
    "personio",
    "pinpoint",
}
NO_TOTAL |= {"recruitee", "rippling", "teamtailor", "workable", "workable_account", "zoho"}
COUNTED = [
    name
    for name, stand_in in STAND_INS.items()
    if registry.named(stand_in.platform).is_snapshot and name not in NO_TOTAL and not name.endswith("_xml")
]


def test_every_platform_has_a_stand_in():
    expected = {platform.name for platform in registry.platforms() if platform.kind != Kind.SITE}
    assert {stand_in.platform for stand_in in STAND_INS.values()} == expected


def test_every_page_and_detail_is_read_once(server, stand_in):
    board, result = read_board(server, stand_in)
    assert titles(result) == list(map(title, board.jobs))
    assert all(
        f"Bake loaf {n}." in job.description for n, job in zip(board.jobs, result.listings, strict=True)
    )
    assert result.complete
    assert not result.failed
    assert not [warning for entry in result.entries for warning in entry.warnings]
    assert len(board.lists) == stand_in.requests
    assert len(board.details) in (0, board.size)
    fields = wire_fields(result.listings[0])
    expected = json.loads(json.dumps(stand_in.first).replace("{site}", server.url("")))
    assert {name: fields[name] for name in expected} == expected


def test_an_empty_board_is_whole_and_empty(server, stand_in):
    _, result = read_board(server, stand_in, size=0)
    assert (result.listings, result.complete) == ([], True)


@pytest.mark.parametrize("name", COUNTED)
def test_a_list_that_falls_short_of_its_total_is_incomplete(server, name):
    _, result = read_board(server, STAND_INS[name], served=2)
    assert (len(result.listings), result.complete) == (2, False)


@pytest.mark.slow
@pytest.mark.parametrize("answer", [page("<h1>Back soon</h1>"), '{"error": "Back soon"}', "<error/>"])
def test_an_error_sent_as_a_success_is_no_empty_board(server, stand_in, answer):
    _, address = serve(server, stand_in.build.__name__)
    first = registry.named(stand_in.platform).first_request(address)
    server.serve(first.url.removeprefix(server.url("")).partition("?")[0], answer)
    assert "is not a list of jobs from" in str(refusal(fetch, address, platform=stand_in.platform))
