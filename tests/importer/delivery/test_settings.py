import runpy

import pytest
from django.core.exceptions import ImproperlyConfigured

from config.settings import delivery


def load(monkeypatch, **values):
    for name, value in values.items():
        monkeypatch.setenv(name, value)
    return runpy.run_path(delivery.__file__)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("WARMUP_ENABLED", "maybe"),
        ("WARMUP_SCHEDULE", "50,lots"),
        ("WARMUP_SCHEDULE", "50,0"),
        ("WARMUP_SCHEDULE", "500,1,000"),
        ("WARMUP_START_HOUR", "24"),
        ("WARMUP_END_HOUR", "10"),
        ("JITTER_MIN_SECONDS", "61"),
        ("JITTER_MAX_SECONDS", "-1"),
        ("TASK_INTERVAL_SECONDS", "0"),
        ("DELIVERY_MAX_PER_MINUTE", "0"),
        ("API_BASE_URL", "core:3000"),
        ("API_BASE_URL", "http://core:port"),
        ("API_HEADERS", "no colon"),
        ("API_HEADERS", '{"X-Key": "a\\r\\nX-Other: b"}'),
        ("FAILED_DIR", str(delivery.PENDING_DIR)),
    ],
    ids=lambda text: text[:23] if "/" not in text else "path",
)
def test_a_wrong_value_is_named(monkeypatch, name, value):
    with pytest.raises(ImproperlyConfigured, match=name):
        load(monkeypatch, **{name: value})


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("WARMUP_SCHEDULE", "10, 25, 1000", (10, 25, 1000)),
        ("WARMUP_END_HOUR", "24", 24),
        ("JITTER_MAX_SECONDS", "0", 0),
        ("API_BASE_URL", "http://core:3000/", "http://core:3000"),
        ("API_HEADERS", "Authorization: Bearer a:b", {"Authorization": "Bearer a:b"}),
        ("API_HEADERS", '{"X-Version": 2}', {"X-Version": "2"}),
    ],
)
def test_values_as_people_write_them(monkeypatch, name, value, expected):
    assert load(monkeypatch, **{name: value})[name] == expected
