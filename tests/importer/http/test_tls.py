"""HTTPS, through the address filter, as real feeds are fetched."""

import shutil
import ssl
import subprocess
from itertools import chain, repeat

import pytest

from tests.feedserver import FeedServer, Raw
from tests.importer.reading.helpers import fetch, item, refusal, rss, titles

GUARDED = {"allow_private": False}


pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem "
        "-out certificate.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return folder / "certificate.pem"


@pytest.fixture
def server(certificate, monkeypatch):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, certificate.with_name("key.pem"))
    with FeedServer(context) as running:
        yield running


def test_a_trusted_server_is_read(public_server):
    assert titles(fetch(public_server.serve("/", rss(item())), GUARDED)) == ["Cook"]


def test_an_untrusted_certificate_is_refused(public_server, monkeypatch):
    monkeypatch.delenv("REQUESTS_CA_BUNDLE")
    error = refusal(fetch, public_server.serve("/", rss(item())), GUARDED)
    assert "certificate is not trusted" in str(error)
    assert not public_server.requests


def test_a_dripping_server_is_cut_off(public_server):
    url = public_server.serve("/", Raw(chain([b"HTTP/1.1 200 OK\r\n\r\n"], repeat(b"x")), 0.02))
    assert "JOBMILL_FEED_RESPONSE_SECONDS" in str(refusal(fetch, url, GUARDED | {"response_seconds": 0.3}))
