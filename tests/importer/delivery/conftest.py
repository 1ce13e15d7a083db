import pytest

from importer.delivery.pace import gate
from importer.delivery.posting import scan
from tests.feedserver import FeedServer
from tests.importer.delivery.rig import PATH, Rig


@pytest.fixture
def api(settings, tmp_path):
    """A server of the test's own as the API, and three folders."""
    for name in ("pending", "processed", "failed"):
        (tmp_path / name).mkdir()
        setattr(settings, f"{name.upper()}_DIR", tmp_path / name)
    with FeedServer() as server:
        settings.API_BASE_URL, settings.API_ENDPOINT = server.url(""), PATH
        yield server


@pytest.fixture
def warm(db, api, settings, monkeypatch):
    """The default pace, on a simulated clock that starts an hour before the window."""
    settings.DELIVERY_SETTLE_SECONDS = 0
    rig = Rig(api)
    monkeypatch.setattr(gate, "clock", lambda: rig.now)
    monkeypatch.setattr(gate, "wait_until", rig.skip_to)
    monkeypatch.setattr(scan, "SCAN_SECONDS", 600)
    return rig


@pytest.fixture
def rig(warm, settings):
    """The same without the warm-up and the jitter: one request a second."""
    settings.WARMUP_ENABLED = False
    settings.JITTER_MIN_SECONDS = settings.JITTER_MAX_SECONDS = 0
    return warm
