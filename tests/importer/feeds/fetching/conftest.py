import pytest

from importer.feeds import operations
from importer.feeds.actors import import_message
from importer.feeds.models import Feed
from scheduler.worker.inline import run_here
from tests.workday_board import WorkdayBoard


@pytest.fixture
def board(transactional_db, redis, server):
    """A board of 25 jobs. `board.run()` runs its feed's import once, and returns the task."""
    board = WorkdayBoard(server, 25)
    operations.add(Feed(name="osprey", url=board.url, platform="workday", paused=True))
    board.run = lambda: run_here(import_message(Feed.objects.get(name="osprey")))
    return board
