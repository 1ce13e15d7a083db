import pytest

from config.proxies import client_address_middleware
from tests.harness import Jobmill


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, "192.0.2.1", "127.0.0.1"),
        (1, "192.0.2.1", "192.0.2.1"),
        (1, "made up, 2001:DB8::1", "2001:db8::1"),
        (2, "192.0.2.9, 192.0.2.1,192.0.2.2", "192.0.2.1"),
        (2, "192.0.2.1", "127.0.0.1"),
        (1, "unknown", "127.0.0.1"),
        (1, "", "127.0.0.1"),
    ],
)
def test_only_what_the_proxies_appended_is_believed(rf, settings, proxies, forwarded, address):
    settings.PROXY_COUNT = proxies
    seen = client_address_middleware(lambda request: request.META)(
        rf.get("/", HTTP_X_FORWARDED_FOR=forwarded)
    )
    assert (seen["REMOTE_ADDR"], seen.get("HTTP_X_FORWARDED_FOR")) == (address, None)


@pytest.mark.slow
def test_djangos_deployment_check_is_clean_behind_tls(tmp_path):
    done = Jobmill(tmp_path).run(
        "check", "--deploy", "--fail-level", "WARNING", BEHIND_TLS="true", SECRET_KEY=""
    )
    assert "no issues" in done.stdout
