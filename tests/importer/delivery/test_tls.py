import ssl

import pytest

from tests.feedserver import FeedServer
from tests.importer.delivery.rig import Rig, command, drop, folder
from tests.importer.http.test_tls import certificate, pytestmark  # noqa: F401


@pytest.fixture
def secure(rig, certificate, settings):  # noqa: F811
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, certificate.with_name("key.pem"))
    with FeedServer(context) as server:
        settings.API_BASE_URL = server.url("")
        Rig.__init__(rig, server)
        yield rig


def test_a_file_waits_until_the_certificate_is_trusted(secure, certificate, monkeypatch):  # noqa: F811
    drop("a.json")
    secure.work(seconds=10)
    now = secure.status()
    assert (folder("pending"), now.sent, now.blocked, secure.api.requests) == (["a.json"], 0, True, [])
    assert "certificate is not trusted" in now.waiting

    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
    command("resume")
    secure.work()
    assert (secure.names, folder("processed")) == (["a.json"], ["a.json"])
