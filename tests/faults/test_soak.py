"""The soak runs, and its checks notice what they are meant to."""

from collections import Counter
from io import StringIO

import pytest

from tests.faults.scenarios.rig import Rig
from tests.faults.soak import tables
from tests.faults.soak.laps import soak
from tests.faults.soak.tasks import Tasks
from tests.harness import work_off


@pytest.mark.infrastructure
def test_one_small_lap_loses_nothing(jobmill, embedded):
    screen = StringIO()
    assert soak(Rig(jobmill, embedded, full=False), 1_400, 600, screen, laps=1) == [], screen.getvalue()
    assert "1,400 tasks were sent and 1,400 ran" in screen.getvalue()
    assert "14 files were dropped and 14 arrived" in screen.getvalue()


def test_a_task_that_never_ran_is_noticed(jobmill, embedded, monkeypatch):
    monkeypatch.chdir(jobmill.folder)
    tasks = Tasks(Rig(jobmill, embedded, full=False))
    tasks.send(5)
    work_off(limit=3)
    assert tasks.problems() == ["2 tasks never ran", "3 successes are recorded for 5 tasks"]
    work_off()
    assert tasks.problems() == []


def test_a_table_that_grows_with_each_lap_is_noticed_and_a_steady_one_is_not():
    laps = [
        tables.Footprint(
            rows=Counter(leaky=500 * lap, bloated=10, steady=500 + 50 * lap),
            peak_bytes=Counter(bloated=50_000_000 * lap, steady=50_000_000),
        )
        for lap in (1, 2, 3, 4)
    ]
    assert list(tables.growing(laps)) == [
        "bloated grew from 50,000,000 to 200,000,000 bytes",
        "leaky grew from 500 to 2,000 rows",
    ]
