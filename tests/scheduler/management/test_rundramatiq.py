import dramatiq
import pytest
from django.core.management import CommandError, call_command


def test_a_middleware_list_that_does_not_begin_with_jobmills_is_refused(monkeypatch):
    broker = dramatiq.get_broker()
    monkeypatch.setattr(broker, "middleware", broker.middleware[::-1])
    with pytest.raises(CommandError, match="at the end of its list"):
        call_command("rundramatiq")
