"""What a stand-in answered, saved as a file: as it was, and damaged."""

import json
import random
from contextlib import suppress

import pytest

from importer.errors import FeedError
from importer.reading.platforms import registry
from tests.importer.reading.helpers import read, titles
from tests.importer.reading.platforms.helpers import read_board

ODD_VALUES = [None, "", "²", "\ud800", "[", -1, 1e400, True, [], {}, [None], [[]], {"name": {}}, "9" * 5000]


def first_list(board):
    """Earlier answers only open a session."""
    return next(answer for answer in board.lists if "Baker 1" in answer)


def test_a_saved_list_is_recognised_by_its_content(server, stand_in):
    board, _ = read_board(server, stand_in)
    named, recognised = read(first_list(board), platform=stand_in.platform), read(first_list(board))
    assert recognised.format_name == named.format_name == registry.named(stand_in.platform).format_name
    assert titles(recognised) == titles(named)
    assert titles(named)[:2] == ["Baker 1", "Baker 2"]
    # Teamtailor states no total, and only the address says that a page this short is full.
    if named.is_snapshot and len(named.listings) < board.size and stand_in.platform != "teamtailor":
        assert (named.complete, recognised.complete) == (False, False)


def test_a_saved_detail_is_one_job_and_no_snapshot(server, stand_in):
    board, _ = read_board(server, stand_in)
    assert bool(board.details) == (
        registry.named(stand_in.platform).read_detail is not None and "xml" not in stand_in.build.__name__
    )
    for detail in board.details[:1]:
        for result in (read(detail, platform=stand_in.platform), read(detail)):
            assert (titles(result), result.is_snapshot) == (["Baker 1"], False)
            assert "Bake loaf 1." in result.listings[0].description


@pytest.mark.slow
def test_a_damaged_answer_is_read_or_refused_and_never_crashes(server, stand_in):
    board, _ = read_board(server, stand_in, size=2)
    chance = random.Random(stand_in.platform)
    for answer in [first_list(board), *board.details[:1]] * 8:
        with suppress(FeedError):
            assert read(damaged(answer, chance), platform=stand_in.platform).format_name


def damaged(answer, chance):
    if answer.startswith("<"):
        start = chance.randrange(len(answer))
        return answer[:start] + answer[start + chance.randrange(40) :]
    return json.dumps(with_odd_values(json.loads(answer), chance))


def with_odd_values(value, chance):
    if chance.random() < 0.12:
        return chance.choice(ODD_VALUES)
    if isinstance(value, dict):
        return {name: with_odd_values(member, chance) for name, member in value.items()}
    return [with_odd_values(member, chance) for member in value] if isinstance(value, list) else value
