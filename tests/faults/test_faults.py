"""The faults of `make faults`, with short leases and few tasks. Each also checks its own promise."""

import pytest

from tests.faults.scenarios.catalogue import FAULTS, SLOW
from tests.faults.scenarios.rig import Rig


@pytest.mark.parametrize(
    "fault",
    [pytest.param(fault, marks=[pytest.mark.infrastructure] if fault in SLOW else []) for fault in FAULTS],
)
def test_no_task_is_lost(fault, jobmill, embedded):
    report = fault(Rig(jobmill, embedded, full=False))
    assert report.tasks > 0
    assert report.lost == 0
